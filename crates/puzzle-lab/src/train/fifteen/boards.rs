//! The boards to learn from: half are uniformly random, and the rest hard or regular.

use std::array;

use crate::train::rng::Rng;
use puzzle_core::board::Board;
use solver_fifteen::{Solver, internal};

/// A solvable board other than the goal.
pub fn generate(solver: &Solver, rng: &mut Rng) -> Board {
    let kind = rng.below(20);
    loop {
        let board = match kind {
            0..10 => uniform(rng),
            10..14 => climb(solver, 10 + rng.below(150), rng),
            14..16 => climb(solver, 100 + rng.below(400), rng),
            16 => swapped(turned(rng), 2 + rng.below(4), rng),
            17 => swapped(lines_moved(rng), 1 + rng.below(3), rng),
            18 => swapped(Board::GOAL, 2 + rng.below(7), rng),
            _ => rows_shuffled(rng),
        };
        if board.is_solvable() && board != Board::GOAL {
            return board;
        }
    }
}

/// The board that has on each cell what the goal has on the cell given for it.
fn rearranged(sources: [usize; 16]) -> Board {
    let tiles = sources.map(|cell| Board::GOAL.tile(cell));
    Board::from_tiles(tiles).expect("each cell is given once")
}

fn permutation<const N: usize>(rng: &mut Rng) -> [usize; N] {
    let mut items = array::from_fn(|index| index);
    rng.shuffle(&mut items);
    items
}

fn uniform(rng: &mut Rng) -> Board {
    rearranged(permutation(rng))
}

fn swapped(board: Board, swaps: usize, rng: &mut Rng) -> Board {
    (0..swaps).fold(board, |board, _| board.swap(rng.below(16), rng.below(16)))
}

/// A far board: it tries some swaps, and keeps those that do not lower the bounds.
fn climb(solver: &Solver, tries: usize, rng: &mut Rng) -> Board {
    let height = |board: &Board| internal::lower_bounds(solver, *board).iter().sum::<usize>();
    (0..tries).fold(uniform(rng), |board, _| {
        std::cmp::max_by_key(board, swapped(board, 1, rng), height)
    })
}

/// One of the goal's eight rotations and reflections.
fn turned(rng: &mut Rng) -> Board {
    let (flips, transposed) = ([0, 3, 12, 15][rng.below(4)], rng.below(2) == 1);
    let transpose = |cell| {
        if transposed {
            cell % 4 * 4 + cell / 4
        } else {
            cell
        }
    };
    rearranged(array::from_fn(|cell| transpose(cell) ^ flips))
}

/// The goal with whole rows and whole columns exchanged.
fn lines_moved(rng: &mut Rng) -> Board {
    let (rows, columns) = (permutation::<4>(rng), permutation::<4>(rng));
    rearranged(array::from_fn(|cell| {
        4 * rows[cell / 4] + columns[cell % 4]
    }))
}

/// Every tile in its own row. There is no such kind for columns, because the network is symmetric.
fn rows_shuffled(rng: &mut Rng) -> Board {
    let rows: [[usize; 4]; 4] = array::from_fn(|_| permutation(rng));
    rearranged(array::from_fn(|cell| {
        cell / 4 * 4 + rows[cell / 4][cell % 4]
    }))
}
