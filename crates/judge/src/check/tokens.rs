//! Compares an output with the expected one, word by word.

use itertools::{EitherOrBoth, Itertools};

use crate::{Grade, Verdict, text};

/// How alike two words must be.
#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tokens {
    /// The absolute or relative error allowed in a number. Without it, numbers are just words.
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
}

impl Tokens {
    pub(super) fn compare(self, output: &[u8], answer: &[u8]) -> Grade {
        let difference = words(output)
            .zip_longest(words(answer))
            .find_map(|pair| match pair {
                EitherOrBoth::Both((_, found), (_, wanted)) if self.agree(found, wanted) => None,
                EitherOrBoth::Both((line, found), (_, wanted)) => {
                    let (found, wanted) = show_difference(found, wanted);
                    Some(format!("line {line}: expected {wanted}, found {found}"))
                }
                EitherOrBoth::Left((line, found)) => Some(format!(
                    "line {line}: expected the end, found {}",
                    show(found)
                )),
                EitherOrBoth::Right((line, wanted)) => Some(format!(
                    "the output ends before {}, on line {line} of the answer",
                    show(wanted)
                )),
            });
        match difference {
            Some(message) => Grade::new(Verdict::WrongAnswer, message),
            None => Grade::new(Verdict::Accepted, ""),
        }
    }

    fn agree(self, found: &[u8], wanted: &[u8]) -> bool {
        let same_but_for_case = || match (str::from_utf8(found), str::from_utf8(wanted)) {
            (Ok(found), Ok(wanted)) => found.to_lowercase() == wanted.to_lowercase(),
            _ => found.eq_ignore_ascii_case(wanted),
        };
        let close = || {
            let (tolerance, found, wanted) = (self.tolerance?, number(found)?, number(wanted)?);
            Some((found - wanted).abs() <= tolerance * wanted.abs().max(1.0))
        };
        found == wanted || self.ignore_case && same_but_for_case() || close() == Some(true)
    }
}

/// Each word with the number of its line.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    (1..)
        .zip(text.split(|&byte| byte == b'\n'))
        .flat_map(|(number, line)| {
            let words = line
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty());
            words.map(move |word| (number, word))
        })
}

fn number(word: &[u8]) -> Option<f64> {
    str::from_utf8(word)
        .ok()?
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

fn show(word: &[u8]) -> String {
    text::quote(&String::from_utf8_lossy(&word[..word.len().min(200)]))
}

/// Long words are cut short, so they are shown from just before the place where they part.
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

    fn message(tokens: Tokens, output: &str, answer: &str) -> String {
        let grade = tokens.compare(output.as_bytes(), answer.as_bytes());
        assert_eq!(grade.is_accepted(), grade.message.is_empty());
        grade.message
    }

    #[test]
    fn names_the_first_difference() {
        let exact = |output, answer| message(Tokens::default(), output, answer);
        assert_eq!(exact(" 1\r\n\n2\t3", "1 2 3\n"), "");
        assert_eq!(
            exact("1\n2.0", "1 2"),
            r#"line 2: expected "2", found "2.0""#
        );
        assert_eq!(exact("1 2", "1"), r#"line 1: expected the end, found "2""#);
        assert_eq!(
            exact("", "\n7"),
            r#"the output ends before "7", on line 2 of the answer"#
        );
        let [a, b] = ["a", "b"].map(|last| "x".repeat(99) + last);
        assert!(exact(&a, &b).ends_with(r#"xb", found ..."xxxxxxxxxxxxxxxxa""#));
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_admits_no_nan() {
        let loose = Tokens {
            tolerance: Some(1e-6),
            ignore_case: true,
        };
        assert_eq!(
            message(loose, "0.0000005 1000000.5 yes É", "0 1e6 YES é"),
            ""
        );
        for (output, answer) in [
            ("0.00001", "0"),
            ("nan", "1"),
            ("1", "inf"),
            ("1e999", "1e998"),
        ] {
            assert_ne!(message(loose, output, answer), "", "{output} for {answer}");
        }
    }
}
