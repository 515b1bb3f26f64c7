//! One iteration of IDA*, in parallel and in batches.
//!
//! An iteration searches every path whose length plus heuristic is within a bound. It works in
//! rounds: pop the top nodes of the stack, expand them together, and push their children so that
//! those with the most slack are on top. The first descent is therefore a beam search, which usually
//! finds the answer if the bound allows one. Otherwise the search backtracks until the stack is
//! empty, which refutes the bound.
//!
//! A large iteration is split into shards by the boards' hashes (transposition-driven scheduling).
//! In a round, each shard works alone on the nodes that the previous round sent to it, so timing
//! changes nothing. Up to 16 cells, the number of shards depends only on the size of the previous
//! iteration, so the answer and the node count are the same on any number of threads. Larger boards
//! get no more shards than the threads need, because few shards make better use of the caches.

use rayon::prelude::*;

use super::automaton::Automaton;
use super::expand::Expander;
use super::lookups::{Direct, Lookups};
use super::node::{Node, Path, Successors};
use super::shard::{Outbox, Shard};
use super::transposition::{Addressing, Buckets, Key, NARROW_CELLS, TranspositionTable};
use crate::prove::grid::Grid;
use crate::prove::heuristic::{Heuristic, MAX_PATTERNS};
use crate::prove::position::Position;

/// A shard with fewer nodes than this has rounds too short to be worth a thread.
const NODES_PER_SHARD: u64 = 1 << 20;

/// Every pair of shards has a mailbox to check in each round.
const MAX_SHARDS: u64 = 64;

/// Evaluating every partition on one sample takes as long as expanding hundreds of nodes.
const MIN_SAMPLE_INTERVAL: u64 = 1000;
const MAX_SAMPLES: u64 = 4000;

/// A smaller iteration repeats too few look-ups for an automaton to pay.
const MIN_MEMOISED_NODES: u64 = 1 << 22;

/// An iteration of `n` nodes reaches fewer than about `ROWS_FACTOR * sqrt(n)` states of its patterns.
const ROWS_FACTOR: usize = 600;

/// What an iteration is given, for its expected size.
#[derive(Clone, Copy)]
pub struct Plan {
    pub addressing: Addressing,
    pub sample_interval: u64,
    /// The size of the automaton, if one is worth building. Up to 16 cells, none is used.
    pub max_rows: Option<usize>,
}

impl Plan {
    /// The transposition table takes at most 64 MB up to 16 cells, and 2 GB beyond.
    pub fn new(grid: Grid, expected_nodes: u64) -> Plan {
        let threads = rayon::current_num_threads() as u64;
        let (nodes_per_bucket, max_buckets) = match grid.cells() {
            ..=NARROW_CELLS => (2, 1 << 23),
            _ => (8, 1 << 26),
        };
        let max_shards = match grid.cells() {
            ..=NARROW_CELLS => MAX_SHARDS,
            _ if threads.is_power_of_two() => threads.min(MAX_SHARDS),
            _ => (4 * threads).min(MAX_SHARDS),
        };
        let shard_bits = (expected_nodes / NODES_PER_SHARD)
            .clamp(1, max_shards)
            .ilog2();
        let buckets = (expected_nodes / nodes_per_bucket)
            .clamp(128, max_buckets)
            .next_power_of_two();
        Plan {
            addressing: Addressing {
                shard_bits,
                bucket_bits: buckets.ilog2() - shard_bits,
            },
            max_rows: (expected_nodes >= MIN_MEMOISED_NODES)
                .then(|| ROWS_FACTOR * expected_nodes.isqrt() as usize),
            sample_interval: (expected_nodes / MAX_SAMPLES).max(MIN_SAMPLE_INTERVAL),
        }
    }
}

/// What an iteration found.
#[derive(Default)]
pub struct Report {
    pub answer: Option<Path>,
    pub nodes: u64,
    /// Expanded nodes, evenly spaced.
    pub samples: Vec<Path>,
}

/// An iteration under a `bound` below which there is no answer.
pub struct Iteration<'a> {
    pub root: &'a Position,
    pub successors: &'a Successors,
    pub heuristic: &'a Heuristic<'a>,
    pub bound: usize,
    pub plan: Plan,
}

