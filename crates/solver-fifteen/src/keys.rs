//! Where a partition's tiles are, as the keys of its patterns' tables.
//!
//! The board's mirror image in the main diagonal is as far from the goal as the board is, so the
//! same tables can be asked about both views: if the patterns are rows, also by columns.

use puzzle_core::board::Board;

use crate::patterns::members;

/// Three patterns of four tiles and one of three, each as the bit set of its tiles' homes.
pub type Partition = [u16; 4];

/// The goal's rows. The network is trained on these.
pub const ROWS: Partition = [0x000F, 0x00F0, 0x0F00, 0x7000];

/// The cell of each tile, on the board and on its mirror image. Each 16 bits are the key of one
/// pattern's table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(16))]
pub struct Keys([u64; 2]);

impl Keys {
    #[inline(always)]
    pub fn key(&self, view: usize, pattern: usize) -> u16 {
        (self.0[view] >> (16 * pattern)) as u16
    }

    #[inline(always)]
    fn toggle(self, other: Keys) -> Keys {
        Keys([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

/// What each tile adds to the keys from each cell.
pub struct Keying([[Keys; 16]; 16]);

impl Keying {
    pub fn new(partition: Partition) -> Keying {
        let nibbles = nibbles(partition);
        let mut keys = [[Keys::default(); 16]; 16];
        for cell in 0..16 {
            for tile in 1..16 {
                let key = |(tile, cell): (usize, usize)| (cell as u64) << (4 * nibbles[tile]);
                keys[tile][cell] = Keys([(tile, cell), mirror(tile, cell)].map(key));
            }
        }
        Keying(keys)
    }

    #[inline(always)]
    pub fn keys(&self, board: Board) -> Keys {
        let mut keys = Keys::default();
        for cell in 0..16 {
            keys = keys.toggle(self.0[board.tile(cell) as usize][cell]);
        }
        keys
    }

    /// The keys after `tile` slides from one cell to another.
    #[inline(always)]
    pub fn slide(&self, keys: Keys, tile: usize, from: usize, to: usize) -> Keys {
        keys.toggle(self.0[tile][from]).toggle(self.0[tile][to])
    }
}

/// For each tile, which four bits of a view's keys hold its cell.
pub fn nibbles(partition: Partition) -> [usize; 16] {
    let mut nibbles = [0; 16];
    let homes = partition.iter().flat_map(|&homes| members(homes));
    for (nibble, home) in homes.enumerate() {
        nibbles[home + 1] = nibble;
    }
    nibbles
}

/// What a tile on a cell becomes in the board's mirror image. The blank stays the blank.
pub fn mirror(tile: usize, cell: usize) -> (usize, usize) {
    let flip = |cell: usize| cell % 4 * 4 + cell / 4;
    ((flip((tile + 15) % 16) + 1) % 16, flip(cell))
}
