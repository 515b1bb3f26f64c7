//! What `scripts/perf.sh` calls: the working tree's solvers against those of a git revision.

mod plan;
mod revision;
mod tree;
mod workload;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use self::plan::Plan;
use self::revision::Revision;
use self::tree::{Compiler, Tree};
use super::compare::{EXIT_CODES, Options};
use crate::compare::{Comparison, Figure, Metric, Pair, Race, Report};
use crate::parallel;
use crate::process::{self, Program};
use crate::suite::{Library, Suite};

/// Compare the solvers in the working tree with those of a git revision
#[derive(clap::Args)]
#[command(after_help = EXIT_CODES, override_usage = "scripts/perf.sh [OPTIONS] [BASE]")]
pub struct Args {
    /// A git revision [default: the one recorded in .ci/perf.toml]
    base: Option<String>,
    /// Compare only this problem; it may be repeated
    #[arg(long = "problem", value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Set by scripts/perf.sh
    #[arg(long, hide = true)]
    checkout: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let race = args.options.prepare(true)?;
    let plan = Plan::load(&args.checkout)?;
    let name = args.base.as_ref().or(plan.base.as_ref());
    let name = name.with_context(|| format!("name a BASE, or record one in {}", plan::FILE))?;
    let revision = Revision::find(&args.checkout, name)?;

    let scratch = process::scratch_folder()?;
    let compiler = Compiler::of(&args.checkout)?;
    // Names of one length, since even a program's path changes its count a little.
    let trees = [
        Tree::of_revision(&revision, &compiler, &scratch.path().join("old"))?,
        Tree::working(&args.checkout, &compiler, &scratch.path().join("new"))?,
    ];

    let mut comparisons = Vec::new();
    for (suite, packages) in args.solvers(&plan, &trees, &revision)? {
        comparisons.extend(compare(&race, &plan, &suite, &trees, &packages)?);
    }
    for trade_off in plan.trade_offs_since(&trees[0].root) {
        (comparisons.iter_mut())
            .filter(|comparison| comparison.problem == trade_off.problem)
            .flat_map(|comparison| &mut comparison.figures)
            .for_each(|figure| figure.accept(trade_off));
    }
    let names = [
        revision.title,
        format!("the working tree; both built by {}", compiler.version),
    ];
    let report = Report::new(names, comparisons);
    let status = args.options.publish(&report)?;
    if !report.passed {
        writeln!(
            io::stderr(),
            "To accept a deliberate trade-off, add it to {}.",
            plan::FILE
        )?;
    }
    Ok(status)
}

impl Args {
    /// The fixed cases of each problem that has a solver, and that solver's package on each side.
    fn solvers(
        &self,
        plan: &Plan,
        trees: &Pair<Tree>,
        base: &Revision,
    ) -> Result<Vec<(Suite, Pair<String>)>> {
        let mut suites = Library::new(Some(&self.checkout)).suites(None, None)?;
        plan.pick_cases(&mut suites)?;
        for wanted in &self.problems {
            ensure!(
                suites.iter().any(|it| *wanted == it.name),
                "judge-tests has no problem `{}`",
                wanted.display()
            );
        }
        suites.retain(|it| {
            self.problems.is_empty() || self.problems.iter().any(|wanted| *wanted == it.name)
        });

        let mut solvers = Vec::new();
        for suite in suites {
            let name = &suite.name;
            let packages = [trees[0].package(name)?, trees[1].package(name)?];
            // A user's own problem, with a command in its problem.toml.
            if packages == [None, None] && suite.command.is_some() {
                continue;
            }
            let [old, new] = packages;
            let new = new.with_context(|| format!("the working tree has no solver for {name}"))?;
            let old = old.with_context(|| {
                format!("the base, {}, has no solver for {name}: choose a later one, or others with --problem", base.title)
            })?;
            solvers.push((suite, [old, new]));
        }
        ensure!(
            !solvers.is_empty(),
            "no problem has a solver in this workspace"
        );
        Ok(solvers)
    }
}

/// One solver on its cases, and then on its workloads.
fn compare(
    race: &Race,
    plan: &Plan,
    suite: &Suite,
    trees: &Pair<Tree>,
    packages: &Pair<String>,
) -> Result<Vec<Comparison>> {
    let name = &suite.name;
    writeln!(io::stderr(), "Building and comparing {name}")?;
    let binaries = parallel::both(|side| {
        (trees[side].build(name, &packages[side])).context(["the base", "the working tree"][side])
    })?;
    let solvers = binaries.each_ref().map(Program::new);

    let mut on_cases = race.run(suite, solvers.clone())?;
    let sizes = [binaries[0].metadata()?.len(), binaries[1].metadata()?.len()];
    on_cases
        .figures
        .push(Figure::new(Metric::BinaryBytes, sizes));
    match parallel::both(|side| Ok(trees[side].bundle_size(name, &trees[1].root)))? {
        [Ok(old), Ok(new)] => on_cases
            .figures
            .push(Figure::new(Metric::BundleBytes, [old, new])),
        [_, Err(error)] => on_cases
            .notes
            .push(format!("the working tree has no bundle: {error:#}")),
        [Err(error), _] => on_cases
            .notes
            .push(format!("the base has no bundle: {error:#}")),
    }
    let workloads = plan.workloads.iter().filter(|it| it.problem == *name);
    let on_workloads = workloads.map(|it| it.compare(race, &solvers).with_context(|| it.name()));
    [Ok(on_cases)].into_iter().chain(on_workloads).collect()
}
