//! Finds the editions in which a bundle is the program that Cargo builds.

use std::collections::BTreeMap;
use std::thread;

use anyhow::{Result, bail, ensure};

use super::edition_map::EditionMap;
use crate::cargo::Crate;
use crate::check::{Checker, Compiler, Ir, changed_functions, sensitive_functions};
use crate::edition::{self, Edition};
use crate::header::Editions;
use crate::inline::Inlined;
use crate::markers::Marker;
use crate::rustc::{Compiled, Errors, Rustc};
use crate::source::{Macros, Source};

pub(super) struct EditionCheck<'a> {
    checker: &'a Checker<'a>,
    /// For each top-level module, the library that it holds, if any. Renaming keeps their order.
    modules: Vec<Option<&'a Crate>>,
    markers: &'a [Marker],
    wanted: Option<Edition>,
}

pub(super) struct EditionReport {
    pub(super) editions: Editions,
    /// The compiler's warnings, from the first edition that has any.
    pub(super) warnings: Option<String>,
}

/// For each edition whose code was compared with the one before, the functions that differ.
type Changed = BTreeMap<Edition, Vec<String>>;

enum Verdict {
    Same {
        warnings: Option<String>,
    },
    /// It compiles, and this is why it may do something else.
    Differs(String),
    Fails(String),
}

impl<'a> EditionCheck<'a> {
    pub(super) fn new(
        checker: &'a Checker<'a>,
        inlined: &Inlined<'a>,
        pruned: &Source,
        markers: &'a [Marker],
        wanted: Option<Edition>,
    ) -> Self {
        let modules = pruned
            .root_modules()
            .map(|it| inlined.libraries.get(it.0).copied())
            .collect();
        EditionCheck {
            checker,
            modules,
            markers,
            wanted,
        }
    }

    /// Compiles the text in the other editions. `checked` are its compilations in the current one,
    /// one for each configuration.
    pub(super) fn editions(
        &self,
        text: &str,
        checked: Vec<(Compiled, Ir)>,
    ) -> Result<EditionReport> {
        let source = Source::lex(text)?;
        let libraries = source.root_modules().zip(&self.modules);
        let libraries = libraries.filter_map(|((name, tokens), krate)| {
            Some((name, source.bytes(tokens), (*krate)?.edition))
        });
        let edition_map = EditionMap {
            source: &source,
            macros: Macros::new([&source].into_iter()),
            binary: self.checker.compiler.program.binary().edition,
            libraries: libraries.collect(),
        };
        // Each edition gets the worst verdict that it has in any configuration.
        let mut verdicts = BTreeMap::new();
        for (compiler, checked) in self.checker.compilers().zip(checked) {
            for (edition, verdict) in self.verdicts(compiler, &edition_map, checked)? {
                if let (None, _)
                | (_, Verdict::Differs(_))
                | (Some(Verdict::Same { .. }), Verdict::Fails(_)) =
                    (verdicts.get(&edition), &verdict)
                {
                    verdicts.insert(edition, verdict);
                }
            }
        }
        self.report(Vec::from_iter(verdicts))
    }

