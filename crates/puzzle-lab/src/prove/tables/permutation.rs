//! The permutation of a pattern's tiles in reading order, held as its lexicographic rank.

use itertools::{Itertools, iproduct};

/// With no more tiles than this, a rank has 16 bits.
const MAX_TILES: usize = 8;

pub fn factorial(size: usize) -> usize {
    (1..=size).product()
}

/// The rank of the order in which `items` come, by their Lehmer code. Sorted items have rank 0.
pub fn rank(items: &[usize]) -> u16 {
    let digit = |at: usize| items[at..].iter().filter(|&&it| it < items[at]).count();
    (0..items.len()).fold(0, |rank, at| rank * (items.len() - at) + digit(at)) as u16
}

/// How a rank changes when one tile is taken out of the permutation and put in elsewhere.
///
/// Only the Lehmer digits from its old position to its new one change, and the change depends on
/// them alone. So the tables have a few thousand entries in all, and stay in the nearest cache.
pub struct Reorderings {
    /// At `8 * from + to`.
    digits: [Digits; MAX_TILES * MAX_TILES],
    /// Only the start is used. The fixed size spares a bounds check.
    changes: [u16; 1 << 15],
}

/// A run of digits, which two multiplications cut out of a rank (Lemire's way to a remainder).
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Digits {
    /// 2^32 over the weight of the digit before the run, rounded up.
    reciprocal: u32,
    /// How many values the run has, and where their changes start.
    values: u32,
    start: u32,
}

impl Reorderings {
    /// Those of `size` tiles, of which one passes at most `reach` others.
    pub fn new(size: usize, reach: usize) -> Reorderings {
        assert!(size <= MAX_TILES);
        // A tile that passes no other gets the first entry.
        let (mut digits, mut changes) = ([Digits::default(); _], vec![0]);
        for (from, to) in iproduct!(0..size, 0..size) {
            if !(1..=reach).contains(&from.abs_diff(to)) {
                continue;
            }
            let (skipped, start) = (from.min(to), changes.len());
            for mut tiles in (skipped..size).permutations(from.abs_diff(to) + 1) {
                let later = (skipped..size).filter(|tile| !tiles.contains(tile));
                tiles.extend(later.collect_vec());
                let (before, tile) = (rank(&tiles), tiles.remove(from - skipped));
                tiles.insert(to - skipped, tile);
                changes.push(rank(&tiles).wrapping_sub(before));
            }
            digits[MAX_TILES * from + to] = Digits {
                reciprocal: (1u64 << 32).div_ceil(factorial(size - skipped) as u64) as u32,
                values: (changes.len() - start) as u32,
                start: start as u32,
            };
        }
        let mut reorderings = Reorderings {
            digits,
            changes: [0; _],
        };
        reorderings.changes[..changes.len()].copy_from_slice(&changes);
        reorderings
    }

    /// The rank after the tile at position `from` goes to position `to`.
    #[inline(always)]
    pub fn apply(&self, rank: u16, from: usize, to: usize) -> u16 {
        let digits = &self.digits[(MAX_TILES * from + to) % self.digits.len()];
        let fraction = u32::from(rank).wrapping_mul(digits.reciprocal);
        let value = (u64::from(fraction) * u64::from(digits.values)) >> 32;
        let index = (digits.start + value as u32) as usize;
        rank.wrapping_add(self.changes[index % self.changes.len()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_permutations_and_a_tile_moves_as_in_a_list() {
        for size in 1..=MAX_TILES {
            let reorderings = Reorderings::new(size, 4);
            let ranked = (0..u16::MAX).zip((0..size).permutations(size));
            for (number, tiles) in ranked {
                assert_eq!(rank(&tiles), number);
                for (from, to) in iproduct!(0..size, 0..size).filter(|it| it.0.abs_diff(it.1) <= 4)
                {
                    let mut moved = tiles.clone();
                    let tile = moved.remove(from);
                    moved.insert(to, tile);
                    assert_eq!(reorderings.apply(number, from, to), rank(&moved));
                }
            }
        }
    }
}
