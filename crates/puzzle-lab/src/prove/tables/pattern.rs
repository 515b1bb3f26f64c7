//! A pattern, which is a set of tiles with its own database, and the indexing of that database.

use std::ops::Range;
use std::sync::Arc;

use super::permutation::{Permutation, Ranking, factorial};
use super::placement::{Numbering, Placement, Regions};
use crate::prove::grid::{Cells, Grid};

/// The layout that the databases of all patterns with as many tiles share: a line for each
/// permutation of the tiles, with a bit for each placement.
pub struct Index {
    pub grid: Grid,
    pub tiles: usize,
    pub ranking: Ranking,
    pub numbering: Numbering,
    line_bits: usize,
}

impl Index {
    pub fn new(grid: Grid, tiles: usize) -> Index {
        let numbering = Numbering::new(grid, tiles);
        Index {
            grid,
            tiles,
            ranking: Ranking::new(tiles),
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
pub struct State {
    occupied: Cells,
    /// The permutation in 24 bits, and the distance above it.
    rest: u32,
}

impl State {
    /// A state whose distance is not yet known. The tiles are numbered in the order of their homes.
    pub fn new(occupied: Cells, permutation: Permutation) -> State {
        let rest = permutation.0;
        State { occupied, rest }
    }

    #[inline(always)]
    fn permutation(self) -> Permutation {
        Permutation(self.rest & 0xFF_FFFF)
    }

    #[inline(always)]
    pub fn distance(self) -> u8 {
        (self.rest >> 24) as u8
    }

    /// The state after a tile moves from `source` to `target`, supposing that the distance rises.
    #[inline(always)]
    pub fn slide(self, source: usize, target: usize) -> State {
        let (from, to) = reordering(self.occupied, source, target);
        State {
            occupied: self.occupied ^ 1 << source ^ 1 << target,
            rest: Permutation(self.rest)
                .moved(from, to)
                .0
                .wrapping_add(1 << 24),
        }
    }

    /// Corrects the distance after a slide, given the new entry. Returns whether it did rise.
    #[inline(always)]
    pub fn correct(&mut self, entry: u32) -> bool {
        let error = (entry << 25 ^ self.rest) & 2 << 24;
        self.rest = self.rest.wrapping_sub(error);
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

/// A look-up in two steps, so that many can wait for memory together.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    /// Where the entry's line starts, in bits.
    line: usize,
    regions: Regions<'a>,
}

impl Lookup<'_> {
    pub const NONE: Lookup<'static> = Lookup {
        line: 0,
        regions: Regions::NONE,
    };

    /// Where the entry is, in bits.
    #[inline(always)]
    pub fn entry(self, blank: usize) -> usize {
        self.line + self.regions.number(blank)
    }
}

#[inline(always)]
pub fn bit(bytes: &[u8], entry: usize) -> u32 {
    u32::from(bytes[entry / 8]) >> (entry % 8) & 1
}

/// Where a database is among the others, and how it is indexed.
#[derive(Clone, Copy)]
pub struct Database<'a> {
    index: &'a Index,
    /// In bits.
    start: usize,
}

impl<'a> Database<'a> {
    #[inline(always)]
    pub fn look_up(self, state: State) -> Lookup<'a> {
        let Database { index, start } = self;
        Lookup {
            line: start + index.ranking.rank(state.permutation()) * index.line_bits,
            regions: index.numbering.regions(state.occupied),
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
        let mut state = state.slide(source, target);
        state.correct(bit(bytes, self.database().look_up(state).entry(source)));
        state
    }

    /// Fills in the distance of a new state, by walking down the database to the goal.
    pub fn measure(&self, bytes: &[u8], start: State, mut blank: usize) -> State {
        let (grid, sorted) = (self.index.grid, Permutation::sorted(self.index.tiles));
        // Every slide changes the count of tiles on dark cells by one. With the entry, that gives
        // the distance modulo 4, which is enough to tell which way is down.
        let parity = ((start.occupied ^ self.goal.occupied) & grid.dark_cells()).count_ones() % 2;
        let mut state = start;
        state.rest |= (2 * bit(bytes, self.database().look_up(start).entry(blank)) + parity) << 24;
        for distance in 0..u8::MAX {
            let placement = Placement::new(grid, state.occupied, blank);
            if (placement, state.permutation()) == (self.goal, sorted) {
                let rest = start.rest | u32::from(distance) << 24;
                return State { rest, ..start };
            }
            (state, blank) = (placement.slides(grid))
                .map(|(source, target)| (self.step(bytes, state, source, target), source))
                .find(|(next, _)| next.distance() == state.distance().wrapping_sub(1))
                .expect("every entry but the goal has a neighbour that is nearer");
        }
        unreachable!("a database leads down to the goal")
    }
}
