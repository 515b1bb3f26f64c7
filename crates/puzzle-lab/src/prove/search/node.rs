//! A position in the search, the moves that lead on from it, and the path that led to it.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::moves::Moves;

use crate::prove::tables::{Estimate, Tables, reflect};

/// The blank's cell and the move that brought it there, as `8 * cell + direction`.
#[derive(Clone, Copy, Default)]
pub struct Heading(u8);

/// The moves from a heading: all that stay on the board and do not undo the last.
#[derive(Clone, Copy)]
pub struct Exits {
    pub headings: [Heading; 4],
    pub count: u8,
}

impl Heading {
    const NO_DIRECTION: usize = 4;

    const fn new(blank: usize, direction: usize) -> Heading {
        Heading((8 * blank + direction) as u8)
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
    pub fn exits(self) -> &'static Exits {
        static EXITS: [Exits; 128] = Heading::all_exits();
        &EXITS[usize::from(self.0 & 127)]
    }

    const fn all_exits() -> [Exits; 128] {
        let mut all = [Exits {
            headings: [Heading(0); 4],
            count: 0,
        }; 128];
        let mut index = 0;
        while index < 4 * all.len() {
            let (heading, direction) = (index / 4, Direction::from_bits(index));
            if let Some(cell) = Board::neighbour(heading / 8, direction)
                && direction.opposite().index() != heading % 8
            {
                let exits = &mut all[heading];
                exits.headings[exits.count as usize] = Heading::new(cell, direction.index());
                exits.count += 1;
            }
            index += 1;
        }
        all
    }
}

/// The exit taken at each step, as digits in base 3. Only the first step can have four exits, and
/// no board needs more than 80 moves, so a path is below 4 × 3^79 < 2^128.
#[derive(Clone, Copy, Default)]
pub struct Path(u128);

impl Path {
    #[inline(always)]
    pub fn then(self, exit: u8) -> Path {
        Path(3 * self.0 + u128::from(exit))
    }

    /// The moves of a path that leads from `root` to a node with no moves left.
    pub fn moves(mut self, root: &Node) -> Moves {
        let mut exits = vec![0; root.left.into()];
        for (step, exit) in exits.iter_mut().enumerate().rev() {
            *exit = if step == 0 { self.0 } else { self.0 % 3 };
            self.0 /= 3;
        }
        let follow = |heading: &mut Heading, exit| {
            *heading = heading.exits().headings[exit as usize];
            Some(heading.direction())
        };
        exits.into_iter().scan(root.heading, follow).collect()
    }
}

/// A board within the bound: neither estimate is more than `left`.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The coded board and its reflection.
    pub views: [u64; 2],
    pub estimates: [Estimate; 2],
    pub path: Path,
    pub heading: Heading,
    /// The moves that the bound still allows.
    pub left: u8,
}

impl Node {
    /// The start of a search, under the lowest bound that the tables allow.
    pub fn root(tables: &Tables, board: Board) -> Node {
        let heading = Heading::new(board.blank(), Heading::NO_DIRECTION);
        let views = tables.views(board);
        let estimates = [0, 1].map(|view| tables.estimate(views[view], heading.blank(view)));
        Node {
            views,
            estimates,
            path: Path::default(),
            heading,
            left: estimates[0].total().max(estimates[1].total()),
        }
    }

    /// One view after the blank leaves by `exit`, and the code of the tile that moves.
    #[inline(always)]
    pub fn slide(&self, view: usize, exit: Heading) -> (u64, usize) {
        let (from, to) = (4 * exit.blank(view), 4 * self.heading.blank(view));
        let code = self.views[view] >> from & 15;
        (self.views[view] ^ code << from ^ code << to, code as usize)
    }

    /// The same word for a board and its reflection, which are equally far from the goal.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.views[0].min(self.views[1])
    }

    /// For each view, how many more times its estimate may rise.
    #[inline(always)]
    pub fn slack(&self) -> [u8; 2] {
        let slack = |view: usize| (self.left - self.estimates[view].total()) / 2;
        [slack(0), slack(1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_path_of_80_moves_comes_back_whole() {
        let root = Node {
            heading: Heading::new(5, Heading::NO_DIRECTION),
            left: 80,
            ..Node::default()
        };
        let (mut heading, mut path, mut moves) = (root.heading, Path::default(), Moves::new());
        for _ in 0..80 {
            let last_exit = heading.exits().count - 1;
            heading = heading.exits().headings[usize::from(last_exit)];
            path = path.then(last_exit);
            moves.push(Direction::from_bits(heading.0.into()));
        }
        assert!(path.0 >= 3u128.pow(80));
        assert_eq!(path.moves(&root), moves);
    }
}
