//! How a problem's outputs are to be checked. The `check` module does the checking.

use anyhow::{Context, Result, bail, ensure};
use judge_rules::tokens::TokenComparison;
use judge_rules::{CheckOptions, Puzzle};
use judge_runner::Limits;

use super::case::Case;
use crate::source::Tool;

pub(crate) enum Checker {
    BuiltIn(Puzzle, CheckOptions),
    Tokens(TokenComparison),
    External(External),
    /// The interactor alone decides the verdict.
    None,
}

/// A checker or an interactor that is a separate program.
pub(crate) struct External {
    pub convention: Convention,
    pub tool: Tool,
    /// These follow the files on its command line, unless the case has arguments of its own.
    pub arguments: Vec<String>,
    pub limits: Limits,
    /// The points that it gives for a perfect answer, if they differ from the case's maximum.
    pub out_of: Option<f64>,
}

/// How an external checker is called, and what its exit codes mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Convention {
    /// `CHECKER input output answer`
    Testlib,
    /// `SCORER input output`, which prints `Score = N`.
    AtCoder,
    /// `CHECKER input answer feedback_folder/ < output`
    Kattis,
    /// The same call, by the format's version 2025-09: the checker runs among the solution's files, and a
    /// score file that does not fit the case is an error.
    Kattis2025,
}

impl Checker {
    /// Builds an external checker, and fails if it cannot be run.
    pub fn require_found(&self) -> Result<()> {
        match self {
            Self::External(checker) => checker.require_found().context("the checker"),
            _ => Ok(()),
        }
    }

    /// How tokens are compared in this case, or `None` if this checker compares no tokens.
    pub fn tokens_for(&self, case: &Case) -> Result<Option<TokenComparison>> {
        match (self, &case.checker_arguments) {
            (Self::Tokens(own), Some(flags)) if own.is_kattis => kattis_default(flags).map(Some),
            (Self::Tokens(own), _) => Ok(Some(*own)),
            _ => Ok(None),
        }
    }
}

impl External {
    /// Builds the program, and fails if it cannot be run.
    pub fn require_found(&self) -> Result<()> {
        Ok(self.tool.program()?.require_found()?)
    }
}

/// The checker of the type `tokens`.
pub(super) fn tokens(tolerance: Option<f64>, ignore_case: bool) -> Result<TokenComparison> {
    let tolerance = tolerance.map(valid_tolerance).transpose()?;
    Ok(TokenComparison {
        absolute: tolerance,
        relative: tolerance,
        ignore_case,
        ..TokenComparison::default()
    })
}

/// Kattis's default output validator, given these arguments.
pub(super) fn kattis_default(flags: &[String]) -> Result<TokenComparison> {
    let mut comparison = TokenComparison {
        ignore_case: true,
        is_kattis: true,
        ..TokenComparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|word| word.parse().ok());
            valid_tolerance(number.unwrap_or(f64::NAN)).context(flag.clone())
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.exact_spaces = true,
            "float_absolute_tolerance" => comparison.absolute = Some(tolerance()?),
            "float_relative_tolerance" => comparison.relative = Some(tolerance()?),
            "float_tolerance" => {
                comparison.absolute = Some(tolerance()?);
                comparison.relative = comparison.absolute;
            }
            _ => bail!("the default validator has no flag `{flag}`"),
        }
    }
    Ok(comparison)
}

fn valid_tolerance(tolerance: f64) -> Result<f64> {
    ensure!(
        tolerance.is_finite() && tolerance >= 0.0,
        "the tolerance must be a number from 0 up, such as 1e-6"
    );
    Ok(tolerance)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn accepts(comparison: TokenComparison, output: &str, answer: &str) -> bool {
        (comparison.difference(output.as_bytes(), answer.as_bytes())).is_none()
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_admits_no_nan() {
        let loose = tokens(Some(1e-6), true).unwrap();
        assert!(accepts(loose, "0.0000005 1000000.5 yes É", "0 1e6 YES é"));
        for (output, answer) in [
            ("0.00001", "0"),
            ("nan", "1"),
            ("1", "inf"),
            ("1e999", "1e998"),
        ] {
            assert!(!accepts(loose, output, answer), "{output} for {answer}");
        }
    }

    #[test]
    fn an_error_of_exactly_the_tolerance_is_accepted() {
        let loose = tokens(Some(1e-6), false).unwrap();
        for millionths in (0..1_000_000).step_by(97) {
            let at = |more: u32| format!("{}e-6", millionths + more);
            assert!(accepts(loose, &at(1), &at(0)));
            assert!(accepts(loose, &at(0), &at(1)));
            let beyond = format!("{}.000001e-6", millionths + 1);
            assert!(!accepts(loose, &beyond, &at(0)));
        }
        assert!(accepts(loose, "3000.003", "3000"));
    }

    #[test]
    fn a_large_number_gets_no_more_than_the_tolerance() {
        for (kind, tolerance, output, answer, is_right) in [
            ("absolute", "1e-6", "1000000000.000001", "1000000000", true),
            (
                "absolute",
                "1e-6",
                "1000000000.0000012",
                "1000000000",
                false,
            ),
            (
                "absolute",
                "1e-6",
                "10000000000.000001",
                "10000000000",
                true,
            ),
            (
                "absolute",
                "1e-6",
                "10000000000.000002",
                "10000000000",
                false,
            ),
            (
                "absolute",
                "1",
                "9007199254740994",
                "9007199254740992",
                false,
            ),
            ("absolute", "1e-9", "-5000000.000000001", "-5e6", true),
            ("relative", "1e-15", "1000000000000001", "1e15", true),
            ("relative", "1e-15", "1000000000000001.2", "1e15", false),
            ("relative", "0.1", "1.1", "1", true),
            // These two are the same number in double precision.
            ("absolute", "1e-6", "100000000000000001", "1e17", true),
        ] {
            let flags = [format!("float_{kind}_tolerance"), tolerance.into()];
            let is_accepted = accepts(kattis_default(&flags).unwrap(), output, answer);
            assert_eq!(is_accepted, is_right, "{flags:?}: {output}");
        }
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
            ("float_tolerance 0.1", "+.5E1 5.", "5 5", true),
            ("float_tolerance 0.1", "0x10", "16", false),
            ("float_tolerance 0.1", "NAN", "nan", true),
            ("float_tolerance 0.1", "inf", "1e999", false),
        ] {
            let flags = flags.split_whitespace().map(String::from).collect_vec();
            let is_accepted = accepts(kattis_default(&flags).unwrap(), output, answer);
            assert_eq!(is_accepted, is_right, "{flags:?}: {output}");
        }
    }
}
