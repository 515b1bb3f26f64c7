//! Drops `derive(Debug)`, which mostly serves tests, and would print the names that we want to change.

use std::ops::Range;

use anyhow::Result;

use crate::rustc::Rustc;
use crate::source::{Edits, Source};

/// Every type loses it, and then those that the compiler's errors name get it back.
pub(crate) fn drop_debug(text: &str, rustc: &Rustc) -> Result<String> {
    let source = Source::lex(text)?;
    let mut derives: Vec<_> = (0..source.tokens.len())
        .filter_map(|index| debug_at(&source, index))
        .collect();
    loop {
        let mut edits = Edits::default();
        derives
            .iter()
            .for_each(|(_, indices)| edits.remove(source.bytes(indices.clone())));
        let shorter = edits.apply(text);
        let Some(errors) = rustc.errors(&shorter)? else {
            return Ok(shorter);
        };
        let is_named = |name: &str| {
            errors
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == name)
        };
        if derives.extract_if(.., |(name, _)| is_named(name)).count() == 0 {
            return Ok(text.to_owned());
        }
    }
}

/// The type's name and the tokens to remove, if an attribute that derives `Debug` starts at `index`.
fn debug_at<'a>(source: &Source<'a>, index: usize) -> Option<(&'a str, Range<usize>)> {
    let group = source
        .attribute_at(index)
        .filter(|_| source.near(index, 2) == "derive")?;
    let debug = group
        .clone()
        .find(|&at| source.near(at, 0) == "Debug" && source.near(at, -1) != "::")?;
    let keyword =
        (index..source.tokens.len()).find(|&at| matches!(source.near(at, 0), "struct" | "enum"))?;
    let indices = match (source.near(debug, -1), source.near(debug, 1)) {
        (_, ",") => debug..debug + 2,
        (",", _) => debug - 1..debug + 1,
        _ => index..group.end,
    };
    Some((source.near(keyword, 1), indices))
}
