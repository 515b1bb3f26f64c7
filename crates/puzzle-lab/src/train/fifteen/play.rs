//! Makes training examples: the boards along a shortest path, and negatives from the same beam layers.

use crate::prove::Prover;
use crate::train::rng::Rng;
use puzzle_core::board::Board;
use puzzle_core::moves::Moves;
use solver_fifteen::{Solver, internal};

use super::model::Input;

/// The beam widens until it matches the proof.
const WIDTHS: [usize; 3] = [200, 800, 3200];
/// A proof's cost grows with the gap between the lower bound and the answer. Above this gap, which
/// one board in 25 has, the widest beam's answer is used unproven.
const MAX_PROVEN_GAP: usize = 18;
/// Above the length of any answer worth having.
const NO_UPPER_BOUND: usize = 200;

pub const NEGATIVES: usize = 4;

pub struct Example {
    /// A board on the path.
    pub positive: Input,
    /// The moves from it to the goal.
    pub distance: f32,
    /// Random boards of the same layer of the beam.
    pub negatives: [Input; NEGATIVES],
}

struct Game {
    moves: Moves,
    /// For each move but the last.
    negatives: Vec<[Board; NEGATIVES]>,
}

/// The examples of a solvable board: none if no beam finds a path as short as the proven one.
pub fn examples(solver: &Solver, prover: &Prover, start: Board, rng: &mut Rng) -> Vec<Example> {
    let Some(Game { moves, negatives }) = best_game(solver, prover, start, rng) else {
        return Vec::new();
    };
    let input = |board| Input {
        board,
        bounds: internal::lower_bounds(solver, board).iter().sum::<usize>() as f32,
    };
    let path = moves.iter().scan(start, |board, step| {
        *board = board.slide(step)?;
        Some(*board)
    });
    (path.zip(negatives).zip((0..moves.len()).rev()))
        .map(|((positive, negatives), distance)| Example {
            positive: input(positive),
            distance: distance as f32,
            negatives: negatives.map(input),
        })
        .collect()
}

fn best_game(solver: &Solver, prover: &Prover, start: Board, rng: &mut Rng) -> Option<Game> {
    let mut play = |upper_bound, width| play(solver, start, upper_bound, width, rng);
    let first = play(NO_UPPER_BOUND, WIDTHS[0])?;
    let [rows, columns] = internal::lower_bounds(solver, start);
    if first.moves.len() > rows.max(columns) + MAX_PROVEN_GAP {
        return play(first.moves.len(), WIDTHS[2]).or(Some(first));
    }
    let shortest = prover.prove(start)?.moves.len();
    if first.moves.len() == shortest {
        return Some(first);
    }
    WIDTHS[1..]
        .iter()
        .find_map(|&width| play(shortest + 1, width))
}

fn play(
    solver: &Solver,
    start: Board,
    upper_bound: usize,
    width: usize,
    rng: &mut Rng,
) -> Option<Game> {
    let mut negatives = Vec::new();
    let moves = internal::visit_layers(solver, start, upper_bound, width, |layer| {
        if !layer.is_empty() {
            negatives.push([(); NEGATIVES].map(|()| layer[rng.below(layer.len())]));
        }
    })?;
    Some(Game { moves, negatives })
}
