//! Beam search with partial restarts. It reaches answers of thousands of moves, on the way to which
//! any single pass ends in a dead end.
//!
//! Each pass is narrow, and starts part of the way to the best position that any has reached.
//!
//! ```text
//! start ------------+------x            the first pass ends in a dead end
//!                   +---------+----x    the second backs out of it, and gets further
//!                             +-------- *
//! ```

use super::features::{Profile, HOLE_AWARE, LONG};
use super::pass::{Pass, Settings};
use crate::position::iceberg::Iceberg;
use crate::position::seal::Move;
use crate::search::rng::Rng;
use crate::threads::SearchResult;
use crate::work::WorkCounter;

const MIN_WIDTH: usize = 100;
/// After this many passes without a better position, it begins again.
const PATIENCE: usize = 8;

pub(crate) struct RestartingBeam {
    is_hole_aware: bool,
    rng: Rng,
    /// The best score so far, and the moves to its position.
    score: i32,
    path: Vec<Move>,
    failures: usize,
}

impl RestartingBeam {
    pub(crate) fn new(is_hole_aware: bool, seed: u64) -> RestartingBeam {
        RestartingBeam {
            is_hole_aware,
            rng: Rng::new(seed),
            score: i32::MAX,
            path: Vec::new(),
            failures: 0,
        }
    }

    pub(crate) fn restart<'m>(
        &mut self,
        iceberg: &Iceberg,
        bytes: usize,
        counter: WorkCounter<'m>,
    ) -> SearchResult<'m> {
        // Each failure backs out further, and looks wider.
        let retreat = (10 + self.rng.below(10)) << self.failures;
        let settings = Settings {
            profile: &Profile::of(if self.is_hole_aware { HOLE_AWARE } else { LONG }),
            width: MIN_WIDTH * (1 + self.failures),
            bytes,
            noise_seed: self.rng.next_u64() | 1,
            prefix: &self.path[..self.path.len().saturating_sub(retreat)],
            max_moves: usize::MAX,
        };
        let mut pass = Pass::new(iceberg, settings);
        let result = pass.run(counter);
        let (score, path) = (pass.best_score, pass.path_to_best());
        self.failures += 1;
        if score < self.score {
            self.score = score;
            self.path = path;
            self.failures = 0;
        } else if self.failures == PATIENCE {
            *self = RestartingBeam::new(self.is_hole_aware, self.rng.next_u64());
        }
        SearchResult {
            is_exhaustive: false,
            ..result
        }
    }
}
