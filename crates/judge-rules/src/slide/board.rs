//! A board of any size, and the moves on it.

use std::fmt;

use itertools::Itertools;
use puzzle_core::size::Size;
use puzzle_core::tiles::{SavedBoard, read_one};

use super::answer::Move;
use crate::direction::Place;
use crate::{Direction, InputError, Rng, text};

/// The tiles from 1 up and the blank, in any arrangement.
#[derive(Clone)]
pub(crate) struct Board {
    pub size: Size,
    /// In reading order, with 0 for the blank.
    pub tiles: Vec<u16>,
}

impl Board {
    /// Reads one board. If it does not show its size, it has the `likely` one.
    pub fn parse(input: &[u8], likely: Option<Size>) -> Result<Board, InputError> {
        let SavedBoard { size, tiles, .. } =
            read_one(text::decode_input(input)?.as_bytes(), likely)?;
        Ok(Board { size, tiles })
    }

    /// The usual goal.
    pub fn in_order(size: Size) -> Board {
        let tiles = (1..size.cells() as u16).chain([0]).collect();
        Board { size, tiles }
    }

    /// A board that can reach the usual goal, each as likely as any other.
    pub(super) fn random(size: Size, rng: &mut Rng) -> Board {
        let goal = Board::in_order(size);
        let mut board = goal.clone();
        loop {
            rng.shuffle(&mut board.tiles);
            if board.parity() == goal.parity() {
                return board;
            }
        }
    }

    /// The invariant of the moves. Two boards can reach each other exactly if their parities are equal.
    pub fn parity(&self) -> usize {
        // A move is one swap, and changes the blank's column or row by one. So the swaps that sort
        // the board, plus that column and row, keep their parity.
        let (mut tiles, mut swaps) = (self.tiles.clone(), 0);
        for cell in 0..tiles.len() {
            while usize::from(tiles[cell]) != cell {
                let home = usize::from(tiles[cell]);
                tiles.swap(cell, home);
                swaps += 1;
            }
        }
        let (column, row) = self.blank();
        (swaps + column + row) % 2
    }

    /// Each cell's place and tile.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Place, u16)> {
        let places = (0..).map(|cell| (cell % self.size.width, cell / self.size.width));
        places.zip(self.tiles.iter().copied())
    }

    pub(super) fn blank(&self) -> Place {
        let blank = self.cells().find(|&(_, tile)| tile == 0);
        blank.expect("a board has a blank").0
    }

    pub(super) fn at(&mut self, (column, row): Place) -> &mut u16 {
        &mut self.tiles[row * self.size.width + column]
    }

    /// The places of the tiles that are not where `goal` has them.
    pub(super) fn misplaced(&self, goal: &Board) -> impl Iterator<Item = Place> {
        let cells = self.cells().zip(&goal.tiles);
        cells.filter_map(|((place, tile), &wanted)| (tile != 0 && tile != wanted).then_some(place))
    }

    /// Plays `moves`, and returns their number or names their first fault. `watch` sees each with
    /// the blank's place before it and, if it is legal, after it.
    pub fn play<'a>(
        &self,
        moves: impl IntoIterator<Item = Move<'a>>,
        goal: &Board,
        mut watch: impl FnMut(Move, Place, Option<Place>),
    ) -> Result<usize, String> {
        let (mut board, mut blank, mut length) = (self.clone(), self.blank(), 0);
        for step in moves {
            length += 1;
            let beside =
                |direction: Direction| direction.step(blank, (self.size.width, self.size.height));
            let next = match step {
                Move::Push(tile) => (Direction::ALL.into_iter().filter_map(beside))
                    .find(|&place| usize::from(*board.at(place)) == tile),
                _ => step.direction().and_then(beside),
            };
            watch(step, blank, next);
            let next = next.ok_or_else(|| format!("move {length} {}", step.fault()))?;
            *board.at(blank) = std::mem::take(board.at(next));
            blank = next;
        }
        match board.misplaced(goal).count() {
            0 => Ok(length),
            misplaced => Err(format!(
                "the board is not solved after {}: {} out of place",
                text::count(length, "move"),
                text::count(misplaced, "tile")
            )),
        }
    }
}

/// One row on each line.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.tiles.chunks(self.size.width))
            .try_for_each(|row| writeln!(f, "{}", row.iter().join(" ")))
    }
}
