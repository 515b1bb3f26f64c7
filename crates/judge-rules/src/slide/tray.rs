//! A board of any size, and the replay of an answer on it.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::answer::Move;
use super::read::{Size, read};
use crate::direction::Place;
use crate::{Direction, InputError, Rng, text};

/// The tiles from 1 up and the blank, in any arrangement.
#[derive(Clone)]
pub(crate) struct Tray {
    pub size: Size,
    /// In reading order, with 0 for the blank.
    pub tiles: Vec<u16>,
}

impl Tray {
    /// Reads a board of the `required` size, or of the size that it shows.
    pub fn parse(input: &[u8], required: Option<Size>) -> Result<Tray, InputError> {
        read(input, required).map(|(size, tiles)| Tray { size, tiles })
    }

    /// The usual goal.
    pub fn in_order(size: Size) -> Tray {
        let tiles = (1..(size.0 * size.1) as u16).chain([0]).collect();
        Tray { size, tiles }
    }

    /// A board that can reach the usual goal.
    pub(super) fn random(sides: RangeInclusive<usize>, rng: &mut Rng) -> Tray {
        let goal = Tray::in_order((rng.within(sides.clone()), rng.within(sides)));
        let mut tray = goal.clone();
        loop {
            rng.shuffle(&mut tray.tiles);
            if tray.parity() == goal.parity() {
                return tray;
            }
        }
    }

    /// What no move changes. Boards that agree in it can reach each other.
    pub fn parity(&self) -> usize {
        // A move along a row changes neither term. A move along a column carries a tile past
        // `width - 1` others, and changes the blank's row by one.
        let tiles = self.tiles.iter().filter(|&&tile| tile != 0);
        let inversions = tiles.tuple_combinations().filter(|(a, b)| a > b).count();
        (inversions + (self.size.0 - 1) * self.blank().1) % 2
    }

    /// Each cell's place and tile.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Place, u16)> {
        let places = (0..).map(|cell| (cell % self.size.0, cell / self.size.0));
        places.zip(self.tiles.iter().copied())
    }

    pub(super) fn blank(&self) -> Place {
        let blank = self.cells().find(|&(_, tile)| tile == 0);
        blank.expect("a board has a blank").0
    }

    pub(super) fn at(&mut self, (column, row): Place) -> &mut u16 {
        &mut self.tiles[row * self.size.0 + column]
    }

    /// The places of the tiles that are not where `goal` has them.
    pub(super) fn misplaced(&self, goal: &Tray) -> impl Iterator<Item = Place> {
        let cells = self.cells().zip(&goal.tiles);
        cells.filter_map(|((place, tile), &wanted)| (tile != 0 && tile != wanted).then_some(place))
    }

    /// Plays `moves`, and names their first fault. `watch` sees each with the blank's place before
    /// it and, if it is legal, after it.
    pub fn replay(
        &self,
        moves: &[Move],
        goal: &Tray,
        mut watch: impl FnMut(Move, Place, Option<Place>),
    ) -> Result<(), String> {
        let (mut tray, mut blank) = (self.clone(), self.blank());
        for (&step, number) in moves.iter().zip(1..) {
            let beside = |direction: Direction| direction.step(blank, self.size);
            let next = match step {
                Move::Letter(_) => step.direction().and_then(beside),
                Move::Push(tile) => (Direction::ALL.into_iter().filter_map(beside))
                    .find(|&place| usize::from(*tray.at(place)) == tile),
            };
            watch(step, blank, next);
            let next = next.ok_or_else(|| match (step, step.direction()) {
                (Move::Push(_), _) => {
                    format!("move {number} pushes {step}, which is not beside the blank")
                }
                (_, Some(_)) => format!("move {number} ({step}) takes the blank off the board"),
                (Move::Letter(letter), None) => {
                    format!("move {number} is {letter:?}, not N, E, W or S")
                }
            })?;
            *tray.at(blank) = std::mem::take(tray.at(next));
            blank = next;
        }
        match tray.misplaced(goal).count() {
            0 => Ok(()),
            misplaced => Err(format!(
                "the board is not solved after {}: {} out of place",
                text::count(moves.len(), "move"),
                text::count(misplaced, "tile")
            )),
        }
    }
}

/// A row a line.
impl fmt::Display for Tray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.tiles.chunks(self.size.0)).try_for_each(|row| writeln!(f, "{}", row.iter().join(" ")))
    }
}
