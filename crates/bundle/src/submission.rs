//! From a solver to the text to submit: inline, prune, shrink as far as needed, compile.

use anyhow::{Result, ensure};

use crate::minify::{derives, imports, items, methods, spacing, variables};
use crate::readable::{self, Omit};
use crate::rustc::Rustc;
use crate::source::Source;
use crate::workspace::Solver;
use crate::{inline, prune};

/// Pruning leaves some unused code, and short names lose their case and their leading underscores.
const LINTS: &str = "dead_code, unused_imports, unused_macros";
const LINTS_OF_SHORT_NAMES: &str = "unused, nonstandard_style";

type Pass = fn(&str, &Rustc) -> Result<String>;

/// What a file that is still too large goes through, in order, and what it is like afterwards.
const PASSES: [(&str, Pass, &str); 5] = [
    (
        "merging imports",
        |code, _| imports::merge(code),
        "without comments or spacing",
    ),
    (
        "dropping Debug",
        derives::drop_debug,
        "without comments or spacing",
    ),
    (
        "renaming variables",
        |code, _| variables::shorten(code),
        "with short names for variables",
    ),
    (
        "renaming methods",
        methods::shorten,
        "with short names for variables and methods",
    ),
    (
        "renaming items",
        |code, _| items::shorten(code),
        "with short names",
    ),
];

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
        let whole = inline::solver(solver)?;
        // Unusual code can defeat a step that goes by names. The compiler then objects, and a
        // second attempt tries each step alone and leaves out those that fail.
        let submission = self
            .attempt(solver, &whole, false)
            .or_else(|_| self.attempt(solver, &whole, true))?;
        let (size, limit, form) = (submission.text.len(), self.limit, &submission.form);
        let advice = if self.minify { "" } else { "; try --minify" };
        ensure!(
            size <= limit,
            "it takes {size} bytes {form}, over the limit of {limit}{advice}"
        );
        Ok(submission)
    }

    fn attempt(&self, solver: &Solver, whole: &str, is_careful: bool) -> Result<Submission> {
        let mut draft = Draft {
            code: whole.to_owned(),
            rustc: &self.rustc,
            is_careful,
            skipped: Vec::new(),
        };
        draft.apply("pruning", |code, _| prune::prune(code));
        let (text, form) = self.print(solver, &mut draft)?;
        let warnings = self.rustc.check(&solver.problem, &text)?;
        let form = match &draft.skipped[..] {
            [] => form.to_owned(),
            steps => format!(
                "{form} (left out, as it did not compile: {})",
                steps.join(", ")
            ),
        };
        Ok(Submission {
            text,
            form,
            warnings,
        })
    }

    /// The most readable form that fits, or else the smallest.
    fn print(&self, solver: &Solver, draft: &mut Draft) -> Result<(String, &'static str)> {
        if !self.minify {
            let (head, source) = (self.head(solver, LINTS), Source::lex(&draft.code)?);
            let print = |omit: Omit| {
                (
                    format!("{head}\n{}", readable::print(&source, omit)),
                    omit.describe(),
                )
            };
            if let Some(fitting) = Omit::ALL
                .into_iter()
                .map(print)
                .find(|(text, _)| text.len() <= self.limit)
            {
                return Ok(fitting);
            }
        }
        let mut printed = Default::default();
        for (name, pass, form) in PASSES {
            draft.apply(name, pass);
            let code = spacing::print(&Source::lex(&draft.code)?, !self.minify);
            printed = (
                self.head(solver, LINTS_OF_SHORT_NAMES) + &code,
                if self.minify { "minified" } else { form },
            );
            if !self.minify && printed.0.len() <= self.limit {
                break;
            }
        }
        Ok(printed)
    }

    fn head(&self, solver: &Solver, lints: &str) -> String {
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
        format!(
            "// {title}\n\
             // Compile with: rustc -O{edition} {problem}.rs\n\
             // Generated from the package {package} {version}{license}: edit that, not this file.\n\
             #![allow({lints})]\n"
        )
    }
}

/// The code on its way through the passes.
struct Draft<'a> {
    code: String,
    rustc: &'a Rustc<'a>,
    /// Whether each pass has to show that its result compiles.
    is_careful: bool,
    skipped: Vec<&'static str>,
}

impl Draft<'_> {
    fn apply(&mut self, name: &'static str, pass: Pass) {
        match pass(&self.code, self.rustc) {
            Ok(code) if !self.is_careful || matches!(self.rustc.errors(&code), Ok(None)) => {
                self.code = code
            }
            _ => self.skipped.push(name),
        }
    }
}
