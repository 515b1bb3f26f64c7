//! The minifier's passes. Each one plans its changes, which the compiler then checks.

pub(crate) mod derives;
pub(crate) mod imports;
pub(crate) mod items;
pub(crate) mod methods;
pub(crate) mod spacing;
pub(crate) mod variables;
pub(crate) mod visibility;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::source::{Edits, Source};

/// Keywords, and the methods that std's traits give to most types.
const NEVER: [&str; 11] = [
    "as", "do", "fn", "if", "in", "eq", "ge", "gt", "le", "lt", "ne",
];

/// For each name that can change, the bytes to change.
#[derive(Default)]
struct Occurrences<'a>(BTreeMap<&'a str, Vec<Range<usize>>>);

impl<'a> Occurrences<'a> {
    fn add(&mut self, name: &'a str, bytes: Range<usize>) {
        self.0.entry(name).or_default().push(bytes);
    }

    /// Gives the most frequent names the shortest new ones, which start with one of `initials`. A
    /// name gets its own initial if that is free, which helps a reader.
    fn rename(&self, initials: &str, taken: &HashSet<&str>) -> Vec<(String, Edits)> {
        let is_free =
            |name: &String| !taken.contains(name.as_str()) && !NEVER.contains(&name.as_str());
        let mut free: Vec<_> = short_names(initials)
            .filter(is_free)
            .take(self.0.len() + initials.len())
            .collect();
        let mut commonest_first: Vec<_> = self.0.iter().collect();
        commonest_first.sort_by_key(|(_, places)| Reverse(places.len()));
        let mut changes = Vec::new();
        for (old, places) in commonest_first {
            let mut edits = Edits::default();
            let is_initial = |name: &String| name.len() == 1 && old.starts_with(name);
            let new = free.remove(free.iter().position(is_initial).unwrap_or(0));
            places
                .iter()
                .for_each(|bytes| edits.replace(bytes.clone(), new.as_str()));
            changes.push((old.to_string(), edits));
        }
        changes
    }
}

/// Each initial alone, then with one more letter, then with a number.
fn short_names(initials: &str) -> impl Iterator<Item = String> {
    let letters = ('a'..='z').chain('A'..='Z').map(String::from);
    let endings = [String::new()]
        .into_iter()
        .chain(letters)
        .chain((0..).map(|n: u32| n.to_string()));
    endings.flat_map(move |ending| {
        initials
            .chars()
            .map(move |initial| format!("{initial}{ending}"))
    })
}

const LOWER_CASE: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER_CASE: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The tokens of the macros that may print a name, or put it where no parser can foresee.
fn opaque_macros(source: &Source) -> Vec<Range<usize>> {
    let mut opaque = HashSet::from(["macro_rules", "stringify", "cfg", "asm", "dbg"]);
    opaque.extend(source.defined_macros().map(|(_, name)| name));
    (0..source.tokens.len())
        .filter(|&index| opaque.contains(source.near(index, 0)))
        .filter_map(|index| source.macro_at(index))
        .collect()
}
