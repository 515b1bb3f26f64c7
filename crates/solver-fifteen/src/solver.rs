//! The passes of the search, and how much work each may do.

use std::time::Duration;

use puzzle_core::board::Board;
use puzzle_core::command::clock_allowed;
use puzzle_core::moves::Moves;

use crate::beam::Beam;
use crate::clock::Clock;
use crate::evaluator::{Evaluator, ESTIMATES};
use crate::stages;
#[cfg(target_arch = "x86_64")]
use crate::vector::x86::{Avx2, Sse2};
use crate::vector::Portable;
use crate::weights::Weights;

const WIDTHS: [usize; 2] = [200, 9000];
const HURRIED_WIDTH: usize = 30;

/// Solves one board from a cold start, as the submission does. `None` if it is unsolvable.
pub fn solve(board: Board) -> Option<Moves> {
    let clock = clock_allowed().then(|| Clock::start(Duration::from_millis(70)));
    board
        .is_solvable()
        .then(|| Solver::new().search(board, &WIDTHS, clock))
}

/// The tables and the network, for solving many boards.
pub struct Solver {
    evaluator: Evaluator,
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
            evaluator: Evaluator::new(&Weights::built_in()),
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
            let mut beam = Beam::new(&self.evaluator, board, best.len(), width);
            let mut late = false;
            while beam.boards().len() > 0 {
                if let Some(moves) = expand(&mut beam) {
                    best = moves;
                    break;
                }
                late = late
                    || clock
                        .as_mut()
                        .map_or(false, |clock| clock.is_late(beam.boards().len()));
                beam.select(if late { HURRIED_WIDTH } else { width }, ESTIMATES);
            }
            if late || beam.is_complete() {
                break;
            }
        }
        best
    }
}

#[allow(unreachable_code)]
fn expand(beam: &mut Beam) -> Option<Moves> {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2")]
        unsafe fn wide(beam: &mut Beam, zero: Avx2) -> Option<Moves> {
            beam.expand(zero)
        }
        return match Avx2::detect() {
            // SAFETY: AVX2 was detected.
            Some(zero) => unsafe { wide(beam, zero) },
            None => beam.expand(Sse2::zero()),
        };
    }
    beam.expand(Portable::ZERO)
}
