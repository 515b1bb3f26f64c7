//! Breadth-first search from the goal, for many boards at once.
//!
//! A state is the order of the eight tiles, three bits each, above four bits for the blank's cell.
//! A sideways move keeps the order, and a vertical one rotates three of its tiles.

use super::board::{are_connected, cell, Tiles};
use super::fewest_moves;

/// For fewer boards, IDA* is quicker.
const FEW: usize = 100;

/// The fewest moves to `goal` from each board, or `None` if it is unsolvable.
pub fn fewest_moves_each(boards: &[Tiles], goal: Tiles) -> Vec<Option<usize>> {
    let solvable = (0..boards.len()).filter(|&at| are_connected(&boards[at], &goal));
    let mut waiting: Vec<_> = solvable.map(|at| (at, state(&boards[at]))).collect();
    if waiting.len() < FEW {
        return boards.iter().map(|&it| fewest_moves(it, goal)).collect();
    }
    let mut answers = vec![None; boards.len()];
    let mut seen = vec![0u16; 1 << 18];
    let mut layer = vec![state(&goal)];
    seen[order(layer[0])] = blank_bit(layer[0]);
    let mut moves = 0;
    while !waiting.is_empty() {
        waiting.retain(|&(at, state)| {
            answers[at] = Some(moves);
            seen[order(state)] & blank_bit(state) == 0
        });
        layer = next_layer(&layer, &mut seen);
        moves += 1;
    }
    answers
}

/// The unseen states one move from `layer`, which become seen.
fn next_layer(layer: &[u32], seen: &mut [u16]) -> Vec<u32> {
    let (mut next, mut count) = (vec![0; 4 * layer.len() + 1], 0);
    // Writing first and counting later saves a branch.
    let mut visit = |state: u32| {
        next[count] = state;
        count += usize::from(seen[order(state)] & blank_bit(state) == 0);
        seen[order(state)] |= blank_bit(state);
    };
    for &state in layer {
        // A mask has the cells that allow a move. Elsewhere it changes nothing.
        let may = |cells: u32| cells >> (state & 15) & 1;
        let (up, down) = (may(0o770), may(0o077));
        let bit = 3 * (state & 15);
        let (above, below) = (4 + bit * up - 9 * up, 4 + bit * down);
        visit(state - may(0o666));
        visit(state + may(0o333));
        visit(rotate(state, above, 6 * up) - 3 * up);
        visit(rotate(state, below, 3 * down) + 3 * down);
    }
    next.truncate(count);
    next
}

/// Rotates upwards the three tiles from bit `first` on, by 0, 3 or 6 `bits`.
fn rotate(state: u32, first: u32, bits: u32) -> u32 {
    let three = state >> first & 0o777;
    state ^ (three ^ (three << bits | three >> (9 - bits)) & 0o777) << first
}

fn state(tiles: &Tiles) -> u32 {
    let in_order = tiles.iter().rev().filter(|&&tile| tile != 0);
    in_order.fold(0, |bits, &tile| bits << 3 | u32::from(tile - 1)) << 4 | cell(tiles, 0) as u32
}

/// Six tiles tell the order, as parity settles the last two.
fn order(state: u32) -> usize {
    state as usize >> 10
}

fn blank_bit(state: u32) -> u16 {
    1 << (state & 15)
}
