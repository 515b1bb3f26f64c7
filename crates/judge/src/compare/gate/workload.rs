//! A solver's work that no judged case exercises, such as a subcommand on a large input.

use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::compare::{Comparison, Pair, Race};
use crate::problem::Loader;
use crate::process::{self, Limits, Program};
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
    pub fn compare(&self, race: &Race, solvers: &Pair<Program>) -> Result<Comparison> {
        let limits = Limits::new(race.time_limit, MEMORY_MB);
        let programs = solvers.clone().map(|solver| solver.args(&self.arguments));
        let input = output_of(&Program::shell(&self.input), b"", limits)?;
        let answer = output_of(&programs[0], &input, limits).context("the base")?;

        let folder = process::scratch_folder()?;
        fs::write(folder.path().join("workload.in"), &input)?;
        fs::write(folder.path().join("workload.ans"), answer)?;
        let mut problem = Loader::new(None).problem(folder.path(), None)?;
        problem.name = self.name();
        race.run(&problem, programs)
    }
}
