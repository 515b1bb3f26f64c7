//! The performance gate: the working tree's solvers against those of a git revision.

mod bundles;
mod config;
mod revision;
mod tree;
mod workload;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::izip;
use judge_rules::text::one_line;
use judge_runner::Program;

use self::bundles::Bundles;
use self::config::Config;
use self::revision::Revision;
use self::tree::{Binary, Compiler, Tree};
use crate::compare::benchmark::Benchmark;
use crate::compare::comparison::Comparison;
use crate::compare::measurement::{Measurement, Metric, Pair};
use crate::compare::report::Report;
use crate::parallel;
use crate::problem::{Loader, Problem};

pub(crate) use config::FILE;

const SIDES: Pair<&str> = ["the base", "the working tree"];

/// Compares the `wanted` problems, or all if there are none.
pub(crate) fn run(
    checkout: &Path,
    base: Option<String>,
    wanted: &[PathBuf],
    benchmark: &Benchmark,
) -> Result<Report> {
    let config = Config::load(checkout)?;
    let name = base.as_ref().or(config.base.as_ref());
    let name = name.with_context(|| format!("name a BASE, or record one in {FILE}"))?;
    let revision = Revision::find(checkout, name)?;

    let scratch = judge_runner::scratch_folder()?;
    let compiler = Compiler::of(checkout)?;
    let exported = revision.export(&scratch.path().join("source"))?;
    let trees = [
        Tree::new(&exported, &revision.commit, &compiler)?,
        Tree::new(checkout, "now", &compiler)?,
    ];
    let problems = problems(wanted, &config, &trees[1])?;
    let cache = trees[1].workspace.target_directory.join("perf");

    writeln!(io::stderr(), "Building both sides")?;
    let [old, new] = parallel::both(|side| {
        // Names of one length, since even a program's path changes its count a little.
        let copies = scratch.path().join(["old", "new"][side]);
        (trees[side].build(&problems, &cache, &copies)).context(SIDES[side])
    })?;
    let gate = Gate {
        benchmark,
        config: &config,
        trees: &trees,
        bundles: Bundles::new(checkout, &compiler.version, &cache)?,
    };
    let mut comparisons = Vec::new();
    for (problem, old, new) in izip!(&problems, old, new.into_iter().flatten()) {
        writeln!(io::stderr(), "Comparing {}", one_line(&problem.name))?;
        match old {
            Some(old) => comparisons.extend(gate.compare(problem, &[old, new])?),
            None => comparisons.push(gate.check_new_solver(problem, &new)?),
        }
    }
    for trade_off in config.trade_offs_since(&exported) {
        (comparisons.iter_mut())
            .filter(|comparison| comparison.problem == trade_off.problem)
            .flat_map(|comparison| &mut comparison.measurements)
            .for_each(|measurement| measurement.accept(trade_off));
    }
    let now = format!("the working tree; both built by {}", compiler.version);
    Ok(Report::new([revision.title, now], comparisons))
}

/// The problems that the working tree solves, each with its fixed cases.
fn problems(wanted: &[PathBuf], config: &Config, now: &Tree) -> Result<Vec<Problem>> {
    let mut problems = Loader::new(Some(&now.root)).problems(None, None)?;
    config.pick_cases(&mut problems)?;
    for wanted in wanted {
        ensure!(
            problems.iter().any(|it| *wanted == it.name),
            "judge-tests has no problem `{}`",
            wanted.display()
        );
    }
    problems.retain(|it| wanted.is_empty() || wanted.iter().any(|wanted| *wanted == it.name));
    let has_solver = |problem: &Problem| now.workspace.solver(&problem.name).is_some();
    for problem in &problems {
        // With a command in its problem.toml, it is a user's own problem.
        let is_answered = has_solver(problem) || problem.command.is_some();
        ensure!(
            is_answered,
            "the working tree has no solver for {}",
            problem.name
        );
    }
    problems.retain(has_solver);
    ensure!(
        !problems.is_empty(),
        "no problem has a solver in this workspace"
    );
    Ok(problems)
}

struct Gate<'a> {
    benchmark: &'a Benchmark,
    config: &'a Config,
    trees: &'a Pair<Tree<'a>>,
    bundles: Bundles,
}

impl Gate<'_> {
    /// One solver on its cases, and then on its workloads.
    fn compare(&self, problem: &Problem, [old, new]: &Pair<Binary>) -> Result<Vec<Comparison>> {
        let is_unchanged = old.stripped == new.stripped;
        let solvers = [if is_unchanged { new } else { old }, new].map(|it| Program::new(&it.path));
        let mut on_cases = self.benchmark.run(problem, solvers.clone())?;
        let sizes = [old, new].map(|it| it.stripped.len() as u64);
        on_cases
            .measurements
            .push(Measurement::new(Metric::BinaryBytes, sizes));

        let bundle = |side: usize| {
            let size = self.bundles.size(&self.trees[side], &problem.name);
            size.with_context(|| format!("{} has no bundle", SIDES[side]))
        };
        match parallel::both(bundle) {
            Ok(sizes) => on_cases
                .measurements
                .push(Measurement::new(Metric::BundleBytes, sizes)),
            Err(error) => on_cases.notes.push(format!("{error:#}")),
        }
        let workloads = (self.config.workloads.iter()).filter(|it| it.problem == problem.name);
        let on_workloads = workloads.map(|it| {
            it.compare(self.benchmark, &solvers)
                .with_context(|| it.name())
        });
        [Ok(on_cases)].into_iter().chain(on_workloads).collect()
    }

    /// A solver that the base lacks only has to give correct answers.
    fn check_new_solver(&self, problem: &Problem, binary: &Binary) -> Result<Comparison> {
        let check = Benchmark {
            rounds: 1,
            counts_instructions: false,
            ..*self.benchmark
        };
        let solver = Program::new(&binary.path);
        Ok(Comparison {
            new: true,
            measurements: Vec::new(),
            ..check.run(problem, [solver.clone(), solver])?
        })
    }
}
