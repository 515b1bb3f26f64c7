//! The 15-puzzle's board in one word.

use std::io::Read;

use crate::direction::Direction;
use crate::text::InputError;
use crate::tiles;

/// A 4×4 board. The tile on cell `i`, in reading order, is bits `4i..4i + 4`; the blank is 0.
///
/// ```
/// use puzzle_core::board::Board;
/// use puzzle_core::direction::Direction;
///
/// let board = Board::read(
///     " 1  2  3  4
///       5  6  7  8
///       9 10 11  _
///      13 14 15 12"
///         .as_bytes(),
/// )?;
/// assert_eq!(board.bits(), 0xCFED_0BA9_8765_4321);
/// assert_eq!(board.slide(Direction::Down), Some(Board::GOAL));
/// assert_eq!(board.slide(Direction::Right), None);
/// # Ok::<(), puzzle_core::text::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(u64);

impl Board {
    /// Tiles 1 to 15 in reading order, then the blank.
    pub const GOAL: Board = Board(0x0FED_CBA9_8765_4321);

    /// Reads an input that holds one board, saved in any way that [`tiles`] describes.
    pub fn read(input: impl Read) -> Result<Board, InputError> {
        let tiles = tiles::read_4x4(input)?;
        let bits = tiles.iter().rev().fold(0, |b, &t| b << 4 | u64::from(t));
        Ok(Board(bits))
    }

    /// The board with these tiles in reading order, unless they are not 0 to 15, once each.
    pub fn from_tiles(tiles: [u8; 16]) -> Option<Board> {
        let bits = tiles.iter().rev().fold(0, |b, &t| b << 4 | u64::from(t));
        (0..16).all(|t| tiles.contains(&t)).then_some(Board(bits))
    }

    /// The packed word.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The tile on `cell`, which is below 16.
    #[inline]
    pub const fn tile(self, cell: usize) -> u8 {
        (self.0 >> (4 * cell) & 15) as u8
    }

    /// The tiles in reading order.
    pub fn tiles(self) -> [u8; 16] {
        std::array::from_fn(|cell| self.tile(cell))
    }

    /// The cell of `tile`, which is below 16.
    #[inline]
    pub const fn cell(self, tile: u8) -> usize {
        // Subtracting 1 from every nibble borrows first at the one that is zero.
        const ONES: u64 = 0x1111_1111_1111_1111;
        let bits = self.0 ^ (ONES * tile as u64);
        (bits.wrapping_sub(ONES) & !bits & ONES << 3).trailing_zeros() as usize / 4
    }

    /// The cell of the blank.
    #[inline]
    pub const fn blank(self) -> usize {
        self.cell(0)
    }

    /// The board with the contents of two cells, each below 16, exchanged.
    #[inline]
    pub const fn swap(self, first: usize, second: usize) -> Board {
        let change = (self.tile(first) ^ self.tile(second)) as u64;
        Board(self.0 ^ change << (4 * first) ^ change << (4 * second))
    }

    /// The cell next to `cell`, unless that is off the board.
    #[inline]
    pub const fn neighbour(cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up if cell >= 4 => Some(cell - 4),
            Direction::Down if cell < 12 => Some(cell + 4),
            Direction::Left if cell % 4 != 0 => Some(cell - 1),
            Direction::Right if cell % 4 != 3 => Some(cell + 1),
            _ => None,
        }
    }

    /// The board after the blank moves one cell, unless that is off the board.
    #[inline]
    pub fn slide(self, direction: Direction) -> Option<Board> {
        let blank = self.blank();
        Some(self.swap(blank, Board::neighbour(blank, direction)?))
    }

    /// Whether the goal can be reached.
    ///
    /// A sideways move keeps the tiles' order. A vertical one carries a tile past three others and
    /// changes the blank's row, so inversions plus that row keep their parity: odd, in the goal.
    pub fn is_solvable(self) -> bool {
        let tiles = self.tiles();
        let smaller_after = |cell: usize| {
            let smaller = |&&other: &&u8| other != 0 && other < tiles[cell];
            tiles[cell..].iter().filter(smaller).count()
        };
        ((0..16).map(smaller_after).sum::<usize>() + self.blank() / 4) % 2 == 1
    }
}
