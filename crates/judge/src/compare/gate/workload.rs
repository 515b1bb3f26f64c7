//! A solver's work that no judged case exercises, such as a subcommand on a large input.

use std::fs;

use anyhow::{Context, Result};
use judge_runner::{Limits, Program};
use serde::Deserialize;

use crate::compare::benchmark::Benchmark;
use crate::compare::comparison::Comparison;
use crate::compare::measurement::Pair;
use crate::problem::Loader;
use crate::run::output_of;

const MEMORY_MB: u64 = 1024;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Workload {
    pub problem: String,
    arguments: Vec<String>,
    /// A shell command line that prints the input.
    input: String,
}

impl Workload {
    /// What the table and the trade-offs call it.
    pub fn name(&self) -> String {
        format!("{} {}", self.problem, self.arguments.join(" "))
    }

    /// There is no checker, so the base's output is the expected one.
    pub fn compare(&self, benchmark: &Benchmark, solvers: &Pair<Program>) -> Result<Comparison> {
        let limits = Limits::new(benchmark.time_limit, MEMORY_MB);
        let programs = solvers.clone().map(|solver| solver.args(&self.arguments));
        let input = output_of(&Program::shell(&self.input), b"", limits)?;
        let answer = output_of(&programs[0], &input, limits).context("the base")?;

        let folder = judge_runner::scratch_folder()?;
        fs::write(folder.path().join("workload.in"), &input)?;
        fs::write(folder.path().join("workload.ans"), answer)?;
        let mut problem = Loader::new(None).problem(folder.path(), None)?;
        problem.name = self.name();
        benchmark.run(&problem, programs)
    }
}
