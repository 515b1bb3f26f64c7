//! The cells that a pattern's tiles occupy, and the zero-tile region that holds the blank.

use crate::cpu;
use crate::prove::grid::{Cells, Grid, members};

/// ```text
/// # # . #      # occupied by the pattern
/// . # # o      o the zero-tile region: where the blank can go without moving a # tile
/// # o o o
/// # o o #
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    pub occupied: Cells,
    pub region: Cells,
}

impl Placement {
    pub fn new(grid: Grid, occupied: Cells, blank: usize) -> Placement {
        let region = grid.region(blank, occupied);
        Placement { occupied, region }
    }

    /// Every move of a tile into the region, as the cell that it leaves and the one that it enters.
    pub fn slides(self, grid: Grid) -> impl Iterator<Item = (usize, usize)> {
        members(self.occupied).flat_map(move |source| {
            members(grid.neighbours(1 << source) & self.region).map(move |target| (source, target))
        })
    }

    /// Every placement of `tiles` tiles, in the order of their numbers.
    ///
    /// Sideways moves keep each row's count of tiles. Sorted by those counts, they lead to nearby
    /// numbers, so a search finds more of its entries in cache lines that it has fetched already.
    pub fn all(grid: Grid, tiles: usize) -> Vec<Placement> {
        let count = |set: Cells, row| (set >> (row * grid.width)) % (1 << grid.width);
        let row_counts = |&set: &Cells| {
            (0..grid.height).fold(0, |key, row| {
                key << 3 | u64::from(count(set, row).count_ones())
            })
        };
        let mut sets: Vec<Cells> = subsets(grid, tiles).collect();
        sets.sort_by_cached_key(row_counts);
        let mut placements = Vec::new();
        for occupied in sets {
            let mut free = grid.all() ^ occupied;
            while let Some(blank) = members(free).next() {
                let placement = Placement::new(grid, occupied, blank);
                free ^= placement.region;
                placements.push(placement);
            }
        }
        placements
    }
}

/// The sets of `size` cells in ascending order, by Gosper's hack.
fn subsets(grid: Grid, size: usize) -> impl Iterator<Item = Cells> {
    let next = |&set: &Cells| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << size) - 1), next).take_while(move |&set| set <= grid.all())
}

/// A set of cells is ranked in two parts, of which the lower has this many cells.
const LOW_CELLS: usize = 13;

/// Numbers the placements of one count of tiles.
pub struct Numbering {
    count: usize,
    /// The rank of a set is that of the first set with its upper part, plus that of its lower part.
    high_ranks: [u32; 1 << 12],
    low_ranks: [u16; 1 << LOW_CELLS],
    /// By the rank of a set: four bits for each cell, which say in which region it is, and above
    /// those the number of the set's first placement.
    regions: Vec<[u32; 4]>,
}

impl Numbering {
    pub fn new(grid: Grid, tiles: usize) -> Numbering {
        let placements = Placement::all(grid, tiles);
        let mut numbering = Numbering {
            count: placements.len(),
            high_ranks: [0; _],
            low_ranks: [0; _],
            regions: Vec::new(),
        };
        let mut last_high = None;
        for (rank, set) in (0..).zip(subsets(grid, tiles)) {
            let (high, low) = Numbering::split(set);
            if last_high.replace(high) != Some(high) {
                numbering.high_ranks[high] = rank;
            }
            numbering.low_ranks[low] = (rank - numbering.high_ranks[high]) as u16;
            numbering.regions.push([0; 4]);
        }
        let mut first = 0;
        for same_set in placements.chunk_by(|a, b| a.occupied == b.occupied) {
            let rank = numbering.set_rank(same_set[0].occupied);
            let words = &mut numbering.regions[rank];
            words[3] = first << 4;
            for (region, placement) in (0..).zip(same_set) {
                members(placement.region)
                    .for_each(|cell| words[cell / 8] |= region << (cell % 8 * 4));
            }
            first += same_set.len() as u32;
        }
        numbering
    }

    /// How many placements there are.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn split(set: Cells) -> (usize, usize) {
        let set = set as usize;
        (set >> LOW_CELLS & 0xFFF, set % (1 << LOW_CELLS))
    }

    #[inline(always)]
    fn set_rank(&self, occupied: Cells) -> usize {
        let (high, low) = Numbering::split(occupied);
        self.high_ranks[high] as usize + usize::from(self.low_ranks[low])
    }

    /// The placements on `occupied`. Their numbers are prefetched, and not yet read.
    #[inline(always)]
    pub fn regions(&self, occupied: Cells) -> Regions<'_> {
        let rank = self.set_rank(occupied);
        cpu::prefetch(&self.regions, rank);
        Regions(&self.regions[rank])
    }
}

/// The placements that occupy the same cells.
#[derive(Clone, Copy)]
pub struct Regions<'a>(&'a [u32; 4]);

impl Regions<'_> {
    pub const NONE: Regions<'static> = Regions(&[0; 4]);

    /// The number of the one whose region holds `blank`.
    #[inline(always)]
    pub fn number(self, blank: usize) -> usize {
        ((self.0[3] >> 4) + (self.0[blank / 8 % 4] >> (blank % 8 * 4) & 15)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_blank_leads_to_its_own_placement() {
        for (width, height, tiles) in [(2, 2, 3), (4, 4, 8), (2, 9, 7), (2, 12, 4), (5, 5, 4)] {
            let grid = Grid::new(width, height);
            let numbering = Numbering::new(grid, tiles);
            let mut pairs = 0;
            for (number, placement) in Placement::all(grid, tiles).into_iter().enumerate() {
                for blank in members(placement.region) {
                    assert_eq!(numbering.regions(placement.occupied).number(blank), number);
                    pairs += 1;
                }
            }
            let sets = (0..tiles).fold(1, |sets, tile| sets * (grid.cells() - tile) / (tile + 1));
            assert_eq!(pairs, sets * (grid.cells() - tiles));
        }
    }
}
