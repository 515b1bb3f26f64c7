//! A solver's work that no judged case exercises, such as a subcommand on a large input.

use std::fs;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::compare::{Comparison, Pair, Race};
use crate::process::{self, Input, Limits, Program};
use crate::suite::Library;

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
        let output_of = |program: &Program, input| {
            let run = program.run(Input::Bytes(input), Limits::new(race.time_limit, MEMORY_MB))?;
            match run.failure() {
                Some((verdict, why)) => bail!("`{program}` is {verdict}: {why}"),
                None => Ok(run.stdout),
            }
        };
        let programs = solvers.clone().map(|solver| solver.args(&self.arguments));
        let input = output_of(&Program::shell(&self.input), b"")?;
        let answer = output_of(&programs[0], &input).context("the base")?;

        let folder = process::scratch_folder()?;
        fs::write(folder.path().join("workload.in"), &input)?;
        fs::write(folder.path().join("workload.ans"), answer)?;
        let mut suite = Library::new(None).suite(folder.path(), None)?;
        suite.name = self.name();
        race.run(&suite, programs)
    }
}
