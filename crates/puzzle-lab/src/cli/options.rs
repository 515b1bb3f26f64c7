//! What several commands share: the thread pool, time limits and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

#[derive(clap::Args)]
pub struct Jobs {
    /// How many threads to use; the result is the same for any number [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Sets up the pool that all parallel work runs on.
    pub fn start(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from));
        pool.build_global().context("cannot start the threads")
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.context("it must be a number of seconds, from 0 up")
}

/// Makes Ctrl-C and SIGTERM set the returned flag instead of ending the process.
pub fn catch_interrupts() -> Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone()).context("cannot catch Ctrl-C")?;
    }
    Ok(interrupted)
}
