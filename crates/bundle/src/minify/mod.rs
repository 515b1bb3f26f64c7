//! The minified form: short names, and only the blanks and commas that the parser needs.

mod names;

pub(crate) use self::names::shorten_names;
use crate::source::{Kind, Source, Token};

/// A blank past this column becomes a line break, which costs nothing and suits web forms.
const LINE_WIDTH: usize = 160;

/// Neighbours that would be read as one token, or as the start of a comment.
const GLUED: [&str; 26] = [
    "&&", "||", "<<", ">>", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=",
    "->", "<-", "=>", "::", "..", ".=", "//", "/*", "##", "#\"",
];

pub(crate) fn print(source: &Source) -> String {
    let needless = trailing_commas(source);
    let mut text = String::new();
    let mut line_start = 0;
    for (index, token) in source.tokens.iter().enumerate() {
        let was_apart = index > 0 && !source.gap_before(index).is_empty();
        if was_apart && would_glue(&source.tokens[index - 1], token) {
            if text.len() - line_start < LINE_WIDTH {
                text.push(' ');
            } else {
                text.push('\n');
                line_start = text.len();
            }
        }
        if !needless[index] {
            text += token.text;
        }
    }
    text + "\n"
}

fn would_glue(left: &Token, right: &Token) -> bool {
    let is_word = |token: &Token| matches!(token.kind, Kind::Word | Kind::Literal);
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

/// Marks the commas that end a list. Those in macros and in tuples may matter, and stay.
fn trailing_commas(source: &Source) -> Vec<bool> {
    let mut needless = vec![false; source.tokens.len()];
    let mut macro_end = 0;
    for (index, token) in source.tokens.iter().enumerate() {
        macro_end = macro_end.max(source.macro_at(index).map_or(0, |group| group.end));
        let Kind::Open(close) = token.kind else {
            continue;
        };
        let is_call = matches!(source.near(index, -2), "." | "::" | "fn");
        if index >= macro_end && source.near(close, -1) == "," && (token.text != "(" || is_call) {
            needless[close - 1] = true;
        }
    }
    needless
}
