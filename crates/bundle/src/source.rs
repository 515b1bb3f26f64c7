//! Source text as a flat list of tokens, and edits to it.
//!
//! Every step of the bundler edits text at the places that the parser points to. Printing a syntax
//! tree instead would lose the author's comments and line breaks.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Result, anyhow};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::spanned::Spanned;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Literal,
    /// One punctuation character, or `::`, or `..`.
    Mark,
    /// A bracket, with the index of the token that closes it.
    Open(usize),
    Close,
}

pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
    pub(crate) bytes: Range<usize>,
}

/// Lexed text. Comments, doc comments included, are in the gaps between the tokens.
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    pub(crate) tokens: Vec<Token<'a>>,
    stream: TokenStream,
}

impl<'a> Source<'a> {
    pub(crate) fn lex(text: &'a str) -> Result<Self> {
        let stream: TokenStream = text
            .parse()
            .map_err(|error: proc_macro2::LexError| located(error.span(), error))?;
        let mut source = Source {
            text,
            tokens: Vec::new(),
            stream: stream.clone(),
        };
        source.flatten(stream);
        Ok(source)
    }

    fn flatten(&mut self, stream: TokenStream) {
        for tree in stream {
            let bytes = tree.span().byte_range();
            if matches!(self.text[bytes.clone()].get(..2), Some("//" | "/*")) {
                continue;
            }
            match tree {
                TokenTree::Ident(_) => self.push(Kind::Word, bytes),
                TokenTree::Literal(_) => self.push(Kind::Literal, bytes),
                TokenTree::Punct(_) => self.push_mark(bytes),
                TokenTree::Group(group) => {
                    debug_assert_ne!(group.delimiter(), Delimiter::None);
                    let open = self.tokens.len();
                    self.push(Kind::Mark, group.span_open().byte_range());
                    self.flatten(group.stream());
                    self.tokens[open].kind = Kind::Open(self.tokens.len());
                    self.push(Kind::Close, group.span_close().byte_range());
                }
            }
        }
    }

    fn push(&mut self, kind: Kind, bytes: Range<usize>) {
        let text = &self.text[bytes.clone()];
        self.tokens.push(Token { kind, text, bytes });
    }

    fn push_mark(&mut self, mut bytes: Range<usize>) {
        let text = self.text;
        let first_half = |last: &mut Token| {
            last.kind == Kind::Mark && matches!(&text[last.bytes.start..bytes.end], "::" | "..")
        };
        if let Some(first) = self.tokens.pop_if(first_half) {
            bytes.start = first.bytes.start;
        }
        self.push(Kind::Mark, bytes);
    }

    pub(crate) fn parse(&self) -> Result<syn::File> {
        syn::parse2(self.stream.clone()).map_err(|error| located(error.span(), error))
    }

    /// The text of the token `offset` places from `index`; empty past either end.
    pub(crate) fn near(&self, index: usize, offset: isize) -> &'a str {
        let token = index
            .checked_add_signed(offset)
            .and_then(|at| self.tokens.get(at));
        token.map_or("", |token| token.text)
    }

    /// The indices of the tokens that make up a syntax node.
    pub(crate) fn indices(&self, node: &impl Spanned) -> Range<usize> {
        let bytes = bytes_of(node);
        self.index_at(bytes.start)..self.index_at(bytes.end)
    }

    /// The bytes from the first of these tokens to the last.
    pub(crate) fn bytes(&self, indices: Range<usize>) -> Range<usize> {
        self.tokens[indices.start].bytes.start..self.tokens[indices.end - 1].bytes.end
    }

    fn index_at(&self, byte: usize) -> usize {
        self.tokens
            .partition_point(|token| token.bytes.start < byte)
    }

    /// The indices of the brackets that open at `index` and of all between them.
    fn group_at(&self, index: usize) -> Option<Range<usize>> {
        match self.tokens.get(index)?.kind {
            Kind::Open(close) => Some(index..close + 1),
            _ => None,
        }
    }

    /// The bracketed part, if a macro call `name!(…)` or a `macro_rules!` starts at `index`.
    pub(crate) fn macro_at(&self, index: usize) -> Option<Range<usize>> {
        let token = &self.tokens[index];
        let is_keyword = matches!(
            token.text,
            "if" | "while" | "match" | "return" | "in" | "break"
        );
        if token.kind != Kind::Word || is_keyword || self.near(index, 1) != "!" {
            return None;
        }
        self.group_at(index + 2 + usize::from(token.text == "macro_rules"))
    }

    /// The bracketed part, if an attribute `#[…]` or `#![…]` starts at `index`.
    pub(crate) fn attribute_at(&self, index: usize) -> Option<Range<usize>> {
        let open = index + 1 + usize::from(self.near(index, 1) == "!");
        self.group_at(open)
            .filter(|_| self.near(index, 0) == "#" && self.near(open, 0) == "[")
    }

    /// The tokens up to the semicolon, if a `use` declaration starts at `index`.
    pub(crate) fn use_at(&self, index: usize) -> Option<Range<usize>> {
        if self.near(index, 0) != "use" || self.near(index, 1) == "<" {
            return None;
        }
        let length = self.tokens[index..]
            .iter()
            .position(|token| token.text == ";")?;
        Some(index..index + length)
    }

    /// The names that `macro_rules!` defines, each with its index.
    pub(crate) fn defined_macros(&self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.tokens.len())
            .filter(|&index| self.near(index, -2) == "macro_rules" && self.near(index, -1) == "!")
            .map(|index| (index, self.tokens[index].text))
    }

    /// The names of the macros with `#[macro_export]`.
    pub(crate) fn exported_macros(&self) -> BTreeSet<&'a str> {
        (0..self.tokens.len())
            .filter(|&index| {
                self.attribute_at(index).is_some() && self.near(index, 2) == "macro_export"
            })
            .filter_map(|index| self.defined_macros().find(|&(at, _)| at > index))
            .map(|(_, name)| name)
            .collect()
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

    /// A node's bytes and, if it has lines to itself, those lines and the comments that go with it.
    pub(crate) fn with_comments(&self, node: &impl Spanned) -> Range<usize> {
        let bytes = bytes_of(node);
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
        if rest.trim().is_empty() || rest.trim_start().starts_with("//") {
            start..bytes.end + rest.len()
        } else {
            bytes
        }
    }
}

pub(crate) fn bytes_of(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

fn located(span: Span, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("line {}: {cause}", span.start().line)
}

/// The words that a format string may capture: `name` and `width` in `"{name:width$}"`.
pub(crate) fn captures(literal: &str) -> impl Iterator<Item = &str> {
    (literal.split('{').skip(1))
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// Replacements in one text. Of two that overlap, the one that encloses the other is made.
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
            }
        }
        edited + &text[done..]
    }
}
