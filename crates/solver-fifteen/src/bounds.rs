//! Two lower bounds on a board's distance from the goal: by rows, and by columns.
//!
//! The goal's four rows are the patterns. The board's mirror image in the main diagonal is as far
//! from the goal as the board is, so the same tables, asked about it, stand for the columns.

use std::convert::TryInto;

use puzzle_core::board::Board;

use crate::patterns::{self, Table};

/// The cell of each tile, on the board and on its mirror image. Tile `t` is bits `4t - 4..4t`, so
/// each 16 bits are the key of one row's table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(16))]
pub struct Keys([u64; 2]);

impl Keys {
    #[inline(always)]
    fn toggle(self, other: Keys) -> Keys {
        Keys([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

pub struct Bounds {
    tables: Box<[Table; 4]>,
    /// By cell, then tile.
    keys: [[Keys; 16]; 16],
}

impl Bounds {
    pub fn new() -> Bounds {
        let mut tables = vec![[0; 1 << 16]; 4].into_boxed_slice();
        patterns::build::<4>(&[0x000F, 0x00F0, 0x0F00], &mut tables[..3]);
        patterns::build::<3>(&[0x7000], &mut tables[3..]);
        let mut keys = [[Keys::default(); 16]; 16];
        for cell in 0..16 {
            for tile in 1..16 {
                let views = [(tile, cell), mirror(tile, cell)];
                keys[cell][tile] = Keys(views.map(|(tile, cell)| (cell as u64) << (4 * tile - 4)));
            }
        }
        let tables = tables.try_into().expect("there are four");
        Bounds { tables, keys }
    }

    #[inline(always)]
    pub fn keys(&self, board: Board) -> Keys {
        let mut keys = Keys::default();
        for cell in 0..16 {
            keys = keys.toggle(self.keys[cell][board.tile(cell) as usize]);
        }
        keys
    }

    /// The keys after `tile` slides from one cell to another.
    #[inline(always)]
    pub fn slide(&self, keys: Keys, tile: usize, from: usize, to: usize) -> Keys {
        keys.toggle(self.keys[from][tile])
            .toggle(self.keys[to][tile])
    }

    /// Both bounds. They are zero only for the goal.
    #[inline(always)]
    pub fn look_up(&self, keys: Keys) -> [usize; 2] {
        let mut bounds = [0; 2];
        for view in 0..2 {
            for row in 0..4 {
                bounds[view] +=
                    self.tables[row][(keys.0[view] >> (16 * row)) as u16 as usize] as usize;
            }
        }
        bounds
    }
}

/// What a tile on a cell becomes in the board's mirror image. The blank stays the blank.
pub fn mirror(tile: usize, cell: usize) -> (usize, usize) {
    let flip = |cell: usize| cell % 4 * 4 + cell / 4;
    ((flip((tile + 15) % 16) + 1) % 16, flip(cell))
}
