//! The network's input features: which rows of weights a board selects. Search and training share it.
//!
//! The network is convolutional. Every interior *vertex* of the grid, where four cells meet, has the
//! same hidden units, whose receptive field is the six rows and six columns around it. Along each
//! axis a cell is therefore in one of eight *zones*:
//!
//! ```text
//!     column   0   1   2   3   4 | 5   6   7   8   9        the vertex is at the bar
//!     zone     0   0   1   2   3 | 4   5   6   7   7
//! ```
//!
//! A tile adds one row of weights to a vertex's units, chosen by the zones of its cell and of its
//! home. A tile that is in an outer zone and belongs there need not pass the vertex, and adds
//! nothing. No weight depends on the size of the board, so one network serves every size.

use itertools::{Itertools, iproduct};

use super::puzzle::Puzzle;
use super::symmetry::Orbit;
use puzzle_core::size::Size;

pub const ZONES: usize = 8;
/// A vertex is the first or the second from one edge, or from the other, or between those.
const BANDS: usize = 5;

/// A table with a row of weights for each pair of classes: one across, and one down.
#[derive(Clone, Copy)]
pub struct Table {
    first: usize,
    classes: usize,
}

impl Table {
    const fn then(self, classes: usize) -> Table {
        let first = self.first + self.classes * self.classes;
        Table { first, classes }
    }

    pub fn row(self, across: usize, down: usize) -> usize {
        self.first + down * self.classes + across
    }

    fn orbits(self) -> impl Iterator<Item = Orbit> {
        let last = self.classes - 1;
        let firsts = (0..=last / 2).flat_map(|y| (0..=y).map(move |x| (x, y)));
        firsts.map(move |first| Orbit::new(first, last, |x, y| self.row(x, y)))
    }

    /// The terms of the vertices that have a class on both axes.
    fn terms(self, across: &[Option<usize>], down: &[Option<usize>]) -> Vec<Term> {
        let term = |(vertex, (&down, &across)): (usize, (&Option<usize>, &Option<usize>))| {
            Some(Term(vertex as u16, self.row(across?, down?) as u16))
        };
        iproduct!(down, across)
            .enumerate()
            .filter_map(term)
            .collect()
    }
}

pub const TILE: Table = Table {
    first: 0,
    classes: ZONES * ZONES,
};
pub const BLANK: Table = TILE.then(ZONES);
pub const BLANK_HOME: Table = BLANK.then(ZONES);
pub const BIAS: Table = BLANK_HOME.then(BANDS);

/// The last row holds what a tile costs beyond its distance: see [`cost_index`].
pub const COST_ROW: usize = BIAS.then(0).first;
pub const ROWS: usize = COST_ROW + 1;

/// Where [`COST_ROW`] has the cost of a tile so many columns and rows from home.
pub fn cost_index((columns, rows): (usize, usize)) -> usize {
    4 * columns.max(rows).min(7) + columns.min(rows).min(3)
}

/// Every row before [`COST_ROW`] is in one of these.
pub fn orbits() -> impl Iterator<Item = Orbit> {
    [TILE, BLANK, BLANK_HOME, BIAS]
        .into_iter()
        .flat_map(Table::orbits)
}

/// A vertex, and a row of weights that is added to it.
#[derive(Clone, Copy)]
pub struct Term(pub u16, pub u16);

/// The terms of one size of board. Its vertices count from 0 in reading order.
pub struct Layout {
    pub size: Size,
    /// By cell, then home: the distance, and the index in [`COST_ROW`].
    distances: Vec<(u8, u8)>,
    /// By cell, then home.
    tiles: Vec<Vec<Term>>,
    blanks: Vec<Vec<Term>>,
    /// By the blank's home.
    bases: Vec<Vec<Term>>,
}

impl Layout {
    pub fn new(size: Size) -> Layout {
        let Size { width, height } = size;
        let cells = || (0..size.cells()).map(|cell| size.coordinates(cell));
        let tiles = iproduct!(cells(), cells()).map(|(cell, home)| {
            TILE.terms(
                &tile_classes(width, cell.0, home.0),
                &tile_classes(height, cell.1, home.1),
            )
        });
        let blank_terms =
            |table: Table, (x, y)| table.terms(&blank_classes(width, x), &blank_classes(height, y));
        let distance_and_cost = |(cell, home)| {
            let cost = cost_index(size.gaps(cell, home));
            (size.distance(cell, home) as u8, cost as u8)
        };
        let biases = BIAS.terms(&bands(width), &bands(height));
        Layout {
            size,
            distances: iproduct!(0..size.cells(), 0..size.cells())
                .map(distance_and_cost)
                .collect(),
            tiles: tiles.collect(),
            blanks: cells().map(|cell| blank_terms(BLANK, cell)).collect(),
            bases: cells()
                .map(|home| [blank_terms(BLANK_HOME, home), biases.clone()].concat())
                .collect(),
        }
    }

    pub fn vertices(&self) -> usize {
        (self.size.width - 1) * (self.size.height - 1)
    }

    /// A tile's distance from its home, and the index of its cost in [`COST_ROW`].
    pub fn distance_and_cost(&self, cell: usize, home: usize) -> (u8, usize) {
        let (distance, cost) = self.distances[cell * self.size.cells() + home];
        (distance, cost.into())
    }

    pub fn tile(&self, cell: usize, home: usize) -> &[Term] {
        &self.tiles[cell * self.size.cells() + home]
    }

    pub fn blank(&self, cell: usize) -> &[Term] {
        &self.blanks[cell]
    }

    /// The terms of whatever is on a cell.
    pub fn on(&self, puzzle: &Puzzle, cell: usize) -> &[Term] {
        match cell == puzzle.blank {
            true => self.blank(cell),
            false => self.tile(cell, puzzle.home(cell)),
        }
    }

    /// All of a board's terms.
    pub fn all<'a>(&'a self, puzzle: &'a Puzzle) -> impl Iterator<Item = &'a [Term]> {
        let cells = (0..self.size.cells()).map(|cell| self.on(puzzle, cell));
        cells.chain([&self.bases[puzzle.blank_home()][..]])
    }
}

/// The zone in which a vertex sees a row or a column.
#[inline(always)]
pub fn zone(line: usize, vertex: usize) -> usize {
    (line + ZONES / 2 - 1).saturating_sub(vertex).min(ZONES - 1)
}

/// A tile's class along one axis, from the zones of its cell and of its home, if it has one.
pub fn tile_class(zone: usize, home: usize) -> Option<usize> {
    let is_far = zone == home && (zone == 0 || zone == ZONES - 1);
    (!is_far).then_some(ZONES * zone + home)
}

/// How each vertex along an axis of so many `lines` sees a tile, if it does.
fn tile_classes(lines: usize, line: usize, home: usize) -> Vec<Option<usize>> {
    let class = |vertex| tile_class(zone(line, vertex), zone(home, vertex));
    (0..lines - 1).map(class).collect_vec()
}

fn blank_classes(lines: usize, line: usize) -> Vec<Option<usize>> {
    (0..lines - 1)
        .map(|vertex| Some(zone(line, vertex)))
        .collect()
}

pub fn bands(lines: usize) -> Vec<Option<usize>> {
    let band = |from_start: usize| match lines - 2 - from_start {
        from_end if from_start < from_end => from_start.min(BANDS / 2),
        from_end => BANDS - 1 - from_end.min(BANDS / 2),
    };
    (0..lines - 1).map(band).map(Some).collect()
}
