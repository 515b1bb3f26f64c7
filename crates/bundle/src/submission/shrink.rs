//! Gives up legibility, one step at a time, until a program fits.

use anyhow::Result;

use crate::Options;
use crate::check::{Checker, Compiler, Step};
use crate::minify::{derives, imports, items, methods, spacing, variables, visibility};
use crate::readable::{self, Omit};
use crate::source::Source;

/// Pruning leaves some unused code, and short names lose their case and their leading underscores.
const LINTS: &str = "dead_code, unused_imports, unused_macros";
const LINTS_OF_SHORT_NAMES: &str = "unused, nonstandard_style";

type Plan = for<'a> fn(&'a str, Compiler) -> Result<Step<'a>>;

/// What a file goes through that is too large without comments, and what it is like afterwards.
const PASSES: [(&str, Plan, &str); 6] = [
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
        "with short names",
    ),
];

/// Makes steps, and keeps a note of where they were left out.
pub(super) struct Steps<'a> {
    pub(super) checker: &'a Checker<'a>,
    /// Whether each step is checked by itself.
    pub(super) is_careful: bool,
    pub(super) notes: Vec<String>,
}

impl Steps<'_> {
    pub(super) fn apply(&mut self, name: &str, step: &Step) -> Result<String> {
        if !self.is_careful {
            return Ok(step.everywhere());
        }
        let (text, mut left) = step.where_sound(|text| Ok(self.checker.check(text)?.err()))?;
        left.dedup();
        if !left.is_empty() {
            let more = if left.len() > 8 {
                format!(" and {} more", left.split_off(6).len())
            } else {
                String::new()
            };
            let note = format!(
                "{name} is left out for `{}`{more}: it failed the compiler's check",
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
    /// With its comments and layout, which only printing takes away.
    code: String,
    steps: Steps<'a>,
    minify: bool,
    passes_made: usize,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(code: String, steps: Steps<'a>, options: &Options) -> Self {
        Shrinker {
            code,
            steps,
            minify: options.minify,
            passes_made: 0,
        }
    }

    pub(super) fn into_notes(self) -> Vec<String> {
        self.steps.notes
    }

    /// The most readable form that `fits`, or else the smallest. No pass is ever undone.
    pub(super) fn fit(&mut self, fits: impl Fn(&str, &str) -> bool) -> Result<Draft> {
        if !self.minify && self.passes_made == 0 {
            let source = Source::lex(&self.code)?;
            for omit in Omit::ALL {
                let step = respacing(&source, |verbatim| {
                    format!("\n{}", readable::print(&source, omit, verbatim))
                });
                if fits(&step.everywhere(), LINTS)
                    && let code = self.steps.apply("respacing", &step)?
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
                    .steps
                    .apply(name, &plan(&self.code, self.steps.checker.compiler)?)?;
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
                let step = respacing(&source, |verbatim| {
                    spacing::print(&source, keeps_lines, verbatim)
                });
                if (is_last || keeps_lines && !self.minify && fits(&step.everywhere(), lints))
                    && let code = self.steps.apply("respacing", &step)?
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

/// Only a macro can tell how its tokens are spaced, so the macros are the places.
fn respacing<'a>(source: &'a Source<'a>, print: impl Fn(&[bool]) -> String + 'a) -> Step<'a> {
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
    let places = macros.iter().map(|it| name(it.start).to_owned()).collect();
    Step::new(places, move |is_respaced| {
        let kept = macros.iter().zip(is_respaced).filter(|it| !it.1);
        print(&source.mask(kept.map(|it| it.0.start + 1..it.0.end)))
    })
}
