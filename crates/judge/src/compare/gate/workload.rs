//! Work that no judged case exercises: a solver's subcommand, or another binary of the workspace.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result};
use judge_runner::{Limits, Program};
use serde::Deserialize;

use super::tree::Binary;
use crate::compare::benchmark::Benchmark;
use crate::compare::comparison::Comparison;
use crate::compare::measurement::Pair;
use crate::problem::{Checker, Loader};
use crate::run::output_of;

const MEMORY_MB: u64 = 1024;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Workload {
    /// A problem, which stands for its solver, or the name of any binary.
    pub problem: String,
    name: Option<String>,
    /// In these, `{scratch}` stands for a folder that is empty at first and belongs to one side.
    arguments: Vec<String>,
    /// A shell command line that prints the input. It runs in the checkout.
    input: String,
    /// A built-in problem. With it, each line of the input is a case that its rules check and score.
    checker: Option<String>,
    /// An exit code besides 0 that means success.
    exit_code: Option<u8>,
}

impl Workload {
    /// What the table and the trade-offs call it.
    pub fn name(&self) -> String {
        let by_arguments = || format!("{} {}", self.problem, self.arguments.join(" "));
        self.name.clone().unwrap_or_else(by_arguments)
    }

    /// Without a checker, the base's output is the expected one.
    pub fn compare(
        &self,
        benchmark: &Benchmark,
        checkout: &Path,
        binaries: Pair<&Binary>,
    ) -> Result<Comparison> {
        let limits = Limits::new(benchmark.time_limit(), MEMORY_MB);
        let programs = binaries.map(|binary| self.program(binary));
        let input = output_of(
            &Program::shell(&self.input).in_folder(checkout),
            b"",
            limits,
        )?;
        let scratch = judge_runner::scratch_folder()?;
        let folder = scratch.path();
        if self.checker.is_some() {
            for (number, line) in (1..).zip(input.split_inclusive(|&byte| byte == b'\n')) {
                fs::write(folder.join(format!("line-{number}.in")), line)?;
            }
        } else {
            let answer = output_of(&programs[0], &input, limits).context("the base")?;
            fs::write(folder.join("workload.in"), &input)?;
            fs::write(folder.join("workload.ans"), answer)?;
        }
        let mut problem = Loader::new(None).problem(folder, None)?;
        problem.name = self.name();
        if let Some(name) = &self.checker {
            let puzzle = name.parse().map_err(Error::msg)?;
            problem.checker = Checker::BuiltIn(puzzle, Default::default());
        }
        benchmark.run(&mut problem, programs)
    }

    fn program(&self, binary: &Binary) -> Program {
        let program = match self.exit_code {
            None => Program::new(&binary.path),
            Some(code) => {
                let script = format!(r#""$0" "$@"; code=$?; [ $code = {code} ] || exit $code"#);
                Program::new("/bin/sh")
                    .args(["-c", &script])
                    .arg(&binary.path)
            }
        };
        let scratch = binary.scratch.to_string_lossy();
        let arguments = self.arguments.iter();
        program.args(arguments.map(|it| it.replace("{scratch}", &scratch)))
    }
}
