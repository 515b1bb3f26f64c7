//! The boards to learn from: half are uniformly random, and the rest hard or regular.

use std::array;

use crate::train::random::Random;
use puzzle_core::board::Board;
use solver_fifteen::{Solver, internal};

/// A solvable board other than the goal.
pub fn generate(solver: &Solver, random: &mut Random) -> Board {
    let kind = random.below(20);
    loop {
        let board = match kind {
            0..10 => uniform(random),
            10..14 => climb(solver, 10 + random.below(150), random),
            14..16 => climb(solver, 100 + random.below(400), random),
            16 => swapped(turned(random), 2 + random.below(4), random),
            17 => swapped(lines_moved(random), 1 + random.below(3), random),
            18 => swapped(Board::GOAL, 2 + random.below(7), random),
            _ => rows_shuffled(random),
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

fn permutation<const N: usize>(random: &mut Random) -> [usize; N] {
    let mut items = array::from_fn(|index| index);
    random.shuffle(&mut items);
    items
}

fn uniform(random: &mut Random) -> Board {
    rearranged(permutation(random))
}

fn swapped(board: Board, swaps: usize, random: &mut Random) -> Board {
    (0..swaps).fold(board, |board, _| {
        board.swap(random.below(16), random.below(16))
    })
}

/// A far board: it tries some swaps, and keeps those that do not lower the bounds.
fn climb(solver: &Solver, tries: usize, random: &mut Random) -> Board {
    let height = |board: &Board| internal::lower_bounds(solver, *board).iter().sum::<usize>();
    (0..tries).fold(uniform(random), |board, _| {
        std::cmp::max_by_key(board, swapped(board, 1, random), height)
    })
}

/// One of the goal's eight rotations and reflections.
fn turned(random: &mut Random) -> Board {
    let (flips, transposed) = ([0, 3, 12, 15][random.below(4)], random.below(2) == 1);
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
fn lines_moved(random: &mut Random) -> Board {
    let (rows, columns) = (permutation::<4>(random), permutation::<4>(random));
    rearranged(array::from_fn(|cell| {
        4 * rows[cell / 4] + columns[cell % 4]
    }))
}

/// Every tile in its own row. Columns need no twin of this: the network is symmetric.
fn rows_shuffled(random: &mut Random) -> Board {
    let rows: [[usize; 4]; 4] = array::from_fn(|_| permutation(random));
    rearranged(array::from_fn(|cell| {
        cell / 4 * 4 + rows[cell / 4][cell % 4]
    }))
}
