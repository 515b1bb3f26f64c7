//! The limits of a run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What a program and its children may use in total. A megabyte is 2²⁰ bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// CPU time, user and system.
    pub time: Duration,
    /// Resident memory: pages that are reserved but never touched are free.
    pub memory_mb: u64,
    /// Standard output.
    pub output_mb: u64,
    /// Whether standard error counts towards `output_mb` too.
    #[doc(hidden)]
    pub output_includes_stderr: bool,
}

impl Limits {
    /// These limits, and 8 MB of output.
    pub const fn new(time: Duration, memory_mb: u64) -> Self {
        Self {
            time,
            memory_mb,
            output_mb: 8,
            output_includes_stderr: false,
        }
    }

    pub(crate) fn memory_kb(self) -> u64 {
        self.memory_mb.saturating_mul(1 << 10)
    }

    pub(crate) fn output_bytes(self) -> u64 {
        self.output_mb.saturating_mul(1 << 20)
    }

    /// The CPU time at which a program is stopped. It is above the limit, so that a program
    /// that is only just too slow can finish and be run again.
    pub(crate) fn time_to_stop(self) -> Duration {
        self.time
            .saturating_add(self.time / 2 + Duration::from_millis(50))
    }

    /// How long a program may sleep or block. Waiting for a busy processor is not counted.
    pub(crate) fn idle_time(self) -> Duration {
        self.time.max(Duration::from_secs(1))
    }

    /// The last resort, for a program that is stuck in the kernel or starved of CPU.
    pub(crate) fn wall_time(self) -> Duration {
        self.time
            .saturating_mul(20)
            .saturating_add(Duration::from_secs(60))
    }
}
