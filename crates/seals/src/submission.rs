//! The search as the submission runs it: on one thread, with work and memory for a judge's limits.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use puzzle_core::clock::Clock;
use puzzle_core::command::clock_allowed;

use crate::map::Map;
use crate::meter::TICK;
use crate::search::{search_within, Bounds, Budget, Outcome, Resources};

const RESOURCES: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

/// About 0.5 s and 50 s on a fast machine. The first leaves room for one three times as slow.
const BUDGET: Budget = Budget {
    with_answer: 35_000_000,
    without: 3_000_000_000,
};

/// The safety nets, for a machine on which the budget takes far longer. The clock takes the picking
/// of a wide layer for a pause, and so may miss a third of the time: hence well under 2 s.
const CPU_WITH_ANSWER: Duration = Duration::from_millis(1300);
const WALL_WITHOUT: Duration = Duration::from_secs(59);

/// Searches for a second or so, or while there is no answer at all for up to a minute, in under
/// 256 MB. It stops on counted work, so the same map gives the same outcome.
pub fn solve(map: &Map) -> Outcome {
    let clock = Mutex::new(Clock::start(CPU_WITH_ANSWER, 0));
    let deadline = clock_allowed().then(|| Instant::now() + WALL_WITHOUT);
    let halt = |bounds: Bounds| {
        let is_late = clock
            .lock()
            .map_or(true, |mut clock| clock.is_late_after(TICK as usize));
        is_late && bounds.upper.is_some() || deadline.map_or(false, |at| Instant::now() > at)
    };
    search_within(map, RESOURCES, BUDGET, &halt)
}
