//! Solves a board whose tiles are near their homes, or whose misplaced tiles are few.
//!
//! A *descent* is a rolling beam search with the [network](super::local) as its heuristic. It solves
//! what lies along the blank's way, and stalls when the blank is home with nothing left nearby. The
//! blank then goes to the nearest misplaced tile for another descent. Its home goes with it, so that
//! its trail is no disorder for the search to retrace; the answer's last moves undo these detours.
//!
//! What no descent can solve is usually a group of tiles with an odd permutation, such as one swap:
//! the network cannot see parity. A *conjugate* removes two swaps at once. It gathers their tiles,
//! swaps them in a small window, and plays the gathering backwards, which restores everything else.

use std::iter::repeat_n;
use std::ops::Range;

use itertools::Itertools;
use puzzle_core::direction::Direction;
use puzzle_core::size::Size;

use super::budget::Budget;
use super::local::{LocalNetwork, Tables};
use super::rolling::RollingBeam;
use crate::slide::construct::{self, append};
use crate::slide::puzzle::{Puzzle, reversed};
use crate::slide::simd::Instructions;

/// A descent has stalled after so many moves without a new lowest Manhattan distance.
const PATIENCE: usize = 64;
/// A swap that is more than two hops from its partner moves towards it by so many steps at a time,
/// which takes half the moves of gathering the two.
const HOP: usize = 3;

/// The work of expanding a board, and of setting up the network for a cell.
const WORK_PER_BOARD: usize = 80;
const WORK_PER_CELL: usize = 4;

pub struct Finisher<'a, 'b, I> {
    pub cpu: I,
    pub tables: &'a Tables,
    pub width: usize,
    pub budget: &'a mut Budget<'b>,
}

impl<I: Instructions> Finisher<'_, '_, I> {
    /// An answer that begins with the `opening` moves.
    pub fn finish(&mut self, puzzle: &Puzzle, opening: &[Direction]) -> Option<Vec<Direction>> {
        let mut play = Play {
            board: puzzle.clone(),
            moves: Vec::new(),
            detours: Vec::new(),
        };
        play.slide(opening);
        play.slide(&self.descend(&play.board)?);
        // Far fewer rounds are needed. The limit only rules out a cycle of moves that cancel.
        for _ in 0..puzzle.size.cells() + play.board.manhattan_distance() {
            play.move_goal(&path(
                puzzle.size,
                play.board.blank_home(),
                play.board.blank,
            ));
            let Some(cell) = nearest_misplaced(&play.board) else {
                append(&mut play.moves, reversed(&play.detours));
                self.budget.allow(play.moves.len())?;
                return Some(play.moves);
            };
            self.budget
                .allow(play.moves.len() + play.board.manhattan_distance())?;
            let mut approach = path(puzzle.size, play.board.blank, cell);
            approach.pop();
            play.slide(&approach);
            play.move_goal(&approach);
            match self.descend(&play.board)? {
                moves if moves.is_empty() => play.slide(&self.swap_twice(&play.board)?),
                moves => play.slide(&moves),
            }
        }
        None
    }

    /// The moves to the lowest Manhattan distance that a beam reaches before it stalls.
    fn descend(&mut self, puzzle: &Puzzle) -> Option<Vec<Direction>> {
        self.budget.spend(WORK_PER_CELL * puzzle.size.cells())?;
        self.cpu.enable(
            #[inline(always)]
            || {
                let network = LocalNetwork::new(self.cpu, self.tables, puzzle);
                let mut beam = RollingBeam::new(puzzle, network, self.width);
                let (mut record, mut trunk, mut branch) = (beam.distance(), 0, Vec::new());
                while record > 0 && beam.depth() < trunk + branch.len() + PATIENCE {
                    self.budget.spend(WORK_PER_BOARD * beam.advance())?;
                    if beam.distance() < record {
                        record = beam.distance();
                        (trunk, branch) = (beam.trunk.len(), beam.branch());
                    }
                }
                Some([&beam.trunk[..trunk], &branch].concat())
            },
        )
    }

