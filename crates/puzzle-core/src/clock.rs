//! The safety clock, which stops a search in time on a slow judge.
//!
//! Judges limit CPU time, and the standard library tells only wall time, which also passes while
//! other programs run. So a search is timed in intervals. The fastest shows the machine's pace, and
//! no other counts as more than twice that slow: a slow machine reaches the limit, a busy one does not.

use std::env;
use std::time::{Duration, Instant};

/// Fewer intervals than this may all have been interrupted, so they say nothing of the pace.
const MIN_INTERVALS: usize = 8;

/// An estimate of one thread's CPU time. Work is in any unit whose cost is about constant.
#[derive(Debug)]
pub struct Clock {
    /// When the current interval began. `None` if clocks are turned off.
    began: Option<Instant>,
    seconds_left: f64,
    start_up: usize,
    /// The shortest time, in seconds, that a unit of work has taken.
    pace: f64,
    intervals: usize,
    /// The seconds and the work of the intervals that are not charged until the pace is known.
    uncharged: Vec<(f64, f64)>,
}

impl Clock {
    /// Starts a clock whose first interval also holds `start_up` units of work.
    ///
    /// It is never late if `PUZZLE_NO_CLOCK` is set, so that a run under a profiler does the same
    /// work as any other.
    pub fn start(limit: Duration, start_up: usize) -> Clock {
        Clock {
            began: env::var_os("PUZZLE_NO_CLOCK").is_none().then(Instant::now),
            seconds_left: limit.as_secs_f64(),
            start_up,
            pace: f64::MAX,
            intervals: 0,
            uncharged: Vec::new(),
        }
    }

    /// Ends an interval of `work` units, and tells whether the limit has passed. Intervals should be
    /// shorter than a scheduler's time slice: a millisecond or less.
    pub fn is_late_after(&mut self, work: usize) -> bool {
        self.began.map_or(false, |before| {
            let now = *self.began.insert(Instant::now());
            self.record((now - before).as_secs_f64(), work)
        })
    }

    fn record(&mut self, seconds: f64, work: usize) -> bool {
        let start_up = std::mem::take(&mut self.start_up);
        let work = (work + start_up) as f64;
        // A coarse timer shows no time at all for a short interval.
        if seconds > 0.0 {
            // A machine may be quick to start and slow to search, say for want of vectors.
            if start_up == 0 {
                self.pace = self.pace.min(seconds / work);
            }
            self.intervals += 1;
            self.uncharged.push((seconds, work));
        }
        if self.intervals >= MIN_INTERVALS {
            for (seconds, work) in self.uncharged.drain(..) {
                self.seconds_left -= seconds.min(2.0 * self.pace * work);
            }
        }
        self.seconds_left < 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The CPU time at which a limit of 70 ms trips, if it does, in a search of 450,000 units that
    /// is paused for `pause` seconds after every `slice`.
    fn trips_at(seconds_a_unit: f64, pause: f64, slice: f64) -> Option<f64> {
        let mut clock = Clock::start(Duration::from_millis(70), 50_000);
        let (mut before, mut cpu) = (0.0, 50_000.0 * seconds_a_unit);
        let mut intervals = [200; 80].into_iter().chain([8000; 48]);
        intervals.find_map(|work| {
            cpu += seconds_a_unit * work as f64;
            let pauses = (cpu / slice).floor() - (before / slice).floor();
            let seconds = cpu - std::mem::replace(&mut before, cpu) + pause * pauses;
            clock.record(seconds, work).then_some(cpu)
        })
    }

    #[test]
    fn a_busy_machine_does_not_reach_the_limit() {
        for pause in [0.0, 0.01, 5.0] {
            assert_eq!(trips_at(50e-9, pause, 0.0005), None);
            assert_eq!(trips_at(100e-9, pause, 0.003), None);
        }
    }

    #[test]
    fn a_slow_machine_trips_it_in_time() {
        for seconds_a_unit in [200e-9, 500e-9, 1000e-9] {
            assert!((0.07..0.08).contains(&trips_at(seconds_a_unit, 0.0, 0.003).unwrap()));
            assert!(trips_at(seconds_a_unit, 0.01, 0.003).unwrap() < 0.08);
        }
    }

    #[test]
    fn a_quick_start_does_not_hide_a_slow_search() {
        let mut clock = Clock::start(Duration::from_millis(70), 50_000);
        assert!(!clock.record(0.0025, 1));
        let in_time = (0..1000).take_while(|_| !clock.record(0.001, 1000));
        assert_eq!(in_time.count(), 67);
    }
}
