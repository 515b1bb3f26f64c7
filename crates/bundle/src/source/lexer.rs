//! A lexer for Rust. A program is lexed dozens of times, and `proc_macro2` is too slow at reporting
//! the positions of its tokens.

use std::ops::Range;

use anyhow::{Result, bail};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Ident,
    Literal,
    /// One punctuation character, or `::`, or `..`.
    Punct,
    /// An opening bracket, with the index of the token that closes it.
    Open(usize),
    /// A closing bracket, with the index of the token that opens it.
    Close(usize),
}

pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
    pub(crate) bytes: Range<usize>,
}

/// Returns the tokens, and the bytes of each doc comment.
pub(super) fn lex(text: &str) -> Result<(Vec<Token<'_>>, Vec<Range<usize>>)> {
    let (mut tokens, mut docs, mut open) = (Vec::<Token>::new(), Vec::new(), Vec::new());
    let line = |byte: usize| text[..byte].split('\n').count();
    let mut end = 0;
    loop {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let (kind, length) = match rest.as_bytes() {
            [] => break,
            [b'/', b'/' | b'*', ..] => {
                end = start + comment_length(rest);
                docs.extend(is_doc(rest).then_some(start..end));
                continue;
            }
            [b'(' | b'[' | b'{', ..] => {
                open.push(tokens.len());
                (Kind::Punct, 1)
            }
            [b')' | b']' | b'}', ..] => {
                let Some(opening) = open.pop() else {
                    bail!("line {}: this bracket closes nothing", line(start));
                };
                tokens[opening].kind = Kind::Open(tokens.len());
                (Kind::Close(opening), 1)
            }
            [b':', b':', ..] | [b'.', b'.', ..] => (Kind::Punct, 2),
            [b'0'..=b'9', ..] => (Kind::Literal, number_length(rest)),
            _ => match (quoted_length(rest), word_length(rest)) {
                (Some(length), _) => (Kind::Literal, length + word_length(&rest[length..])),
                (_, 0) => (Kind::Punct, 1),
                (_, 1) if rest.starts_with("r#") => (Kind::Ident, 2 + word_length(&rest[2..])),
                (_, length) => (Kind::Ident, length),
            },
        };
        end = start + length;
        tokens.push(Token {
            kind,
            text: &text[start..end],
            bytes: start..end,
        });
    }
    if let Some(&opening) = open.last() {
        bail!(
            "line {}: this bracket is never closed",
            line(tokens[opening].bytes.start)
        );
    }
    Ok((tokens, docs))
}

fn is_doc(comment: &str) -> bool {
    let starts = |all: &[&str]| all.iter().any(|it| comment.starts_with(it));
    starts(&["///", "//!", "/**", "/*!"]) && !starts(&["////", "/***", "/**/"])
}

/// The length of the comment that `text` starts with. Block comments nest.
pub(crate) fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

fn word_length(text: &str) -> usize {
    let is_past =
        |c: char| c.is_whitespace() || c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
    text.find(is_past).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mut length = word_length(text);
    let is_decimal = |part: &str| {
        part.bytes()
            .all(|it| matches!(it, b'0'..=b'9' | b'_' | b'.'))
    };
    if let Some(rest) = text[length..].strip_prefix('.')
        && is_decimal(&text[..length])
        && (rest.starts_with(|c: char| c.is_ascii_digit())
            || word_length(rest) == 0 && !rest.starts_with('.'))
    {
        length += 1 + word_length(rest);
    }
    if text[..length]
        .strip_suffix(['e', 'E'])
        .is_some_and(is_decimal)
        && text[length..].starts_with(['+', '-'])
    {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}

/// The length of the string or character that `text` starts with, if it does.
fn quoted_length(text: &str) -> Option<usize> {
    let plain = text.strip_prefix(['b', 'c']).unwrap_or(text);
    let left = if let Some(raw) = plain.strip_prefix('r') {
        let inside = raw.trim_start_matches('#');
        let fence = format!("\"{}", &raw[..raw.len() - inside.len()]);
        inside.strip_prefix('"')?.split_once(&fence)?.1
    } else {
        let mut characters = plain.chars();
        let quote = characters.next().filter(|it| matches!(it, '"' | '\''))?;
        if quote == '\'' && !plain.starts_with("'\\") && plain.chars().nth(2) != Some('\'') {
            return None;
        }
        loop {
            match characters.next()? {
                '\\' => _ = characters.next(),
                it if it == quote => break characters.as_str(),
                _ => {}
            }
        }
    };
    Some(text.len() - left.len())
}

#[cfg(test)]
mod tests {
    use proc_macro2::{TokenStream, TokenTree};

    use super::*;

    fn words_and_literals(stream: TokenStream) -> Vec<String> {
        let of = |tree| match tree {
            TokenTree::Group(group) => words_and_literals(group.stream()),
            TokenTree::Punct(_) => Vec::new(),
            _ => vec![tree.to_string()],
        };
        stream.into_iter().flat_map(of).collect()
    }

    #[test]
    fn tokens_are_those_of_proc_macro2() {
        let text = r####"'a' 'a 'static '\'' b'"' '\u{1F600}' 'é' <'a,'b> "a\"b\\" r"\" br##"a"#b"## c"x" cr#"y"#
            r#type r b c größe 1. 1..2 1.max(2) 1.5e-3f32 1e+3 0x1e+3 1_0u8 t.0.1 t.0._x "a"suffix
            /* a /* "nested" */ comment */ /**/ //// plain
            a::<b>..=c"####;
        let (tokens, docs) = lex(text).unwrap();
        let ours = tokens
            .iter()
            .filter(|it| matches!(it.kind, Kind::Ident | Kind::Literal));
        assert_eq!(
            Vec::from_iter(ours.map(|it| it.text)),
            words_and_literals(text.parse().unwrap())
        );
        assert!(docs.is_empty());
    }
}
