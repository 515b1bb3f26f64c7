//! An algorithm portfolio: the strategies take turns, each with a share of the counted work, until the
//! bounds meet or the budget is spent.
//!
//! | Strategy | Supplies |
//! |---|---|
//! | IDA*, the prover | lower bounds, shortest answers and refutations |
//! | breadth-first search | the same at any depth, where the positions are few |
//! | pairwise reachability | refutations where the positions are too many; it runs once |
//! | beam search, widening | most first answers, and shorter ones |
//! | beam search, restarting | answers of thousands of moves |
//! | Go-Explore | answers on sparse maps and among holes |
//!
//! # Ablation
//!
//! Each strategy was left out in turn, on maps from `judge gen seals --seed 900000`. IDA* alone proves
//! the nine kinds from `small` to `wide`, and `huge` (206 maps), and without it none of them is proven.
//! Without the widening beam, 18 maps of the other six kinds get 108 more moves from 12 million units
//! of work each. The table counts the maps that are answered or refuted within 130 million, about 2 s.
//!
//! | Kind | Maps | All strategies | No Go-Explore | No breadth-first search | No pairwise reachability |
//! |---|---|---|---|---|---|
//! | `crowd`, `strip`, `crammed` | 300 | 300 | 300 | 300 | 300 |
//! | `riddled` | 100 | 100 | 98 | 100 | 100 |
//! | `ribbon` | 100 | 97 | 96 | 97 | 97 |
//! | `scatter` | 300 | 297 | 293 | 296 | 296 |
//!
//! Two strategies serve rare maps. Two of those in `tests/unsolvable` need pairwise reachability. The
//! restarting beam ran on no generated map, but nothing else answers the tests' spiral at a side of 100
//! or 300 within that work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::bounds::{Bounds, BoundsTracker, Outcome};
use crate::position::{Iceberg, Map};
use crate::proof::{pairs, refutation, Prover};
use crate::search::beam::Beam;
use crate::search::bfs::{Bfs, Status};
use crate::search::evaluator::network::{Network, WEIGHTS};
use crate::search::go_explore::GoExplore;
use crate::threads::{self, SearchResult};
use crate::work::{Budget, WorkCounter};

/// Small maps are proved within this much work, so no other search starts before it.
const PROVERS_HEAD_START: u64 = 3_000_000;
/// With more reachable cells for each seal than this, answers can have thousands of moves.
const SPARSE: usize = 250;

/// Go-Explore goes on to look for shorter answers while the best has more moves than this.
const LONG_ANSWER: usize = 30;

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
    RestartingBeam,
    GoExplore,
    Pairs,
    Bfs,
}

const STRATEGIES: usize = Strategy::Bfs as usize + 1;

struct Portfolio<'a> {
    iceberg: &'a Iceberg,
    network: Box<Network>,
    bytes: usize,
    tracker: BoundsTracker<'a>,
    /// By strategy: its work so far, and whether it has nothing more to give.
    work: [u64; STRATEGIES],
    is_done: [bool; STRATEGIES],
    prover: Prover<'a>,
    /// One of each for each thread.
    beams: Vec<Beam>,
    explorers: Vec<GoExplore>,
    /// It is made at its first turn, for most maps never need it.
    bfs: Option<Box<Bfs<'a>>>,
}

impl<'a> Portfolio<'a> {
    fn new(map: &'a Map, iceberg: &'a Iceberg, threads: usize, bytes: usize) -> Portfolio<'a> {
        let seeds = 0..threads as u64;
        Portfolio {
            iceberg,
            network: Box::new(Network::parse(WEIGHTS)),
            bytes,
            tracker: BoundsTracker::new(map, iceberg),
            work: [0; STRATEGIES],
            is_done: [false; STRATEGIES],
            prover: Prover::new(iceberg, threads),
            beams: seeds.clone().map(Beam::new).collect(),
            explorers: seeds.map(GoExplore::new).collect(),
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
            .filter(|&&(strategy, share, _)| share > 0 && !self.is_done[strategy as usize]);
        let due = |&&(strategy, share, delay): &&(Strategy, u64, u64)| {
            self.work[strategy as usize] / share + delay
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

    /// How the others divide the work: the share of each, and how much work for each share it lets the
    /// others do before it starts.
    fn shares(&self) -> Vec<(Strategy, u64, u64)> {
        if let Some(upper) = self.tracker.bounds().upper {
            return vec![
                (Strategy::Beam, 2, 0),
                (Strategy::GoExplore, u64::from(upper > LONG_ANSWER), 0),
                (
                    Strategy::Bfs,
                    u64::from(self.prover.work_to_reach(upper).is_none()),
                    0,
                ),
            ];
        }
        let is_sparse = self.iceberg.ice() > SPARSE * self.iceberg.seals.len();
        let may_end = self.bfs.as_ref().map_or(false, |bfs| bfs.may_end());
        vec![
            (Strategy::Beam, 4, 0),
            (Strategy::RestartingBeam, 12 * u64::from(is_sparse), 300_000),
            (Strategy::GoExplore, 5, 200_000),
            (Strategy::Pairs, 64, 2_000_000),
            (Strategy::Bfs, if may_end { 16 } else { 1 }, 300_000),
        ]
    }

    fn take_turn<'m>(
        &mut self,
        strategy: Strategy,
        mut counter: WorkCounter<'m>,
    ) -> WorkCounter<'m> {
        let upper = self.tracker.bounds().upper;
        let max_moves = upper.map_or(usize::MAX, |upper| upper - 1);
        // Each search has a fifth of the memory, and the breadth-first search has two.
        let (iceberg, network) = (self.iceberg, &self.network);
        let bytes = self.bytes / 5 / self.beams.len();
        let result = match strategy {
            Strategy::Prover => self.prove(max_moves, &counter),
            Strategy::Beam => threads::each(&mut self.beams, |_, beam| {
                beam.widen(iceberg, network, max_moves, bytes, counter.clone())
            }),
            Strategy::RestartingBeam => threads::each(&mut self.beams, |_, beam| {
                beam.restart(iceberg, network, bytes, counter.clone())
            }),
            Strategy::GoExplore => threads::each(&mut self.explorers, |_, explorer| {
                explorer.explore(iceberg, network, max_moves, bytes, counter.clone())
            }),
            Strategy::Pairs => {
                if pairs::refutes(iceberg, &mut counter) {
                    self.tracker.claim_exhausted();
                }
                SearchResult {
                    answer: None,
                    is_exhaustive: true,
                    counter,
                }
            }
            Strategy::Bfs => self.run_bfs(counter),
        };
        self.work[strategy as usize] += result.counter.spent();
        self.is_done[strategy as usize] = result.is_exhaustive;
        if let Some(steps) = result.answer {
            self.tracker.claim_answer(&steps);
            if !self.shares().contains(&(Strategy::Bfs, 1, 0)) {
                self.bfs = None;
            }
        }
        result.counter
    }

    fn prove<'m>(&mut self, max_moves: usize, counter: &WorkCounter<'m>) -> SearchResult<'m> {
        let has_bfs = max_moves == usize::MAX || self.bfs.is_some();
        let bytes = self.bytes / if has_bfs { 5 } else { 2 };
        let result = self.prover.deepen(max_moves, bytes, counter);
        self.tracker.claim_lower_bound(self.prover.lower_bound());
        if result.is_exhaustive && result.answer.is_none() {
            self.tracker.claim_exhausted();
        }
        result
    }

    fn run_bfs<'m>(&mut self, mut counter: WorkCounter<'m>) -> SearchResult<'m> {
        let (iceberg, bytes) = (self.iceberg, self.bytes / 5 * 2);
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
