//! IDA* (iterative-deepening A*), which proves an answer shortest or a map unsolvable.
//!
//! Five rules prune the tree, and each has its argument in its own file: the admissible heuristic
//! ([`chain`]), late [`drowning`], [`debts`], the transposition table ([`dfs`]) and sleep sets
//! ([`sleep`]). They are sound together because none of them prunes one particular answer:
//!
//! - among the shortest answers, take those with the fewest slides that do not drown;
//! - among these, those whose drownings [`drowning`] allows: there always is one;
//! - among these, the first in the order in which the search tries moves.
//!
//! Call it *the chosen answer*. A rule may cut a path only if some other answer would be preferred
//! to any that starts with it, or if no answer that starts with it fits the iteration's limit. Three
//! things follow:
//!
//! - An iteration that made no cut of the second kind, and found nothing, refutes the map.
//! - An iteration may allow more moves than the lower bound. Each answer lowers its limit, which spares
//!   the chosen answer until one as short is found.
//! - Every thread comes to the chosen answer's prefix, and the one that owns it goes on.
//!
//! # Ablation
//!
//! The table gives the factor by which the work to reach the same depth grows without each rule, on
//! maps from `judge gen seals --seed 900000`. The depth is what all rules reach in 200,000 units of
//! work, and a run without a rule stops at ten times their work or 100,000 units, whichever is more.
//! A range is over the kinds of its row.
//!
//! | Kinds | Maps | Chains | Late drowning | Debts | Sleep sets | Table |
//! |---|---|---|---|---|---|---|
//! | the eight from `small` to `deep` | 160 | 1.0–1.9 | 1.4–3.5 | 1.0–1.6 | 1.0–1.3 | 0.9–1.2 |
//! | `wide`, `huge` | 46 | 3.6–4.2 | 1.4–2.0 | 1.2 | 1.2–1.5 | 1.0 |
//! | the six with 20 seals or more | 28 | 6.1–10 | 3.9–9.7 | 1.1–2.3 | 1.8–3.0 | 1.0 |
//!
//! The transposition table pays in deeper searches: its factor is 3.3 on 13 `crowd` maps thinned to ten
//! seals, at the depth of 3 million units. Of the static [`refutation`]s, the one that counts a lane's
//! seals decides 12 of 100 `ribbon` maps, and the searches decide only 4 of those.

mod chain;
mod debts;
mod dfs;
mod drowning;
mod iteration;
pub(crate) mod pairs;
pub(crate) mod refutation;
mod sleep;

use self::dfs::Dfs;
use self::iteration::Iteration;
use crate::position::transposition::TranspositionTable;
use crate::position::Iceberg;
use crate::threads::{self, SearchResult};
use crate::work::WorkCounter;

/// The search recurses once a move, and must fit the smallest stack: 1 MB, on Windows.
/// Longer answers are the breadth-first search's to prove.
const MAX_DEPTH: usize = 1000;

/// An iteration this small says nothing about how fast the tree grows.
const TINY_ITERATION: u64 = 20_000;

pub(crate) struct Prover<'a> {
    iceberg: &'a Iceberg,
    /// One for each thread.
    tables: Vec<TranspositionTable>,
    iterations: u16,
    /// No answer is shorter than this.
    lower_bound: usize,
    /// How many more moves each iteration allows than the one before.
    step_size: usize,
    /// The work of the last iteration, and of the one before it.
    recent_work: [u64; 2],
}

impl<'a> Prover<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, threads: usize) -> Prover<'a> {
        Prover {
            iceberg,
            tables: (0..threads).map(|_| TranspositionTable::new(0)).collect(),
            iterations: 0,
            lower_bound: 1,
            step_size: 1,
            recent_work: [0; 2],
        }
    }

    pub(crate) fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// An estimate of the work of raising the lower bound to `moves`, unless that is too deep.
    pub(crate) fn work_to_reach(&self, moves: usize) -> Option<u64> {
        let [last, earlier] = self.recent_work;
        let sixteenths = (last * 16 / earlier.max(TINY_ITERATION)).clamp(16, 160);
        let iterations = (self.lower_bound..moves).step_by(self.step_size);
        let grow = |work: u64, _| (work.saturating_add(last) / 16).saturating_mul(sixteenths);
        (moves <= MAX_DEPTH).then(|| iterations.fold(0, grow))
    }

    /// Searches a little deeper than the last iteration did, for an answer of at most `max_moves`. If
    /// it saw everything and found nothing, there is no answer of any length.
    pub(crate) fn deepen<'m>(
        &mut self,
        max_moves: usize,
        bytes: usize,
        counter: &WorkCounter<'m>,
    ) -> SearchResult<'m> {
        let limit = (self.lower_bound + self.step_size - 1)
            .min(max_moves)
            .min(MAX_DEPTH);
        self.iterations += 1;
        let iteration = Iteration::new(self.iterations, self.lower_bound, limit);
        let (iceberg, share) = (self.iceberg, bytes / self.tables.len());
        let mut result = threads::each(&mut self.tables, |thread, table| {
            table.max_bytes = share;
            Dfs::new(iceberg, table, &iteration, thread, counter.clone()).run()
        });
        if result.counter.must_stop() {
            result.is_exhaustive = false;
        } else {
            self.lower_bound = result.answer.as_ref().map_or(limit + 1, Vec::len);
            self.adjust_step(result.counter.spent());
        }
        result
    }

    /// With few seals the tree hardly grows, and iterations one move apart would repeat each other.
    fn adjust_step(&mut self, work: u64) {
        let last = self.recent_work[0];
        let is_slow = work > TINY_ITERATION && work < last + last / 2;
        self.step_size = if is_slow {
            self.step_size * 2
        } else {
            (self.step_size + 1) / 2
        };
        self.recent_work = [work, last];
    }
}
