//! Proofs for a smaller board, or for a goal whose blank is in no corner.
//!
//! The tables still give a bound: the usual goal is no farther than by way of the target. But a
//! board and its reflection are no longer alike, so this is plain IDA*, with no table of repeats.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::moves::Moves;

use super::expand::Expander;
use super::node::{Node, Path};
use crate::prove::tables::Tables;

const NODES_BETWEEN_CALLS: u64 = 1 << 14;

/// A way that is sought, and that must exist.
#[derive(Clone, Copy)]
pub struct Errand {
    pub board: Board,
    pub target: Board,
    /// The moves from the target to the usual goal.
    pub detour: u8,
    /// The set of cells on which the blank may go.
    pub cells: u16,
}

/// A shortest way, unless `stop` is true first. That is often told a lower bound.
pub fn run(tables: &Tables, errand: Errand, mut stop: impl FnMut(usize) -> bool) -> Option<Moves> {
    if errand.detour == 0 && errand.cells == u16::MAX {
        let proof = super::prove_until(tables, errand.board, |progress| stop(progress.bound));
        return proof.map(|proof| proof.moves);
    }
    let (mut root, target) = (
        Node::root(tables, errand.board),
        tables.views(errand.target)[0],
    );
    let (mut expander, mut nodes) = (Expander::new(), 0);
    loop {
        // By depth, the moves to the node that is being tried.
        let mut ways = [Direction::Up; 256];
        let mut stack = Vec::from_iter(Some(root).filter(|root| root.left >= errand.detour));
        while let Some(node) = stack.pop() {
            let depth = usize::from(root.left - node.left);
            ways[depth] = node.heading.direction();
            if node.views[0] == target {
                return Some(ways[1..=depth].iter().copied().collect());
            }
            nodes += 1;
            if nodes % NODES_BETWEEN_CALLS == 0 && stop((root.left - errand.detour).into()) {
                return None;
            }
            if node.left > errand.detour {
                // A path holds 80 moves, which is enough only for the usual goal.
                let path = Path::default();
                expander.expand(tables, &[Node { path, ..node }], |child| {
                    if errand.cells >> child.heading.blank(0) & 1 == 1 {
                        stack.push(child);
                    }
                });
            }
        }
        root.left += 2;
    }
}
