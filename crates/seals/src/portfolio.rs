//! An algorithm portfolio: the strategies take turns, each with a share of the counted work, until the
//! bounds meet or the budget is spent.
//!
//! | Strategy | Heuristic | Supplies |
//! |---|---|---|
//! | IDA*, the prover | admissible | lower bounds, shortest answers and refutations |
//! | breadth-first search | none | the same at any depth, where the positions are few |
//! | beam search | a linear score of the best chain | most answers, and shorter ones |
//! | hole-aware beam search | the same, and the reachable cells | answers among holes |
//! | beam search with partial restarts | either | very long answers |
//! | random walk | none | short answers that no score leads to |

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::bounds::{Bounds, BoundsTracker, Outcome};
use crate::position::iceberg::Iceberg;
use crate::position::map::Map;
use crate::proof::{refutation, Prover};
use crate::search::beam::{RestartingBeam, WideningBeam};
use crate::search::bfs::{Bfs, Status};
use crate::search::random_walk::random_walk;
use crate::search::rng::Rng;
use crate::threads::{self, SearchResult};
use crate::work::{Budget, WorkCounter};

/// Small maps are proved within this much work, so no other search starts before it.
const PROVERS_HEAD_START: u64 = 3_000_000;
/// By strategy: how long it waits, in work for each share. The plain beam answers most maps by then.
const START_DELAYS: [u64; STRATEGIES] = [0, 0, 20_000, 300_000, 300_000, 300_000];

/// The reachable cells are quick to recompute up to the first number, and of no use above the second.
const FEW_CELLS: usize = 1000;
const MANY_CELLS: usize = 20_000;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    /// How many threads; at least one is used.
    pub threads: usize,
    /// A cap on the bytes of the search's tables. The map needs up to 40 MB more, at 1,000×1,000.
    pub memory_bytes: usize,
}

/// Searches until there is a proof, or until `should_stop` returns true. It is told the bounds about every
/// millisecond, from any of the threads.
pub fn search(
    map: &Map,
    resources: Resources,
    should_stop: impl Fn(Bounds) -> bool + Sync,
) -> Outcome {
    search_within(map, resources, Budget::UNLIMITED, &should_stop)
}

pub(crate) fn search_within(
    map: &Map,
    resources: Resources,
    budget: Budget,
    should_stop: &(dyn Fn(Bounds) -> bool + Sync),
) -> Outcome {
    let iceberg = Iceberg::new(map);
    if let Some(refutation) = refutation::without_search(map, &iceberg) {
        return Outcome::Unsolvable(refutation);
    }
    let mut portfolio = Portfolio::new(
        map,
        &iceberg,
        resources.threads.max(1),
        resources.memory_bytes,
    );
    while !portfolio.tracker.is_closed() {
        let (Bounds { lower, upper }, spent) = (portfolio.tracker.bounds(), portfolio.spent());
        let left = Budget {
            with_answer: budget.with_answer.saturating_sub(spent),
            without_answer: upper
                .map_or(budget.without_answer, |_| budget.with_answer)
                .saturating_sub(spent),
        };
        let strategy = match portfolio.next_strategy(left.without_answer) {
            Some(strategy) if left.without_answer > 0 => strategy,
            _ => break,
        };
        let shortest = AtomicUsize::new(upper.unwrap_or(usize::MAX));
        let should_stop = |found: Option<usize>| {
            let found = found.unwrap_or(usize::MAX);
            let upper = Some(shortest.fetch_min(found, Relaxed).min(found));
            should_stop(Bounds {
                lower,
                upper: upper.filter(|&moves| moves != usize::MAX),
            })
        };
        if portfolio
            .take_turn(strategy, WorkCounter::new(left, &should_stop))
            .was_stopped()
        {
            break;
        }
    }
    portfolio.tracker.outcome()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    Prover,
    Beam,
    HoleAwareBeam,
    RestartingBeam,
    RandomWalk,
    Bfs,
}

const STRATEGIES: usize = Strategy::Bfs as usize + 1;

struct Portfolio<'a> {
    iceberg: &'a Iceberg,
    /// Whether the map has many holes, and few reachable cells.
    has_many_holes: bool,
    bytes: usize,
    tracker: BoundsTracker<'a>,
    /// By strategy: its work so far, and whether it has nothing more to give.
    work: [u64; STRATEGIES],
    is_done: [bool; STRATEGIES],
    prover: Prover<'a>,
    beam: WideningBeam<'a>,
    hole_aware_beam: WideningBeam<'a>,
    /// One for each thread.
    restarting_beams: Vec<RestartingBeam>,
    rngs: Vec<Rng>,
    /// It is made at its first turn, for most maps never need it.
    bfs: Option<Box<Bfs<'a>>>,
}

