//! The performance gate: the working tree's solvers against those of a git revision.

mod bundles;
mod config;
mod revision;
mod snapshot;
mod tree;
mod workload;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, izip};
use judge_rules::text::one_line;
use judge_runner::Program;

use self::bundles::Bundles;
use self::config::Config;
use self::revision::Revision;
use self::snapshot::Snapshot;
use self::tree::{Binary, Compiler, Tree};
use crate::compare::benchmark::Benchmark;
use crate::compare::comparison::Comparison;
use crate::compare::measurement::{Measurement, Metric, Pair};
use crate::compare::report::Report;
use crate::parallel;
use crate::problem::{Loader, Problem};

pub(crate) use config::FILE;

const SIDES: Pair<&str> = ["the base", "the working tree"];

/// Compares the `wanted` problems and binaries, or all if there are none.
pub(crate) fn run(
    checkout: &Path,
    base: Option<String>,
    wanted: &[String],
    benchmark: &Benchmark,
    measures_bundles: bool,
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
    let (names, mut problems) = select(wanted, &config, &trees[1])?;
    let cache = trees[1].workspace.target_directory.join("perf");
    let snapshot = Snapshot::take(checkout)?;

    writeln!(io::stderr(), "Building both sides")?;
    let [old, new] = parallel::both(|side| {
        let (tree, other) = (&trees[side], &trees[1 - side]);
        // Names of one length, since even a program's path changes its count a little.
        let copies = scratch.path().join(["old", "new"][side]);
        let folder = cache.join(tree.name);
        let build = || tree.build(&names, &folder, &copies, &other.root);
        // The base's folder is named for its commit, whose files never change.
        let built = match side {
            0 => build(),
            _ => snapshot.build_in(&folder, build),
        };
        built.context(SIDES[side])
    })?;
    let gate = Gate {
        benchmark,
        config: &config,
        trees: &trees,
        bundles: measures_bundles
            .then(|| Bundles::new(checkout, &snapshot, &compiler.version, &cache)),
    };
    let mut comparisons = Vec::new();
    for (name, old, new) in izip!(&names, old, new.into_iter().flatten()) {
        writeln!(io::stderr(), "Comparing {}", one_line(name))?;
        let problem = problems.iter_mut().find(|it| it.name == *name);
        comparisons.extend(gate.compare(name, problem, old.as_ref(), &new)?);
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

/// The names of what to compare, and the problems with their fixed cases. A name that is not a
/// problem's is a binary's, which has only workloads.
fn select(wanted: &[String], config: &Config, now: &Tree) -> Result<(Vec<String>, Vec<Problem>)> {
    let mut problems = Loader::new(Some(&now.root)).problems(None, None)?;
    config.pick_cases(&mut problems)?;
    problems.iter().try_for_each(Problem::protect_cases)?;
    let in_workloads = config.workloads.iter().map(|it| &it.problem);
    let known = problems.iter().map(|it| &it.name).chain(in_workloads);
    let known = known.unique().collect_vec();
    if let Some(name) = wanted.iter().find(|name| !known.contains(name)) {
        bail!("judge-tests has no problem `{name}`, and no workload names it");
    }
    let mut names = Vec::new();
    for name in known
        .into_iter()
        .filter(|it| wanted.is_empty() || wanted.contains(it))
    {
        if now.workspace.solver(name).is_some() {
            names.push(name.clone());
            continue;
        }
        // With a command in its problem.toml, a problem needs no solver, though a workload does.
        let has_command = (problems.iter()).any(|it| it.name == *name && it.command.is_some());
        let has_workload = config.workloads.iter().any(|it| it.problem == *name);
        ensure!(
            has_command && !has_workload,
            "the working tree has no solver for {name}"
        );
    }
    ensure!(
        !names.is_empty(),
        "no problem has a solver in this workspace"
    );
    Ok((names, problems))
}

struct Gate<'a> {
    benchmark: &'a Benchmark,
    config: &'a Config,
    trees: &'a Pair<Tree<'a>>,
    bundles: Option<Bundles>,
}

impl Gate<'_> {
    /// One binary on its problem's cases, and then on its workloads. If the base lacks it, it only
    /// has to give valid answers.
    fn compare(
        &self,
        name: &str,
        problem: Option<&mut Problem>,
        old: Option<&Binary>,
        new: &Binary,
    ) -> Result<Vec<Comparison>> {
        let only_check = Benchmark {
            rounds: 1,
            counts_instructions: false,
            ..*self.benchmark
        };
        let benchmark = old.map_or(&only_check, |_| self.benchmark);
        let changed = old.filter(|old| old.stripped != new.stripped);
        let binaries = [changed.unwrap_or(new), new];
        let mut comparisons = Vec::new();
        if let Some(problem) = problem {
            let mut on_cases = benchmark.run(problem, binaries.map(|it| Program::new(&it.path)))?;
            if old.is_some() {
                self.add_sizes(&mut on_cases, binaries);
            }
            comparisons.push(on_cases);
        }
        for workload in self.config.workloads.iter().filter(|it| it.problem == name) {
            let comparison = workload.compare(benchmark, &self.trees[1].root, binaries);
            comparisons.push(comparison.with_context(|| workload.name())?);
        }
        for comparison in comparisons.iter_mut().filter(|_| old.is_none()) {
            comparison.new = true;
            comparison.measurements.clear();
        }
        Ok(comparisons)
    }

    fn add_sizes(&self, comparison: &mut Comparison, [old, new]: Pair<&Binary>) {
        let sizes = [old, new].map(|it| it.stripped.len() as u64);
        comparison.measurements.push(Measurement {
            reason: (old.stripped == new.stripped).then(|| "(identical builds)".into()),
            ..Measurement::new(Metric::BinaryBytes, sizes)
        });
        let Some(bundles) = &self.bundles else {
            return;
        };
        let bundle = |side: usize| {
            let size = bundles.size(&self.trees[side], &comparison.problem);
            size.with_context(|| format!("{} has no bundle", SIDES[side]))
        };
        match parallel::both(bundle) {
            Ok(sizes) => {
                (comparison.measurements).push(Measurement::new(Metric::BundleBytes, sizes))
            }
            Err(error) => comparison.notes.push(format!("{error:#}")),
        }
    }
}
