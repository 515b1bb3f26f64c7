//! The safety net for a slow judge.
//!
//! Judges limit CPU time, and the standard library tells only wall time, which also passes while
//! other programs run. So the fastest stretch of work stands for the machine's speed, and time
//! counts only as far as that speed explains it: a slow machine trips the net, a busy one does not.

use std::time::{Duration, Instant};

/// The start-up, in the unit of work: one board expanded.
const START_UP: usize = 60_000;
/// The least work that is timed as a stretch.
const STRETCH: usize = 1000;

pub struct Clock {
    started: Instant,
    limit: Duration,
    work: usize,
    /// When the current stretch began, and the work done by then.
    mark: (Duration, usize),
    /// Seconds for a unit of work, at best.
    pace: f64,
}

impl Clock {
    pub fn start(limit: Duration) -> Clock {
        Clock {
            started: Instant::now(),
            limit,
            work: 0,
            mark: (Duration::ZERO, 0),
            pace: f64::INFINITY,
        }
    }

    /// Records more work, and tells whether the limit has passed.
    pub fn is_late(&mut self, work: usize) -> bool {
        self.is_late_at(self.started.elapsed(), work)
    }

    fn is_late_at(&mut self, now: Duration, work: usize) -> bool {
        self.work += work;
        let stretch = self.work - self.mark.1;
        if stretch >= STRETCH {
            self.pace = self
                .pace
                .min((now - self.mark.0).as_secs_f64() / stretch as f64);
            self.mark = (now, self.work);
        }
        let explained = 2.0 * self.pace * (START_UP + self.work) as f64;
        // The first stretches include the start-up, or may all have been interrupted.
        self.work > 4 * STRETCH && now > self.limit && explained > self.limit.as_secs_f64()
    }
}
