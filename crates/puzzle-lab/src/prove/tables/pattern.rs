//! A pattern, which is a set of tiles with its own database, and the indexing of that database.

use std::ops::Range;
use std::sync::Arc;

use super::permutation::{Reorderings, factorial};
use super::placement::{Numbering, Placement, Regions};
use crate::prove::grid::{Cells, Grid};

/// The layout that the databases of all patterns with as many tiles share: a line for each
/// permutation of the tiles, with a bit for each placement.
pub struct Index {
    pub grid: Grid,
    pub tiles: usize,
    pub reorderings: Reorderings,
    pub numbering: Numbering,
    line_bits: usize,
}

impl Index {
    pub fn new(grid: Grid, tiles: usize) -> Index {
        let numbering = Numbering::new(grid, tiles);
        Index {
            grid,
            tiles,
            reorderings: Reorderings::new(tiles, grid.width - 1),
            line_bits: numbering.count().next_multiple_of(64),
            numbering,
        }
    }

    pub fn line_bytes(&self) -> usize {
        self.line_bits / 8
    }

    /// The size of one database.
    pub fn bytes(&self) -> usize {
        factorial(self.tiles) * self.line_bytes()
    }

    pub fn entries(&self) -> u64 {
        (factorial(self.tiles) * self.numbering.count()) as u64
    }
}

/// Where a pattern's tiles are, and how many moves they need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct State {
    occupied: Cells,
    /// That of the tiles' permutation. They are numbered in the order of their homes.
    rank: u16,
    pub distance: u16,
}

impl State {
    #[inline(always)]
    pub fn to_words(self) -> [u32; 2] {
        let rest = u32::from(self.distance) << 16 | u32::from(self.rank);
        [self.occupied, rest]
    }

    #[inline(always)]
    pub fn from_words([occupied, rest]: [u32; 2]) -> State {
        State {
            occupied,
            rank: rest as u16,
            distance: (rest >> 16) as u16,
        }
    }

    /// Corrects the distance after a slide, given the new entry. Returns whether it did rise.
    #[inline(always)]
    pub fn correct(&mut self, entry: u16) -> bool {
        let error = (entry << 1 ^ self.distance) & 2;
        self.distance = self.distance.wrapping_sub(error);
        error == 0
    }
}

/// How many other tiles precede one in reading order, before it moves and after.
#[inline(always)]
pub fn reordering(occupied: Cells, source: usize, target: usize) -> (usize, usize) {
    let before = |set: Cells, cell: usize| (set & !(Cells::MAX << cell)).count_ones() as usize;
    (
        before(occupied, source),
        before(occupied ^ 1 << source, target),
    )
}

/// The look-up after a move. It takes two steps, so that many can wait for memory together.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    /// Where the line for the permutation starts, in bits.
    line: usize,
    regions: Regions<'a>,
    blank: usize,
}

impl Lookup<'_> {
    pub const NONE: Lookup<'static> = Lookup {
        line: 0,
        regions: Regions::NONE,
        blank: 0,
    };

    /// The second step: where the entry is, in bits.
    #[inline(always)]
    pub fn entry(&self) -> usize {
        self.line + self.regions.number(self.blank)
    }
}

#[inline(always)]
pub fn bit(bytes: &[u8], entry: usize) -> u16 {
    (u32::from(bytes[entry / 8]) >> (entry % 8) & 1) as u16
}

/// Where a database is among the others, and how it is indexed.
#[derive(Clone, Copy)]
pub struct Database<'a> {
    index: &'a Index,
    /// In bits.
    start: usize,
}

impl<'a> Database<'a> {
    /// The first step, as a tile moves from `source` into the blank at `target`. Until
    /// [`State::correct`], the new state supposes that the distance rises.
    #[inline(always)]
    pub fn slide(self, state: &State, source: usize, target: usize) -> (State, Lookup<'a>) {
        let (from, to) = reordering(state.occupied, source, target);
        let state = State {
            occupied: state.occupied ^ 1 << source ^ 1 << target,
            rank: self.index.reorderings.apply(state.rank, from, to),
            distance: state.distance.wrapping_add(1),
        };
        (state, self.lookup(&state, source))
    }

    #[inline(always)]
    fn lookup(self, state: &State, blank: usize) -> Lookup<'a> {
        Lookup {
            line: self.start + usize::from(state.rank) * self.index.line_bits,
            regions: self.index.numbering.regions(state.occupied),
            blank,
        }
    }
}

/// A set of tiles. An entry of its database is bit 1 of the number of moves that they need.
pub struct Pattern {
    pub goal: Placement,
    pub index: Arc<Index>,
    /// Where its database lies among the others.
    pub bytes: Range<usize>,
}

impl Pattern {
    pub fn new(goal: Placement, index: Arc<Index>, start: usize) -> Pattern {
        let bytes = start..start + index.bytes();
        Pattern { goal, index, bytes }
    }

    pub fn database(&self) -> Database<'_> {
        let (index, start) = (&*self.index, 8 * self.bytes.start);
        Database { index, start }
    }

    /// The state after a tile moves from `source` into the blank at `target`.
    pub fn step(&self, bytes: &[u8], state: State, source: usize, target: usize) -> State {
        let (mut state, lookup) = self.database().slide(&state, source, target);
        state.correct(bit(bytes, lookup.entry()));
        state
    }

    /// A state from scratch. Its distance is found by walking down the database to the goal.
    pub fn state(&self, bytes: &[u8], occupied: Cells, rank: u16, mut blank: usize) -> State {
        let grid = self.index.grid;
        let start = State {
            occupied,
            rank,
            distance: 0,
        };
        // Every slide changes the count of tiles on dark cells by one. With the entry, that gives
        // the distance modulo 4, which is enough to tell which way is down.
        let parity = ((occupied ^ self.goal.occupied) & grid.dark_cells()).count_ones() as u16 % 2;
        let entry = self.database().lookup(&start, blank).entry();
        let mut state = start;
        state.distance = 2 * bit(bytes, entry) + parity;
        for distance in 0..u16::MAX {
            let placement = Placement::new(grid, state.occupied, blank);
            if (placement, state.rank) == (self.goal, 0) {
                return State { distance, ..start };
            }
            (state, blank) = (placement.slides(grid))
                .map(|(source, target)| (self.step(bytes, state, source, target), source))
                .find(|(next, _)| next.distance == state.distance.wrapping_sub(1))
                .expect("every entry but the goal has a neighbour that is nearer");
        }
        unreachable!("a database leads down to the goal")
    }
}
