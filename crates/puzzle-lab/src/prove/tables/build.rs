//! Builds a pattern database by breadth-first search from the goal, on bitsets.
//!
//! A *row* is a set of permutations, one bit each, and every placement has its own. A slide maps a
//! whole row onto another: unchanged if the tile passes no other of its pattern, as in every sideways
//! move, and otherwise through a list of ranks. A row is at most 5 KB, so the scattered writes stay
//! in the first-level cache.
//!
//! Every slide changes the parity of the tiles on the dark cells of a chessboard, so the placements
//! form a bipartite graph. Each row gathers from its neighbours, which are on the other side, and
//! threads share nothing that is written.

use itertools::{iproduct, izip};
use rayon::prelude::*;

use super::pattern::{Index, reordering};
use super::permutation::factorial;
use super::placement::Placement;
use crate::cpu;
use crate::prove::grid::members;

/// A row that any 16-bit rank fits in, which spares the innermost loop a bounds check.
type Scratch = [u64; 1 << 10];

/// About how many bytes the graph and the rows' headers take for each placement.
const BYTES_PER_PLACEMENT: usize = 400;

/// A slide that ends in some placement.
#[derive(Clone, Copy)]
struct Edge {
    /// The row that it starts from, on the other side.
    source: u32,
    /// An index into [`Builder::shuffles`].
    shuffle: u8,
}

/// What the databases of one index have in common.
pub struct Builder<'a> {
    index: &'a Index,
    /// By number: each placement's side, and its row there.
    rows: Vec<(usize, usize)>,
    edges: [Vec<Box<[Edge]>>; 2],
    /// At `8 * from + to`: where each rank goes when a tile changes its place in the permutation.
    /// It is empty if `from` equals `to`.
    shuffles: Vec<Vec<[u16; 64]>>,
}

/// The search's state for the rows of one side.
struct Side {
    /// The permutations first reached on this side's latest level, unless the row is not active.
    frontier: Vec<u64>,
    is_active: Vec<bool>,
    visited: Vec<u64>,
    unvisited_counts: Vec<u32>,
    entries: Vec<u64>,
}

impl<'a> Builder<'a> {
    /// About how much memory building takes, besides the result.
    pub fn memory(index: &Index) -> usize {
        3 * index.bytes() + BYTES_PER_PLACEMENT * index.numbering.count()
    }

