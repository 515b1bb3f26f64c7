//! The grid, its reader and the shove.

use std::fmt;

use itertools::{Itertools, iproduct};

use crate::{Direction, Rng};
use crate::{InputError, text};

const MAX_SIDE: usize = 1 << 16;

/// A rectangle of tiles and empty cells, at least 1×1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    width: usize,
    cells: Vec<bool>,
}

impl Grid {
    /// The grid with a tile wherever `is_tile(column, row)`, asked in reading order.
    ///
    /// # Panics
    /// If a side is 0.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut is_tile: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        assert!(width > 0 && height > 0, "a grid is at least 1×1");
        let cells = iproduct!(0..height, 0..width).map(|(row, column)| is_tile(column, row));
        Self {
            width,
            cells: cells.collect(),
        }
    }

    /// Reads rows of `T` and `E`, in either case, with or without spaces between the cells.
    pub fn parse(input: impl AsRef<[u8]>) -> Result<Self, InputError> {
        let input = text::decode_input(input.as_ref())?;
        let (mut width, mut cells) = (0, Vec::new());
        for (row, line) in text::lines(&input).enumerate() {
            for symbol in line.text.chars().filter(|symbol| !symbol.is_whitespace()) {
                cells.push(match symbol {
                    'T' | 't' => true,
                    'E' | 'e' => false,
                    _ => return Err(line.error(format!("{symbol:?} is neither T nor E"))),
                });
            }
            let length = cells.len() - row * width;
            if row == 0 {
                width = length;
            } else if length != width {
                let found = text::count(length, "cell");
                return Err(line.error(format!("{found}, but the first row has {width}")));
            }
            if width > MAX_SIDE || row == MAX_SIDE {
                return Err(line.error(format!("a side is longer than {MAX_SIDE} cells")));
            }
        }
        if cells.is_empty() {
            return Err(InputError::without_line("the grid is empty"));
        }
        Ok(Self { width, cells })
    }

    /// A grid of this size. The share of tiles is itself random, so sparse and packed grids occur.
    pub fn random(rng: &mut Rng, width: usize, height: usize) -> Self {
        let percent = rng.within(10..=90);
        Self::from_fn(width, height, |_, _| rng.below(100) < percent)
    }

    /// Every grid with sides up to these: 26 grids for 2×2.
    ///
    /// # Panics
    /// If the largest has 64 cells or more.
    pub fn all_up_to(width: usize, height: usize) -> impl Iterator<Item = Self> {
        assert!(width * height < 64, "too many grids to list");
        iproduct!(1..=width, 1..=height).flat_map(|(width, height)| {
            (0..1_u64 << (width * height)).map(move |bits| {
                Self::from_fn(width, height, |column, row| {
                    bits >> (row * width + column) & 1 == 1
                })
            })
        })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// Whether the cell holds a tile.
    ///
    /// # Panics
    /// If the cell lies outside the grid.
    pub fn is_tile(&self, column: usize, row: usize) -> bool {
        assert!(column < self.width, "the grid has no column {column}");
        self.cells[row * self.width + column]
    }

    /// The grid after every tile has slid as far as it goes.
    pub fn shove(&self, direction: Direction) -> Self {
        let mut cells = vec![false; self.cells.len()];
        self.slide_tiles(direction, |_, to| cells[to] = true);
        Self {
            width: self.width,
            cells,
        }
    }

    /// Tells `slide` the cell that each tile leaves and the cell where it stops.
    pub(super) fn slide_tiles(&self, direction: Direction, mut slide: impl FnMut(usize, usize)) {
        let (width, height) = (self.width, self.height());
        let (lanes, length) = match direction {
            Direction::Up | Direction::Down => (width, height),
            Direction::Left | Direction::Right => (height, width),
        };
        for lane in 0..lanes {
            let from_wall = (0..length).map(|distance| match direction {
                Direction::Up => distance * width + lane,
                Direction::Down => (height - 1 - distance) * width + lane,
                Direction::Left => lane * width + distance,
                Direction::Right => lane * width + width - 1 - distance,
            });
            // The tile nearest to the wall takes the first cell, the next tile the second.
            let tiles = from_wall.clone().filter(|&cell| self.cells[cell]);
            tiles.zip(from_wall).for_each(|(from, to)| slide(from, to));
        }
    }
}

/// One line of `T` and `E` a row.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.chunks(self.width).try_for_each(|row| {
            writeln!(
                f,
                "{}",
                row.iter()
                    .map(|&tile| if tile { 'T' } else { 'E' })
                    .format("")
            )
        })
    }
}
