//! Text edits that are collected first and then applied together.

use std::ops::Range;

/// Replacements in one text. If one encloses another, only the outer one is applied. Removals may
/// overlap in any way.
#[derive(Default)]
pub(crate) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub(crate) fn replace(&mut self, bytes: Range<usize>, text: impl Into<String>) {
        self.0.push((bytes, text.into()));
    }

    pub(crate) fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub(crate) fn remove(&mut self, bytes: Range<usize>) {
        self.replace(bytes, "");
    }

    /// Whether any of these bytes is replaced by something else.
    pub(crate) fn touches(&self, text: &str, bytes: &Range<usize>) -> bool {
        self.0.iter().any(|(old, new)| {
            !old.is_empty() && bytes.contains(&old.start) && text[old.clone()] != *new
        })
    }

    pub(crate) fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(bytes, _)| {
            (bytes.start, !bytes.is_empty(), std::cmp::Reverse(bytes.end))
        });
        let mut edited = String::new();
        let mut done = 0;
        for (bytes, replacement) in &self.0 {
            if bytes.start >= done {
                edited += &text[done..bytes.start];
                edited += replacement;
                done = bytes.end;
            } else if replacement.is_empty() {
                done = done.max(bytes.end);
            }
        }
        edited + &text[done..]
    }
}

impl<'a> FromIterator<&'a Edits> for Edits {
    fn from_iter<I: IntoIterator<Item = &'a Edits>>(all: I) -> Self {
        Edits(
            all.into_iter()
                .flat_map(|edits| edits.0.iter().cloned())
                .collect(),
        )
    }
}
