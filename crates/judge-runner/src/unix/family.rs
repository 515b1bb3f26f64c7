//! A program and everything that it started: collecting the dead and killing the rest.

use std::os::unix::process::ExitStatusExt;
use std::thread;
use std::time::{Duration, Instant};

use libc::pid_t;

use super::Ending;
use super::calls;
use super::table::Table;

/// A process that runs as another user cannot be killed, and must not hang the judge.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Default)]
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
    /// Collects those that have ended, and tells whether any others remain.
    pub fn reap(&mut self) -> bool {
        while let Ok(found) = calls::reap() {
            let Some(dead) = found else { return true };
            self.cpu += dead.cpu;
            self.peak_kb = self.peak_kb.max(dead.peak_kb);
            if dead.pid == self.leader {
                let signalled = dead.status.signal().map(Ending::Signalled);
                self.ending = dead.status.code().map(Ending::Exited).or(signalled);
            }
        }
        false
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
