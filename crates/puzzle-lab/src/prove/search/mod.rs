//! Iterative deepening, many nodes at a time, with the same course on any number of threads.
//!
//! An iteration searches every path within a bound. It goes in rounds: take the top nodes of the
//! stack, expand them together, and push their children with the most slack on top. Its first
//! descent is thus a beam search, which most often finds the answer if there is one; if not, it
//! backs up until the stack is empty, and the bound is refuted.
//!
//! A large iteration is split into shards by the boards' hashes. In a round each shard works alone
//! on what the round before sent it, so threads change nothing but the time. Their number
//! follows from the size of the last iteration only.

pub mod errand;
mod expand;
mod node;
mod seen;
mod shard;

use puzzle_core::board::Board;
use rayon::prelude::*;

use self::node::{Node, Path};
use self::seen::{Addressing, Seen};
use self::shard::{Outbox, Shard};
use super::tables::Tables;
use super::{Progress, Proof};

/// About how many times larger an iteration is than the one before.
const GROWTH: u64 = 8;

/// With fewer, a shard's rounds are too short to be worth a thread.
const NODES_PER_SHARD: u64 = 1 << 18;

/// Every pair of shards has a mailbox to check in each round.
const MOST_SHARDS: u64 = 64;

/// 64 MB of remembered boards.
const MOST_SLOTS: u64 = 1 << 23;

/// The shards and slots for an iteration, from the number of nodes in the one before.
fn plan(last_iteration: u64) -> Addressing {
    let shards = GROWTH * last_iteration / NODES_PER_SHARD;
    let shard_bits = shards.clamp(1, MOST_SHARDS).ilog2();
    let slots = (GROWTH * last_iteration).clamp(256, MOST_SLOTS);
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

/// As [`prove`], unless `stop` is true first.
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
                bound: root.left.into(),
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
        // Every move changes the blank's colour on a chessboard, so lengths go in twos.
        root.left += 2;
    }
}

/// Searches within the root's bound. Returns an answer if there is one, and the nodes expanded;
/// or nothing, once `stop` is true of those.
fn iterate(
    tables: &Tables,
    root: Node,
    addressing: Addressing,
    slots: &mut Vec<u64>,
    mut stop: impl FnMut(u64) -> bool,
) -> Option<(Option<Path>, u64)> {
    addressing.fit(slots);
    let mut shards: Vec<Shard> = (slots.chunks_mut(1 << addressing.slot_bits).enumerate())
        .map(|(index, slots)| Shard::new(index, Seen { addressing, slots }))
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
            for (left, plan) in (root.left..=length).step_by(2).zip(plans) {
                let (answer, _) =
                    iterate(&SMALL, Node { left, ..root }, plan, &mut slots, |_| false).unwrap();
                assert_eq!(answer.is_some(), left == length, "{board:?}");
                refuted += usize::from(answer.is_none());
            }
        }
        assert!(refuted > 100);
    }
}
