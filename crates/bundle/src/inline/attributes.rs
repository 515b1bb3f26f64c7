//! Removes the code that is switched off, and the attributes that mean nothing in a bundle.

use anyhow::Result;

use crate::source::{Edits, Kind, Source};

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
    for index in (0..source.tokens.len()).filter(|&index| !in_macro[index]) {
        let Some(group) = source.attribute_at(index) else {
            continue;
        };
        let content: String = (group.start + 1..group.end - 1)
            .map(|at| source.near(at, 0))
            .collect();
        let (name, is_inner) = (source.near(group.start, 1), source.near(index, 1) == "!");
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
            && let Some(end) = item_end(&source, index)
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

/// The last token of the item or statement at `index`. Fields, arms and expressions have none.
pub(super) fn item_end(source: &Source, mut index: usize) -> Option<usize> {
    while let Some(group) = source.attribute_at(index) {
        index = group.end;
    }
    if source.near(index, 0) == "pub" {
        index = source
            .group_at(index + 1)
            .map_or(index + 1, |group| group.end);
    }
    let after_path = (index..)
        .step_by(2)
        .find(|&at| source.near(at, 1) != "::")?;
    let may_end_in_braces = match source.near(index, 0) {
        "const" => matches!(source.near(index, 1), "fn" | "unsafe" | "extern" | "async"),
        "use" | "static" | "type" | "let" => false,
        "fn" | "async" | "extern" | "mod" | "impl" | "struct" | "enum" | "trait" => true,
        "unsafe" if source.near(index, 1) != "{" => true,
        _ => {
            let end = source.macro_at(after_path)?.end;
            let is_last = source.near(end, -1) == "}"
                && source
                    .tokens
                    .get(end)
                    .is_none_or(|it| it.kind != Kind::Punct || it.text == "#");
            return if source.near(end, 0) == ";" {
                Some(end)
            } else {
                is_last.then_some(end - 1)
            };
        }
    };
    let is_body = |at: usize| {
        may_end_in_braces
            && source.near(at, 0) == "{"
            && !matches!(source.near(at, -1), "<" | "=")
            && source
                .group_at(at)
                .is_some_and(|it| !matches!(source.near(it.end, 0), ">" | ","))
    };
    let last = source
        .siblings(index)
        .find(|&at| source.near(at, 0) == ";" || is_body(at))?;
    Some(source.group_at(last).map_or(last, |group| group.end - 1))
}
