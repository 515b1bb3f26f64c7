//! What inlining cannot keep the same. It matters only if the code survives pruning, so each remark
//! leaves a comment in the code, and counts if that is still there.

use std::cell::RefCell;

use crate::edition::Edition;

/// How such a comment starts. Its number and `*/` follow.
pub(crate) const MARK: &str = "/*\u{1}";

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Remark {
    /// The code cannot be bundled: why, and the way out.
    Refusal(String),
    /// The user should know.
    Note(String),
    /// From this edition on, the code at this place does something else.
    Changes(Edition, String),
    /// This macro or function puts the path of a module into text.
    ShowsPaths(&'static str),
}

impl Remark {
    pub(crate) fn refusal(&self) -> Option<&str> {
        if let Remark::Refusal(cause) = self {
            Some(cause)
        } else {
            None
        }
    }
}

#[derive(Default)]
pub(crate) struct Remarks(RefCell<Vec<Remark>>);

impl Remarks {
    /// The comment to put into the code.
    pub(super) fn mark(&self, remark: Remark) -> String {
        let mut all = self.0.borrow_mut();
        all.push(remark);
        // A blank comes first, lest a division before it become a comment.
        format!(" {MARK}{}*/", all.len() - 1)
    }

    /// The text without the comments, and their remarks.
    pub(crate) fn take_from(&self, text: &str) -> (String, Vec<Remark>) {
        let mut parts = text.split(MARK);
        let (mut plain, mut found) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
        for part in parts {
            let (number, rest) = part.split_once("*/").unwrap_or_default();
            match number
                .parse()
                .ok()
                .and_then(|it: usize| self.0.borrow().get(it).cloned())
            {
                Some(remark) => {
                    found.extend((!found.contains(&remark)).then_some(remark));
                    plain.truncate(plain.strip_suffix(' ').unwrap_or(&plain).len());
                    plain += rest;
                }
                None => plain.extend([MARK, part]),
            }
        }
        (plain, found)
    }
}
