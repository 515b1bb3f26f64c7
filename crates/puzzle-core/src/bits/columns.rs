//! Counts down the columns of a grid that arrives a row at a time.

use super::BitRow;

/// How many cells are set in each column, counted 64 columns at a time.
///
/// The counts are bit-sliced: a row kept at level `k` adds 2ᵏ to each column where it has a bit. A
/// level keeps at most two rows. When a third arrives, a full adder leaves their sum there and
/// sends the carry a level up. So a row costs one adder on average, and `h` rows take
/// 2 log₂ `h` rows of memory.
///
/// ```
/// use puzzle_core::bits::{BitRow, ColumnCounts};
///
/// // # # .
/// // # . .
/// // # # .
/// let mut columns = ColumnCounts::new(3);
/// for word in [0b011, 0b001, 0b011] {
///     columns.add(BitRow::from_words(vec![word], 3));
/// }
/// assert_eq!(columns.totals(), [3, 2, 0]);
/// ```
#[derive(Clone, Debug)]
pub struct ColumnCounts {
    width: usize,
    levels: Vec<Vec<Vec<u64>>>,
}

impl ColumnCounts {
    /// The counts of `width` columns, before any row.
    pub fn new(width: usize) -> ColumnCounts {
        let levels = Vec::new();
        ColumnCounts { width, levels }
    }

    /// Counts a row.
    ///
    /// # Panics
    /// If the row has another width.
    pub fn add(&mut self, row: BitRow) {
        assert_eq!(row.width(), self.width);
        let mut carry = row.into_words();
        for level in &mut self.levels {
            if level.len() < 2 {
                return level.push(carry);
            }
            let second = level.remove(1);
            for ((sum, b), c) in level[0].iter_mut().zip(second).zip(&mut carry) {
                let half = *sum ^ b;
                (*sum, *c) = (half ^ *c, *sum & b | half & *c);
            }
        }
        self.levels.push(vec![carry]);
    }

    /// The count of each column, from the first.
    pub fn totals(&self) -> Vec<usize> {
        let mut totals = vec![0; self.width];
        for (power, level) in self.levels.iter().enumerate() {
            for words in level {
                for (x, total) in totals.iter_mut().enumerate() {
                    *total += ((words[x / 64] >> (x % 64) & 1) as usize) << power;
                }
            }
        }
        totals
    }
}
