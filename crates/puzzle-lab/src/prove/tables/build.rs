//! Builds one pattern database by bit-parallel breadth-first search backwards from the goal.
//!
//! Every placement has a *row*: a bit set of permutations. A slide maps a whole row onto another
//! row. If the tile passes no other tile of the pattern in reading order, as in every sideways move,
//! that is a plain OR. Otherwise it goes through a map of ranks. A row is at most 5 KB, so the
//! scattered writes stay in the L1 cache. The graph of placements is bipartite: each row reads only
//! rows of the other colour, so threads share nothing that is written.

use std::collections::HashMap;

use itertools::{iproduct, izip};
use rayon::prelude::*;

use super::pattern::Pattern;
use super::permutation::{Permutation, factorial};
use super::placement::{PLACEMENTS, Placement};

/// How many sets as large as the table the search keeps.
pub const WORKING_COPIES: u64 = 3;

/// Where each rank goes when a tile changes its position in the permutation, by the two positions.
type RankMaps = HashMap<(usize, usize), Vec<[u16; 64]>>;

/// A row that any 16-bit rank fits in, which spares the innermost loop a bounds check.
type Scratch = [u64; 1 << 10];

/// A slide that ends in some placement.
struct Edge<'a> {
    /// The row that it starts from, among those of the other colour.
    source: usize,
    rank_map: Option<&'a [[u16; 64]]>,
}

/// The search's state for one placement.
struct Row<'a> {
    edges: Vec<Edge<'a>>,
    /// The permutations first reached on the latest level of this colour, unless the count is 0.
    frontier: Vec<u64>,
    frontier_size: usize,
    visited: Vec<u64>,
    unvisited: usize,
    table: Vec<u64>,
}

/// Fills `table`, and tells `reached` how many entries each level adds.
pub fn build(pattern: &Pattern, table: &mut [u8], reached: impl Fn(u64)) {
    let placements = PLACEMENTS.of(pattern.size());
    let rank_maps = rank_maps(pattern);
    let (goal, _) = pattern.goal();
    let side = |placement: Placement| (placement.colour() ^ goal.colour()) as usize;
    let mut counts = [0, 0];
    let position: Vec<usize> = (placements.iter())
        .map(|&placement| {
            counts[side(placement)] += 1;
            counts[side(placement)] - 1
        })
        .collect();
    let mut sides = [Vec::new(), Vec::new()];
    for &placement in placements {
        let edges = placement.slides().map(|slide| Edge {
            source: position[slide.result.number()],
            rank_map: rank_maps.get(&(slide.to, slide.from)).map(Vec::as_slice),
        });
        sides[side(placement)].push(Row::new(edges.collect(), factorial(pattern.size())));
    }
    sides[0][position[goal.number()]].visit(&[1], 0);
    reached(1);
    let [mut sources, mut targets] = sides.each_mut();
    for distance in 1.. {
        let advance = |row: &mut Row| row.advance(sources, distance);
        match targets.par_iter_mut().map(advance).sum() {
            0 => break,
            count => reached(count),
        }
        std::mem::swap(&mut sources, &mut targets);
    }
    let rows: Vec<&[u64]> = (placements.iter().zip(position))
        .map(|(&placement, position)| &sides[side(placement)][position].table[..])
        .collect();
    transpose(&rows, table, pattern.line_bytes());
}

fn rank_maps(pattern: &Pattern) -> RankMaps {
    let size = pattern.size();
    let permutations: Vec<Permutation> = Permutation::all(size).collect();
    let rank_map = |from, to| {
        let rank = |permutation: &Permutation| pattern.rank(permutation.moved(from, to)) as u16;
        let word = |permutations: &[Permutation]| {
            std::array::from_fn(|bit| permutations.get(bit).map_or(0, rank))
        };
        permutations.chunks(64).map(word).collect()
    };
    iproduct!(0..size, 0..size)
        .filter(|&(from, to)| (1..=3).contains(&from.abs_diff(to)))
        .map(|(from, to)| ((from, to), rank_map(from, to)))
        .collect()
}

impl<'a> Row<'a> {
    fn new(edges: Vec<Edge<'a>>, permutations: usize) -> Row<'a> {
        let empty = || vec![0; permutations.div_ceil(64)];
        Row {
            edges,
            frontier: empty(),
            frontier_size: 0,
            visited: empty(),
            unvisited: permutations,
            table: empty(),
        }
    }

    /// Finds the permutations that lie at `distance`, and counts them.
    fn advance(&mut self, sources: &[Row], distance: u32) -> u64 {
        self.frontier_size = 0;
        let is_active = |edge: &&Edge| sources[edge.source].frontier_size > 0;
        let mut edges = self.edges.iter().filter(is_active).peekable();
        if self.unvisited == 0 || edges.peek().is_none() {
            return 0;
        }
        let mut reached: Scratch = [0; _];
        for edge in edges {
            let source = &sources[edge.source].frontier;
            match edge.rank_map {
                Some(rank_map) => add_mapped(&mut reached, source, rank_map),
                None => add(&mut reached, source),
            }
        }
        self.visit(&reached, distance);
        self.frontier_size as u64
    }

    fn visit(&mut self, reached: &[u64], distance: u32) {
        let mut count = 0;
        for (frontier, visited, reached) in izip!(&mut self.frontier, &mut self.visited, reached) {
            *frontier = reached & !*visited;
            *visited |= reached;
            count += frontier.count_ones() as usize;
        }
        if distance & 2 != 0 {
            add(&mut self.table, &self.frontier);
        }
        self.frontier_size = count;
        self.unvisited -= count;
    }
}

fn add(target: &mut [u64], source: &[u64]) {
    (target.iter_mut().zip(source)).for_each(|(to, from)| *to |= from);
}

fn add_mapped(target: &mut Scratch, source: &[u64], rank_map: &[[u16; 64]]) {
    for (&word, ranks) in source.iter().zip(rank_map) {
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
