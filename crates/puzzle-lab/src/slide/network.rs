//! The beam search's heuristic: a neural network with one hidden layer of gated linear units
//! (ReGLU), updated incrementally as in NNUE. It is not admissible, and only orders the search.
//!
//! ```text
//! heuristic = Σ over tiles (distance + cost) + Σ over units (max(gate, 0) × value)
//! ```
//!
//! Gates and values are 16-bit sums of the weights that [`layout`](super::layout) selects. The change
//! that each move makes to them, its *delta*, is precomputed, so a move is one vector addition.
//!
//! Colour the cells as a chessboard, with the first one dark. The table holds only the deltas of the
//! blank's moves off a dark cell. A move onto a dark cell undoes such a move, and is a subtraction.

use std::sync::Arc;

use itertools::{Itertools, iproduct, izip};
use puzzle_core::hash::hash;

use super::layout::{COST_ROW, Layout, Term};
use super::puzzle::Puzzle;
use super::simd::{Block, Instructions, LANES, ROW, UNITS};
use super::weights::Weights;
use crate::cpu::prefer_huge_pages;
use puzzle_core::size::Size;

/// A gate or a value of 1. Their 16 bits must hold the sums of a large board whose tiles all cross it.
pub const ONE: i32 = 1 << 9;
/// One move, in the fixed-point unit of heuristic values and costs.
pub const ONE_MOVE: i32 = 1 << 7;

const BLOCKS_PER_VERTEX: usize = UNITS / LANES;

/// What a board's tiles add up to, apart from the units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    /// The Manhattan distance: a lower bound, and zero only for the goal.
    pub distance: i32,
    /// The heuristic value without the hidden units' outputs.
    pub heuristic: i32,
    pub hash: u64,
}

impl Sums {
    #[inline(always)]
    fn changed(self, gained: Sums, lost: Sums) -> Sums {
        Sums {
            distance: self.distance + gained.distance - lost.distance,
            heuristic: self.heuristic + gained.heuristic - lost.heuristic,
            hash: self.hash.wrapping_add(gained.hash).wrapping_sub(lost.hash),
        }
    }
}

/// The gates and values of a board, or what a move adds to them.
pub type Units = [Block];

/// The weights, applied to one size of board.
pub struct Network {
    rows: Vec<[i16; ROW]>,
    layout: Arc<Layout>,
    /// By cell, then home.
    sums: Vec<Sums>,
    neighbours: Vec<Vec<u8>>,
    /// For each pair of cells, the first delta of a move between them, or 0 if they are not
    /// adjacent. The deltas of one pair are indexed by the home of the tile.
    first_deltas: Vec<u32>,
    /// All deltas, one after another. The first is zero.
    deltas: Vec<Block>,
    blocks: usize,
}

impl Network {
    pub fn new(weights: &Weights, layout: Arc<Layout>) -> Network {
        let (rows, size, cells) = (weights.rows(), layout.size, layout.size.cells());
        let sums = |(cell, home): (usize, usize)| {
            let mix = |word: u64| hash(&[word ^ word >> 29]);
            let (distance, cost) = layout.distance_and_cost(cell, home);
            Sums {
                distance: distance.into(),
                heuristic: ONE_MOVE * i32::from(distance) + i32::from(rows[COST_ROW][cost]),
                hash: mix(mix(mix((cell << 16 | home) as u64))),
            }
        };
        let edges = (0..cells).filter(|&cell| size.is_dark(cell));
        let edges =
            edges.flat_map(|dark| size.neighbours(dark).map(move |(_, light)| (dark, light)));
        let (edges, blocks) = (edges.collect_vec(), BLOCKS_PER_VERTEX * layout.vertices());

        let mut deltas = Vec::with_capacity((1 + edges.len() * cells) * blocks);
        prefer_huge_pages(deltas.spare_capacity_mut());
        deltas.resize(blocks, Block::default());
        let mut first_deltas = vec![0; cells * cells];
        for (dark, light) in edges {
            first_deltas[dark * cells + light] = (deltas.len() / blocks) as u32;
            first_deltas[light * cells + dark] = (deltas.len() / blocks) as u32;
            let mut blank = vec![Block::default(); blocks];
            add_terms(&mut blank, &rows, layout.blank(light), 1);
            add_terms(&mut blank, &rows, layout.blank(dark), -1);
            for home in 0..cells {
                let start = deltas.len();
                deltas.extend(&blank);
                add_terms(&mut deltas[start..], &rows, layout.tile(dark, home), 1);
                add_terms(&mut deltas[start..], &rows, layout.tile(light, home), -1);
            }
        }
        Network {
            sums: iproduct!(0..cells, 0..cells).map(sums).collect(),
            neighbours: (0..cells)
                .map(|cell| {
                    size.neighbours(cell)
                        .map(|neighbour| neighbour.1 as u8)
                        .collect()
                })
                .collect(),
            first_deltas,
            deltas,
            blocks,
            rows,
            layout,
        }
    }

