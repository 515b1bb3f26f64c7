//! Lets the searches take turns, until the bounds meet or the work is spent.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::iceberg::Iceberg;
use crate::ledger::{Bounds, Outcome};
use crate::map::Map;
use crate::meter::{Budget, Meter};
use crate::refute;
use crate::team::Team;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    /// How many threads; at least one is used.
    pub threads: usize,
    /// A cap on the bytes of the search's tables. The map needs up to 40 MB more, at 1,000×1,000.
    pub memory_bytes: usize,
}

/// Searches until there is a proof, or until `halt` returns true. It is told the bounds about every
/// millisecond, from any of the threads.
pub fn search(map: &Map, resources: Resources, halt: impl Fn(Bounds) -> bool + Sync) -> Outcome {
    search_within(map, resources, Budget::UNLIMITED, &halt)
}

pub(crate) fn search_within(
    map: &Map,
    resources: Resources,
    budget: Budget,
    halt: &(dyn Fn(Bounds) -> bool + Sync),
) -> Outcome {
    let iceberg = Iceberg::new(map);
    if let Some(refutation) = refute::at_a_glance(map, &iceberg) {
        return Outcome::Unsolvable(refutation);
    }
    let mut team = Team::new(
        map,
        &iceberg,
        resources.threads.max(1),
        resources.memory_bytes,
    );
    while !team.ledger.is_closed() {
        let (Bounds { lower, upper }, spent) = (team.ledger.bounds(), team.spent());
        let left = Budget {
            with_answer: budget.with_answer.saturating_sub(spent),
            without: upper
                .map_or(budget.without, |_| budget.with_answer)
                .saturating_sub(spent),
        };
        let member = match team.whose_turn(left.without) {
            Some(member) if left.without > 0 => member,
            _ => break,
        };
        let shortest = AtomicUsize::new(upper.unwrap_or(usize::MAX));
        let halt = |found: Option<usize>| {
            let found = found.unwrap_or(usize::MAX);
            let upper = Some(shortest.fetch_min(found, Relaxed).min(found));
            halt(Bounds {
                lower,
                upper: upper.filter(|&moves| moves != usize::MAX),
            })
        };
        if team.take_turn(member, Meter::new(left, &halt)).halted() {
            break;
        }
    }
    team.ledger.outcome()
}
