//! Removes the code that is switched off, and the attributes that mean nothing in a bundle.

use anyhow::Result;

use crate::source::{Edits, Source};

/// Attributes that matter only to documentation, to other crates, or at a crate's root.
const IRRELEVANT: [&str; 12] = [
    "clippy",
    "crate_name",
    "crate_type",
    "deprecated",
    "doc",
    "must_use",
    "no_builtins",
    "no_std",
    "non_exhaustive",
    "rustfmt",
    "type_length_limit",
    "debugger_visualizer",
];

/// The conditions must already be evaluated. Attributes in macros stay, because a macro may match
/// on them.
pub(super) fn strip(text: &str) -> Result<String> {
    let source = Source::lex(text)?;
    let in_macro = source.mask(source.macros());
    let mut edits = Edits::default();
    // What a macro's own rules switch off can go, unless it is a pattern, an argument or repeated.
    let is_fragile = |at: usize| match source.near(at, -1) {
        "$" => source.group_at(at),
        _ => source
            .macro_at(at)
            .filter(|_| source.near(at, 0) != "macro_rules"),
    };
    let matchers = source
        .definitions()
        .flat_map(|body| source.matchers(body.start));
    let is_fragile = source.mask(
        (0..source.tokens.len())
            .filter_map(is_fragile)
            .chain(matchers),
    );
    for index in source.positions_of("#").filter(|&index| !is_fragile[index]) {
        let Some(group) = source.attribute_at(index) else {
            continue;
        };
        let content: String = (group.start + 1..group.end - 1)
            .map(|at| source.near(at, 0))
            .collect();
        let (name, is_inner) = (source.near(group.start, 1), source.near(index, 1) == "!");
        if in_macro[index] && content != "cfg(any())" {
            continue;
        }
        let is_for_tool = |at: usize| matches!(source.near(at, 0), "clippy" | "rustdoc" | "reason");
        let is_irrelevant = match name {
            // A bundle has unused code that a library has not, which must not become an error.
            "warn" | "deny" | "forbid" => true,
            "allow" | "expect" => source
                .list_at(group.start + 2)
                .iter()
                .all(|it| is_for_tool(it.start)),
            _ => IRRELEVANT.contains(&name),
        };
        if is_irrelevant {
            let bytes = source.bytes(index..group.end);
            edits.remove(bytes.start..text.len() - text[bytes.end..].trim_start().len());
        } else if name == "expect" {
            edits.replace(source.tokens[group.start + 1].bytes.clone(), "allow");
        } else if content == "cfg(any())" && is_inner && source.siblings(0).any(|at| at == index) {
            return Ok("#![cfg(any())]".to_owned());
        } else if matches!(content.as_str(), "cfg(any())" | "test")
            && !is_inner
            && let Some(end) = source.item_end(index)
        {
            let first = source
                .attributes_of(index)
                .last()
                .map_or(index, |it| it.start);
            edits.remove(
                source.with_comments(source.with_docs(first).start..source.tokens[end].bytes.end),
            );
        }
    }
    Ok(edits.apply(text))
}
