//! Beam search, which finds most first answers and then shorter ones.
//!
//! Each pass keeps the most promising positions after each number of moves, by the learned
//! [`evaluator`](super::evaluator) and a penalty for repeating a move. The evaluator is not
//! admissible, so the beam supplies answers and never a proof. Passes follow each other in two ways:
//!
//! - **Iterative widening:** each pass is three times as wide as the one before.
//! - **Partial restarts,** for answers of thousands of moves: each pass is narrow, and starts part of
//!   the way to the best position that any has reached.
//!
//! ```text
//! start ------------+------x            the first pass reaches a dead end
//!                   +---------+----x    the second backs out of it, and gets further
//!                             +-------- *
//! ```

mod history;
mod pass;
mod selection;
pub mod training;

use self::pass::{Pass, Settings};
use super::evaluator::network::Network;
use super::rng::Rng;
use crate::position::{Iceberg, Move};
use crate::threads::SearchResult;
use crate::work::WorkCounter;

const MIN_WIDTH: usize = 40;
const GROWTH: usize = 3;

const RESTART_WIDTH: usize = 100;
/// The evaluator sees no progress far from the transmitter, so restarts add these points for each
/// step of the farthest seal's distance.
const PULL: i32 = 20;
/// After this many restarts without a better position, the next pass starts from the beginning.
const MAX_FAILURES: usize = 8;

/// One thread's beam search.
pub(crate) struct Beam {
    rng: Rng,
    /// The width and the work of the last widening pass.
    width: usize,
    work: u64,
    /// The best score of the restarts so far, and the moves to its position.
    score: i32,
    path: Vec<Move>,
    failures: usize,
}

impl Beam {
    pub(crate) fn new(seed: u64) -> Beam {
        Beam {
            rng: Rng::new(seed),
            width: 0,
            work: 0,
            score: i32::MAX,
            path: Vec::new(),
            failures: 0,
        }
    }

    /// Makes a wider pass, for an answer of at most `max_moves`.
    pub(crate) fn widen<'m>(
        &mut self,
        iceberg: &Iceberg,
        network: &Network,
        max_moves: usize,
        bytes: usize,
        counter: WorkCounter<'m>,
    ) -> SearchResult<'m> {
        // A pass that is cut short finds nothing, and its history needs about half the memory.
        let affordable = counter.limit() / (self.work / self.width.max(1) as u64 + 1);
        let widest = (bytes / 2 / pass::BYTES_PER_WIDTH).min(history::MAX_WIDTH);
        let width = ((self.width * GROWTH).min(widest) as u64).min(affordable) as usize;
        self.width = width.max(MIN_WIDTH);
        let settings = Settings {
            network,
            width: self.width,
            bytes,
            noise_seed: self.rng.next_u64(),
            prefix: &[],
            max_moves,
            pull: 0,
        };
        let result = Pass::new(iceberg, settings).run(counter);
        self.work = result.counter.spent();
        result
    }

    /// Makes a narrow pass from part of the way to the best position so far.
    pub(crate) fn restart<'m>(
        &mut self,
        iceberg: &Iceberg,
        network: &Network,
        bytes: usize,
        counter: WorkCounter<'m>,
    ) -> SearchResult<'m> {
        // Each failure backs out further, and looks wider.
        let retreat = (10 + self.rng.below(10)) << self.failures;
        self.failures += 1;
        let settings = Settings {
            network,
            width: RESTART_WIDTH * self.failures,
            bytes,
            noise_seed: self.rng.next_u64(),
            prefix: &self.path[..self.path.len().saturating_sub(retreat)],
            max_moves: usize::MAX,
            pull: PULL,
        };
        let mut pass = Pass::new(iceberg, settings);
        let mut result = pass.run(counter);
        if pass.best_score < self.score {
            (self.score, self.path, self.failures) = (pass.best_score, pass.path_to_best(), 0);
        } else if self.failures == MAX_FAILURES {
            (self.score, self.path, self.failures) = (i32::MAX, Vec::new(), 0);
        }
        result.is_exhaustive = false;
        result
    }
}