    fn verdicts(
        &self,
        compiler: Compiler,
        edition_map: &EditionMap,
        checked: (Compiled, Ir),
    ) -> Result<Vec<(Edition, Verdict)>> {
        // The lints find everything that 2021 changed, except in reference counts and in other
        // crates' macros. Only those need a comparison of the IR.
        let source = edition_map.source;
        let has_counts = source
            .tokens
            .iter()
            .any(|it| matches!(it.text, "Rc" | "Arc" | "Weak"));
        let is_old = |edition| edition < Edition::E2021;
        let is_mixed = edition_map
            .libraries
            .iter()
            .any(|it| is_old(it.2) != is_old(edition_map.binary));
        let ir_from = if has_counts || is_mixed {
            Edition::E2018
        } else {
            Edition::E2021
        };
        let others = Edition::ALL
            .into_iter()
            .filter(|&it| it != compiler.edition && it <= compiler.rustc.newest_edition);
        let mut runs = compile_each(compiler, others, source.text, ir_from)?;
        runs.push((compiler.edition, checked.0, Some(checked.1)));
        runs.sort_by_key(|it| it.0);

        let is_own = |path: &str| !edition_map.of_path(path).is_empty();
        let (mut changed, mut unverified) = (Changed::new(), None);
        for pair in runs.windows(2) {
            match pair {
                [(_, _, Some(old)), (since, _, Some(new))] => {
                    changed.insert(*since, changed_functions(old, new, is_own));
                }
                // There is no code to compare with, and no lint looks into another crate's macro.
                [_, (since, _, Some(new))]
                    if *since >= Edition::E2021 && edition_map.has_older_macro(*since) =>
                {
                    let functions = sensitive_functions(new, *since, is_own);
                    let found = functions.into_iter().find_map(|path| {
                        Some((*since, edition_map.older_macro_in(path, *since)?, path))
                    });
                    unverified = unverified.or(found.map(|(since, name, path)| (since, format!(
                        "`{name}!` in `{path}`, which is written for an edition before {since}: give the crates one edition"
                    ))));
                }
                _ => {}
            }
        }
        let verdict = |(edition, compiled, _)| match (
            self.verdict(edition_map, edition, compiled, &changed),
            &unverified,
        ) {
            (Verdict::Same { .. }, Some((since, cause))) if edition >= *since => {
                (edition, Verdict::Differs(cause.clone()))
            }
            (verdict, _) => (edition, verdict),
        };
        Ok(runs.into_iter().map(verdict).collect())
    }

    fn report(&self, verdicts: Vec<(Edition, Verdict)>) -> Result<EditionReport> {
        let (home, binary) = (
            self.checker.compiler.edition,
            self.checker.compiler.program.binary().edition,
        );
        let is_same = |it: &&(Edition, Verdict)| matches!(it.1, Verdict::Same { .. });
        let same: Vec<_> = verdicts.iter().filter(is_same).map(|it| it.0).collect();
        if same.is_empty() || self.wanted.is_some_and(|it| !same.contains(&it)) {
            let causes = verdicts
                .iter()
                .filter_map(|(edition, verdict)| match verdict {
                    _ if self.wanted.is_some_and(|it| it != *edition) => None,
                    Verdict::Differs(cause) => Some(format!(
                        "\nin edition {edition} it would not do the same, because of {cause}"
                    )),
                    Verdict::Fails(errors) if self.wanted.is_some() || *edition >= home => Some(
                        format!("\nit does not compile in edition {edition}:\n{errors}"),
                    ),
                    _ => None,
                });
            let causes: String = causes.collect();
            bail!(
                "it is the same program in {}; rewrite the code named here, or leave its crate \
                 out with --keep{causes}",
                edition::list(&same)
            );
        }

        let (first, last) = (same[0], same[same.len() - 1]);
        let differs = |is_on_side: &dyn Fn(Edition) -> bool| {
            verdicts
                .iter()
                .any(|it| matches!(it.1, Verdict::Differs(_)) && is_on_side(it.0))
        };
        ensure!(
            !differs(&|it| first < it && it < last),
            "it does something else in an edition between {first} and {last}"
        );
        let guards = [
            (differs(&|it| it < first), first.guard_from()),
            (differs(&|it| it > last), last.guard_up_to()),
        ];
        let guards = guards.iter().filter(|it| it.0).map(|it| it.1).collect();
        // Bare `rustc` means edition 2015.
        let mut choices = [Edition::E2015, binary]
            .into_iter()
            .filter(|it| same.contains(it));
        let advised = self.wanted.or(choices.next()).unwrap_or(last);
        let warnings = verdicts
            .into_iter()
            .filter(|it| self.wanted.is_none_or(|wanted| wanted == it.0))
            .find_map(|(edition, verdict)| match verdict {
                Verdict::Same { warnings } => {
                    warnings.map(|it| format!("in edition {edition}:\n{it}"))
                }
                _ => None,
            });
        Ok(EditionReport {
            editions: Editions {
                same,
                advised,
                guards,
            },
            warnings,
        })
    }

