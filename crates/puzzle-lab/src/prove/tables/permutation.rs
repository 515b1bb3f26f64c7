//! The permutation of a pattern's tiles in reading order, and its lexicographic rank.

use itertools::Itertools;

/// The tiles of a pattern, numbered from 0, three bits each, with the first in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutation(pub u32);

impl Permutation {
    pub fn of(tiles: impl DoubleEndedIterator<Item = usize>) -> Permutation {
        Permutation(tiles.rev().fold(0, |bits, tile| bits << 3 | tile as u32))
    }

    /// The permutation in the goal, whose rank is 0.
    pub fn sorted(size: usize) -> Permutation {
        Permutation::of(0..size)
    }

    /// Every permutation of `size` tiles, by rank.
    pub fn all(size: usize) -> impl Iterator<Item = Permutation> {
        let permutations = (0..size).permutations(size);
        permutations.map(|tiles| Permutation::of(tiles.into_iter()))
    }

    /// The permutation after the tile at position `from` is taken out and put in at position `to`.
    /// Any bits above the permutation's 24 are kept.
    #[inline(always)]
    pub fn moved(self, from: usize, to: usize) -> Permutation {
        let it = &REORDERINGS[(8 * from + to) % 64];
        let tile = (self.0 & it.tile).rotate_left(it.tile_shift.into());
        let passed = (self.0 & it.passed).rotate_left(it.passed_shift.into());
        Permutation(self.0 & it.unmoved | tile | passed)
    }
}

/// Masks for a tile that changes its position, for the tiles that it passes and for the rest, and
/// how far left each part rotates.
#[derive(Clone, Copy)]
struct Reordering {
    tile: u32,
    passed: u32,
    unmoved: u32,
    tile_shift: u8,
    passed_shift: u8,
}

impl Reordering {
    const fn new(from: usize, to: usize) -> Reordering {
        let (first, last, passed_shift) = if from < to {
            (from, to, 29)
        } else {
            (to, from, 3)
        };
        let (span, tile) = ((8 << (3 * last)) - (1 << (3 * first)), 7 << (3 * from));
        Reordering {
            tile,
            passed: span ^ tile,
            unmoved: !span,
            tile_shift: ((32 + 3 * to - 3 * from) % 32) as u8,
            passed_shift,
        }
    }
}

/// At `8 * from + to`.
static REORDERINGS: [Reordering; 64] = {
    let (mut all, mut index) = ([Reordering::new(0, 0); 64], 0);
    while index < 64 {
        all[index] = Reordering::new(index / 8, index % 8);
        index += 1;
    }
    all
};

pub fn factorial(size: usize) -> usize {
    (1..=size).product()
}

/// Ranks permutations lexicographically with two small look-ups: the first four tiles choose a block of
/// ranks, and the way that the others compare among themselves chooses within it.
pub struct Ranking {
    head: [u16; 1 << 12],
    tail: [u8; 1 << 12],
}

impl Ranking {
    pub fn new(size: usize) -> Ranking {
        let (head, tail) = (size.min(4), size.saturating_sub(4));
        let mut ranking = Ranking {
            head: [0; 1 << 12],
            tail: [0; 1 << 12],
        };
        let index = |tiles: &[usize]| Permutation::of(tiles.iter().copied()).0 as usize;
        for (block, tiles) in (0..size).permutations(head).enumerate() {
            ranking.head[index(&tiles)] = (block * factorial(tail)) as u16;
        }
        for chosen in (0..size).combinations(tail) {
            for (rank, tiles) in chosen.into_iter().permutations(tail).enumerate() {
                ranking.tail[index(&tiles)] = rank as u8;
            }
        }
        ranking
    }

    #[inline(always)]
    pub fn rank(&self, permutation: Permutation) -> usize {
        let bits = permutation.0 as usize;
        usize::from(self.head[bits & 0xFFF]) + usize::from(self.tail[bits >> 12 & 0xFFF])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_permutations_of_every_size() {
        for size in 1..=8 {
            let ranking = Ranking::new(size);
            let ranks = Permutation::all(size).map(|permutation| ranking.rank(permutation));
            assert!(ranks.eq(0..factorial(size)), "{size} tiles");
        }
    }

    #[test]
    fn a_tile_moves_as_in_a_list() {
        for (from, to) in itertools::iproduct!(0..8, 0..8) {
            let mut tiles = vec![5, 7, 0, 3, 6, 1, 4, 2];
            let moved = Permutation::of(tiles.iter().copied()).moved(from, to);
            let tile = tiles.remove(from);
            tiles.insert(to, tile);
            assert_eq!(moved, Permutation::of(tiles.into_iter()));
        }
    }
}
