//! Markers for code that inlining cannot preserve. Such code matters only if it survives pruning,
//! so each marker is a comment in the code, and counts only if that comment is still there.

use std::cell::RefCell;

use crate::edition::Edition;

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
    /// This macro or function puts the path of a module into text.
    ShowsPaths(&'static str),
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

    /// Removes the marker comments from a text, and returns their markers.
    pub(crate) fn take_from(&self, text: &str) -> (String, Vec<Marker>) {
        let mut parts = text.split(MARKER_PREFIX);
        let (mut plain, mut found) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
        for part in parts {
            let (number, rest) = part.split_once("*/").unwrap_or_default();
            match number
                .parse()
                .ok()
                .and_then(|it: usize| self.0.borrow().get(it).cloned())
            {
                Some(marker) => {
                    found.extend((!found.contains(&marker)).then_some(marker));
                    plain.truncate(plain.strip_suffix(' ').unwrap_or(&plain).len());
                    plain += rest;
                }
                None => plain.extend([MARKER_PREFIX, part]),
            }
        }
        (plain, found)
    }
}
