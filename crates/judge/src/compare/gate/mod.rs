//! The performance gate: the working tree's solvers against those of a git revision.

mod plan;
mod revision;
mod tree;
mod workload;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::plan::Plan;
use self::revision::Revision;
use self::tree::{Compiler, Tree};
use super::{Comparison, Figure, Metric, Pair, Race, Report};
use crate::parallel;
use crate::problem::{Library, Problem};
use crate::process::{self, Program};

pub(crate) use plan::FILE;

/// Compares the `wanted` problems, or all if there are none.
pub(crate) fn run(
    checkout: &Path,
    base: Option<String>,
    wanted: &[PathBuf],
    race: &Race,
) -> Result<Report> {
    let plan = Plan::load(checkout)?;
    let name = base.as_ref().or(plan.base.as_ref());
    let name = name.with_context(|| format!("name a BASE, or record one in {}", FILE))?;
    let revision = Revision::find(checkout, name)?;

    let scratch = process::scratch_folder()?;
    let compiler = Compiler::of(checkout)?;
    // Names of one length, since even a program's path changes its count a little.
    let trees = [
        Tree::of_revision(&revision, &compiler, &scratch.path().join("old"))?,
        Tree::working(checkout, &compiler, &scratch.path().join("new"))?,
    ];

    let mut comparisons = Vec::new();
    for (problem, packages) in solvers(checkout, wanted, &plan, &trees, &revision)? {
        comparisons.extend(compare(race, &plan, &problem, &trees, &packages)?);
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
    Ok(Report::new(names, comparisons))
}

/// The fixed cases of each problem that has a solver, and that solver's package on each side.
fn solvers(
    checkout: &Path,
    wanted: &[PathBuf],
    plan: &Plan,
    trees: &Pair<Tree>,
    base: &Revision,
) -> Result<Vec<(Problem, Pair<String>)>> {
    let mut problems = Library::new(Some(checkout)).problems(None, None)?;
    plan.pick_cases(&mut problems)?;
    for wanted in wanted {
        ensure!(
            problems.iter().any(|it| *wanted == it.name),
            "judge-tests has no problem `{}`",
            wanted.display()
        );
    }
    problems.retain(|it| wanted.is_empty() || wanted.iter().any(|wanted| *wanted == it.name));

    let mut solvers = Vec::new();
    for problem in problems {
        let name = &problem.name;
        let packages = [trees[0].package(name)?, trees[1].package(name)?];
        // A user's own problem, with a command in its problem.toml.
        if packages == [None, None] && problem.command.is_some() {
            continue;
        }
        let [old, new] = packages;
        let new = new.with_context(|| format!("the working tree has no solver for {name}"))?;
        let old = old.with_context(|| {
                format!("the base, {}, has no solver for {name}: choose a later one, or others with --problem", base.title)
            })?;
        solvers.push((problem, [old, new]));
    }
    ensure!(
        !solvers.is_empty(),
        "no problem has a solver in this workspace"
    );
    Ok(solvers)
}

/// One solver on its cases, and then on its workloads.
fn compare(
    race: &Race,
    plan: &Plan,
    problem: &Problem,
    trees: &Pair<Tree>,
    packages: &Pair<String>,
) -> Result<Vec<Comparison>> {
    let name = &problem.name;
    writeln!(io::stderr(), "Building and comparing {name}")?;
    let binaries = parallel::both(|side| {
        (trees[side].build(name, &packages[side])).context(["the base", "the working tree"][side])
    })?;
    let solvers = binaries.each_ref().map(Program::new);

    let mut on_cases = race.run(problem, solvers.clone())?;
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
