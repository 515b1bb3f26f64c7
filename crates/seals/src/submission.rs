//! The search as the submission runs it: on one thread, with work and memory for a judge's limits.

use std::time::Instant;

use puzzle_core::command::clock_allowed;

use crate::map::Map;
use crate::search::{search_within, Bounds, Budget, Outcome, Resources};

const RESOURCES: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

const BUDGET: Budget = Budget {
    with_answer: 60_000_000,
    without: 3_000_000_000,
};

/// Searches for about a second, or while there is no answer at all for up to a minute, in under
/// 256 MB. It stops on counted work, so the same map gives the same outcome.
pub fn solve(map: &Map) -> Outcome {
    let started = clock_allowed().then(Instant::now);
    let is_late = |_: Bounds| started.map_or(false, |at| at.elapsed().as_secs() >= 58);
    search_within(map, RESOURCES, BUDGET, &is_late)
}
