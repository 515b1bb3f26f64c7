//! What the threads share during one iteration of IDA*: the depth limit, and who searches which subtree.

use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

use puzzle_core::hash::{hash, slot};

use crate::position::Move;

const OWNER_BITS: u32 = 12;

pub(super) struct Iteration {
    pub(super) number: u16,
    lower_bound: i32,
    /// The maximum number of moves. Each answer found lowers it.
    limit: AtomicI32,
    /// By the hash of a prefix: the thread that has taken it on, counted from 1.
    owners: Vec<AtomicUsize>,
}

impl Iteration {
    pub(super) fn new(number: u16, lower_bound: usize, limit: usize) -> Iteration {
        Iteration {
            number,
            lower_bound: lower_bound as i32,
            limit: AtomicI32::new(limit as i32),
            owners: (0..1 << OWNER_BITS).map(|_| AtomicUsize::new(0)).collect(),
        }
    }

    pub(super) fn limit(&self) -> i32 {
        self.limit.load(Relaxed)
    }

    /// An answer that meets the lower bound ends the iteration.
    pub(super) fn record_answer(&self, moves: i32) {
        let limit = if moves > self.lower_bound {
            moves - 1
        } else {
            0
        };
        self.limit.fetch_min(limit, Relaxed);
    }

    /// Whether `thread` is the first to come to this prefix, or to another with its hash.
    pub(super) fn claim(&self, prefix: &[Move], thread: usize) -> bool {
        let add = |sum, step: &Move| hash(&[sum, step.bits() as u64]);
        let owner = &self.owners[slot(prefix.iter().fold(0, add), OWNER_BITS)];
        let before = owner.compare_exchange(0, thread + 1, Relaxed, Relaxed);
        before.map_or_else(|owner| owner == thread + 1, |_| true)
    }
}
