//! The solver's insides, for its trainer, benchmarks and tests. This may change in any version.

use puzzle_core::board::Board;
use puzzle_core::moves::Moves;

use crate::network::{ESTIMATES, STEPS_PER_MOVE};
use crate::solver::Solver;
use crate::vector::{Job, Vector};

pub use crate::keys::mirror;
pub use crate::vector::Instructions;
pub use crate::weights::{Weights, GROUPS, LARGEST, ONE_MOVE, UNITS};

/// A solver with a choice of weights and instructions.
pub fn solver(weights: &Weights, instructions: Instructions) -> Solver {
    Solver::with(weights, instructions)
}

/// The pattern databases' bounds, by rows and by columns.
pub fn lower_bounds(solver: &Solver, board: Board) -> [usize; 2] {
    solver.bounds.look_up(solver.bounds.keying.keys(board))
}

/// The estimated number of moves that `board` needs.
pub fn estimate(solver: &Solver, board: Board) -> f32 {
    solver.instructions.run(Estimate(solver, board)) as f32 / STEPS_PER_MOVE as f32
}

struct Estimate<'a>(&'a Solver, Board);

impl Job for Estimate<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self, zero: V) -> usize {
        let Estimate(solver, board) = self;
        let hidden = solver.network.hidden(zero, board);
        solver
            .network
            .estimate(zero, &hidden, lower_bounds(solver, board))
    }
}

/// Runs one pass for an answer of under `to_beat` moves, and shows `visit` each layer after the start.
pub fn watch(
    solver: &Solver,
    board: Board,
    to_beat: usize,
    width: usize,
    mut visit: impl FnMut(&[Board]),
) -> Option<Moves> {
    solver.pass(board, to_beat, |beam| {
        beam.select(width, ESTIMATES);
        visit(&beam.boards().collect::<Vec<Board>>());
    })
}
