//! Additive pattern databases that know where the blank is, at one bit an entry.
//!
//! The tiles are split into groups. A group's table holds the fewest moves *of its own tiles* that
//! bring them home, for every arrangement of them and every room that they can shut the blank in.
//! No move counts for two groups, so the sum is a lower bound. A move changes one group's number by
//! exactly one, so bit 1 of the new number tells up from down, and no more is stored.

mod build;
pub mod cache;
mod group;
mod order;
mod placement;
#[cfg(test)]
pub mod tests;

use std::fmt;

use memmap2::Mmap;
use puzzle_core::board::Board;

use self::group::Group;
use self::placement::{PLACEMENTS, Placements};
use crate::cpu::{self, Gather};

/// The size of the largest group, whose orders have three bits a tile and 16-bit ranks.
const MOST_TILES: usize = 8;

/// Which tables a [`Prover`](super::Prover) uses. Both prove the same lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableSet {
    /// Groups of 8 and 7 tiles.
    Large,
    /// Groups of 6, 6 and 3 tiles, for small machines and for tests.
    Small,
}

impl TableSet {
    fn groups(self) -> &'static [&'static [u8]] {
        match self {
            TableSet::Large => &[&[1, 2, 3, 4, 5, 6, 7, 8], &[9, 10, 11, 12, 13, 14, 15]],
            TableSet::Small => &[&[1, 5, 6, 9, 10, 13], &[7, 8, 11, 12, 14, 15], &[2, 3, 4]],
        }
    }
}

impl fmt::Display for TableSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            TableSet::Large => "large",
            TableSet::Small => "small",
        })
    }
}

/// The cell opposite `cell` across the diagonal through the blank's home.
///
/// A board reflected so, each tile renamed for its reflected home, is as far from the goal.
pub const fn reflect(cell: usize) -> usize {
    cell % 4 * 4 + cell / 4
}

/// Each group's number of moves in a byte, and their sum in the top byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate(u32);

impl Estimate {
    const fn one_move(group: usize) -> u32 {
        1 << 24 | 1 << (8 * group)
    }

    #[inline(always)]
    pub fn total(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

/// A look-up under way. It has three steps, each of which prefetches what the next reads.
#[derive(Clone, Copy, Default)]
pub struct Lookup {
    /// In bits: at first of the line, then of the entry.
    position: u32,
    occupied: u16,
    blank: u8,
    group: u8,
}

/// How a set's tables lie in memory.
struct Layout {
    groups: Vec<Group>,
    placements: &'static Placements,
    /// Each tile's code; the blank's is 0.
    codes: [u8; 16],
    /// Each code's group, with its index.
    by_code: [(Group, u8); 16],
}

impl Layout {
    /// Lays the tables out one after another, from byte `start` on.
    fn new(set: TableSet, mut start: usize) -> Layout {
        let (mut groups, mut codes, mut owners) = (Vec::new(), [0; 16], vec![0]);
        for (index, tiles) in set.groups().iter().enumerate() {
            let group = Group::new(tiles, owners.len(), start);
            for &tile in *tiles {
                codes[usize::from(tile)] = owners.len() as u8;
                owners.push(index);
            }
            start = group.bytes().end;
            groups.push(group);
        }
        let by_code =
            std::array::from_fn(|code| (groups[owners[code]].clone(), owners[code] as u8));
        Layout {
            groups,
            placements: &PLACEMENTS,
            codes,
            by_code,
        }
    }

    fn views(&self, board: Board) -> [u64; 2] {
        let code = |tile: usize| u64::from(self.codes[tile]);
        let mut views = [0; 2];
        for (cell, tile) in board.tiles().map(usize::from).into_iter().enumerate() {
            if tile != 0 {
                views[0] |= code(tile) << (4 * cell);
                views[1] |= code(reflect(tile - 1) + 1) << (4 * reflect(cell));
            }
        }
        views
    }

    fn end(&self) -> usize {
        self.groups.last().map_or(0, |group| group.bytes().end)
    }
}

/// One set of tables, ready for look-ups.
pub struct Tables {
    layout: Layout,
    bytes: Mmap,
}

impl Tables {
    /// `board` and its reflection, with codes for tiles.
    pub fn views(&self, board: Board) -> [u64; 2] {
        self.layout.views(board)
    }

    /// The estimate of a coded board, from scratch.
    pub fn estimate(&self, board: u64, blank: usize) -> Estimate {
        let moves = |(index, group): (usize, &Group)| {
            u32::from(group.distance(&self.bytes, board, blank)) * Estimate::one_move(index)
        };
        Estimate(self.layout.groups.iter().enumerate().map(moves).sum())
    }

    /// The first step of a look-up, for a coded board on which the tile `moved` has just moved.
    #[inline(always)]
    pub fn begin(&self, board: u64, blank: usize, moved: usize, cpu: impl Gather) -> Lookup {
        let (group, index) = &self.layout.by_code[moved];
        let (occupied, order) = group.find(board, cpu);
        self.layout.placements.prefetch(occupied);
        Lookup {
            position: group.line(order) as u32,
            occupied,
            blank: blank as u8,
            group: *index,
        }
    }

    /// The second step: finds the bit in its line, and starts to fetch it.
    #[inline(always)]
    pub fn request(&self, lookup: &mut Lookup) {
        let placements = self.layout.placements;
        lookup.position += placements.number(lookup.occupied, lookup.blank.into()) as u32;
        cpu::prefetch(&self.bytes, lookup.position as usize / 8);
    }

    /// The last step: the estimate after the move.
    #[inline(always)]
    pub fn update(&self, before: Estimate, lookup: Lookup) -> Estimate {
        let moves = before.0 >> (8 * lookup.group);
        let bit_if_up = moves >> 1 ^ moves;
        let down = (bit_if_up ^ group::bit(&self.bytes, lookup.position as usize)) & 1;
        let step = Estimate::one_move(lookup.group.into());
        Estimate(before.0 + step - 2 * down * step)
    }
}
