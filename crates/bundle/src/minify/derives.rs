//! Drops `derive(Debug)`, which is mostly for tests, and which would stop a type and its fields
//! from being renamed.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use cargo_metadata::diagnostic::DiagnosticLevel;

use crate::check::{Compiler, Pass};
use crate::source::{Edits, Source};

/// Removes the derive from every type, and then restores it on the types that the compiler's errors
/// name.
pub(crate) fn drop_debug<'a>(text: &'a str, compiler: Compiler) -> Result<Pass<'a>> {
    let source = Source::lex(text)?;
    let in_macro = source.mask(source.macros());
    let mut derives: Vec<_> = (0..source.tokens.len())
        .filter(|&index| !in_macro[index])
        .filter_map(|index| debug_at(&source, index))
        .collect();
    loop {
        let change = |(name, indices): &(&str, Range<usize>)| {
            let mut edits = Edits::default();
            edits.remove(source.bytes(indices.clone()));
            (name.to_string(), edits)
        };
        let pass = Pass::of_edits(text, derives.iter().map(change).collect());
        if derives.is_empty() {
            return Ok(pass);
        }
        let compiled = compiler.compile(&pass.everywhere(), false)?;
        if compiled.errors.is_none() {
            return Ok(pass);
        }
        let errors = compiled
            .diagnostics
            .iter()
            .filter(|it| it.level == DiagnosticLevel::Error);
        let words =
            errors.flat_map(|it| it.message.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let named: HashSet<_> = words.collect();
        if derives
            .extract_if(.., |(name, _)| named.contains(name))
            .count()
            == 0
        {
            derives.clear();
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
