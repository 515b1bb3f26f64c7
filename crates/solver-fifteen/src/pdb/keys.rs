//! Partitions of the tiles, and the keys that index their patterns' tables.
//!
//! The board's mirror image in the main diagonal is as far from the goal as the board is, so the
//! same tables give a second, reflected look-up. The board and its mirror image are its two views.

use puzzle_core::board::Board;

/// Three patterns of four tiles and one of three, each as the bit set of its tiles' homes.
pub type Partition = [u16; 4];

/// The goal's rows. The network is trained on these.
pub const ROWS: Partition = [0x000F, 0x00F0, 0x0F00, 0x7000];

/// The best that we found among the partitions into connected patterns. A proof takes under a
/// third of the work that it does with the goal's rows.
///
/// ```text
/// d d a a
/// b d a a
/// b b c c
/// b c c _
/// ```
pub const BLOCKS: Partition = [0x00CC, 0x1310, 0x6C00, 0x0023];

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
pub struct KeyTable([[Keys; 16]; 16]);

impl KeyTable {
    pub fn new(partition: Partition) -> KeyTable {
        let nibbles = nibbles(partition);
        let mut keys = [[Keys::default(); 16]; 16];
        for cell in 0..16 {
            for tile in 1..16 {
                let key = |(tile, cell): (usize, usize)| (cell as u64) << (4 * nibbles[tile]);
                keys[tile][cell] = Keys([(tile, cell), mirror(tile, cell)].map(key));
            }
        }
        KeyTable(keys)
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

/// The members of a bit set, lowest first.
pub fn members(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