    pub fn size(&self) -> Size {
        self.layout.size
    }

    /// The cells adjacent to `cell`.
    #[inline(always)]
    pub fn neighbours(&self, cell: u8) -> impl Iterator<Item = u8> {
        self.neighbours[usize::from(cell)].iter().copied()
    }

    #[inline(always)]
    fn pair(&self, a: u8, b: u8) -> usize {
        usize::from(a) * self.size().cells() + usize::from(b)
    }

    pub fn sums(&self, puzzle: &Puzzle) -> Sums {
        puzzle.tiles().fold(Sums::default(), |sums, (cell, home)| {
            sums.changed(
                self.sums[self.pair(cell as u8, home as u8)],
                Sums::default(),
            )
        })
    }

    pub fn units(&self, puzzle: &Puzzle) -> Vec<Block> {
        let mut units = vec![Block::default(); self.blocks];
        for terms in self.layout.all(puzzle) {
            add_terms(&mut units, &self.rows, terms, 1);
        }
        units
    }

    /// The `sums` after the blank moves to `cell`, whose tile has this `home`, and that move's
    /// delta.
    #[inline(always)]
    pub fn moved(&self, sums: Sums, blank: u8, cell: u8, home: u8) -> (Sums, &Units) {
        let [gained, lost] = [self.pair(blank, home), self.pair(cell, home)];
        let delta = match self.first_deltas[self.pair(blank, cell)] {
            0 => 0,
            first => first as usize + usize::from(home),
        };
        (
            sums.changed(self.sums[gained], self.sums[lost]),
            &self.deltas[delta * self.blocks..][..self.blocks],
        )
    }
}

fn add_terms(units: &mut Units, rows: &[[i16; ROW]], terms: &[Term], sign: i16) {
    for &Term(vertex, row) in terms {
        let (gates, values) = rows[usize::from(row)].split_at(UNITS);
        let vertex = &mut units[BLOCKS_PER_VERTEX * usize::from(vertex)..];
        for (block, gates, values) in izip!(vertex, gates.as_chunks().0, values.as_chunks().0) {
            let signed = |lanes: &[i16; LANES]| lanes.map(|weight| weight * sign);
            let (gates, values) = (signed(gates), signed(values));
            *block = block.plus(&Block { gates, values });
        }
    }
}

/// Sets `after` to the units `before` plus two moves, the first of which leaves a dark cell.
#[inline(always)]
pub fn apply_moves(after: &mut Units, before: &Units, [first, second]: [&Units; 2]) {
    for (after, before, first, second) in izip!(after, before, first, second) {
        *after = before.plus(first).minus(second);
    }
}

/// The units' outputs after one move and then each of some others, in one pass.
#[inline(always)]
pub fn outputs<const N: usize>(
    cpu: impl Instructions,
    before: &Units,
    first: &Units,
    seconds: [&Units; N],
) -> [i32; N] {
    let count = before.len();
    assert!(first.len() == count && seconds.iter().all(|second| second.len() == count));
    let mut lanes = [[0i32; LANES / 2]; N];
    for at in 0..count {
        let halfway = before[at].plus(&first[at]);
        for n in 0..N {
            let pairs = cpu.outputs(halfway.minus(&seconds[n][at]));
            for (lane, pair) in lanes[n].iter_mut().zip(pairs) {
                *lane = lane.wrapping_add(pair);
            }
        }
    }
    let mut outputs = [0; N];
    for n in 0..N {
        let total = (lanes[n].iter()).fold(0i32, |total, &lane| total.wrapping_add(lane));
        outputs[n] = total >> (ONE * ONE / ONE_MOVE).ilog2();
    }
    outputs
}
