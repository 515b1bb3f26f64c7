//! The result of a run, and the verdict that follows from it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

use crate::limits::Limits;
use crate::verdict::Verdict;

/// A request for more than the machine has is refused before a page is touched. Rust, C++, Python,
/// Java and Perl print one of these when that happens.
const OUT_OF_MEMORY_MESSAGES: [&str; 4] = [
    "memory allocation of ",
    "std::bad_alloc",
    "MemoryError",
    "Out of memory",
];

/// The measurements and the output of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// User and system time of the program and all that it started.
    pub cpu: Duration,
    /// Wall-clock time.
    pub wall: Duration,
    /// Peak resident memory.
    pub memory_kb: u64,
    /// Standard output; empty if it exceeded its limit.
    pub stdout: Vec<u8>,
    /// The last few kilobytes of standard error.
    pub stderr: String,
    /// How many bytes of [`Input::Typed`](crate::Input::Typed) were never read.
    pub unread_input: usize,
    pub(crate) termination: Termination,
    pub(crate) limits: Limits,
    /// The CPU time of an earlier run that was just over the limit.
    pub(crate) first_cpu: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Termination {
    Exited(i32),
    Signalled(i32),
    TooMuchOutput,
    TooMuchMemory,
    TooMuchCpu,
    IdleTooLong,
    PastDeadline,
    /// It was stopped because the other side of an interaction had failed.
    Cancelled,
}

impl Run {
    /// Makes an attempt, and a second one if the first ended just over its time limit.
    #[doc(hidden)]
    pub fn with_retry<T, E>(
        mut attempt: impl FnMut() -> Result<(Self, T), E>,
    ) -> Result<(Self, T), E> {
        let first = attempt()?;
        if !first.0.is_just_over_time() {
            return Ok(first);
        }
        let mut second = attempt()?;
        second.0.first_cpu = Some(first.0.cpu);
        Ok(second)
    }

    /// The exit code, if the program ended by itself and not by a signal.
    pub fn exit_code(&self) -> Option<i32> {
        match self.termination {
            Termination::Exited(code) => Some(code),
            _ => None,
        }
    }

    /// `OLE`, `MLE`, `TLE` or `RE`, the first that applies, and why; `None` for a clean run.
    pub fn failure(&self) -> Option<(Verdict, String)> {
        self.exceeded_limit().or_else(|| match self.crash()? {
            crash
                if OUT_OF_MEMORY_MESSAGES
                    .iter()
                    .any(|words| crash.contains(words)) =>
            {
                Some((Verdict::MemoryLimit, format!("ran out of memory: {crash}")))
            }
            crash => Some((Verdict::RuntimeError, crash)),
        })
    }

    /// The limit that was exceeded, whatever the exit code.
    #[doc(hidden)]
    pub fn exceeded_limit(&self) -> Option<(Verdict, String)> {
        if self.termination == Termination::TooMuchOutput {
            let why = format!("wrote more than {} MB", self.limits.output_mb);
            Some((Verdict::OutputLimit, why))
        } else if self.termination == Termination::TooMuchMemory
            || self.memory_kb > self.limits.memory_kb()
        {
            let why = format!("used more than {} MB", self.limits.memory_mb);
            Some((Verdict::MemoryLimit, why))
        } else {
            Some((Verdict::TimeLimit, self.time_failure()?))
        }
    }

    /// A note for the report, if this run is a retry.
    #[doc(hidden)]
    pub fn repeat_note(&self) -> Option<String> {
        let first = self.first_cpu?.as_secs_f64() * 1e3;
        Some(format!(
            "run again: the first run took {first:.1} ms, just over the limit"
        ))
    }

    fn is_just_over_time(&self) -> bool {
        matches!(self.termination, Termination::Exited(_))
            && matches!(self.exceeded_limit(), Some((Verdict::TimeLimit, _)))
    }

    fn time_failure(&self) -> Option<String> {
        let seconds = |time: Duration| format!("{} s", time.as_micros() as f64 / 1e6);
        let limits = self.limits;
        let [cpu, idle, wall] = [limits.time, limits.idle_time(), limits.wall_time()].map(seconds);
        match self.termination {
            termination if termination == Termination::TooMuchCpu || self.cpu > limits.time => {
                Some(format!("used more than {cpu} of CPU time"))
            }
            Termination::IdleTooLong => Some(format!("slept or waited for more than {idle}")),
            Termination::PastDeadline => Some(format!("had not ended after {wall}")),
            _ => None,
        }
    }

    /// The signal or the exit code, and the end of standard error; `None` for exit code 0.
    #[doc(hidden)]
    pub fn crash(&self) -> Option<String> {
        let cause = match self.termination {
            Termination::Signalled(signal) => match signal_name(signal) {
                Some(name) => format!("killed by {name} (signal {signal})"),
                None => format!("killed by signal {signal}"),
            },
            // A shell reports its child's signal N as exit code 128 + N.
            Termination::Exited(code @ 1..) => match signal_name(code - 128) {
                Some(name) => format!("exit code {code} ({name})"),
                None => format!("exit code {code}"),
            },
            _ => return None,
        };
        Some(match last_lines(&self.stderr) {
            "" => cause,
            words => format!("{cause}; standard error ends: {words}"),
        })
    }
}

/// The last lines of `text`: enough for a panic message or the end of a traceback.
#[doc(hidden)]
pub fn last_lines(text: &str) -> &str {
    const LINES: usize = 5;
    const BYTES: usize = 500;
    let text = text.trim();
    let by_lines = text
        .rmatch_indices('\n')
        .nth(LINES - 1)
        .map_or(0, |(at, _)| at);
    let by_bytes = text.ceil_char_boundary(text.len().saturating_sub(BYTES));
    text[by_lines.max(by_bytes)..].trim_start()
}
