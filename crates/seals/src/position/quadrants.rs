//! How many seals stand in each quadrant around the transmitter.
//!
//! A seal lands between its own cell and its blocker's, so a quadrant that is empty stays empty.
//! The last slide needs Daddy on one side of the transmitter and a blocker on the other, and each of
//! them lies in two of the quadrants that are counted for its axis. So all four must hold a seal.
//!
//! ```text
//! for a vertical last slide     for a horizontal one
//!        1  12  2                    1   #   2
//!        #   *  #                   13   *  24
//!        3  34  4                    3   #   4
//! ```

use super::cell::{Axis, Cell};

/// Eight counts of a byte each, the four for a vertical last slide in the low half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quadrants(u64);

impl Quadrants {
    pub(super) fn add(&mut self, cell: Cell, transmitter: Cell) {
        self.0 += ones(cell, transmitter);
    }

    pub(super) fn subtract(&mut self, cell: Cell, transmitter: Cell) {
        self.0 -= ones(cell, transmitter);
    }

    /// Whether a slide along `axis` can ever end on the transmitter.
    pub(crate) fn surround(self, axis: Axis) -> bool {
        let counts = (self.0 >> (32 * axis as u32)) as u32;
        counts.wrapping_add(0x7F7F_7F7F) & 0x8080_8080 == 0x8080_8080
    }

    pub(crate) fn counts(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

/// A 1 in the byte of each quadrant that holds `cell`.
#[inline]
fn ones(cell: Cell, transmitter: Cell) -> u64 {
    #[rustfmt::skip]
    const BY_SIDE: [[u64; 3]; 3] = [
        [0x0000_0001_0000_0001, 0x0000_0000_0000_0101, 0x0001_0000_0000_0100],
        [0x0000_0101_0000_0000, 0,                     0x0101_0000_0000_0000],
        [0x0000_0100_0001_0000, 0x0000_0000_0101_0000, 0x0100_0000_0100_0000],
    ];
    let side = |axis| ((cell.along(axis) - transmitter.along(axis)).signum() + 1) as usize;
    BY_SIDE[side(Axis::Vertical)][side(Axis::Horizontal)]
}
