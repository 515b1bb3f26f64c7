//! Writes `if let … else` as a `match`, which keeps its temporaries through the `else` in edition
//! 2024 too.

use anyhow::Result;

use crate::source::{Edits, Source};

pub(super) fn as_match(text: &str) -> Result<String> {
    let (source, mut edits) = (Source::lex(text)?, Edits::default());
    let mut rewritten_elses = Vec::new();
    for index in (0..source.tokens.len())
        .filter(|&at| source.near(at, 0) == "if" && source.near(at, 1) == "let")
    {
        let (Some(block), Some(end)) = (block_of(&source, index), chain_end(&source, index)) else {
            continue;
        };
        let otherwise = source.group_at(block).map_or(end, |group| group.end);
        let Some(equals) = equals_of(&source, index).filter(|_| otherwise < end) else {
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
    Ok(edits.apply(text))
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
