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

use super::expand::Expander;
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

/// What an iteration is given, for its expected size.
#[derive(Clone, Copy)]
pub struct Plan {
    pub addressing: Addressing,
    pub sample_interval: u64,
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

impl Iteration<'_> {
    /// Returns `None` once `stop` is true of the number of nodes expanded. The transposition table
    /// `buckets` is empty, or comes from lower bounds for the same root.
    pub fn run(self, buckets: &mut Buckets, stop: &mut dyn FnMut(u64) -> bool) -> Option<Report> {
        // Small nodes are quicker. The 15-puzzle has 4 patterns with large tables, and 6 with small.
        match (buckets, self.heuristic.states.len()) {
            (Buckets::Narrow(buckets), ..=4) => self.run_with::<u64, 4>(buckets, stop),
            (Buckets::Narrow(buckets), ..=6) => self.run_with::<u64, 6>(buckets, stop),
            (Buckets::Narrow(buckets), _) => self.run_with::<u64, MAX_PATTERNS>(buckets, stop),
            (Buckets::Wide(buckets), _) => self.run_with::<u128, MAX_PATTERNS>(buckets, stop),
        }
    }

    fn run_with<B: Key, const N: usize>(
        self,
        buckets: &mut Vec<B::Bucket>,
        stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Report> {
        let Some(root) = Node::<B, N>::root(self.root, self.heuristic, self.bound) else {
            return Some(Report::default());
        };
        let addressing = self.plan.addressing.fit::<B>(buckets);
        let shard = |(index, buckets)| {
            let table = TranspositionTable {
                addressing,
                buckets,
            };
            let expander = Expander::new(self.successors, self.heuristic);
            Shard::new(index, table, expander, self.plan.sample_interval)
        };
        let parts = buckets.chunks_mut(1 << addressing.bucket_bits);
        let mut shards: Vec<Shard<B, N>> = parts.enumerate().map(shard).collect();
        let mut sent: Vec<Outbox<B, N>> = vec![vec![Vec::new(); shards.len()]; shards.len()];
        let mut sending = sent.clone();
        sent[0][addressing.shard(root.board)].push(root);
        let mut nodes = 0;
        loop {
            let round = |(shard, outbox): (&mut Shard<B, N>, _)| shard.round(&sent, outbox);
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
}
