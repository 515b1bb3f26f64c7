//! Plain IDA* for a smaller board, or for a goal whose blank is not in a corner.
//!
//! The pattern databases measure the distance to the standard goal. By the triangle inequality, that
//! value minus the target's own distance from the standard goal is an admissible heuristic for the
//! target. A board and its reflection are not equivalent here, so there is no transposition table.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::moves::Moves;

use super::expand::Expander;
use super::node::{Node, Path};
use crate::prove::tables::Tables;

const NODES_BETWEEN_CALLS: u64 = 1 << 14;

/// A board and a target that it can reach.
#[derive(Clone, Copy)]
pub struct Subproblem {
    pub board: Board,
    pub target: Board,
    /// The distance from the target to the standard goal.
    pub detour: u8,
    /// The set of cells on which the blank may go.
    pub cells: u16,
}

/// A shortest path, or `None` as soon as `stop` is true. `stop` gets the current lower bound.
pub fn run(
    tables: &Tables,
    subproblem: Subproblem,
    mut stop: impl FnMut(usize) -> bool,
) -> Option<Moves> {
    if subproblem.detour == 0 && subproblem.cells == u16::MAX {
        let proof = super::prove_until(tables, subproblem.board, |progress| stop(progress.bound));
        return proof.map(|proof| proof.moves);
    }
    let (mut root, target) = (
        Node::root(tables, subproblem.board),
        tables.views(subproblem.target)[0],
    );
    let (mut expander, mut nodes) = (Expander::new(), 0);
    loop {
        // The moves that lead to the current node, indexed by depth.
        let mut moves = [Direction::Up; 256];
        let mut stack = Vec::from_iter(Some(root).filter(|root| root.budget >= subproblem.detour));
        while let Some(node) = stack.pop() {
            let depth = usize::from(root.budget - node.budget);
            moves[depth] = node.state.direction();
            if node.views[0] == target {
                return Some(moves[1..=depth].iter().copied().collect());
            }
            nodes += 1;
            if nodes % NODES_BETWEEN_CALLS == 0 && stop((root.budget - subproblem.detour).into()) {
                return None;
            }
            if node.budget > subproblem.detour {
                // A path holds 80 moves, which is enough only for the usual goal.
                let path = Path::default();
                expander.expand(tables, &[Node { path, ..node }], |child| {
                    if subproblem.cells >> child.state.blank(0) & 1 == 1 {
                        stack.push(child);
                    }
                });
            }
        }
        root.budget += 2;
    }
}
