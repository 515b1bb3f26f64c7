//! The options of `run` and `stress` that replace a problem's own settings.

use std::time::Duration;

use crate::suite::{self, Suite};

#[derive(clap::Args)]
pub(super) struct Overrides {
    /// CPU time for each case
    #[arg(long, value_name = "SECONDS", value_parser = suite::seconds)]
    time_limit: Option<Duration>,
    /// Resident memory for each case
    #[arg(long, value_name = "MB", value_parser = suite::megabytes)]
    memory_limit: Option<u64>,
    /// Standard output for each case
    #[arg(long, value_name = "MB", value_parser = suite::megabytes)]
    output_limit: Option<u64>,
    /// For shove-quine: how to run an entry, with {} for its file
    #[arg(long, value_name = "COMMAND")]
    entry_cmd: Option<String>,
}

impl Overrides {
    pub fn apply(&self, suite: &mut Suite) {
        let limits = &mut suite.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory_mb = self.memory_limit.unwrap_or(limits.memory_mb);
        limits.output_mb = self.output_limit.unwrap_or(limits.output_mb);
        suite.checker.run_entries_with(self.entry_cmd.as_deref());
    }

    /// The arguments that give the same overrides again.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let seconds = |time: Duration| (time.as_micros() as f64 / 1e6).to_string();
        let megabytes = |size: u64| size.to_string();
        let options = [
            ("--time-limit", self.time_limit.map(seconds)),
            ("--memory-limit", self.memory_limit.map(megabytes)),
            ("--output-limit", self.output_limit.map(megabytes)),
            ("--entry-cmd", self.entry_cmd.clone()),
        ];
        options
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
    }
}
