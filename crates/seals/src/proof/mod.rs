//! Proves an answer shortest, or a map unsolvable, by iterative deepening.
//!
//! Five rules cut the tree, and each has its argument where it is written: the lower bound
//! ([`chain`]), late drowning ([`drown`]), [`debts`], repeated positions ([`walk`]), and sleeping
//! moves ([`sleep`]). They are sound together because all of them spare one and the same answer:
//!
//! - among the shortest answers, take those with the fewest slides that do not drown;
//! - among these, those whose drownings [`drown`] allows: there always is one;
//! - among these, the first in the order in which the search tries moves.
//!
//! Call it *the chosen answer*. A rule may cut a path only if some other answer would be preferred
//! to any that starts with it, or if no answer that starts with it fits the round's limit. Three
//! things follow:
//!
//! - A round that made no cut of the second kind, and found nothing, refutes the map.
//! - A round may allow more moves than the lower bound. Each answer lowers its limit, which spares
//!   the chosen answer until one as short is found.
//! - Every thread comes to the chosen answer's opening, and the one that owns it goes on.

mod chain;
mod debts;
mod drown;
mod sleep;
mod walk;

use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

use puzzle_core::hash::{hash, slot};

use self::walk::Walk;
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::seal::Move;
use crate::table::Table;
use crate::threads::{self, Findings};

/// The search recurses once a move, and must fit the smallest stack: 1 MB, on Windows.
/// Longer answers are the census's to prove.
const DEEPEST: usize = 1000;

/// A round this small says nothing about how fast the tree grows.
const TINY_ROUND: u64 = 20_000;

const OWNER_BITS: u32 = 12;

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

/// What the threads of one round share.
struct Round {
    number: u16,
    lower_bound: i32,
    /// The most moves allowed. Each answer found lowers it.
    limit: AtomicI32,
    /// By the hash of an opening: the thread that has taken it on, counted from 1.
    owners: Vec<AtomicUsize>,
}

impl Round {
    fn limit(&self) -> i32 {
        self.limit.load(Relaxed)
    }

    /// An answer that meets the lower bound ends the round.
    fn note_answer(&self, moves: i32) {
        let limit = if moves > self.lower_bound {
            moves - 1
        } else {
            0
        };
        self.limit.fetch_min(limit, Relaxed);
    }

    /// Whether `thread` is the first to come to this opening, or to another with its hash.
    fn claim(&self, opening: &[Move], thread: usize) -> bool {
        let add = |sum, step: &Move| hash(&[sum, step.bits() as u64]);
        let owner = &self.owners[slot(opening.iter().fold(0, add), OWNER_BITS)];
        let before = owner.compare_exchange(0, thread + 1, Relaxed, Relaxed);
        before.map_or_else(|owner| owner == thread + 1, |_| true)
    }
}

impl<'a> Prover<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, threads: usize) -> Prover<'a> {
        Prover {
            iceberg,
            tables: (0..threads).map(|_| Table::new(0)).collect(),
            rounds: 0,
            lower_bound: 1,
            stride: 1,
            recent_work: [0; 2],
        }
    }

    pub(crate) fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// A guess at the work of raising the lower bound to `moves`, unless that is too deep.
    pub(crate) fn work_to_reach(&self, moves: usize) -> Option<u64> {
        let [last, earlier] = self.recent_work;
        let sixteenths = (last * 16 / earlier.max(TINY_ROUND)).clamp(16, 160);
        let rounds = (self.lower_bound..moves).step_by(self.stride);
        let grow = |work: u64, _| (work.saturating_add(last) / 16).saturating_mul(sixteenths);
        (moves <= DEEPEST).then(|| rounds.fold(0, grow))
    }

    /// Searches a little deeper than the last round did, for an answer of at most `most_moves`. If
    /// it saw everything and found nothing, there is no answer of any length.
    pub(crate) fn deepen<'m>(
        &mut self,
        most_moves: usize,
        bytes: usize,
        meter: &Meter<'m>,
    ) -> Findings<'m> {
        let limit = (self.lower_bound + self.stride - 1)
            .min(most_moves)
            .min(DEEPEST);
        self.rounds += 1;
        let round = Round {
            number: self.rounds,
            lower_bound: self.lower_bound as i32,
            limit: AtomicI32::new(limit as i32),
            owners: (0..1 << OWNER_BITS).map(|_| AtomicUsize::new(0)).collect(),
        };
        let (iceberg, share) = (self.iceberg, bytes / self.tables.len());
        let mut findings = threads::each(&mut self.tables, |thread, table| {
            table.most_bytes = share;
            Walk::new(iceberg, table, &round, thread, meter.clone()).run()
        });
        if findings.meter.is_spent() {
            findings.saw_everything = false;
        } else {
            self.lower_bound = findings.answer.as_ref().map_or(limit + 1, Vec::len);
            self.adjust_stride(findings.meter.spent());
        }
        findings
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
