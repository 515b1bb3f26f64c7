//! How far a board is from the goal: a lower bound that is certain, and an estimate that is learned.
//!
//! Both start from one sum of bytes, to which each tile adds a row that depends on its cell:
//!
//! ```text
//! bytes 0..64     the network's hidden units, around 128
//! bytes 64..128   the same units for the board's mirror image in the main diagonal
//! bytes 128..152  twelve 16-bit keys into the pattern databases
//! ```
//!
//! So a move is one vector addition and one subtraction. A unit's output is its distance from 128,
//! which x86 sums for eight units in one instruction.

use puzzle_core::board::Board;

use crate::patterns::{self, Table};
use crate::vector::Vector;
use crate::weights::{Weights, ONE_MOVE, UNITS};

const FOURS: [[u8; 4]; 6] = [
    [1, 2, 3, 4],
    [5, 6, 7, 8],
    [9, 10, 11, 12],
    [1, 2, 5, 6],
    [3, 4, 7, 8],
    [9, 10, 13, 14],
];
const THREES: [[u8; 3]; 2] = [[13, 14, 15], [11, 12, 15]];

/// The table of each key: the rows, the rows of the mirror image, and the quadrants.
const TABLES: [usize; 12] = [0, 1, 2, 6, 0, 1, 2, 6, 3, 4, 5, 7];

const KEYS: usize = 2 * UNITS;
const ROW: usize = KEYS + 32;

/// Estimates are in this fraction of a move.
pub const STEP: usize = 16;
/// Every estimate is below this.
pub const ESTIMATES: usize = 128 * STEP;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row([u8; ROW]);

/// The sum of a board's rows. Wide vectors leave the end unused.
pub type Sum<V> = [V; ROW / 16];

/// What the pattern databases say: rows plus columns, quadrants, the largest bound, and the larger of rows and columns.
pub type Features = [i32; 4];

pub struct Evaluator {
    tables: Box<[Table; 8]>,
    /// By cell, then tile. The blank's weights are folded into the tiles' and `empty`.
    rows: Box<[Row; 256]>,
    empty: Row,
    scales: Row,
    linear: [i32; 5],
}

impl Evaluator {
    pub fn new(weights: &Weights) -> Evaluator {
        let mut tables = patterns::build(&FOURS);
        tables.extend(patterns::build(&THREES));
        let mut scales = Row([0; ROW]);
        for (group, scale) in weights.scales.iter().chain(&weights.scales).enumerate() {
            scales.0[8 * group..][..2].copy_from_slice(&scale.to_le_bytes());
        }
        let mut rows: Vec<Row> = (0..256).map(|i| row(weights, i % 16, i / 16)).collect();
        let mut empty = Row([0; ROW]);
        empty.0[..KEYS].fill(128);
        for cell in rows.chunks_mut(16) {
            let blank = cell[0];
            for (i, &weight) in blank.0.iter().enumerate() {
                empty.0[i] = empty.0[i].wrapping_add(weight);
                for row in cell.iter_mut() {
                    row.0[i] = row.0[i].wrapping_sub(weight);
                }
            }
        }
        Evaluator {
            tables: boxed(tables),
            rows: boxed(rows),
            empty,
            scales,
            linear: weights.linear,
        }
    }

    #[inline(always)]
    fn row(&self, board: Board, cell: usize, on: usize) -> &[u8; ROW] {
        &self.rows[16 * (on & 15) + board.tile(cell) as usize].0
    }

    #[inline(always)]
    pub fn sum<V: Vector>(&self, zero: V, board: Board) -> Sum<V> {
        let mut sum = [zero; ROW / 16];
        for i in 0..ROW / V::BYTES {
            sum[i] = zero.load(&self.empty.0, i);
        }
        for cell in 0..16 {
            let row = self.row(board, cell, cell);
            for i in 0..ROW / V::BYTES {
                sum[i] = sum[i].add(zero.load(row, i));
            }
        }
        sum
    }

    /// The sum after the tile on `from` slides to the blank's cell `to`.
    #[inline(always)]
    pub fn slide<V: Vector>(
        &self,
        mut sum: Sum<V>,
        board: Board,
        from: usize,
        to: usize,
    ) -> Sum<V> {
        let (old, new) = (self.row(board, from, from), self.row(board, from, to));
        for i in 0..ROW / V::BYTES {
            sum[i] = sum[i].add(sum[i].load(new, i)).sub(sum[i].load(old, i));
        }
        sum
    }

    #[inline(always)]
    pub fn features<V: Vector>(&self, sum: &Sum<V>) -> Features {
        let mut keys = [0; 32];
        for i in 0..32 / V::BYTES {
            sum[KEYS / V::BYTES + i].store(&mut keys, i);
        }
        let mut bounds = [0; 3];
        for i in 0..12 {
            let key = u16::from_le_bytes([keys[2 * i], keys[2 * i + 1]]);
            bounds[i / 4] += i32::from(self.tables[TABLES[i]][key as usize]);
        }
        let [rows, columns, quadrants] = bounds;
        [
            rows + columns,
            quadrants,
            rows.max(columns).max(quadrants),
            rows.max(columns),
        ]
    }

    /// The lower bound in moves, and the estimate in [`STEP`]s.
    #[inline(always)]
    pub fn judge<V: Vector>(&self, zero: V, sum: &Sum<V>) -> (usize, usize) {
        let mut outputs = zero;
        for i in 0..KEYS / V::BYTES {
            outputs = outputs.add_outputs(sum[i], zero.load(&self.scales.0, i));
        }
        let features = self.features(sum);
        let mut estimate = outputs.total() + self.linear[4];
        for i in 0..4 {
            estimate += features[i] * self.linear[i];
        }
        let steps = estimate.max(0) as usize / (ONE_MOVE as usize / STEP);
        (features[2] as usize, steps.min(ESTIMATES - 1))
    }
}

/// The same tile and cell in the mirror image, which is as far from the goal as the board is.
pub fn mirror(tile: usize, cell: usize) -> (usize, usize) {
    let flip = |cell: usize| cell % 4 * 4 + cell / 4;
    ((flip((tile + 15) % 16) + 1) % 16, flip(cell))
}

fn row(weights: &Weights, tile: usize, cell: usize) -> Row {
    let mut row = Row([0; ROW]);
    let views = [(tile, cell), mirror(tile, cell)];
    for (units, &(tile, cell)) in row.0.chunks_mut(UNITS).zip(&views) {
        units.copy_from_slice(&weights.units[16 * tile + cell].map(|weight| weight as u8));
    }
    for (i, &table) in TABLES.iter().enumerate() {
        let (tile, cell) = views[i / 4 % 2];
        let pattern: &[u8] = if table < 6 {
            &FOURS[table]
        } else {
            &THREES[table - 6]
        };
        if let Some(rank) = pattern.iter().position(|&member| member as usize == tile) {
            row.0[KEYS + 2 * i + rank / 2] = (cell << (rank % 2 * 4)) as u8;
        }
    }
    row
}

fn boxed<T, const N: usize>(items: Vec<T>) -> Box<[T; N]> {
    std::convert::TryInto::try_into(items.into_boxed_slice())
        .ok()
        .expect("the length is fixed")
}