impl<'a> Iteration<'a> {
    /// Returns `None` once `stop` is true of the number of nodes expanded. The transposition table
    /// `buckets` is empty, or comes from lower bounds for the same root.
    pub fn run(
        self,
        buckets: &'a mut Buckets,
        stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Report> {
        let Plan {
            addressing,
            max_rows,
            ..
        } = self.plan;
        let direct = Direct(self.heuristic);
        match buckets {
            Buckets::Narrow(buckets) => {
                let table = (addressing.fit::<u64>(buckets), &mut buckets[..]);
                // Small nodes are quicker. The 15-puzzle has 4 patterns with large tables, and 6 with small.
                match self.heuristic.states.len() {
                    ..=4 => self.run_with::<u64, _, 4>(table, direct, stop),
                    5..=6 => self.run_with::<u64, _, 6>(table, direct, stop),
                    _ => self.run_with::<u64, _, MAX_PATTERNS>(table, direct, stop),
                }
            }
            Buckets::Wide(buckets) => {
                // The transposition table has the first claim on memory.
                let table = (addressing.fit::<u128>(buckets), &mut buckets[..]);
                match max_rows.and_then(|rows| Automaton::new(self.heuristic, rows)) {
                    Some(memoised) => self.run_with::<u128, _, MAX_PATTERNS>(table, memoised, stop),
                    None => self.run_with::<u128, _, MAX_PATTERNS>(table, direct, stop),
                }
            }
        }
    }

    fn run_with<B: Key, L: Lookups<'a>, const N: usize>(
        self,
        (addressing, buckets): (Addressing, &'a mut [B::Bucket]),
        mut lookups: L,
        stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Report> {
        let state = |slot| lookups.root(slot);
        let Some(root) = Node::<B, _, N>::root(self.root, self.heuristic, self.bound, state) else {
            return Some(Report::default());
        };
        let shard = |(index, buckets)| {
            let table = TranspositionTable {
                addressing,
                buckets,
            };
            let expander = Expander::new(self.successors, self.heuristic);
            Shard::new(index, table, expander, self.plan.sample_interval)
        };
        let parts = buckets.chunks_mut(1 << addressing.bucket_bits);
        let mut shards: Vec<Shard<B, L, N>> = parts.enumerate().map(shard).collect();
        let mut sent: Vec<Outbox<B, _, N>> = vec![vec![Vec::new(); shards.len()]; shards.len()];
        let mut sending = sent.clone();
        sent[0][addressing.shard(root.board)].push(root);
        let mut nodes = 0;
        loop {
            let moves = shards.iter().map(|shard| 4 * shard.width()).sum();
            let stacked = shards.iter_mut().flat_map(|shard| &mut shard.stack);
            let live = stacked.chain(sent.iter_mut().flatten().flatten());
            lookups.prepare(moves, live.flat_map(|node| &mut node.states));
            let round = |(shard, outbox): (&mut Shard<'a, B, L, N>, _)| {
                shard.round(&lookups, &sent, outbox)
            };
            match &mut shards[..] {
                [only] => round((only, &mut sending[0])),
                many => many.par_iter_mut().zip(&mut sending).for_each(round),
            }
            std::mem::swap(&mut sent, &mut sending);
            let before = std::mem::replace(&mut nodes, shards.iter().map(|it| it.expanded).sum());
            let answer = shards.iter().find_map(|shard| shard.answer);
            // A round that expands nothing has found every stack empty, and sends nothing.
            if answer.is_some() || nodes == before {
                let samples = shards.iter().flat_map(|it| &it.samples).copied().collect();
                return Some(Report {
                    answer,
                    nodes,
                    samples,
                });
            }
            if stop(nodes) {
                return None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prove::heuristic::Catalogue;
    use crate::prove::tests::{proven_length, scrambled, small_tables};

    /// Real plans shard only long searches. With two buckets, nearly every hash collides.
    #[test]
    fn every_plan_comes_to_the_same_length() {
        let plans = [(0, 1), (0, 12), (2, 1), (4, 6)].map(|(shard_bits, bucket_bits)| Plan {
            addressing: Addressing {
                shard_bits,
                bucket_bits,
            },
            sample_interval: 100,
            max_rows: None,
        });
        let (grid, mut rng) = (Grid::new(4, 3), judge_rules::Rng::new(6));
        let (tables, mut refuted) = (small_tables(grid, 5), 0);
        for round in 0..100 {
            let root = scrambled(grid, 5, 60, &mut rng);
            let (length, successors) = (proven_length(&tables, root), Successors::new(&root));
            let heuristic = Heuristic::new(&Catalogue::new(&tables, root), &[0, 1]);
            let mut buckets = match round / plans.len() % 2 {
                0 => Buckets::Narrow(Vec::new()),
                _ => Buckets::Wide(Vec::new()),
            };
            for bound in (length % 2..=length).step_by(2) {
                let iteration = Iteration {
                    root: &root,
                    successors: &successors,
                    heuristic: &heuristic,
                    bound,
                    plan: plans[round % plans.len()],
                };
                let report = iteration.run(&mut buckets, &mut |_| false).unwrap();
                assert_eq!(report.answer.is_some(), bound == length, "{root:?}");
                refuted += usize::from(report.answer.is_none() && report.nodes > 0);
            }
        }
        assert!(refuted > 100);
    }

    /// An automaton of a few rows starts afresh many times.
    #[test]
    fn an_automaton_of_any_size_expands_the_same_nodes_as_direct_look_ups() {
        let (grid, mut rng) = (Grid::new(4, 4), judge_rules::Rng::new(7));
        let (tables, mut nodes) = (small_tables(grid, 15), 0);
        for shard_bits in [0, 2].repeat(5) {
            let root = scrambled(grid, 15, 1000, &mut rng);
            let heuristic = Heuristic::new(&Catalogue::new(&tables, root), &[0, 1]);
            let bound = proven_length(&tables, root) - 2;
            let [direct, small, large] = [None, Some(1), Some(1 << 15)].map(|max_rows| {
                let iteration = Iteration {
                    root: &root,
                    successors: &Successors::new(&root),
                    heuristic: &heuristic,
                    bound,
                    plan: Plan {
                        addressing: Addressing {
                            shard_bits,
                            bucket_bits: 12,
                        },
                        sample_interval: 100,
                        max_rows,
                    },
                };
                let report = iteration.run(&mut Buckets::Wide(Vec::new()), &mut |_| false);
                report.unwrap().nodes
            });
            assert_eq!([small, large], [direct; 2], "{root:?}");
            nodes += direct;
        }
        assert!(nodes > 50_000, "{nodes}");
    }
}
