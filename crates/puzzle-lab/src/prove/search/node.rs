//! A search node, its successor moves, and the compact path that led to it.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::moves::Moves;

use crate::prove::tables::{Heuristic, Tables, reflect};

/// The blank's cell and the move that brought it there, as `8 * cell + direction`.
#[derive(Clone, Copy, Default)]
pub struct BlankState(u8);

/// The moves that keep the blank on the board and do not undo the previous move.
#[derive(Clone, Copy)]
pub struct Successors {
    pub states: [BlankState; 4],
    pub count: u8,
}

impl BlankState {
    const NO_DIRECTION: usize = 4;

    const fn new(blank: usize, direction: usize) -> BlankState {
        BlankState((8 * blank + direction) as u8)
    }

    /// The blank's cell on the board (view 0) or on its reflection (view 1).
    #[inline(always)]
    pub fn blank(self, view: usize) -> usize {
        let cell = usize::from(self.0 >> 3 & 15);
        if view == 0 { cell } else { reflect(cell) }
    }

    /// The move that brought the blank here, if one did.
    pub fn direction(self) -> Direction {
        Direction::from_bits(self.0.into())
    }

    #[inline(always)]
    pub fn successors(self) -> &'static Successors {
        static SUCCESSORS: [Successors; 128] = BlankState::all_successors();
        &SUCCESSORS[usize::from(self.0 & 127)]
    }

    const fn all_successors() -> [Successors; 128] {
        let mut all = [Successors {
            states: [BlankState(0); 4],
            count: 0,
        }; 128];
        let mut index = 0;
        while index < 4 * all.len() {
            let (state, direction) = (index / 4, Direction::from_bits(index));
            if let Some(cell) = Board::neighbour(state / 8, direction)
                && direction.opposite().index() != state % 8
            {
                let successors = &mut all[state];
                successors.states[successors.count as usize] =
                    BlankState::new(cell, direction.index());
                successors.count += 1;
            }
            index += 1;
        }
        all
    }
}

/// The index of the successor chosen at each step, as digits in base 3. Only the first step can
/// have four successors, and no board needs more than 80 moves, so a path is below 4 × 3^79 <
/// 2^128.
#[derive(Clone, Copy, Default)]
pub struct Path(u128);

impl Path {
    #[inline(always)]
    pub fn then(self, successor: u8) -> Path {
        Path(3 * self.0 + u128::from(successor))
    }

    /// The moves of a path that leads from `root` to a node with no moves left.
    pub fn moves(mut self, root: &Node) -> Moves {
        let mut successors = vec![0; root.budget.into()];
        for (step, successor) in successors.iter_mut().enumerate().rev() {
            *successor = if step == 0 { self.0 } else { self.0 % 3 };
            self.0 /= 3;
        }
        let follow = |state: &mut BlankState, successor| {
            *state = state.successors().states[successor as usize];
            Some(state.direction())
        };
        successors.into_iter().scan(root.state, follow).collect()
    }
}

/// A board within the bound: neither heuristic value exceeds `budget`.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The coded board and its reflection.
    pub views: [u64; 2],
    pub heuristics: [Heuristic; 2],
    pub path: Path,
    pub state: BlankState,
    /// The moves that the bound still allows.
    pub budget: u8,
}

impl Node {
    /// The start of a search, under the lowest bound that the tables allow.
    pub fn root(tables: &Tables, board: Board) -> Node {
        let state = BlankState::new(board.blank(), BlankState::NO_DIRECTION);
        let views = tables.views(board);
        let heuristics = [0, 1].map(|view| tables.heuristic(views[view], state.blank(view)));
        Node {
            views,
            heuristics,
            path: Path::default(),
            state,
            budget: heuristics[0].total().max(heuristics[1].total()),
        }
    }

    /// One view after the blank moves to `successor`, and the code of the tile that moves.
    #[inline(always)]
    pub fn slide(&self, view: usize, successor: BlankState) -> (u64, usize) {
        let (from, to) = (4 * successor.blank(view), 4 * self.state.blank(view));
        let code = self.views[view] >> from & 15;
        (self.views[view] ^ code << from ^ code << to, code as usize)
    }

    /// The same word for a board and its reflection, which are equally far from the goal.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.views[0].min(self.views[1])
    }

    /// For each view, how many moves away from the goal the budget still allows.
    #[inline(always)]
    pub fn slack(&self) -> [u8; 2] {
        let slack = |view: usize| (self.budget - self.heuristics[view].total()) / 2;
        [slack(0), slack(1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_path_of_80_moves_comes_back_whole() {
        let root = Node {
            state: BlankState::new(5, BlankState::NO_DIRECTION),
            budget: 80,
            ..Node::default()
        };
        let (mut state, mut path, mut moves) = (root.state, Path::default(), Moves::new());
        for _ in 0..80 {
            let last = state.successors().count - 1;
            state = state.successors().states[usize::from(last)];
            path = path.then(last);
            moves.push(Direction::from_bits(state.0.into()));
        }
        assert!(path.0 >= 3u128.pow(80));
        assert_eq!(path.moves(&root), moves);
    }
}