    /// Decides on one edition. Between 2021 and 2024, the IR comparison in `changed` overrules the
    /// lints.
    fn verdict(
        &self,
        edition_map: &EditionMap,
        edition: Edition,
        compiled: Compiled,
        changed: &Changed,
    ) -> Verdict {
        if let Some(errors) = compiled.errors {
            return Verdict::Fails(errors);
        }
        let lints_up_to = if changed.contains_key(&Edition::E2024) {
            Edition::E2021
        } else {
            Edition::E2024
        };
        let marked = self.markers.iter().find_map(|marker| match marker {
            Marker::EditionChange(since, place) if *since <= edition.min(lints_up_to) => {
                Some(place.clone())
            }
            _ => None,
        });
        let reordered = changed.iter().find_map(|(&since, paths)| {
            let is_crossed = |it: &Edition| (*it < since) != (edition < since);
            let path = paths
                .iter()
                .find(|it| edition_map.of_function(it).iter().any(is_crossed))?;
            Some(format!(
                "the calls and drops in `{path}`, which edition {since} changes"
            ))
        });
        match marked
            .or(reordered)
            .or_else(|| edition_map.difference(edition, &compiled, lints_up_to))
        {
            Some(cause) => Verdict::Differs(cause),
            None => Verdict::Same {
                warnings: compiled.warnings(),
            },
        }
    }

    /// Compiles the finished text with the judge's compiler, in each valid edition that this
    /// compiler knows. Returns the edition to build in, and any warnings.
    pub(super) fn on_judge(
        &self,
        judge: &Rustc,
        text: &str,
        editions: &Editions,
    ) -> Result<(Edition, Option<String>)> {
        let is_due = |it: &Edition| {
            *it <= judge.newest_edition && self.wanted.is_none_or(|wanted| wanted == *it)
        };
        let known: Vec<_> = editions.same.iter().copied().filter(is_due).collect();
        let Some(&newest) = known.last() else {
            bail!(
                "{} does not know edition {}",
                judge.version,
                editions.advised
            );
        };
        let mut warnings = None;
        for &edition in &known {
            let compiled = judge.compile(
                self.checker.compiler.program,
                text,
                edition,
                &["-O", "--emit=metadata"],
                Errors::All,
            )?;
            if let Some(errors) = &compiled.errors {
                bail!(
                    "the bundle does not compile on {} in edition {edition} (--edition checks \
                     only one):\n{errors}",
                    judge.version
                );
            }
            warnings = warnings.or_else(|| {
                compiled
                    .warnings()
                    .map(|it| format!("in edition {edition}:\n{it}"))
            });
        }
        Ok((editions.advised.min(newest), warnings))
    }
}

fn compile_each(
    compiler: Compiler,
    editions: impl Iterator<Item = Edition>,
    text: &str,
    ir_from: Edition,
) -> Result<Vec<(Edition, Compiled, Option<Ir>)>> {
    thread::scope(|scope| {
        let start = |edition| {
            let compile = move || {
                let emits_ir = edition >= ir_from;
                let compiled = Compiler {
                    edition,
                    ..compiler
                }
                .compile_until(text, emits_ir, Errors::First)?;
                let ir = (emits_ir && compiled.errors.is_none()).then(|| compiler.ir(&compiled));
                Ok((edition, compiled, ir.transpose()?))
            };
            thread::Builder::new().spawn_scoped(scope, compile)
        };
        let runs: Vec<_> = editions.map(start).collect();
        runs.into_iter()
            .map(|run| run?.join().expect("running rustc does not panic"))
            .collect()
    })
}
