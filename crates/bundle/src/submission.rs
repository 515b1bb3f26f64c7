//! From a solver to the text to submit: inline, prune, print, compile.

use anyhow::{Result, ensure};

use crate::readable::{self, Omit};
use crate::rustc::Rustc;
use crate::source::Source;
use crate::workspace::Solver;
use crate::{inline, minify, prune};

pub(crate) struct Submission {
    pub(crate) text: String,
    /// What was done to make it fit, in words.
    pub(crate) form: String,
    pub(crate) warnings: String,
}

pub(crate) struct Bundler<'a> {
    pub(crate) rustc: Rustc<'a>,
    pub(crate) minify: bool,
    pub(crate) limit: usize,
}

impl Bundler<'_> {
    pub(crate) fn bundle(&self, solver: &Solver) -> Result<Submission> {
        let submission = self.smallest_that_compiles(solver)?;
        let (size, limit, form) = (submission.text.len(), self.limit, &submission.form);
        let advice = if self.minify { "" } else { "; try --minify" };
        ensure!(
            size <= limit,
            "it takes {size} bytes {form}, over the limit of {limit}{advice}"
        );
        Ok(submission)
    }

    /// Pruning and renaming go by names alone, so unusual code can defeat them. The compiler then
    /// objects, and the file is made without that step.
    fn smallest_that_compiles(&self, solver: &Solver) -> Result<Submission> {
        let attempt = |code: &str, caveat: &str| -> Result<Submission> {
            let (text, form) = self.print(&self.head(solver), &Source::lex(code)?);
            let warnings = self.rustc.check(&solver.problem, &text)?;
            Ok(Submission {
                text,
                form: format!("{form}{caveat}"),
                warnings,
            })
        };
        let whole = inline::solver(solver)?;
        let pruned = prune::prune(&whole)?;
        let mut caveat = "";
        if self.minify {
            match attempt(&minify::shorten_names(&pruned)?, "") {
                Ok(submission) => return Ok(submission),
                Err(_) => caveat = ", but with its own names",
            }
        }
        attempt(&pruned, caveat)
            .or_else(|error| attempt(&whole, ", but with its unused code").or(Err(error)))
    }

    fn print(&self, head: &str, source: &Source) -> (String, &'static str) {
        if self.minify {
            return (format!("{head}{}", minify::print(source)), "minified");
        }
        let print = |omit: Omit| {
            (
                format!("{head}\n{}", readable::print(source, omit)),
                omit.describe(),
            )
        };
        let fitting = Omit::ALL
            .into_iter()
            .map(print)
            .find(|(text, _)| text.len() <= self.limit);
        fitting.unwrap_or_else(|| print(Omit::Indentation))
    }

    fn head(&self, solver: &Solver) -> String {
        let problem = &solver.problem;
        let [package, version, description, license] =
            ["NAME", "VERSION", "DESCRIPTION", "LICENSE"]
                .map(|key| &solver.binary.variables[format!("CARGO_PKG_{key}").as_str()]);
        let description = description.split_whitespace().collect::<Vec<_>>().join(" ");
        let title = if description.is_empty() {
            problem.clone()
        } else {
            format!("{problem}: {description}")
        };
        let edition = self
            .rustc
            .required_edition()
            .map_or(String::new(), |it| format!(" --edition {it}"));
        let license = if license.is_empty() {
            String::new()
        } else {
            format!(" ({license})")
        };
        // Pruning leaves some unused code, and short names lose their case and leading underscores.
        let lints = if self.minify {
            "unused,nonstandard_style"
        } else {
            "dead_code, unused_imports, unused_macros"
        };
        format!(
            "// {title}\n\
             // Compile with: rustc -O{edition} {problem}.rs\n\
             // Generated from the package {package} {version}{license}: edit that, not this file.\n\
             #![allow({lints})]\n"
        )
    }
}
