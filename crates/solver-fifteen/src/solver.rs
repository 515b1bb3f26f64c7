//! The passes of the search, and how much work each may do.

use puzzle_core::board::Board;
use puzzle_core::command::clock_allowed;
use puzzle_core::moves::Moves;

use crate::beam::Beam;
use crate::bounds::Bounds;
use crate::clock::Clock;
use crate::network::{Network, ESTIMATES, STEPS_PER_MOVE};
use crate::stages;
use crate::vector::Instructions;
use crate::weights::Weights;

const WIDTHS: [usize; 2] = [200, 5000];
const HURRIED_WIDTH: usize = 30;

/// Solves one board from a cold start, as the submission does. `None` if it is unsolvable.
pub fn solve(board: Board) -> Option<Moves> {
    let clock = clock_allowed().then(|| Clock::start(std::time::Duration::from_millis(70)));
    board
        .is_solvable()
        .then(|| Solver::new().search(board, &WIDTHS, clock))
}

/// The tables and the network, for solving many boards.
pub struct Solver {
    pub(crate) bounds: Bounds,
    pub(crate) network: Network,
    pub(crate) instructions: Instructions,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl Solver {
    /// Builds the tables.
    pub fn new() -> Solver {
        Solver {
            bounds: Bounds::new(),
            network: Network::new(&Weights::built_in()),
            instructions: Instructions::fastest(),
        }
    }

    /// The submission's answer, with no clock. `None` if the board is unsolvable.
    pub fn solve(&self, board: Board) -> Option<Moves> {
        board
            .is_solvable()
            .then(|| self.search(board, &WIDTHS, None))
    }

    /// A quick upper bound: the answer of one pass of this width. `None` if the board is unsolvable.
    pub fn beam(&self, board: Board, width: usize) -> Option<Moves> {
        board
            .is_solvable()
            .then(|| self.search(board, &[width], None))
    }

    fn search(&self, board: Board, widths: &[usize], mut clock: Option<Clock>) -> Moves {
        let mut best = stages::solve(board);
        for &width in widths {
            let mut beam = Beam::new(&self.bounds, &self.network, board, best.len(), width);
            let mut late = false;
            while beam.boards().len() > 0 {
                if let Some(moves) = self.instructions.run(&mut beam) {
                    best = moves;
                    break;
                }
                late = late
                    || clock
                        .as_mut()
                        .map_or(false, |clock| clock.is_late(beam.boards().len()));
                beam.select(
                    if late { HURRIED_WIDTH } else { width },
                    ESTIMATES.min((beam.moves_left() + 6) * STEPS_PER_MOVE),
                );
            }
            if late || beam.is_complete() {
                break;
            }
        }
        best
    }
}
