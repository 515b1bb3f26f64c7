//! The map, and the slide of a seal.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashSet;

use crate::Direction;
pub(super) use crate::direction::Place;

pub(super) const DADDY: char = 'D';

/// An iceberg and the seals that are still on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    pub(super) width: usize,
    pub(super) height: usize,
    /// In reading order. The cells under the seals and the transmitter are ice, the border is not.
    pub(super) ice: Vec<bool>,
    pub(super) transmitter: Place,
    pub(super) seals: BTreeMap<char, Place>,
}

/// How a move ends, with the column and the row, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slide {
    /// The seal rests here, which is where it began if it was blocked at once.
    Rests(usize, usize),
    /// The seal fell into this cell of the sea.
    Drowns(usize, usize),
}

impl Map {
    /// The number of columns and of rows, the sea border included.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// The transmitter's column and row, from 0.
    pub fn transmitter(&self) -> (usize, usize) {
        self.transmitter
    }

    /// Each living seal with its column and row, from 0: Daddy, then `a` to `z`.
    pub fn seals(&self) -> impl Iterator<Item = (char, (usize, usize))> {
        self.seals.iter().map(|(&name, &place)| (name, place))
    }

    /// Whether Daddy rests on the transmitter.
    pub fn is_solved(&self) -> bool {
        self.seals.get(&DADDY) == Some(&self.transmitter)
    }

    /// Slides a seal. `None` if no living seal has that name.
    pub fn slide(&mut self, seal: char, direction: Direction) -> Option<Slide> {
        let from = self.seals.remove(&seal)?;
        // A set, so that a long slide does not ask every seal at every cell.
        let others: FxHashSet<Place> = self.seals.values().copied().collect();
        let slide = self.trace(from, direction, |place| others.contains(&place));
        if let Slide::Rests(column, row) = slide {
            self.seals.insert(seal, (column, row));
        }
        Some(slide)
    }

    /// Moves one cell at a time, until the next cell holds a seal or is sea.
    pub(super) fn trace(
        &self,
        mut place: Place,
        direction: Direction,
        holds_seal: impl Fn(Place) -> bool,
    ) -> Slide {
        loop {
            let next = self.beside(place, direction);
            if !self.is_ice(next) {
                return Slide::Drowns(next.0, next.1);
            }
            if holds_seal(next) {
                return Slide::Rests(place.0, place.1);
            }
            place = next;
        }
    }

    /// The neighbour of a cell of ice.
    pub(super) fn beside(&self, place: Place, direction: Direction) -> Place {
        direction
            .step(place, self.size())
            .expect("the border is sea")
    }

    pub(super) fn index(&self, (column, row): Place) -> usize {
        row * self.width + column
    }

    pub(super) fn is_ice(&self, place: Place) -> bool {
        self.ice[self.index(place)]
    }

    pub(super) fn seal_at(&self, place: Place) -> Option<char> {
        self.seals()
            .find_map(|(name, at)| (at == place).then_some(name))
    }
}

/// The statement's format. A seal that rests on the transmitter hides it.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut symbols: Vec<char> = self
            .ice
            .iter()
            .map(|&ice| if ice { '#' } else { '.' })
            .collect();
        symbols[self.index(self.transmitter)] = '*';
        for (name, place) in self.seals() {
            symbols[self.index(place)] = name;
        }
        writeln!(f, "{},{}", self.width, self.height)?;
        symbols
            .chunks(self.width)
            .try_for_each(|row| writeln!(f, "{}", String::from_iter(row)))
    }
}