    /// A conjugate that makes the [`two_swaps`] of an unsolved board whose blank is home.
    fn swap_twice(&mut self, board: &Puzzle) -> Option<Vec<Direction>> {
        let (size, (cells, mut wanted)) = (board.size, two_swaps(board));
        let (setup, mut gathered) = (construct::gather(board, &cells), board.clone());
        gathered.slide_all(&setup);
        wanted.slide_all(&setup);

        let swaps = gathered.with_goal(&wanted);
        let cells = swaps.misplaced().map(|tile| tile.0).chain([swaps.blank]);
        let (columns, rows): (Vec<_>, Vec<_>) = cells.map(|cell| size.coordinates(cell)).unzip();
        let mut window = swaps.crop(around(&columns, size.width), around(&rows, size.height));
        let middle = self.descend(&window)?;
        window.slide_all(&middle);
        Some(
            [
                &setup,
                &middle,
                &construct::solve(&window),
                &reversed(&setup),
            ]
            .map(|it| &it[..])
            .concat(),
        )
    }
}

/// An answer in the making.
struct Play {
    /// What is left to solve, after the `moves` and with the `detours` made in the goal.
    board: Puzzle,
    moves: Vec<Direction>,
    detours: Vec<Direction>,
}

impl Play {
    fn slide(&mut self, moves: &[Direction]) {
        self.board.slide_all(moves);
        append(&mut self.moves, moves.iter().copied());
    }

    /// Moves the blank's home.
    fn move_goal(&mut self, moves: &[Direction]) {
        let mut inverse = self.board.inverse();
        inverse.slide_all(moves);
        self.board = inverse.inverse();
        append(&mut self.detours, moves.iter().copied());
    }
}

/// The cells of two swaps, and the board after them. The first is of the nearest misplaced tile
/// and its partner. So is the second, unless that tile is far off: then it is a hop towards it.
fn two_swaps(board: &Puzzle) -> ([usize; 4], Puzzle) {
    let mut after = board.clone();
    let a = nearest_misplaced(board).expect("the board is not solved");
    let b = partner(board, a);
    after.homes.swap(a, b);

    let next = nearest_misplaced(&after).expect("the permutation was even");
    let way = path(board.size, board.blank, next);
    let (c, d) = match board.pushed_cells(&way).skip(HOP).next_tuple() {
        Some(hop) if way.len() > 2 * HOP => hop,
        _ => (next, partner(&after, next)),
    };
    after.homes.swap(c, d);
    ([a, b, c, d], after)
}

/// The nearer of the two cells whose swap with `cell` takes a tile home. The farther could drag one
/// long step round a whole cycle of the permutation.
fn partner(board: &Puzzle, cell: usize) -> usize {
    let partners = [board.home(cell), board.inverse().home(cell)];
    let nearer = partners
        .into_iter()
        .min_by_key(|&it| board.size.distance(cell, it));
    nearer.expect("there are two")
}

/// The cell of the misplaced tile that is nearest to the blank.
fn nearest_misplaced(board: &Puzzle) -> Option<usize> {
    let cells = board.misplaced().map(|(cell, _)| cell);
    cells.min_by_key(|&cell| board.size.distance(board.blank, cell))
}

/// A shortest path between two cells.
fn path(size: Size, from: usize, to: usize) -> Vec<Direction> {
    let ((x, y), (to_x, to_y)) = (size.coordinates(from), size.coordinates(to));
    let runs = Direction::ALL
        .into_iter()
        .zip([(y, to_y), (to_y, y), (x, to_x), (to_x, x)]);
    (runs.flat_map(|(direction, (a, b))| repeat_n(direction, a.saturating_sub(b)))).collect()
}

/// The range of some `lines` out of `count`, and one more on each side where there is one.
fn around(lines: &[usize], count: usize) -> Range<usize> {
    let (first, last) = lines
        .iter()
        .minmax()
        .into_option()
        .expect("the blank is on a line");
    first.saturating_sub(1)..(last + 2).min(count)
}
