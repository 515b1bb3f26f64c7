//! Compares an output with the expected one, word by word.

use anyhow::{Context, Result, bail, ensure};
use judge_rules::words::{Likeness, Word, line_of};

use crate::saved::tidy;
use crate::{Grade, Verdict, text};

/// The checker that needs no program.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tokens(Likeness);

impl Tokens {
    pub fn new(tolerance: Option<f64>, ignore_case: bool) -> Result<Self> {
        let tolerance = tolerance.map(sound).transpose()?;
        Ok(Self(Likeness {
            absolute: tolerance,
            relative: tolerance,
            ignore_case,
            ..Likeness::default()
        }))
    }

    /// Kattis's default output validator, with these arguments.
    pub fn kattis(flags: &[String]) -> Result<Self> {
        let Self(mut tokens) = Self::new(None, true)?;
        tokens.is_c_locale = true;
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let number = flags.next().and_then(|word| word.parse().ok());
                sound(number.unwrap_or(f64::NAN))
                    .context(flag.clone())
                    .map(Some)
            };
            match flag.as_str() {
                "case_sensitive" => tokens.ignore_case = false,
                "space_change_sensitive" => tokens.exact_spaces = true,
                "float_absolute_tolerance" => tokens.absolute = tolerance()?,
                "float_relative_tolerance" => tokens.relative = tolerance()?,
                "float_tolerance" => {
                    tokens.absolute = tolerance()?;
                    tokens.relative = tokens.absolute;
                }
                _ => bail!("the default validator has no flag `{flag}`"),
            }
        }
        Ok(Self(tokens))
    }

    pub(super) fn is_kattis(self) -> bool {
        self.0.is_c_locale
    }

    /// An output as it is compared: tidied like the answer, unless its spaces count.
    pub fn prepare(self, output: &[u8]) -> Vec<u8> {
        match self.0.exact_spaces {
            true => output.into(),
            false => tidy(output.into()),
        }
    }

    pub(super) fn compare(self, output: &[u8], answer: &[u8]) -> Grade {
        let output = &self.prepare(output);
        let Some([(at, found), (answer_at, wanted)]) = self.difference(output, answer) else {
            return Grade::new(Verdict::Accepted, "");
        };
        let line = line_of(output, at);
        let mut message = match (found, wanted) {
            ([], _) => {
                let (wanted, line) = (show(wanted), line_of(answer, answer_at));
                format!("the output ends before {wanted}, on line {line} of the answer")
            }
            (_, []) => format!("line {line}: expected the end, found {}", show(found)),
            _ => {
                let (found, wanted) = show_difference(found, wanted);
                format!("line {line}: expected {wanted}, found {found}")
            }
        };
        for (whose, word) in [("output", found), ("answer", wanted)] {
            if let Some(name) = hidden_character(word) {
                message += &format!("; the {whose} has {name} there");
            }
        }
        Grade::new(Verdict::WrongAnswer, message)
    }

    /// The first words of the output and of the answer that do not agree.
    pub fn difference<'a>(self, output: &'a [u8], answer: &'a [u8]) -> Option<[Word<'a>; 2]> {
        self.0.difference(output, answer)
    }
}

fn sound(tolerance: f64) -> Result<f64> {
    let is_sound = tolerance.is_finite() && tolerance >= 0.0;
    ensure!(
        is_sound,
        "the tolerance must be a number from 0 up, such as 1e-6"
    );
    Ok(tolerance)
}

/// A character that looks like a space or like nothing, as text pasted from a web page has them.
fn hidden_character(word: &[u8]) -> Option<&'static str> {
    text::decode(word)
        .chars()
        .find_map(|character| match character {
            '\u{a0}' | '\u{202f}' | '\u{2007}' => Some("a no-break space"),
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Some("a zero-width character"),
            '\u{80}'.. if character.is_whitespace() => Some("a Unicode space"),
            _ => None,
        })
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
    use itertools::Itertools;

    use super::*;

    fn message(tokens: Tokens, output: &str, answer: &str) -> String {
        let grade = tokens.compare(output.as_bytes(), answer.as_bytes());
        assert_eq!(grade.is_accepted(), grade.message.is_empty());
        grade.message
    }

    #[test]
    fn names_the_first_difference() {
        let exact = |output, answer| message(Tokens::default(), output, answer);
        assert_ne!(exact("1\x0b2", "1 2"), "");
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
        let loose = Tokens::new(Some(1e-6), true).unwrap();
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

    #[test]
    fn an_error_of_exactly_the_tolerance_is_inside_it() {
        let loose = Tokens::new(Some(1e-6), false).unwrap();
        for millionths in (0..1_000_000).step_by(97) {
            let at = |more: u32| format!("{}e-6", millionths + more);
            assert_eq!(message(loose, &at(1), &at(0)), "");
            assert_eq!(message(loose, &at(0), &at(1)), "");
            assert_ne!(
                message(loose, &format!("{}.000001e-6", millionths + 1), &at(0)),
                ""
            );
        }
        assert_eq!(message(loose, "3000.003", "3000"), "");
    }

    #[test]
    fn kattis_flags_are_followed() {
        for (flags, output, answer, is_right) in [
            ("", "yes", "YES", true),
            ("", "é", "É", false),
            ("case_sensitive", "yes", "YES", false),
            ("space_change_sensitive", "1 2\n", "1 2\n", true),
            ("space_change_sensitive", "1  2\n", "1 2\n", false),
            ("space_change_sensitive", "1 2", "1 2\n", false),
            ("float_absolute_tolerance 0.1", "1001 0.05", "1000 0", false),
            ("float_relative_tolerance 0.1", "1001 0.05", "1000 0", false),
            ("float_tolerance 0.1", "1001 0.05", "1000 0", true),
        ] {
            let flags = flags.split_whitespace().map(String::from).collect_vec();
            let message = message(Tokens::kattis(&flags).unwrap(), output, answer);
            assert_eq!(message.is_empty(), is_right, "{flags:?}: {output}");
        }
    }

    #[test]
    fn a_no_break_space_is_named() {
        let message = message(Tokens::default(), "1 2", "1\u{a0}2");
        assert!(message.ends_with("the answer has a no-break space there"));
    }
}
