//! A rectangle of up to 25 cells: its sets of cells as bitboards, and its symmetries.

use std::fmt;

use itertools::iproduct;
use puzzle_core::direction::Direction;

/// The size of the largest board. At five bits a cell, it fits in 128 bits.
pub const MAX_CELLS: usize = 25;

/// A set of cells, with bit `i` for cell `i`.
pub type Cells = u32;

/// The members of a set, in ascending order.
pub fn members(mut set: Cells) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let cell = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(cell)
    })
}

/// A board's columns and rows. Its cells count from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    first_column: Cells,
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Grid {
        assert!(width.min(height) >= 2 && width * height <= MAX_CELLS);
        Grid {
            width,
            height,
            first_column: (0..height).map(|row| 1 << (row * width)).sum(),
        }
    }

    pub fn cells(self) -> usize {
        self.width * self.height
    }

    pub fn all(self) -> Cells {
        (1 << self.cells()) - 1
    }

    /// The same rectangle, turned if need be so that it is no wider than high.
    pub fn upright(self) -> Grid {
        Grid::new(self.width.min(self.height), self.width.max(self.height))
    }

    pub fn distance(self, a: usize, b: usize) -> usize {
        (a % self.width).abs_diff(b % self.width) + (a / self.width).abs_diff(b / self.width)
    }

    /// The cells that a chessboard has in the colour of the first.
    pub fn dark_cells(self) -> Cells {
        let dark = (0..self.cells()).filter(|&cell| self.distance(0, cell).is_multiple_of(2));
        dark.map(|cell| 1 << cell).sum()
    }

    fn shifted(self, set: Cells, direction: Direction) -> Cells {
        self.all()
            & match direction {
                Direction::Up => set >> self.width,
                Direction::Down => set << self.width,
                Direction::Left => (set & !self.first_column) >> 1,
                Direction::Right => set << 1 & !self.first_column,
            }
    }

    pub fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        members(self.shifted(1 << cell, direction)).next()
    }

    /// The cells next to any cell of `set`.
    pub fn neighbours(self, set: Cells) -> Cells {
        (Direction::ALL.iter()).fold(0, |all, &direction| all | self.shifted(set, direction))
    }

    /// The cells that can be reached from `start` without crossing an `occupied` one.
    pub fn region(self, start: usize, occupied: Cells) -> Cells {
        let mut region = 1 << start;
        loop {
            let grown = region | self.neighbours(region) & !occupied;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// The eight ways to reflect and turn this grid, each with the width of the result.
    pub fn orientations(self) -> impl Iterator<Item = (Symmetry, usize)> {
        let Grid { width, height, .. } = self;
        let both = [false, true];
        iproduct!(both, both, both).map(move |(transpose, flip_columns, flip_rows)| {
            let mut images = [0; 32];
            for (image, (y, x)) in images.iter_mut().zip(iproduct!(0..height, 0..width)) {
                let x = if flip_columns { width - 1 - x } else { x };
                let y = if flip_rows { height - 1 - y } else { y };
                *image = if transpose {
                    x * height + y
                } else {
                    y * width + x
                } as u8;
            }
            (Symmetry(images), if transpose { height } else { width })
        })
    }

    /// The ways to lay this grid on `other`: eight for a square and four for an oblong.
    pub fn symmetries(self, other: Grid) -> impl Iterator<Item = Symmetry> {
        (self.orientations())
            .filter_map(move |(symmetry, width)| (width == other.width).then_some(symmetry))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// A rotation or a reflection, as the image of each cell.
#[derive(Clone, Copy)]
pub struct Symmetry([u8; 32]);

impl Symmetry {
    #[inline(always)]
    pub fn cell(&self, cell: usize) -> usize {
        usize::from(self.0[cell % 32])
    }

    pub fn cells(&self, set: Cells) -> Cells {
        members(set).map(|cell| 1 << self.cell(cell)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_does_not_wrap_round_the_edge() {
        let (grid, second_column) = (Grid::new(4, 4), 0x2222);
        assert_eq!(grid.region(4, second_column), 0x1111);
        assert_eq!(grid.region(3, second_column), 0xCCCC);
    }

    #[test]
    fn symmetries_keep_distances() {
        for (grid, count) in [(Grid::new(5, 5), 8), (Grid::new(12, 2), 4)] {
            let (upright, cells) = (grid.upright(), 0..grid.cells());
            assert_eq!(grid.symmetries(upright).count(), count);
            for (symmetry, a, b) in iproduct!(grid.symmetries(upright), cells.clone(), cells) {
                let distance = upright.distance(symmetry.cell(a), symmetry.cell(b));
                assert_eq!(distance, grid.distance(a, b));
            }
        }
    }
}
