//! Samples a running program, and decides when it has to be stopped.
//!
//! The deadline for sleepers counts only the time in which no thread wanted a processor. A program
//! that is kept waiting by other work on the machine therefore loses nothing. In a dialogue it is
//! the deadline for a silence in which neither side wanted one.
//!
//! The kernel forgets the time of a child whose parent ignores `SIGCHLD`. So the meter also adds up
//! what it has seen each process use, and looks more often while new processes keep coming.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::pulse::Pulse;
use super::{Ending, Limits, Process, table};

const PERIOD: Duration = Duration::from_millis(10);
const SHORT_PERIOD: Duration = Duration::from_millis(1);
/// After a longer gap between samples, little is known about what the program did meanwhile.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub(super) struct Meter {
    limits: Limits,
    /// Only in a dialogue.
    pulse: Option<Pulse>,
    start: Instant,
    last_sample: Instant,
    last_birth: Option<Instant>,
    /// The kernel's account.
    cpu: Duration,
    /// The own time of every process seen so far, and the sum of those.
    seen: HashMap<libc::pid_t, Duration>,
    seen_cpu: Duration,
    peak_kb: u64,
    idle: Duration,
    was_idle: bool,
}

impl Meter {
    pub fn new(limits: Limits, pulse: Option<Pulse>) -> Self {
        Self {
            limits,
            pulse,
            start: Instant::now(),
            last_sample: Instant::now(),
            last_birth: None,
            cpu: Duration::ZERO,
            seen: HashMap::new(),
            seen_cpu: Duration::ZERO,
            peak_kb: 0,
            idle: Duration::ZERO,
            was_idle: false,
        }
    }

    pub fn until_due(&self) -> Duration {
        let is_breeding = self.last_birth.is_some_and(|at| at.elapsed() < LONGEST_GAP);
        let period = if is_breeding { SHORT_PERIOD } else { PERIOD };
        period.saturating_sub(self.last_sample.elapsed())
    }

    pub fn peak_kb(&self) -> u64 {
        self.peak_kb
    }

    /// The CPU time that was surely used. The kernel's final account usually has a little more.
    pub fn least_cpu(&self) -> Duration {
        let has_stopped_it = self.cpu > self.limits.time_to_stop();
        self.seen_cpu.max(self.cpu * u32::from(has_stopped_it))
    }

    /// Takes a sample, and returns the reason to stop if there is one.
    pub fn read(&mut self, living: &[Process], cpu_of_the_dead: Duration) -> Option<Ending> {
        let cpu = cpu_of_the_dead + living.iter().map(|process| process.cpu).sum();
        let is_idle = cpu == self.cpu && !living.iter().any(|process| process.busy);
        let news = self.pulse.as_mut().map(Pulse::news).unwrap_or_default();
        if let Some(pulse) = self.pulse.as_mut().filter(|_| !is_idle) {
            pulse.note_busy();
        }
        let is_idle = is_idle && !news.partner_is_busy;
        if news.has_traffic {
            self.idle = Duration::ZERO;
        } else if is_idle && self.was_idle {
            self.idle += self.last_sample.elapsed().min(LONGEST_GAP);
        }
        self.add_up(living);
        self.peak_kb = self.peak_kb.max(self.memory_kb(living));
        (self.cpu, self.was_idle, self.last_sample) = (cpu, is_idle, Instant::now());

        if self.peak_kb > self.limits.memory_kb() {
            Some(Ending::TooMuchMemory)
        } else if self.cpu.max(self.seen_cpu) > self.limits.time_to_stop() {
            Some(Ending::TooMuchCpu)
        } else if self.idle > self.limits.idle_time() {
            Some(Ending::IdleTooLong)
        } else if self.start.elapsed() > self.limits.wall_time() {
            Some(Ending::PastDeadline)
        } else {
            news.patience
                .filter(|&it| self.idle >= it)
                .and(Some(Ending::Dismissed))
        }
    }

    fn add_up(&mut self, living: &[Process]) {
        let known = self.seen.len().max(1);
        for process in living {
            let seen = self.seen.entry(process.pid).or_default();
            let more = process.own_cpu.saturating_sub(*seen);
            *seen += more;
            self.seen_cpu += more;
        }
        if self.seen.len() > known {
            self.last_birth = Some(Instant::now());
        }
    }

    /// The largest process, or the total if the processes pass the limit together.
    ///
    /// Resident sizes count a shared page once for each user. The fair total is slow to get, so it
    /// is asked for only when it could change the verdict.
    fn memory_kb(&self, living: &[Process]) -> u64 {
        let sizes = || living.iter().map(|process| process.resident_kb);
        let largest = sizes().max().unwrap_or(0);
        if living.len() == 1 || sizes().sum::<u64>() <= self.limits.memory_kb() {
            return largest;
        }
        let shares = living.iter().filter_map(|it| table::fair_share_kb(it.pid));
        largest.max(shares.sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds the meter `seconds` of samples of one process that gets no CPU time.
    fn after(seconds: u32, busy: bool) -> Option<Ending> {
        let mut meter = Meter::new(Limits::new(Duration::from_millis(100), 32), None);
        let process = [Process {
            pid: 0,
            cpu: Duration::ZERO,
            own_cpu: Duration::ZERO,
            resident_kb: 1000,
            busy,
        }];
        (0..seconds * 10).find_map(|_| {
            meter.start -= LONGEST_GAP;
            meter.last_sample -= LONGEST_GAP;
            meter.read(&process, Duration::ZERO)
        })
    }

    #[test]
    fn waiting_for_a_processor_is_not_sleeping() {
        assert_eq!(after(2, false), Some(Ending::IdleTooLong));
        assert_eq!(after(20, true), None);
        assert_eq!(after(63, true), Some(Ending::PastDeadline));
    }
}
