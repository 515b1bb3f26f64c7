//! Markers for code that inlining cannot preserve. Such code matters only if it survives pruning,
//! so each marker is a comment in the code, and counts only if that comment is still there.

use std::cell::RefCell;

use crate::edition::Edition;
use crate::source::{Edits, comment_length};

/// How such a comment starts. Its number and `*/` follow.
pub(crate) const MARKER_PREFIX: &str = "/*\u{1}";

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Marker {
    /// The code cannot be bundled. The text gives the cause and the remedy.
    Refusal(String),
    /// A message for the user.
    Note(String),
    /// From this edition on, the code at this place does something else.
    EditionChange(Edition, String),
    /// This macro or function puts the path of a module or a file into text.
    ShowsPaths(String),
    /// The next token starts a call such as `line!()`, which would describe the bundle. If the
    /// program's code depends on its value, this is the refusal.
    Position(String),
    /// What follows is the value of a call such as `line!()`, inside another macro's input.
    Expanded,
    /// A function's body did not compile in the bundle, and was taken out.
    RemovedBody,
}

impl Marker {
    pub(crate) fn refusal(&self) -> Option<&str> {
        if let Marker::Refusal(cause) = self {
            Some(cause)
        } else {
            None
        }
    }
}

#[derive(Default)]
pub(crate) struct Markers(RefCell<Vec<Marker>>);

impl Markers {
    /// The comment to put into the code.
    pub(crate) fn mark(&self, marker: Marker) -> String {
        let mut all = self.0.borrow_mut();
        all.push(marker);
        // A blank comes first, so that a `/` before the marker does not start a comment.
        format!(" {MARKER_PREFIX}{}*/", all.len() - 1)
    }

    /// Each marker in a text, with the byte where its comment starts.
    pub(crate) fn find_in(&self, text: &str) -> Vec<(usize, Marker)> {
        let marker_at = |(start, _)| {
            let number = text[start + MARKER_PREFIX.len()..].split_once("*/")?.0;
            Some((
                start,
                self.0.borrow().get(number.parse::<usize>().ok()?)?.clone(),
            ))
        };
        text.match_indices(MARKER_PREFIX)
            .filter_map(marker_at)
            .collect()
    }

    /// Removes the marker comments from a text, and returns their markers.
    pub(crate) fn take_from(&self, text: &str) -> (String, Vec<Marker>) {
        let (mut edits, mut found) = (Edits::default(), Vec::new());
        for (start, marker) in self.find_in(text) {
            let end = start + comment_length(&text[start..]);
            edits.remove(start - usize::from(text[..start].ends_with(' '))..end);
            found.extend((!found.contains(&marker)).then_some(marker));
        }
        (edits.apply(text), found)
    }
}
