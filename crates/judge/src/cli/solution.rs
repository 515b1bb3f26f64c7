//! The options that name the solution for `stress` and `answers`.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::Result;
use judge_runner::Program;

use crate::problem::Problem;
use crate::run::solution::SolutionOptions;

#[derive(clap::Args, Default)]
pub(super) struct Solution {
    /// The solution, as a shell command line
    #[arg(long, value_name = "COMMAND", required_unless_present = "source")]
    pub cmd: Option<String>,
    /// The solution, as a source file to build; Cargo builds a package's binary
    #[arg(long, value_name = "FILE", conflicts_with = "cmd")]
    pub source: Option<PathBuf>,
    /// Use the single-file submission of a Cargo binary
    #[arg(long, conflicts_with = "cmd")]
    pub bundle: bool,
}

impl Solution {
    pub fn program(&self, problem: &Problem) -> Result<Program> {
        let options = SolutionOptions {
            cmd: self.cmd.clone(),
            source: self.source.clone(),
            bundle: self.bundle,
            ..SolutionOptions::default()
        };
        Ok(options.find(std::slice::from_ref(problem))?.remove(0))
    }

    /// The arguments that name the same solution again.
    pub fn words(&self) -> Vec<OsString> {
        let (option, value) = match &self.source {
            Some(file) => ("--source", file.clone().into_os_string()),
            None => (
                "--cmd",
                self.cmd.as_deref().unwrap_or_default().trim().into(),
            ),
        };
        let mut words = vec![option.into(), value];
        if words[1].as_encoded_bytes().starts_with(b"-") {
            words = vec![words.join(OsStr::new("="))];
        }
        words.extend(self.bundle.then(|| "--bundle".into()));
        words
    }
}
