//! Compares an output with the answer token by token, and describes the first difference.

use judge_rules::tokens::{TokenComparison, line_of};
use judge_rules::{Verdict, text};

use super::result::CheckResult;
use crate::saved::normalize;

/// An output as it is compared. It is normalized like the answer, except for Kattis's validator,
/// to which a byte-order mark is part of the first token.
pub(crate) fn as_compared(comparison: TokenComparison, output: &[u8]) -> Vec<u8> {
    match comparison.is_kattis {
        true => output.into(),
        false => normalize(output.into()),
    }
}

pub(super) fn compare(comparison: TokenComparison, output: &[u8], answer: &[u8]) -> CheckResult {
    let output = &as_compared(comparison, output);
    let Some([(at, found), (answer_at, expected)]) = comparison.difference(output, answer) else {
        return CheckResult::new(Verdict::Accepted, "");
    };
    let line = line_of(output, at);
    let mut message = match (found, expected) {
        ([], _) => {
            let (expected, line) = (show(expected), line_of(answer, answer_at));
            format!("the output ends before {expected}, on line {line} of the answer")
        }
        (_, []) => format!("line {line}: expected the end, found {}", show(found)),
        _ => {
            let (found, expected) = show_difference(found, expected);
            format!("line {line}: expected {expected}, found {found}")
        }
    };
    for (whose, token) in [("output", found), ("answer", expected)] {
        if let Some(name) = hidden_character(token) {
            message += &format!("; the {whose} has {name} there");
        }
    }
    CheckResult::new(Verdict::WrongAnswer, message)
}

/// Names an invisible character in a token. Text pasted from a web page often has them.
fn hidden_character(token: &[u8]) -> Option<&'static str> {
    String::from_utf8_lossy(token)
        .chars()
        .find_map(|character| match character {
            '\u{a0}' | '\u{202f}' | '\u{2007}' => Some("a no-break space"),
            '\u{200b}'..='\u{200f}' | '\u{2060}' => Some("a zero-width character"),
            '\u{feff}' => Some("a byte-order mark"),
            '\u{80}'.. if character.is_whitespace() => Some("a Unicode space"),
            _ => None,
        })
}

fn show(token: &[u8]) -> String {
    text::quote(&String::from_utf8_lossy(&token[..token.len().min(200)]))
}

/// Long tokens are cut short, so they are shown from just before their first difference.
fn show_difference(a: &[u8], b: &[u8]) -> (String, String) {
    const LEAD_IN: usize = 16;
    let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let starts_character = |&at: &usize| at == 0 || a[at] & 0xc0 != 0x80;
    match (0..=common.saturating_sub(LEAD_IN)).rfind(starts_character) {
        Some(start @ 1..) => (
            format!("...{}", show(&a[start..])),
            format!("...{}", show(&b[start..])),
        ),
        _ => (show(a), show(b)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(output: &str, answer: &str) -> String {
        let result = compare(<_>::default(), output.as_bytes(), answer.as_bytes());
        assert_eq!(result.is_accepted(), result.message.is_empty());
        result.message
    }

    #[test]
    fn names_the_first_difference() {
        assert_eq!(message("1\x0b2", "1 2"), "");
        assert_eq!(message(" 1\r\n\n2\t3", "1 2 3\n"), "");
        assert_eq!(
            message("1\n2.0", "1 2"),
            r#"line 2: expected "2", found "2.0""#
        );
        assert_eq!(
            message("1 2", "1"),
            r#"line 1: expected the end, found "2""#
        );
        assert_eq!(
            message("", "\n7"),
            r#"the output ends before "7", on line 2 of the answer"#
        );
        let [a, b] = ["a", "b"].map(|last| "x".repeat(99) + last);
        assert!(message(&a, &b).ends_with(r#"xb", found ..."xxxxxxxxxxxxxxxxa""#));
    }

    #[test]
    fn a_no_break_space_is_named() {
        assert!(message("1 2", "1\u{a0}2").ends_with("the answer has a no-break space there"));
    }
}
