//! Samples a running program, and decides when it has to be stopped.
//!
//! The idle limit counts only the time in which no thread wanted a processor. A program
//! that is kept waiting by other work on the machine therefore loses nothing. In an interaction, time
//! is idle only while neither side wants a processor, and each message resets the count.
//!
//! The kernel forgets the time of a child whose parent ignores `SIGCHLD`. So the monitor also adds up
//! what it has seen each process use, and samples every millisecond while new processes appear. About
//! that much of each such child's time goes uncounted.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::procfs::{self, Process};
use crate::heartbeat::Heartbeat;
use crate::limits::Limits;
use crate::run::Termination;

const PERIOD: Duration = Duration::from_millis(10);
const SHORT_PERIOD: Duration = Duration::from_millis(1);
/// After a longer gap between samples, little is known about what the program did meanwhile.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub(super) struct Monitor {
    limits: Limits,
    /// Only in an interaction.
    heartbeat: Option<Heartbeat>,
    start: Instant,
    last_sample: Instant,
    last_spawn: Option<Instant>,
    /// The CPU time as the kernel reports it.
    cpu: Duration,
    /// The own time of every process seen so far, and the sum of those.
    seen: HashMap<libc::pid_t, Duration>,
    seen_cpu: Duration,
    peak_kb: u64,
    idle: Duration,
    was_idle: bool,
}

impl Monitor {
    pub fn new(limits: Limits, heartbeat: Option<Heartbeat>) -> Self {
        Self {
            limits,
            heartbeat,
            start: Instant::now(),
            last_sample: Instant::now(),
            last_spawn: None,
            cpu: Duration::ZERO,
            seen: HashMap::new(),
            seen_cpu: Duration::ZERO,
            peak_kb: 0,
            idle: Duration::ZERO,
            was_idle: false,
        }
    }

    pub fn until_next_sample(&self) -> Duration {
        let is_spawning = self.last_spawn.is_some_and(|at| at.elapsed() < LONGEST_GAP);
        let period = if is_spawning { SHORT_PERIOD } else { PERIOD };
        period.saturating_sub(self.last_sample.elapsed())
    }

    pub fn peak_kb(&self) -> u64 {
        self.peak_kb
    }

    /// The CPU time that was certainly used. The kernel's final total is usually a little higher.
    pub fn min_cpu(&self) -> Duration {
        let has_stopped_it = self.cpu > self.limits.time_to_stop();
        self.seen_cpu.max(self.cpu * u32::from(has_stopped_it))
    }

    /// Takes a sample, and returns the reason to stop if there is one.
    pub fn sample(&mut self, running: &[Process], reaped_cpu: Duration) -> Option<Termination> {
        let cpu = reaped_cpu + running.iter().map(|process| process.cpu).sum();
        let is_idle = cpu == self.cpu && !running.iter().any(|process| process.busy);
        let activity = self
            .heartbeat
            .as_mut()
            .map(Heartbeat::activity)
            .unwrap_or_default();
        if let Some(heartbeat) = self.heartbeat.as_mut().filter(|_| !is_idle) {
            heartbeat.note_busy();
        }
        let is_idle = is_idle && !activity.peer_is_busy;
        if activity.has_traffic {
            self.idle = Duration::ZERO;
        } else if is_idle && self.was_idle {
            self.idle += self.last_sample.elapsed().min(LONGEST_GAP);
        }
        self.add_up(running);
        self.peak_kb = self.peak_kb.max(self.memory_kb(running));
        (self.cpu, self.was_idle, self.last_sample) = (cpu, is_idle, Instant::now());

        if self.peak_kb > self.limits.memory_kb() {
            Some(Termination::TooMuchMemory)
        } else if self.cpu.max(self.seen_cpu) > self.limits.time_to_stop() {
            Some(Termination::TooMuchCpu)
        } else if self.idle > self.limits.idle_time() {
            Some(Termination::IdleTooLong)
        } else if self.start.elapsed() > self.limits.wall_time() {
            Some(Termination::PastDeadline)
        } else {
            activity
                .grace_period
                .filter(|&it| self.idle >= it)
                .and(Some(Termination::Cancelled))
        }
    }

    fn add_up(&mut self, running: &[Process]) {
        let known = self.seen.len().max(1);
        for process in running {
            let seen = self.seen.entry(process.pid).or_default();
            let more = process.own_cpu.saturating_sub(*seen);
            *seen += more;
            self.seen_cpu += more;
        }
        if self.seen.len() > known {
            self.last_spawn = Some(Instant::now());
        }
    }

    /// The largest process, or the total if the processes exceed the limit together.
    ///
    /// Resident sizes count a shared page once for each user. The proportional size is slow to get,
    /// so it is read only when it could change the verdict.
    fn memory_kb(&self, running: &[Process]) -> u64 {
        let sizes = || running.iter().map(|process| process.resident_kb);
        let largest = sizes().max().unwrap_or(0);
        if running.len() == 1 || sizes().sum::<u64>() <= self.limits.memory_kb() {
            return largest;
        }
        let shares = running
            .iter()
            .filter_map(|it| procfs::proportional_kb(it.pid));
        largest.max(shares.sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds the monitor `seconds` of samples of one process that gets no CPU time.
    fn after(seconds: u32, busy: bool) -> Option<Termination> {
        let mut monitor = Monitor::new(Limits::new(Duration::from_millis(100), 32), None);
        let process = [Process {
            pid: 0,
            cpu: Duration::ZERO,
            own_cpu: Duration::ZERO,
            resident_kb: 1000,
            busy,
        }];
        (0..seconds * 10).find_map(|_| {
            monitor.start -= LONGEST_GAP;
            monitor.last_sample -= LONGEST_GAP;
            monitor.sample(&process, Duration::ZERO)
        })
    }

    #[test]
    fn waiting_for_a_processor_is_not_sleeping() {
        assert_eq!(after(2, false), Some(Termination::IdleTooLong));
        assert_eq!(after(20, true), None);
        assert_eq!(after(63, true), Some(Termination::PastDeadline));
    }
}
