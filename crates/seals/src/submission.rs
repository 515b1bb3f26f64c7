//! The search as the submission runs it: on one thread, with work and memory for a judge's limits.

use std::sync::Mutex;
use std::time::Duration;

use puzzle_core::clock::Clock;

use crate::bounds::{Bounds, Outcome};
use crate::portfolio::{search_within, Resources};
use crate::position::Map;
use crate::work::{Budget, TICK};

const RESOURCES: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

/// About 0.5 s and 50 s on a fast machine. The first leaves room for one three times as slow.
const BUDGET: Budget = Budget {
    with_answer: 35_000_000,
    without_answer: 3_000_000_000,
};

/// The safety clock's limits in milliseconds, with an answer and without one.
const TIME_LIMITS: [u64; 2] = [1700, 59_000];

/// Searches for about half a second, or for up to a minute while there is no answer at all, in under
/// 256 MB. It stops on counted work, so the same map gives the same outcome.
pub fn solve(map: &Map) -> Outcome {
    // Preparing the map takes up to two units of work for each cell.
    let start_up = 2 * map.sea.width() * map.sea.height();
    let clocks = TIME_LIMITS.map(|limit| Clock::start(Duration::from_millis(limit), start_up));
    let clocks = Mutex::new(clocks);
    search_within(map, RESOURCES, BUDGET, &|bounds: Bounds| {
        clocks.lock().map_or(true, |mut clocks| {
            let mut is_late = |clock: usize| clocks[clock].is_late_after(TICK as usize);
            is_late(0) && bounds.upper.is_some() || is_late(1)
        })
    })
}
