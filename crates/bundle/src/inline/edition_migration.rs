//! Edition migration for the cases where the compiler suggests no fix: rewrites old code so that a
//! later edition reads it as its own edition did.

use anyhow::Result;

use crate::edition::Edition;
use crate::source::{Edits, Source};

pub(super) fn migrate(text: &str, from: Edition, to: Edition) -> Result<String> {
    let (source, mut edits) = (Source::lex(text)?, Edits::default());
    let is_crossed = |since: Edition| from < since && since <= to;
    for at in source
        .definitions()
        .flatten()
        .filter(|&at| source.near(at, -3) == "$" && source.near(at, -1) == ":")
    {
        match source.near(at, 0) {
            "pat" if is_crossed(Edition::E2021) => {
                edits.replace(source.bytes(at..at + 1), "pat_param")
            }
            "expr" if is_crossed(Edition::E2024) => {
                edits.replace(source.bytes(at..at + 1), "expr_2021")
            }
            _ => {}
        }
    }
    if is_crossed(Edition::E2024) {
        if_let_as_match(&source, &mut edits);
    }
    Ok(edits.apply(text))
}

/// Rewrites `if let … else` as a `match`, which keeps its temporaries alive through the `else` in
/// edition 2024 too. Macro arguments are left alone, because the macro may stringify them.
fn if_let_as_match(source: &Source, edits: &mut Edits) {
    let text = source.text;
    let calls = (0..source.tokens.len()).filter(|&at| source.near(at, 0) != "macro_rules");
    let in_call = source.mask(calls.filter_map(|at| source.macro_at(at)));
    let mut rewritten_elses = Vec::new();
    for index in (0..source.tokens.len())
        .filter(|&at| !in_call[at] && source.near(at, 0) == "if" && source.near(at, 1) == "let")
    {
        let (Some(block), Some(end)) = (block_of(source, index), chain_end(source, index)) else {
            continue;
        };
        let otherwise = source.group_at(block).map_or(end, |group| group.end);
        let Some(equals) = equals_of(source, index).filter(|_| otherwise < end) else {
            continue;
        };
        let follows_else =
            source.near(index, -1) == "else" && !rewritten_elses.contains(&(index - 1));
        let (open, close) = if follows_else {
            ("{ match", " } }")
        } else {
            ("match", " }")
        };
        edits.replace(source.bytes(index..equals + 1), open);
        edits.insert(
            source.tokens[block].bytes.start,
            format!("{{ {} => ", &text[source.bytes(index + 2..equals)]),
        );
        edits.replace(source.tokens[otherwise].bytes.clone(), "_ =>");
        edits.insert(source.tokens[end - 1].bytes.end, close);
        rewritten_elses.push(otherwise);
    }
}

fn equals_of(source: &Source, keyword: usize) -> Option<usize> {
    source
        .siblings(keyword)
        .find(|&at| source.near(at, 0) == "=" && source.near(at, -1) != "..")
}

/// The opening brace of the block of the `if` at `keyword`, unless its condition may have braces.
fn block_of(source: &Source, keyword: usize) -> Option<usize> {
    let start = if source.near(keyword, 1) == "let" {
        equals_of(source, keyword)?
    } else {
        keyword
    };
    let is_doubtful = |at| {
        matches!(
            source.near(at, 0),
            "match" | "unsafe" | "if" | "loop" | "async" | ";"
        )
    };
    let found = source
        .siblings(start + 1)
        .find(|&at| source.near(at, 0) == "{" || is_doubtful(at))?;
    (source.near(found, 0) == "{"
        && found > start + 1
        && !matches!(source.near(found, -1), "!" | "|"))
    .then_some(found)
}

/// The token after the last `else` block.
fn chain_end(source: &Source, keyword: usize) -> Option<usize> {
    let after = source.group_at(block_of(source, keyword)?)?.end;
    match (source.near(after, 0), source.near(after, 1)) {
        ("else", "if") => chain_end(source, after + 1),
        ("else", _) => Some(source.group_at(after + 1)?.end),
        _ => Some(after),
    }
}
