//! Makes a program shorter and less readable, one pass at a time, until it fits the size limit.

use anyhow::Result;

use crate::check::{Checker, Compiler, Pass};
use crate::minify::{derives, imports, items, methods, spacing, variables, visibility};
use crate::readable::{self, Omit};
use crate::settings::Settings;
use crate::source::Source;

/// Pruning leaves some unused code.
const LINTS: &str = "dead_code, unused_imports, unused_macros";

/// Short names lose their case and their leading underscores, and a pattern may become `{ a: a }`.
const LINTS_OF_SHORT_NAMES: &str = "unused, nonstandard_style, non_shorthand_field_patterns";

type Plan = for<'a> fn(&'a str, Compiler) -> Result<Pass<'a>>;

/// The passes for a file that is too large even without comments: each one's name, its planner, and
/// a description of the file afterwards.
const PASSES: [(&str, Plan, &str); 7] = [
    (
        "merging imports",
        |code, _| imports::merge(code),
        "without comments or spacing",
    ),
    (
        "widening visibility",
        |code, _| visibility::widen(code),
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
        "with short names except for fields",
    ),
    (
        "renaming fields",
        |code, _| items::shorten_fields(code),
        "with short names",
    ),
];

/// Applies passes, and notes where they were skipped.
pub(super) struct PassRunner<'a> {
    pub(super) checker: &'a Checker<'a>,
    /// Whether each pass is checked separately.
    checks_each_pass: bool,
    notes: Vec<String>,
}

impl<'a> PassRunner<'a> {
    pub(super) fn new(checker: &'a Checker<'a>, checks_each_pass: bool) -> Self {
        PassRunner {
            checker,
            checks_each_pass,
            notes: Vec::new(),
        }
    }

    pub(super) fn apply(&mut self, name: &str, pass: &Pass) -> Result<String> {
        if !self.checks_each_pass {
            return Ok(pass.everywhere());
        }
        let (text, mut left) = pass.bisect(|text| Ok(self.checker.check(text)?.err()))?;
        left.dedup();
        if !left.is_empty() {
            let more = if left.len() > 8 {
                format!(" and {} more", left.split_off(6).len())
            } else {
                String::new()
            };
            let note = format!(
                "{name} is skipped for `{}`{more}: it failed the compiler's check",
                left.join("`, `")
            );
            self.notes
                .extend((!self.notes.contains(&note)).then_some(note));
        }
        Ok(text)
    }
}

pub(super) struct Draft {
    pub(super) code: String,
    /// The lints that it needs allowed.
    pub(super) lints: &'static str,
    /// What was done to make it fit, in words.
    pub(super) form: &'static str,
    pub(super) is_smallest: bool,
}

pub(super) struct Shrinker<'a> {
    /// The code still has its comments and layout, because only printing removes them.
    code: String,
    passes: PassRunner<'a>,
    minify: bool,
    passes_made: usize,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(code: String, passes: PassRunner<'a>, settings: &Settings) -> Self {
        Shrinker {
            code,
            passes,
            minify: settings.minify(),
            passes_made: 0,
        }
    }

    pub(super) fn into_notes(self) -> Vec<String> {
        self.passes.notes
    }

    /// The most readable form that `fits`, or else the smallest. No pass is ever undone.
    pub(super) fn fit(&mut self, fits: impl Fn(&str, &str) -> bool) -> Result<Draft> {
        if !self.minify && self.passes_made == 0 {
            let source = Source::lex(&self.code)?;
            for omit in Omit::ALL {
                let pass = respacing(&source, |verbatim| {
                    format!("\n{}", readable::print(&source, omit, verbatim))
                });
                if fits(&pass.everywhere(), LINTS)
                    && let code = self.passes.apply("respacing", &pass)?
                    && fits(&code, LINTS)
                {
                    return Ok(Draft {
                        code,
                        lints: LINTS,
                        form: omit.describe(),
                        is_smallest: false,
                    });
                }
            }
        }
        loop {
            if let Some(&(name, plan, _)) = PASSES.get(self.passes_made) {
                let code = self
                    .passes
                    .apply(name, &plan(&self.code, self.passes.checker.compiler)?)?;
                (self.code, self.passes_made) = (code, self.passes_made + 1);
            }
            let (has_all_passes, lints) = (self.passes_made == PASSES.len(), LINTS_OF_SHORT_NAMES);
            if self.minify && !has_all_passes {
                continue;
            }
            let source = Source::lex(&self.code)?;
            // Line breaks go last.
            for keeps_lines in [true, false] {
                let is_last = has_all_passes && !keeps_lines;
                let pass = respacing(&source, |verbatim| {
                    spacing::print(&source, keeps_lines, verbatim)
                });
                if (is_last || keeps_lines && !self.minify && fits(&pass.everywhere(), lints))
                    && let code = self.passes.apply("respacing", &pass)?
                    && (is_last || fits(&code, lints))
                {
                    let form = if is_last {
                        "minified"
                    } else {
                        PASSES[self.passes_made - 1].2
                    };
                    return Ok(Draft {
                        code,
                        lints,
                        form,
                        is_smallest: is_last,
                    });
                }
            }
        }
    }
}

/// Only a macro can observe how its tokens are spaced, so the macros are this pass's sites.
fn respacing<'a>(source: &'a Source<'a>, print: impl Fn(&[bool]) -> String + 'a) -> Pass<'a> {
    let macros = source.macros();
    let name = |start: usize| {
        source.near(
            start,
            if source.near(start, 0) == "macro_rules" {
                2
            } else {
                0
            },
        )
    };
    let sites = macros.iter().map(|it| name(it.start).to_owned()).collect();
    Pass::new(sites, move |is_respaced| {
        let kept = macros.iter().zip(is_respaced).filter(|it| !it.1);
        print(&source.mask(kept.map(|it| it.0.start + 1..it.0.end)))
    })
}
