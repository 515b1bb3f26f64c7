//! The options that replace a problem's own settings.

use std::time::Duration;

use clap::{Arg, ArgMatches, Command};
use judge_rules::{CheckOptions, Puzzle, Setting};

use crate::problem::{Checker, Problem, limits};

#[derive(clap::Args)]
pub(super) struct Overrides {
    /// CPU time for each case
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds)]
    time_limit: Option<Duration>,
    /// Resident memory for each case
    #[arg(long, value_name = "MB", value_parser = limits::megabytes)]
    memory_limit: Option<u64>,
    /// Standard output for each case
    #[arg(long, value_name = "MB", value_parser = limits::megabytes)]
    output_limit: Option<u64>,
    #[command(flatten)]
    settings: Settings,
}

impl Overrides {
    pub fn apply(&self, problem: &mut Problem) {
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory_mb = self.memory_limit.unwrap_or(limits.memory_mb);
        limits.output_mb = self.output_limit.unwrap_or(limits.output_mb);
        problem.output_limit_grows &= self.output_limit.is_none();
        problem.timing = problem.timing.filter(|_| self.time_limit.is_none());
        self.settings.apply(&mut problem.checker);
    }

    /// The arguments that give the same overrides again.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let seconds = |time: Duration| (time.as_micros() as f64 / 1e6).to_string();
        let megabytes = |size: u64| size.to_string();
        let options = [
            ("time-limit", self.time_limit.map(seconds)),
            ("memory-limit", self.memory_limit.map(megabytes)),
            ("output-limit", self.output_limit.map(megabytes)),
        ];
        let settings = self.settings.0.iter();
        (options.into_iter())
            .chain(settings.map(|(it, value)| (it.flag, Some(value.clone()))))
            .filter_map(|(flag, value)| Some([format!("--{flag}"), value?]))
            .flatten()
    }
}

/// The options that the built-in puzzles declare.
pub(super) struct Settings(Vec<(Setting, String)>);

impl Settings {
    pub fn apply(&self, checker: &mut Checker) {
        if let Checker::BuiltIn(_, options) = checker {
            self.set(options);
        }
    }

    pub fn set(&self, options: &mut CheckOptions) {
        (self.0.iter()).for_each(|(it, value)| options.set(*it, value));
    }
}

impl clap::Args for Settings {
    fn augment_args(command: Command) -> Command {
        let option = |it: Setting| Arg::new(it.key).long(it.flag).help(it.about);
        command.args(Puzzle::all_settings().map(|it| option(it).value_name(it.value)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Settings {
    fn from_arg_matches(given: &ArgMatches) -> Result<Self, clap::Error> {
        let value = |it: Setting| Some((it, given.get_one::<String>(it.key)?.clone()));
        Ok(Self(Puzzle::all_settings().filter_map(value).collect()))
    }

    fn update_from_arg_matches(&mut self, given: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(given).map(|settings| *self = settings)
    }
}
