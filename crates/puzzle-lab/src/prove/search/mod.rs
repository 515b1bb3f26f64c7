//! Parallel IDA* (iterative-deepening A*) that expands nodes in batches.
//!
//! An iteration searches every path whose length plus heuristic is within a bound. It works in
//! rounds: pop the top nodes of the stack, expand them together, and push their children so that
//! those with the most slack are on top. The first descent is therefore a beam search, which usually
//! finds the answer if the bound allows one. Otherwise the search backtracks until the stack is
//! empty, which refutes the bound.
//!
//! A large iteration is split into shards by the boards' hashes (transposition-driven scheduling).
//! In a round, each shard works alone on the nodes that the previous round sent to it. The number of
//! shards depends only on the size of the previous iteration, so the answer and the node count are
//! the same on any number of threads.

mod expand;
mod node;
mod shard;
pub mod subproblem;
mod transposition;

use puzzle_core::board::Board;
use puzzle_core::moves::Moves;
use rayon::prelude::*;

use self::node::{Node, Path};
use self::shard::{Outbox, Shard};
use self::transposition::{Addressing, TranspositionTable};
use super::tables::Tables;

/// About how many times larger an iteration is than the one before.
const GROWTH: u64 = 8;

/// A shard with fewer nodes than this has rounds too short to be worth a thread.
const NODES_PER_SHARD: u64 = 1 << 18;

/// Every pair of shards has a mailbox to check in each round.
const MAX_SHARDS: u64 = 64;

/// The transposition table takes at most 64 MB.
const MAX_SLOTS: u64 = 1 << 23;

/// A shortest answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The blank's moves.
    pub moves: Moves,
    /// How many nodes were expanded to find them and to rule out fewer.
    pub nodes: u64,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The length now being tried. No shorter answer exists.
    pub bound: usize,
    /// The nodes expanded for this bound so far.
    pub nodes: u64,
    /// An estimate of the number of nodes needed to refute this bound.
    pub expected_nodes: u64,
}

/// The shards and slots for an iteration, from the number of nodes in the one before.
fn plan(last_iteration: u64) -> Addressing {
    let shards = GROWTH * last_iteration / NODES_PER_SHARD;
    let shard_bits = shards.clamp(1, MAX_SHARDS).ilog2();
    let slots = (GROWTH * last_iteration).clamp(256, MAX_SLOTS);
    Addressing {
        shard_bits,
        slot_bits: slots.next_power_of_two().ilog2() - shard_bits,
    }
}

/// A shortest answer for `board`, which must be solvable.
pub fn prove(tables: &Tables, board: Board, mut watch: impl FnMut(Progress)) -> Proof {
    let never = |progress| {
        watch(progress);
        false
    };
    prove_until(tables, board, never).expect("nothing stops the search")
}

/// Like [`prove`], but returns `None` as soon as `stop` is true.
fn prove_until(
    tables: &Tables,
    board: Board,
    mut stop: impl FnMut(Progress) -> bool,
) -> Option<Proof> {
    let mut root = Node::root(tables, board);
    let (mut nodes, mut last_iteration) = (0, 0);
    let mut slots = Vec::new();
    loop {
        let report = |nodes| {
            stop(Progress {
                bound: root.budget.into(),
                nodes,
                expected_nodes: GROWTH * last_iteration,
            })
        };
        let (answer, expanded) = iterate(tables, root, plan(last_iteration), &mut slots, report)?;
        nodes += expanded;
        if let Some(path) = answer {
            let moves = path.moves(&root);
            return Some(Proof { moves, nodes });
        }
        last_iteration = expanded;
        // Every move changes the blank's colour on a chessboard, so all answers have the same
        // parity.
        root.budget += 2;
    }
}

/// Runs one iteration. Returns the answer, if the root's budget allows one, and the number of nodes
/// expanded. Returns `None` as soon as `stop`, which gets that number, is true.
fn iterate(
    tables: &Tables,
    root: Node,
    addressing: Addressing,
    slots: &mut Vec<u64>,
    mut stop: impl FnMut(u64) -> bool,
) -> Option<(Option<Path>, u64)> {
    addressing.resize(slots);
    let mut shards: Vec<Shard> = (slots.chunks_mut(1 << addressing.slot_bits).enumerate())
        .map(|(index, slots)| Shard::new(index, TranspositionTable { addressing, slots }))
        .collect();
    let mut sent: Vec<Outbox> = vec![vec![Vec::new(); shards.len()]; shards.len()];
    let mut sending = sent.clone();
    sent[0][addressing.shard(&root)].push(root);
    let mut expanded = 0;
    loop {
        let round = |(shard, outbox): (&mut Shard, _)| shard.round(tables, &sent, outbox);
        match &mut shards[..] {
            [only] => round((only, &mut sending[0])),
            many => many.par_iter_mut().zip(&mut sending).for_each(round),
        }
        std::mem::swap(&mut sent, &mut sending);
        let before = std::mem::replace(&mut expanded, shards.iter().map(|s| s.expanded).sum());
        let answer = shards.iter().find_map(|shard| shard.answer);
        // A round that expands nothing has found every stack empty, and sends nothing.
        if answer.is_some() || expanded == before {
            return Some((answer, expanded));
        }
        if stop(expanded) {
            return None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prove::tables::tests::{SMALL, fast};

    /// Real plans shard only long searches, and seldom run short of slots.
    #[test]
    fn every_plan_comes_to_the_same_length() {
        let plans = [(0, 1), (0, 12), (2, 1), (4, 6)].map(|(shard_bits, slot_bits)| Addressing {
            shard_bits,
            slot_bits,
        });
        let mut rng = judge_rules::Rng::new(6);
        let mut refuted = 0;
        for round in 0..100 {
            let board = fast(judge_rules::fifteen::Board::scrambled(&mut rng, 40));
            let length = prove(&SMALL, board, |_| {}).moves.len() as u8;
            let (root, mut slots) = (Node::root(&SMALL, board), Vec::new());
            let plans = plans.into_iter().cycle().skip(round);
            for (budget, plan) in (root.budget..=length).step_by(2).zip(plans) {
                let (answer, _) =
                    iterate(&SMALL, Node { budget, ..root }, plan, &mut slots, |_| false).unwrap();
                assert_eq!(answer.is_some(), budget == length, "{board:?}");
                refuted += usize::from(answer.is_none());
            }
        }
        assert!(refuted > 100);
    }
}