    pub fn new(index: &'a Index) -> Builder<'a> {
        let (placements, dark) = (
            Placement::all(index.grid, index.tiles),
            index.grid.dark_cells(),
        );
        let mut counts = [0, 0];
        let row = |placement: &Placement| {
            let side = (placement.occupied & dark).count_ones() as usize % 2;
            counts[side] += 1;
            (side, counts[side] - 1)
        };
        let rows: Vec<(usize, usize)> = placements.iter().map(row).collect();
        let mut edges = [Vec::new(), Vec::new()];
        for (placement, &(side, _)) in placements.iter().zip(&rows) {
            let edge_back = |(source, target): (usize, usize)| {
                let occupied = placement.occupied ^ 1 << source ^ 1 << target;
                let (from, to) = reordering(occupied, target, source);
                Edge {
                    source: rows[index.numbering.regions(occupied).number(source)].1 as u32,
                    shuffle: (8 * from + to) as u8,
                }
            };
            edges[side].push(placement.slides(index.grid).map(edge_back).collect());
        }
        Builder {
            index,
            rows,
            edges,
            shuffles: shuffles(index),
        }
    }

    fn row_words(&self) -> usize {
        factorial(self.index.tiles).div_ceil(64)
    }

    /// Fills `database` for `goal`, and tells `found` how many entries each level adds.
    pub fn build(&self, goal: Placement, database: &mut [u8], found: impl Fn(u64)) {
        let (words, permutations) = (self.row_words(), factorial(self.index.tiles));
        let empty = |rows: usize| {
            let sets = vec![0; rows * words];
            cpu::prefer_huge_pages(&sets);
            sets
        };
        let mut sides = self.edges.each_ref().map(|rows| Side {
            frontier: empty(rows.len()),
            is_active: vec![false; rows.len()],
            visited: empty(rows.len()),
            unvisited_counts: vec![permutations as u32; rows.len()],
            entries: empty(rows.len()),
        });
        let blank = members(goal.region).next().expect("the blank is somewhere");
        let (first_side, row) =
            self.rows[self.index.numbering.regions(goal.occupied).number(blank)];
        let start = &mut sides[first_side];
        (start.frontier[row * words], start.visited[row * words]) = (1, 1);
        start.is_active[row] = true;
        start.unvisited_counts[row] -= 1;
        found(1);
        for distance in 1.. {
            let side = (first_side + distance) % 2;
            let [targets, sources] = sides
                .get_disjoint_mut([side, 1 - side])
                .expect("they differ");
            match self.advance(&self.edges[side], sources, targets, distance) {
                0 => break,
                count => found(count),
            }
        }
        let rows: Vec<&[u64]> = (self.rows.iter())
            .map(|&(side, row)| &sides[side].entries[row * words..][..words])
            .collect();
        transpose(&rows, database, self.index.line_bytes());
    }

    /// Finds the entries that lie at `distance`, and counts them.
    fn advance(
        &self,
        edges: &[Box<[Edge]>],
        sources: &Side,
        targets: &mut Side,
        distance: usize,
    ) -> u64 {
        let words = self.row_words();
        let rows = (
            edges,
            targets.frontier.par_chunks_mut(words),
            &mut targets.is_active,
            targets.visited.par_chunks_mut(words),
            &mut targets.unvisited_counts,
            targets.entries.par_chunks_mut(words),
        );
        let counts = rows.into_par_iter().map_init(
            || [0; _],
            |reached, (edges, frontier, is_active, visited, unvisited_count, entries)| {
                let count = cpu::with_bit_instructions(
                    #[inline(always)]
                    || {
                        if *unvisited_count == 0 || !self.gather(edges, sources, reached) {
                            return 0;
                        }
                        let mut count = 0;
                        for (frontier, visited, reached) in izip!(&mut *frontier, visited, reached)
                        {
                            *frontier = std::mem::take(reached) & !*visited;
                            *visited |= *frontier;
                            count += frontier.count_ones();
                        }
                        if distance & 2 != 0 {
                            add(entries, frontier);
                        }
                        count
                    },
                );
                *is_active = count > 0;
                *unvisited_count -= count;
                u64::from(count)
            },
        );
        counts.sum()
    }

    /// Adds what `edges` bring from the frontier to `reached`. Returns whether there was anything.
    #[inline(always)]
    fn gather(&self, edges: &[Edge], sources: &Side, reached: &mut Scratch) -> bool {
        let (words, mut any) = (self.row_words(), false);
        for edge in edges
            .iter()
            .filter(|edge| sources.is_active[edge.source as usize])
        {
            let source = &sources.frontier[edge.source as usize * words..][..words];
            match &self.shuffles[usize::from(edge.shuffle)][..] {
                [] => add(reached, source),
                shuffle => add_shuffled(reached, source, shuffle),
            }
            any = true;
        }
        any
    }
}

fn shuffles(index: &Index) -> Vec<Vec<[u16; 64]>> {
    let ranks: Vec<u16> = (0..factorial(index.tiles) as u16).collect();
    let shuffle = |(from, to): (usize, usize)| {
        if from.max(to) >= index.tiles || !(1..index.grid.width).contains(&from.abs_diff(to)) {
            return Vec::new();
        }
        let moved = |&rank: &u16| index.reorderings.apply(rank, from, to);
        let word = |ranks: &[u16]| std::array::from_fn(|bit| ranks.get(bit).map_or(0, moved));
        ranks.chunks(64).map(word).collect()
    };
    iproduct!(0..8, 0..8).map(shuffle).collect()
}

#[inline(always)]
fn add(target: &mut [u64], source: &[u64]) {
    (target.iter_mut().zip(source)).for_each(|(to, from)| *to |= from);
}

#[inline(always)]
fn add_shuffled(target: &mut Scratch, source: &[u64], shuffle: &[[u16; 64]]) {
    for (&word, ranks) in source.iter().zip(shuffle) {
        let mut rest = word;
        while rest != 0 {
            let rank = usize::from(ranks[rest.trailing_zeros() as usize]);
            target[rank / 64] |= 1 << (rank % 64);
            rest &= rest - 1;
        }
    }
}

/// Turns a row of permutations for each placement into a line of placements for each permutation.
fn transpose(rows: &[&[u64]], table: &mut [u8], line_bytes: usize) {
    let bands = table.par_chunks_mut(64 * line_bytes).enumerate();
    bands.for_each(|(word, band)| {
        for (column, rows) in rows.chunks(64).enumerate() {
            let mut square = std::array::from_fn(|i| rows.get(i).map_or(0, |row| row[word]));
            transpose_square(&mut square);
            for (line, bits) in band.chunks_mut(line_bytes).zip(square) {
                line[8 * column..][..8].copy_from_slice(&bits.to_le_bytes());
            }
        }
    });
}

/// Swaps the two off-diagonal quarters of the square, then of each quarter, and so on.
fn transpose_square(square: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_halves = u64::MAX / ((1 << half) + 1);
        for upper in (0..64).filter(|row| row & half == 0) {
            let difference = (square[upper] >> half ^ square[upper + half]) & left_halves;
            square[upper] ^= difference << half;
            square[upper + half] ^= difference;
        }
    }
}
