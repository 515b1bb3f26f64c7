//! Turns a board into examples: the boards along a shortest path, and their rivals in the beam.

use crate::prove::Prover;
use crate::train::random::Random;
use puzzle_core::board::Board;
use puzzle_core::moves::Moves;
use solver_fifteen::{Solver, internal};

use super::model::Input;

/// The beam widens until it matches the proof.
const WIDTHS: [usize; 3] = [200, 800, 3200];
/// A proof's cost grows with the gap between the lower bound and the answer. Past this gap, one
/// board in 25, the widest beam's word is taken.
const WIDEST_PROVEN_GAP: usize = 18;
/// Above the length of any answer worth having.
const UNBEATEN: usize = 200;

pub const RIVALS: usize = 4;

pub struct Example {
    /// A board on the path.
    pub good: Input,
    /// The moves from it to the goal.
    pub distance: f32,
    /// Random boards of the same layer of the beam.
    pub rivals: [Input; RIVALS],
}

struct Game {
    moves: Moves,
    /// For each move but the last.
    rivals: Vec<[Board; RIVALS]>,
}

/// The examples of a solvable board: none if no beam finds a path as short as the proven one.
pub fn examples(
    solver: &Solver,
    prover: &Prover,
    start: Board,
    random: &mut Random,
) -> Vec<Example> {
    let Some(Game { moves, rivals }) = best_game(solver, prover, start, random) else {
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
    (path.zip(rivals).zip((0..moves.len()).rev()))
        .map(|((good, rivals), distance)| Example {
            good: input(good),
            distance: distance as f32,
            rivals: rivals.map(input),
        })
        .collect()
}

fn best_game(solver: &Solver, prover: &Prover, start: Board, random: &mut Random) -> Option<Game> {
    let mut play = |to_beat, width| play(solver, start, to_beat, width, random);
    let first = play(UNBEATEN, WIDTHS[0])?;
    let [rows, columns] = internal::lower_bounds(solver, start);
    if first.moves.len() > rows.max(columns) + WIDEST_PROVEN_GAP {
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
    to_beat: usize,
    width: usize,
    random: &mut Random,
) -> Option<Game> {
    let mut rivals = Vec::new();
    let moves = internal::visit_layers(solver, start, to_beat, width, |layer| {
        if !layer.is_empty() {
            rivals.push([(); RIVALS].map(|()| layer[random.below(layer.len())]));
        }
    })?;
    Some(Game { moves, rivals })
}