impl<'a> Portfolio<'a> {
    fn new(map: &'a Map, iceberg: &'a Iceberg, threads: usize, bytes: usize) -> Portfolio<'a> {
        let inland = (map.sea.width() - 2) * (map.sea.height() - 2);
        let holes = map.sea.count() + inland - iceberg.area();
        let has_many_holes = holes * 6 > inland && iceberg.ice() <= 2 * FEW_CELLS;
        let seeds = 0..threads as u64;
        Portfolio {
            iceberg,
            has_many_holes,
            bytes,
            tracker: BoundsTracker::new(map, iceberg),
            work: [0; STRATEGIES],
            is_done: [false; STRATEGIES],
            prover: Prover::new(iceberg, threads),
            beam: WideningBeam::new(iceberg, threads, false),
            hole_aware_beam: WideningBeam::new(iceberg, threads, true),
            restarting_beams: seeds
                .clone()
                .map(|seed| RestartingBeam::new(has_many_holes, seed))
                .collect(),
            rngs: seeds.map(Rng::new).collect(),
            bfs: None,
        }
    }

    /// The work of all strategies so far.
    fn spent(&self) -> u64 {
        self.work.iter().sum()
    }

    /// `None` if no strategy has anything more to give.
    fn next_strategy(&self, limit: u64) -> Option<Strategy> {
        if self.is_provers_turn(limit) {
            return Some(Strategy::Prover);
        }
        let shares = self.shares();
        let ready = shares
            .iter()
            .filter(|&&(strategy, share)| share > 0 && !self.is_done[strategy as usize]);
        let due = |&&(strategy, share): &&(Strategy, u64)| {
            self.work[strategy as usize] / share + START_DELAYS[strategy as usize]
        };
        let can_deepen = self
            .prover
            .work_to_reach(self.prover.lower_bound() + 1)
            .is_some();
        let strategy = ready.min_by_key(due).map(|share| share.0);
        strategy.or(can_deepen.then_some(Strategy::Prover))
    }

    /// The prover gets most of the work if it may finish, and otherwise a small share.
    fn is_provers_turn(&self, limit: u64) -> bool {
        let costs_under = |moves, max| self.prover.work_to_reach(moves).map_or(false, |w| w < max);
        let own = self.work[Strategy::Prover as usize];
        let others = self.spent() - own;
        // The estimate is rough, and the prover often finds a shorter answer on its way.
        let share = match self.tracker.bounds().upper {
            Some(upper) if costs_under(upper, limit * 4) => others * 8,
            Some(_) => others / 8,
            None => others / 16,
        };
        let due = (PROVERS_HEAD_START + share).saturating_sub(own);
        costs_under(self.prover.lower_bound() + 1, due.min(limit))
    }

    /// How the others divide the work.
    fn shares(&self) -> Vec<(Strategy, u64)> {
        if let Some(upper) = self.tracker.bounds().upper {
            let is_too_deep = self.prover.work_to_reach(upper).is_none();
            return vec![
                (Strategy::Beam, 1),
                (Strategy::HoleAwareBeam, 2 * u64::from(self.has_many_holes)),
                (Strategy::Bfs, u64::from(is_too_deep)),
            ];
        }
        // Recomputing the reachable cells takes time for each one, and says most where they are few.
        let (beam, hole_aware, restarting) = match self.iceberg.ice() {
            _ if self.has_many_holes => (1, 12, 8),
            0..=FEW_CELLS => (5, 4, 5),
            ice => (6, u64::from(ice <= MANY_CELLS), 6),
        };
        let may_end = self.bfs.as_ref().map_or(false, |bfs| bfs.may_end());
        vec![
            (Strategy::Beam, beam),
            (Strategy::HoleAwareBeam, hole_aware),
            (Strategy::RestartingBeam, restarting),
            (
                Strategy::RandomWalk,
                if self.has_many_holes { 1 } else { 3 },
            ),
            (Strategy::Bfs, if may_end { 64 } else { 1 }),
        ]
    }

    fn take_turn<'m>(&mut self, strategy: Strategy, counter: WorkCounter<'m>) -> WorkCounter<'m> {
        let upper = self.tracker.bounds().upper;
        let max_moves = upper.map_or(usize::MAX, |upper| upper - 1);
        // The prover keeps one share of the memory, and the beams take turns with another.
        let is_alone = upper.is_some() && self.bfs.is_none();
        let bytes = self.bytes / if is_alone { 2 } else { 4 };
        let (iceberg, threads) = (self.iceberg, self.restarting_beams.len());
        let result = match strategy {
            Strategy::Prover => self.prove(max_moves, bytes, &counter),
            Strategy::Beam => self.beam.widen(max_moves, bytes, &counter),
            Strategy::HoleAwareBeam => self.hole_aware_beam.widen(max_moves, bytes, &counter),
            Strategy::RestartingBeam => threads::each(&mut self.restarting_beams, |_, beam| {
                beam.restart(iceberg, bytes / threads, counter.clone())
            }),
            Strategy::RandomWalk => threads::each(&mut self.rngs, |_, rng| {
                random_walk(iceberg, rng, counter.clone())
            }),
            Strategy::Bfs => self.run_bfs(counter),
        };
        self.work[strategy as usize] += result.counter.spent();
        self.is_done[strategy as usize] = result.is_exhaustive;
        if let Some(steps) = result.answer {
            self.tracker.claim_answer(&steps);
            if !self.shares().contains(&(Strategy::Bfs, 1)) {
                self.bfs = None;
            }
        }
        result.counter
    }

    fn prove<'m>(
        &mut self,
        max_moves: usize,
        bytes: usize,
        counter: &WorkCounter<'m>,
    ) -> SearchResult<'m> {
        let result = self.prover.deepen(max_moves, bytes, counter);
        self.tracker.claim_lower_bound(self.prover.lower_bound());
        if result.is_exhaustive && result.answer.is_none() {
            self.tracker.claim_exhausted();
        }
        result
    }

    fn run_bfs<'m>(&mut self, mut counter: WorkCounter<'m>) -> SearchResult<'m> {
        let (iceberg, bytes) = (self.iceberg, self.bytes / 2);
        let first = || Box::new(Bfs::new(iceberg, bytes));
        let mut bfs = self.bfs.take().unwrap_or_else(first);
        let mut answer = None;
        match bfs.resume(&mut counter) {
            Status::Running => self.bfs = Some(bfs),
            Status::Shortest(steps) => {
                self.tracker.claim_lower_bound(steps.len());
                answer = Some(steps);
            }
            Status::Unsolvable => self.tracker.claim_exhausted(),
            Status::GaveUp => {}
        }
        SearchResult {
            answer,
            is_exhaustive: self.bfs.is_none(),
            counter,
        }
    }
}
