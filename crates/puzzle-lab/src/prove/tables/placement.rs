//! The cells that a pattern's tiles occupy, and the zero-tile region that holds the blank.

use std::sync::LazyLock;

use itertools::iproduct;
use puzzle_core::board::Board;
use puzzle_core::direction::Direction;

use crate::cpu;

/// The size of the largest pattern, whose permutations have three bits a tile and 16-bit ranks.
const MAX_TILES: usize = 8;

/// Two sets of cells, with bit `i` for cell `i`.
///
/// ```text
/// # # . #      # occupied by the pattern
/// . # # o      o the zero-tile region: where the blank can go without moving a # tile
/// # o o o
/// # o o #
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub occupied: u16,
    region: u16,
}

/// One move of a tile of the pattern.
#[derive(Clone, Copy)]
pub struct Slide {
    pub result: Placement,
    /// How many of the pattern's other tiles precede it in reading order, before the move and after.
    pub from: usize,
    pub to: usize,
}

impl Placement {
    pub fn new(occupied: u16, blank: usize) -> Placement {
        let mut region: u16 = 1 << blank;
        loop {
            let sideways = (region & 0x7777) << 1 | (region & 0xEEEE) >> 1;
            let grown = (region | sideways | region << 4 | region >> 4) & !occupied;
            if grown == region {
                return Placement { occupied, region };
            }
            region = grown;
        }
    }

    /// Every move of a tile into the region.
    pub fn slides(self) -> impl Iterator<Item = Slide> {
        cells(self.region).flat_map(move |target| {
            (Direction::ALL.into_iter())
                .filter_map(move |direction| Board::neighbour(target, direction))
                .filter(move |&source| self.occupied >> source & 1 == 1)
                .map(move |source| self.slide(source, target))
        })
    }

    fn slide(self, source: usize, target: usize) -> Slide {
        let others = self.occupied ^ 1 << source;
        let before = |cell: usize| (others & ((1 << cell) - 1)).count_ones() as usize;
        Slide {
            result: Placement::new(others | 1 << target, source),
            from: before(source),
            to: before(target),
        }
    }

    /// The parity of the tiles on the dark squares of a chessboard, which every slide changes.
    pub fn colour(self) -> u32 {
        (self.occupied & 0x5A5A).count_ones() % 2
    }

    /// Its position in [`Placements::of`].
    pub fn number(self) -> usize {
        PLACEMENTS.number(self.occupied, self.region.trailing_zeros() as usize)
    }
}

fn cells(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(cell)
    })
}

/// The placements of every size of pattern, numbered.
pub struct Placements {
    by_size: [Vec<Placement>; MAX_TILES + 1],
    /// For each set of occupied cells: the number of its first placement in the top 16 bits, and
    /// below them three bits a cell, for the region that the cell is in.
    numbers: Box<[u64; 1 << 16]>,
}

pub static PLACEMENTS: LazyLock<Placements> = LazyLock::new(Placements::new);

impl Placements {
    fn new() -> Placements {
        let mut placements = Placements {
            by_size: Default::default(),
            numbers: vec![0; 1 << 16].try_into().expect("the lengths agree"),
        };
        // Sideways moves keep each row's count, so in this order they lead to nearby numbers, and
        // a search finds more of its entries in cache lines that it has fetched already.
        let rows = |count| (0..16u16).filter(move |row| row.count_ones() == count);
        for (a, b, c, d) in iproduct!(0..=4, 0..=4, 0..=4, 0..=4) {
            if (a + b + c + d) as usize <= MAX_TILES {
                for (d, c, b, a) in iproduct!(rows(d), rows(c), rows(b), rows(a)) {
                    placements.add_regions(d << 12 | c << 8 | b << 4 | a);
                }
            }
        }
        placements
    }

    fn add_regions(&mut self, occupied: u16) {
        let list = &mut self.by_size[occupied.count_ones() as usize];
        let first = list.len();
        let mut entry = (first as u64) << 48;
        let mut free = !occupied;
        while free != 0 {
            let placement = Placement::new(occupied, free.trailing_zeros() as usize);
            let region = (list.len() - first) as u64;
            entry |= cells(placement.region).fold(0, |bits, cell| bits | region << (3 * cell));
            free ^= placement.region;
            list.push(placement);
        }
        self.numbers[usize::from(occupied)] = entry;
    }

    /// All placements of a pattern of `size` tiles.
    pub fn of(&self, size: usize) -> &[Placement] {
        &self.by_size[size]
    }

    #[inline(always)]
    pub fn prefetch(&self, occupied: u16) {
        cpu::prefetch(&*self.numbers, occupied.into());
    }

    #[inline(always)]
    pub fn number(&self, occupied: u16, blank: usize) -> usize {
        let entry = self.numbers[usize::from(occupied)];
        ((entry >> 48) + (entry >> (3 * blank) & 7)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_blank_leads_to_its_own_placement() {
        for occupied in (0..=u16::MAX).filter(|set| set.count_ones() as usize <= MAX_TILES) {
            let list = PLACEMENTS.of(occupied.count_ones() as usize);
            for blank in cells(!occupied) {
                let number = PLACEMENTS.number(occupied, blank);
                assert_eq!(list[number], Placement::new(occupied, blank));
            }
        }
    }

    #[test]
    fn a_region_does_not_wrap_round_the_edge() {
        let second_column = 0x2222;
        assert_eq!(Placement::new(second_column, 4).region, 0x1111);
        assert_eq!(Placement::new(second_column, 3).region, 0xCCCC);
    }
}
