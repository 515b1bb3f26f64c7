//! A program and everything that it started: collecting the dead and killing the rest.

use std::os::unix::process::ExitStatusExt;
use std::thread;
use std::time::{Duration, Instant};

use libc::pid_t;

use super::Ending;
use super::calls::{self, Reaped};
use super::table::Table;

/// A process that runs as another user cannot be killed, and must not hang the judge.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Family {
    /// The program itself, and the number of its process group.
    pub leader: pid_t,
    /// How the leader ended, once it has.
    pub ending: Option<Ending>,
    /// The total of the dead.
    pub cpu: Duration,
    /// The largest of the dead.
    pub peak_kb: u64,
}

impl Family {
    pub fn new(leader: pid_t) -> Self {
        Self {
            leader,
            ending: None,
            cpu: Duration::ZERO,
            peak_kb: 0,
        }
    }

    /// Collects those that have ended, and tells whether any others remain.
    pub fn reap(&mut self) -> bool {
        loop {
            match calls::reap() {
                Reaped::NoChildren => return false,
                Reaped::AllRunning => return true,
                Reaped::Child {
                    pid,
                    status,
                    cpu,
                    peak_kb,
                } => {
                    self.cpu += cpu;
                    self.peak_kb = self.peak_kb.max(peak_kb);
                    if pid == self.leader {
                        let signalled = status.signal().map(Ending::Signalled);
                        self.ending = status.code().map(Ending::Exited).or(signalled);
                    }
                }
            }
        }
    }

    /// Kills the process group at a stroke, then those that left it, until nobody remains.
    pub fn kill_all(&mut self, table: &mut Table) {
        calls::kill(-self.leader);
        let start = Instant::now();
        while self.reap() && start.elapsed() < PATIENCE {
            for process in table.descendants(self.leader) {
                calls::kill(process.pid);
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}
