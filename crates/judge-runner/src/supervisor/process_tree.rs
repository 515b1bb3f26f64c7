//! A program and its descendants: reaps those that have exited, and kills the rest.

use std::os::unix::process::ExitStatusExt;
use std::thread;
use std::time::{Duration, Instant};

use libc::pid_t;

use super::procfs::ProcessTable;
use crate::run::Termination;
use crate::sys;

/// A process that runs as another user cannot be killed, and must not hang the judge.
const KILL_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct ProcessTree {
    /// The program itself, and the number of its process group.
    pub leader: pid_t,
    /// How the leader ended, once it has.
    pub termination: Option<Termination>,
    /// The total CPU time of the reaped processes.
    pub cpu: Duration,
    /// The peak memory of the largest reaped process.
    pub peak_kb: u64,
}

impl ProcessTree {
    /// Reaps the processes that have ended, and tells whether any others remain.
    pub fn reap(&mut self) -> bool {
        while let Ok(found) = sys::reap() {
            let Some(exited) = found else { return true };
            self.cpu += exited.cpu;
            self.peak_kb = self.peak_kb.max(exited.peak_kb);
            if exited.pid == self.leader {
                let signalled = exited.status.signal().map(Termination::Signalled);
                self.termination = exited.status.code().map(Termination::Exited).or(signalled);
            }
        }
        false
    }

    /// Kills the process group and then the processes that left it, until none remains.
    pub fn kill_all(&mut self, table: &mut ProcessTable) {
        sys::kill(-self.leader);
        let start = Instant::now();
        while self.reap() && start.elapsed() < KILL_TIMEOUT {
            for process in table.descendants() {
                sys::kill(process.pid);
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}
