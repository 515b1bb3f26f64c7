//! Additive, zero-aware pattern databases with one bit per entry (Clausecker and Reinefeld, 2019,
//! <https://doi.org/10.1609/socs.v10i1.18500>).
//!
//! The tiles are partitioned into patterns. A pattern's table gives the minimum number of moves *of
//! its own tiles* that brings them home, for every arrangement of those tiles and every zero-tile
//! region that the blank can be in. No move counts for two patterns, so the sum is an admissible
//! heuristic. A move changes one pattern's distance by exactly one, so bit 1 of the new distance
//! tells an increase from a decrease, and only that bit is stored.

mod build;
pub mod cache;
mod pattern;
mod permutation;
mod placement;
#[cfg(test)]
pub mod tests;

use std::fmt;

use memmap2::Mmap;
use puzzle_core::board::Board;

use self::pattern::Pattern;
use self::placement::{PLACEMENTS, Placements};
use crate::cpu::{self, Gather};

/// Which tables a [`Prover`](super::Prover) uses. Both prove the same lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableSet {
    /// Patterns of 8 and 7 tiles.
    Large,
    /// Patterns of 6, 6 and 3 tiles, for small machines and for tests.
    Small,
}

impl TableSet {
    fn patterns(self) -> &'static [&'static [u8]] {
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

/// The mirror image of `cell` in the main diagonal. A reflected board, with each tile renamed for
/// its reflected home, is as far from the goal as the original.
pub const fn reflect(cell: usize) -> usize {
    cell % 4 * 4 + cell / 4
}

/// Each pattern's number of moves in a byte, and their sum in the top byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heuristic(u32);

impl Heuristic {
    const fn one_move(pattern: usize) -> u32 {
        1 << 24 | 1 << (8 * pattern)
    }

    #[inline(always)]
    pub fn total(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

/// A look-up in progress. It has three steps, and each prefetches what the next one reads.
#[derive(Clone, Copy, Default)]
pub struct Lookup {
    /// In bits: at first of the line, then of the entry.
    position: u32,
    occupied: u16,
    blank: u8,
    pattern: u8,
}

/// How a set's tables lie in memory.
struct Layout {
    patterns: Vec<Pattern>,
    placements: &'static Placements,
    /// Each tile's code; the blank's is 0.
    codes: [u8; 16],
    /// Each code's pattern, with its index.
    by_code: [(Pattern, u8); 16],
}

impl Layout {
    /// Lays the tables out one after another, from byte `start` on.
    fn new(set: TableSet, mut start: usize) -> Layout {
        let (mut patterns, mut codes, mut owners) = (Vec::new(), [0; 16], vec![0]);
        for (index, tiles) in set.patterns().iter().enumerate() {
            let pattern = Pattern::new(tiles, owners.len(), start);
            for &tile in *tiles {
                codes[usize::from(tile)] = owners.len() as u8;
                owners.push(index);
            }
            start = pattern.bytes().end;
            patterns.push(pattern);
        }
        let by_code =
            std::array::from_fn(|code| (patterns[owners[code]].clone(), owners[code] as u8));
        Layout {
            patterns,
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
        self.patterns
            .last()
            .map_or(0, |pattern| pattern.bytes().end)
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

    /// The heuristic value of a coded board, from scratch.
    pub fn heuristic(&self, board: u64, blank: usize) -> Heuristic {
        let moves = |(index, pattern): (usize, &Pattern)| {
            u32::from(pattern.distance(&self.bytes, board, blank)) * Heuristic::one_move(index)
        };
        Heuristic(self.layout.patterns.iter().enumerate().map(moves).sum())
    }

    /// The first step of a look-up, for a coded board on which the tile `moved` has just moved.
    #[inline(always)]
    pub fn begin(&self, board: u64, blank: usize, moved: usize, cpu: impl Gather) -> Lookup {
        let (pattern, index) = &self.layout.by_code[moved];
        let (occupied, permutation) = pattern.find(board, cpu);
        self.layout.placements.prefetch(occupied);
        Lookup {
            position: pattern.line(permutation) as u32,
            occupied,
            blank: blank as u8,
            pattern: *index,
        }
    }

    /// The second step: finds the bit in its line, and starts to fetch it.
    #[inline(always)]
    pub fn request(&self, lookup: &mut Lookup) {
        let placements = self.layout.placements;
        lookup.position += placements.number(lookup.occupied, lookup.blank.into()) as u32;
        cpu::prefetch(&self.bytes, lookup.position as usize / 8);
    }

    /// The last step: the heuristic value after the move.
    #[inline(always)]
    pub fn update(&self, before: Heuristic, lookup: Lookup) -> Heuristic {
        let moves = before.0 >> (8 * lookup.pattern);
        let bit_if_up = moves >> 1 ^ moves;
        let down = (bit_if_up ^ pattern::bit(&self.bytes, lookup.position as usize)) & 1;
        let step = Heuristic::one_move(lookup.pattern.into());
        Heuristic(before.0 + step - 2 * down * step)
    }
}
