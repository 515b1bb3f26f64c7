//! Runs a program under limits, measures it, and leaves nothing of it behind.
//!
//! Programs are not children of the judge but of a *keeper*: a second, freshly started copy of the
//! current executable that runs one program at a time. That one extra process settles three things.
//!
//! - A child inherits its parent's peak memory. The keeper is tiny, so a tiny program looks tiny.
//! - The keeper adopts every orphan, so a child that left its process group still belongs to exactly
//!   one case, however many run at once.
//! - The keeper sees its socket close however the judge ends, `SIGKILL` included, and cleans up.
//!
//! Keepers are started on demand and reused, so a run costs one `fork` and one `exec`. Any executable
//! that links this crate can be its own keeper, a test binary too: there is nothing to set up.
//!
//! This is no sandbox: a program has all the rights of the user who runs the judge.
//!
//! ```
//! use judge_runner::{Input, Limits, Program};
//! use std::time::Duration;
//!
//! let limits = Limits::new(Duration::from_secs(2), 64);
//! let run = Program::shell("tr a-z A-Z").run(Input::Bytes(b"news\n"), limits)?;
//! assert_eq!(run.failure(), None);
//! assert_eq!(run.stdout, b"NEWS\n");
//! # Ok::<(), std::io::Error>(())
//! ```

// Without a keeper, what only a keeper asks for goes unused.
#![cfg_attr(not(any(target_os = "linux", target_os = "macos")), allow(dead_code))]

mod dialogue;
mod program;
mod run;
#[cfg_attr(any(target_os = "linux", target_os = "macos"), path = "unix/mod.rs")]
#[cfg_attr(
    not(any(target_os = "linux", target_os = "macos")),
    path = "unsupported.rs"
)]
mod system;
mod verdict;

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use dialogue::Dialogue;
pub use program::Program;
pub use run::{Run, last_words};
pub use system::{clean_up, clean_up_on_interrupt, require_support, scratch_folder};
pub use verdict::Verdict;

/// What a program finds on its standard input.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// This file.
    File(&'a Path),
    /// A file that holds these bytes.
    Bytes(&'a [u8]),
    /// A pipe that holds these bytes, 4,096 at most, and never ends: a user who has typed a line.
    Typed(&'a [u8]),
}

/// What a program and its children may use between them. A megabyte is 2²⁰ bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// CPU time, user and system.
    pub time: Duration,
    /// Resident memory: pages that are reserved but never touched are free.
    pub memory_mb: u64,
    /// Standard output.
    pub output_mb: u64,
}

impl Limits {
    /// These limits, and 8 MB of output.
    pub const fn new(time: Duration, memory_mb: u64) -> Self {
        Self {
            time,
            memory_mb,
            output_mb: 8,
        }
    }

    fn memory_kb(self) -> u64 {
        self.memory_mb.saturating_mul(1 << 10)
    }

    fn output_bytes(self) -> u64 {
        self.output_mb.saturating_mul(1 << 20)
    }

    /// The CPU time at which a program is stopped. One that ends sooner was only just over.
    fn time_to_stop(self) -> Duration {
        self.time
            .saturating_add(self.time / 2 + Duration::from_millis(50))
    }

    /// How long a program may sleep or block. Waiting for a busy processor is not counted.
    fn idle_time(self) -> Duration {
        self.time.max(Duration::from_secs(1))
    }

    /// The last resort, for a program that is stuck in the kernel or starved of CPU.
    fn wall_time(self) -> Duration {
        self.time
            .saturating_mul(20)
            .saturating_add(Duration::from_secs(60))
    }
}
