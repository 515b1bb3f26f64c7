//! Runs a program under limits of time, memory and output, measures it, and kills whatever it leaves
//! running. This is no sandbox: the program has all the rights of the user.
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
//!
//! Each program is the child of a *supervisor*, a fresh copy of the current executable that runs one
//! program at a time. The extra process solves three problems.
//!
//! - A child inherits its parent's peak memory. The supervisor is small, so it adds almost nothing.
//! - The supervisor adopts orphans. A child that leaves its process group therefore still belongs to
//!   exactly one run, however many run at once.
//! - The supervisor's socket closes when the caller ends, even by `SIGKILL`, and it then cleans up.
//!
//! Supervisors are started on demand and reused, so a run costs one `fork` and one `exec`. Any
//! executable that links this crate can act as its own supervisor, and needs no setup.

#[cfg(not(target_os = "linux"))]
compile_error!("judge-runner supports only Linux");

mod disk;
mod execute;
mod heartbeat;
mod interaction;
mod limits;
mod pool;
mod program;
mod protocol;
mod relay;
mod run;
mod supervisor;
mod sys;
mod verdict;

pub use limits::Limits;
pub use program::{Input, Program};
pub use run::Run;
pub use verdict::Verdict;

// Internal: these serve the judge and the tests of this workspace.
#[doc(hidden)]
pub use {
    disk::require_disk_space,
    interaction::Interaction,
    pool::{clean_up, clean_up_on_interrupt, is_scratch, scratch_folder},
    run::last_lines,
};
