//! Prints code with only the blanks, commas and digit separators that the parser needs.

use crate::source::{Kind, Source, Token};

/// A blank past this column becomes a line break, which suits web forms and costs a byte.
const LINE_WIDTH: usize = 1000;

/// When lines are kept, fields, match arms and single expressions are still joined up to this
/// column.
const LIST_WIDTH: usize = 72;

/// Neighbours that would be read as one token, or as the start of a comment.
const GLUED: [&str; 26] = [
    "&&", "||", "<<", ">>", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=",
    "->", "<-", "=>", "::", "..", ".=", "//", "/*", "##", "#\"",
];

/// With `keeps_lines`, a statement that had a line of its own still has. The gap before a token
/// that is `verbatim` stays as it is.
pub(crate) fn print(source: &Source, keeps_lines: bool, verbatim: &[bool]) -> String {
    let needless = trailing_commas(source);
    let mut text = String::new();
    let mut line_start = 0;
    for (index, token) in source.tokens.iter().enumerate() {
        let gap = &source.text[source.gap_before(index)];
        let needs_blank =
            index > 0 && !gap.is_empty() && would_glue(&source.tokens[index - 1], token);
        let ends_line = match keeps_lines {
            true => {
                let is_short = text.len() - line_start < LIST_WIDTH;
                let may_end = match source.near(index, -1) {
                    "," => !is_short,
                    "{" => !is_short || holds_statements(source, index - 1),
                    previous => matches!(previous, ";" | "}"),
                };
                may_end && gap.contains('\n') && !matches!(token.kind, Kind::Close(_))
            }
            false => needs_blank && text.len() - line_start >= LINE_WIDTH,
        };
        if verbatim[index] {
            text += gap;
        } else if ends_line {
            text.push('\n');
            line_start = text.len();
        } else if needs_blank {
            text.push(' ');
        }
        if token.text.starts_with(|c: char| c.is_ascii_digit()) && !verbatim[index] {
            text.extend(token.text.split('_'));
        } else if !needless[index] {
            text += token.text;
        }
    }
    text + "\n"
}

fn holds_statements(source: &Source, open: usize) -> bool {
    let Kind::Open(close) = source.tokens[open].kind else {
        return false;
    };
    let mut inside = source.tokens[open..close].iter();
    inside.any(|token| matches!(token.text, ";" | "fn"))
}

fn would_glue(left: &Token, right: &Token) -> bool {
    let is_word = |token: &Token| matches!(token.kind, Kind::Ident | Kind::Literal);
    let seam: String = left
        .text
        .chars()
        .rev()
        .take(1)
        .chain(right.text.chars().take(1))
        .collect();
    is_word(left) && (is_word(right) || matches!(right.text, "'" | "#"))
        || left.kind == Kind::Literal && right.text.starts_with('.')
        || GLUED.contains(&seam.as_str())
}

/// Marks the commas that end a list. Those in macros may matter, and a tuple of one needs its own.
fn trailing_commas(source: &Source) -> Vec<bool> {
    let in_macro = source.mask(source.macros());
    let mut needless = vec![false; source.tokens.len()];
    for (index, token) in source.tokens.iter().enumerate() {
        if let Kind::Open(close) = token.kind
            && !in_macro[index]
            && source.near(close, -1) == ","
        {
            let follows_name = index > 0 && source.tokens[index - 1].kind == Kind::Ident;
            let is_call = follows_name && matches!(source.near(index, -2), "." | "::" | "fn");
            needless[close - 1] = token.text != "(" || is_call;
        }
    }
    needless
}
