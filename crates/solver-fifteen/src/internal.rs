//! Internal: what the trainer, benchmarks and tests need. This may change in any version.

use puzzle_core::board::Board;
use puzzle_core::moves::Moves;

use crate::network::{HEURISTIC_VALUES, STEPS_PER_MOVE};
use crate::solver::Solver;
use crate::vector::{Job, Vector};

pub use crate::pdb::keys::mirror;
pub use crate::vector::Instructions;
pub use crate::weights::{Weights, GROUPS, MAX_WEIGHT, ONE_MOVE, UNITS};

/// A solver with a choice of weights and instructions.
pub fn solver(weights: &Weights, instructions: Instructions) -> Solver {
    Solver::with(weights, instructions)
}

/// The pattern databases' bounds, by rows and by columns.
pub fn lower_bounds(solver: &Solver, board: Board) -> [usize; 2] {
    solver
        .databases
        .look_up(solver.databases.key_table.keys(board))
}

/// The learned heuristic: about how many moves `board` needs.
pub fn heuristic(solver: &Solver, board: Board) -> f32 {
    solver.instructions.run(Evaluation(solver, board)) as f32 / STEPS_PER_MOVE as f32
}

struct Evaluation<'a>(&'a Solver, Board);

impl Job for Evaluation<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self, zero: V) -> usize {
        let Evaluation(solver, board) = self;
        let hidden = solver.network.hidden(zero, board);
        solver
            .network
            .heuristic(zero, &hidden, lower_bounds(solver, board))
    }
}

/// Runs one beam for an answer shorter than `upper_bound`, and shows `visit` each layer after the first.
pub fn visit_layers(
    solver: &Solver,
    board: Board,
    upper_bound: usize,
    width: usize,
    mut visit: impl FnMut(&[Board]),
) -> Option<Moves> {
    solver.pass(board, upper_bound, |beam| {
        beam.select(width, HEURISTIC_VALUES);
        visit(&beam.boards().collect::<Vec<Board>>());
    })
}
