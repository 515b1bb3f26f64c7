//! Proves an answer shortest, or a map unsolvable, by iterative deepening.
//!
//! Five rules cut the tree, and each has its argument where it is written: the lower bound
//! ([`chain`]), late drowning ([`drown`]), debts and repeated positions ([`walk`]), and sleeping
//! moves ([`sleep`]). They are sound together because all of them spare one and the same answer:
//!
//! - among the shortest answers, take those with the fewest slides that do not drown;
//! - among these, those that drown late, in the sense of [`drown`]: there always is one;
//! - among these, the first in the order in which the search tries moves.
//!
//! Call it *the chosen answer*. A rule may cut a path only if some other answer would be preferred
//! to any that starts with it.

mod chain;
mod drown;
mod sleep;
mod table;
mod walk;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::sync::Mutex;

use self::table::Table;
use self::walk::Walk;
use crate::answer::Step;
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::threads;

/// The search recurses once a move, and must fit the smallest stack: 1 MB, on Windows.
const DEEPEST: usize = 1000;

/// A round this small says nothing about how fast the tree grows.
const TINY_ROUND: u64 = 20_000;

pub(crate) struct Prover<'a> {
    iceberg: &'a Iceberg,
    /// One for each thread.
    tables: Vec<Table>,
    rounds: u16,
    /// No answer is shorter than this.
    lower_bound: usize,
    /// How many more moves each round allows than the one before.
    stride: usize,
    /// The work of the last round, and of the one before it.
    recent_work: [u64; 2],
}

/// What a round came to.
pub(crate) struct Report {
    /// The shortest answer met. It is proven if the lower bound has reached it.
    pub(crate) answer: Option<Vec<Step>>,
    /// Whether there is no answer of any length.
    pub(crate) exhausted: bool,
    /// The work of the busiest thread.
    pub(crate) work: u64,
    pub(crate) halted: bool,
}

/// What the threads of one round share.
struct Round {
    number: u16,
    lower_bound: i32,
    /// The most moves allowed. Each answer found lowers it.
    limit: AtomicI32,
    /// The openings that some thread has taken on.
    claimed: Mutex<BTreeSet<Vec<Step>>>,
}

impl Round {
    fn limit(&self) -> i32 {
        self.limit.load(Relaxed)
    }

    fn note_answer(&self, moves: i32) {
        let limit = if moves > self.lower_bound {
            moves - 1
        } else {
            0
        };
        self.limit.fetch_min(limit, Relaxed);
    }

    fn claim(&self, opening: &[Step]) -> bool {
        let claimed = self.claimed.lock();
        claimed.map_or(true, |mut claimed| claimed.insert(opening.to_vec()))
    }
}

impl<'a> Prover<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, threads: usize, bytes: usize) -> Prover<'a> {
        Prover {
            iceberg,
            tables: (0..threads).map(|_| Table::new(bytes / threads)).collect(),
            rounds: 0,
            lower_bound: 1,
            stride: 1,
            recent_work: [0; 2],
        }
    }

    pub(crate) fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// A guess at the work of the next round, unless the search is too deep to go on.
    pub(crate) fn next_work(&self) -> Option<u64> {
        let [last, earlier] = self.recent_work;
        let growth = last.saturating_mul(16) / earlier.max(TINY_ROUND);
        (self.lower_bound <= DEEPEST).then_some(last / 16 * growth.clamp(16, 160))
    }

    /// Searches a little deeper than the last round did, for an answer of at most `most_moves`.
    pub(crate) fn deepen(&mut self, most_moves: usize, meter: &Meter) -> Report {
        let limit = (self.lower_bound + self.stride - 1)
            .min(most_moves)
            .min(DEEPEST);
        self.rounds += 1;
        let round = Round {
            number: self.rounds,
            lower_bound: self.lower_bound as i32,
            limit: AtomicI32::new(limit as i32),
            claimed: Mutex::default(),
        };
        let iceberg = self.iceberg;
        let walks = threads::each(&mut self.tables, |table| {
            Walk::new(iceberg, table, &round, meter.clone()).run()
        });

        let finished = walks.iter().all(|walk| walk.finished);
        let met_limit = walks.iter().any(|walk| walk.met_limit);
        let halted = walks.iter().any(|walk| walk.halted);
        let work = walks.iter().map(|walk| walk.work).fold(0, u64::max);
        let answer = walks
            .into_iter()
            .filter_map(|walk| walk.answer)
            .min_by_key(Vec::len);
        if finished {
            self.lower_bound = answer.as_ref().map_or(limit + 1, Vec::len);
            self.adjust_stride(work);
        }
        let exhausted = finished && !met_limit && answer.is_none();
        Report {
            answer,
            exhausted,
            work,
            halted,
        }
    }

    /// With few seals the tree hardly grows, and rounds one move apart would repeat each other.
    fn adjust_stride(&mut self, work: u64) {
        let last = self.recent_work[0];
        let is_slow = work > TINY_ROUND && work < last + last / 2;
        self.stride = if is_slow {
            self.stride * 2
        } else {
            (self.stride + 1) / 2
        };
        self.recent_work = [work, last];
    }
}
