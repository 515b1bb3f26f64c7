//! Lexed text, and ways to move between its tokens, bytes and comments.

use std::ops::Range;

use anyhow::{Result, anyhow};
use syn::spanned::Spanned;

use super::lexer::{self, Kind, Token};

/// Lexed text. Comments, doc comments included, are in the gaps between the tokens.
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    pub(crate) tokens: Vec<Token<'a>>,
    /// The bytes of each doc comment.
    docs: Vec<Range<usize>>,
    /// The index of each `macro_rules` that starts a definition.
    pub(super) macro_rules: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(crate) fn lex(text: &'a str) -> Result<Self> {
        let (tokens, docs) = lexer::lex(text)?;
        let is_definition =
            |at: &usize| tokens[*at].text == "macro_rules" && tokens[at + 1].text == "!";
        let macro_rules = (0..tokens.len().saturating_sub(2))
            .filter(is_definition)
            .collect();
        Ok(Source {
            text,
            tokens,
            docs,
            macro_rules,
        })
    }

    pub(crate) fn parse(&self) -> Result<syn::File> {
        syn::parse_str(self.text)
            .map_err(|error| anyhow!("line {}: {error}", error.span().start().line))
    }

    /// The text of the token `offset` places from `index`; empty past either end.
    pub(crate) fn near(&self, index: usize, offset: isize) -> &'a str {
        let token = index
            .checked_add_signed(offset)
            .and_then(|at| self.tokens.get(at));
        token.map_or("", |token| token.text)
    }

    /// The indices of the tokens with this text.
    pub(crate) fn positions_of(&self, text: &str) -> impl Iterator<Item = usize> {
        let tokens = self.tokens.iter().enumerate();
        tokens.filter(move |it| it.1.text == text).map(|it| it.0)
    }

    /// The doc comments before the token at `index`.
    fn docs_before(&self, index: usize) -> &[Range<usize>] {
        let gap = self.gap_before(index);
        let count_before = |byte| self.docs.partition_point(|it| it.start < byte);
        &self.docs[count_before(gap.start)..count_before(gap.end)]
    }

    /// The indices of the tokens that make up a syntax node.
    pub(crate) fn indices(&self, node: &impl Spanned) -> Range<usize> {
        self.indices_of(bytes_of(node))
    }

    pub(crate) fn indices_of(&self, bytes: Range<usize>) -> Range<usize> {
        self.index_at(bytes.start)..self.index_at(bytes.end)
    }

    /// The bytes from the first of these tokens to the last.
    pub(crate) fn bytes(&self, indices: Range<usize>) -> Range<usize> {
        self.tokens[indices.start].bytes.start..self.tokens[indices.end - 1].bytes.end
    }

    pub(crate) fn index_at(&self, byte: usize) -> usize {
        self.tokens
            .partition_point(|token| token.bytes.start < byte)
    }

    /// The tokens of the bracketed group that opens at `index`, including the brackets.
    pub(crate) fn group_at(&self, index: usize) -> Option<Range<usize>> {
        match self.tokens.get(index)?.kind {
            Kind::Open(close) => Some(index..close + 1),
            _ => None,
        }
    }

    /// The index of the bracket that the token before `index` closes.
    pub(crate) fn opening_before(&self, index: usize) -> Option<usize> {
        match self.tokens[index.checked_sub(1)?].kind {
            Kind::Close(open) => Some(open),
            _ => None,
        }
    }

    /// The blanks and comments before the token at `index`, which may be one past the last.
    pub(crate) fn gap_before(&self, index: usize) -> Range<usize> {
        let start = index
            .checked_sub(1)
            .map_or(0, |last| self.tokens[last].bytes.end);
        start
            ..self
                .tokens
                .get(index)
                .map_or(self.text.len(), |token| token.bytes.start)
    }

    /// A token's bytes with the outer doc comments before it.
    pub(crate) fn with_docs(&self, index: usize) -> Range<usize> {
        let bytes = &self.tokens[index].bytes;
        let docs = self.docs_before(index).iter();
        let first = docs
            .map(|it| it.start)
            .find(|&start| !self.text[start + 2..].starts_with('!'));
        first.unwrap_or(bytes.start)..bytes.end
    }

    /// Where an item can go first in the module whose body starts with the token at `index`:
    /// after its inner attributes and doc comments.
    pub(crate) fn body_start(&self, mut index: usize) -> usize {
        while let Some(group) = self
            .attribute_at(index)
            .filter(|_| self.near(index, 1) == "!")
        {
            index = group.end;
        }
        let gap = self.gap_before(index);
        let is_inner = |it: &&Range<usize>| self.text[it.start + 2..].starts_with('!');
        self.docs_before(index)
            .iter()
            .rfind(is_inner)
            .map_or(gap.start, |it| it.end)
    }

    /// Extends the bytes of an item that has its own lines to those lines and their comments.
    pub(crate) fn with_comments(&self, bytes: Range<usize>) -> Range<usize> {
        let gap = &self.text[self.gap_before(self.index_at(bytes.start)).start..bytes.start];
        let mut start = bytes.start;
        for (count, line) in gap.rsplit('\n').take(gap.matches('\n').count()).enumerate() {
            let words = line.trim_start();
            let is_comment = words.starts_with("//") && !words.starts_with("//!");
            if !(is_comment || count == 0 && words.is_empty()) {
                break;
            }
            start -= line.len() + 1;
        }
        let rest = self.text[bytes.end..].lines().next().unwrap_or("");
        let is_doc = rest.trim_start().starts_with("///");
        if rest.trim().is_empty() || rest.trim_start().starts_with("//") && !is_doc {
            start..bytes.end + rest.len()
        } else {
            bytes
        }
    }
}

pub(crate) fn bytes_of(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// The words that a format string may capture: `name` and `width` in `"{name:width$}"`.
pub(crate) fn captures(literal: &str) -> impl Iterator<Item = &str> {
    (literal.split('{').skip(1))
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
}
