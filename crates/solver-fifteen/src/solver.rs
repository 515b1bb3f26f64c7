//! Beam search with pattern databases and a learned heuristic, which almost always finds the
//! shortest answer to a 15-puzzle in milliseconds.
//!
//! 1. Solving in stages gives an answer of at most 162 moves. A beam can only replace that with a
//!    shorter path to the goal, so there is an answer even if a beam dies out or runs out of time.
//! 2. A narrow beam finds a good upper bound.
//! 3. A wide beam keeps only the boards whose heuristic gives them a chance to beat that bound. For
//!    most starting boards those are few.
//!
//! The work is counted and the arithmetic is exact, so a board gets the same answer on any machine.

use std::time::Duration;

use puzzle_core::board::Board;
use puzzle_core::clock::Clock;
use puzzle_core::direction::Spelling;
use puzzle_core::moves::Moves;

use crate::beam::Beam;
use crate::network::{Network, STEPS_PER_MOVE};
use crate::pdb::rows::RowDatabases;
use crate::stages;
use crate::vector::Instructions;
use crate::weights::Weights;

/// The widths of the two beams. Wider ones would miss fewer shortest answers, but these keep a 2 GHz
/// Skylake, where the hardest boards take about 40 ms, within half the judge's limit.
const WIDTHS: [usize; 2] = [200, 8_000];
/// How many boards the two beams may expand in all, before they narrow to the minimum width.
const BUDGET: usize = 160_000;
/// With the budget or the time used up, this still leads to the goal.
const MIN_WIDTH: usize = 30;

/// The judge allows 0.1 s.
const TIME_LIMIT: Duration = Duration::from_millis(70);
/// What building the tables costs, in boards expanded.
const START_UP_WORK: usize = 50_000;

/// Solves one board from a cold start, as the submission does. `None` if it is unsolvable.
///
/// On a machine too slow to search in full within 70 ms, the answer may be longer than that of
/// [`Solver::solve`], unless the environment variable `PUZZLE_NO_CLOCK` is set.
///
/// ```
/// use puzzle_core::board::Board;
/// use puzzle_core::direction::Spelling;
///
/// let board = Board::read(
///     " 1  2  3  4
///       5  6  _  8
///       9 10  7 11
///      13 14 15 12"
///         .as_bytes(),
/// )?;
/// let moves = solver_fifteen::solve(board).expect("it is solvable");
/// assert_eq!(moves.spell(Spelling::COMPASS), "SES");
/// # Ok::<(), puzzle_core::text::InputError>(())
/// ```
pub fn solve(board: Board) -> Option<Moves> {
    let mut clock = Clock::start(TIME_LIMIT, START_UP_WORK);
    let is_late = |boards| clock.is_late_after(boards);
    board
        .is_solvable()
        .then(|| Solver::new().search(board, is_late))
}

/// The tables and the network, for solving many boards. Threads may share one.
pub struct Solver {
    pub(crate) databases: RowDatabases,
    pub(crate) network: Network,
    pub(crate) instructions: Instructions,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl Solver {
    /// Builds the tables, which takes a few milliseconds.
    pub fn new() -> Solver {
        Solver::with(&Weights::built_in(), Instructions::fastest())
    }

    pub(crate) fn with(weights: &Weights, instructions: Instructions) -> Solver {
        Solver {
            databases: RowDatabases::new(),
            network: Network::new(weights),
            instructions,
        }
    }

    /// The submission's answer, with no clock. `None` if the board is unsolvable.
    pub fn solve(&self, board: Board) -> Option<Moves> {
        board.is_solvable().then(|| self.search(board, |_| false))
    }

    /// A quick upper bound: the answer of one pass that keeps `width` boards a move (a million at
    /// most), at a cost in proportion. `None` if the board is unsolvable.
    pub fn beam(&self, board: Board, width: usize) -> Option<Moves> {
        let staged = in_stages(board)?;
        // The limit keeps the beam's links within their 32 bits.
        let width = width.min(1_000_000);
        let select = |beam: &mut Beam| beam.select(width, ceiling(beam.moves_left()));
        Some(self.pass(board, staged.len(), select).unwrap_or(staged))
    }

    /// An answer of at most `max_moves`, if one pass of this `width` finds one. A pass that has
    /// no chance soon dies out.
    pub fn guess(&self, board: Board, max_moves: usize, width: usize) -> Option<Moves> {
        let width = width.min(WIDTHS[1]);
        let select = |beam: &mut Beam| beam.select(width, ceiling(beam.moves_left() + 1));
        match board {
            Board::GOAL => Some(Moves::new()),
            _ if board.is_solvable() => self.pass(board, max_moves.min(1000) + 1, select),
            _ => None,
        }
    }

    /// `is_late` is told the size of each layer that was expanded.
    fn search(&self, board: Board, mut is_late: impl FnMut(usize) -> bool) -> Moves {
        let (mut best, mut budget) = (in_stages(board).expect("it is solvable"), BUDGET);
        for &max_width in &WIDTHS {
            let shorter = self.pass(board, best.len(), |beam| {
                let expanded = beam.boards().len();
                budget = budget.saturating_sub(expanded);
                if is_late(expanded) {
                    budget = 0;
                }
                let width = share(budget, beam.moves_left()).clamp(MIN_WIDTH, max_width);
                beam.select(width, ceiling(beam.moves_left()));
            });
            best = shorter.unwrap_or(best);
        }
        best
    }

    /// Looks for an answer shorter than `upper_bound`. `select` must choose each layer.
    pub(crate) fn pass(
        &self,
        board: Board,
        upper_bound: usize,
        mut select: impl FnMut(&mut Beam),
    ) -> Option<Moves> {
        let mut beam = Beam::new(&self.databases, &self.network, board, upper_bound);
        while beam.boards().len() > 0 {
            if let Some(moves) = self.instructions.run(&mut beam) {
                return Some(moves);
            }
            select(&mut beam);
        }
        None
    }
}

fn in_stages(board: Board) -> Option<Moves> {
    let letters = stages::solve(board.tiles())?;
    letters
        .chars()
        .map(|letter| Spelling::COMPASS.parse(letter))
        .collect()
}

/// One layer's share of the budget. The last 28 layers need little: near the goal, few boards pass
/// the bounds and the ceiling.
fn share(budget: usize, moves_left: usize) -> usize {
    budget / moves_left.saturating_sub(28).max(4)
}

/// The highest heuristic value that is worth following: the moves left, plus a margin of 1 to 7. On
/// shortest paths, the network exceeds that margin for fewer than one board in ten thousand.
fn ceiling(moves_left: usize) -> usize {
    let left = moves_left * STEPS_PER_MOVE;
    left + (STEPS_PER_MOVE + left * 3 / 16).min(7 * STEPS_PER_MOVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The goal, turned by half a circle: among the hardest boards.
    fn turned_goal() -> Board {
        (0..8).fold(Board::GOAL, |board, cell| board.swap(cell, 15 - cell))
    }

    /// The answer's length and the work done, if time runs out after `allowed` boards.
    fn search_until(allowed: usize) -> (usize, usize) {
        let mut work = 0;
        let moves = Solver::new().search(turned_goal(), |boards| {
            work += boards;
            work > allowed
        });
        assert_eq!(
            moves.iter().try_fold(turned_goal(), Board::slide),
            Some(Board::GOAL)
        );
        (moves.len(), work)
    }

    #[test]
    fn work_stays_within_the_budget() {
        let (_, work) = search_until(usize::MAX);
        assert!(
            (BUDGET / 2..BUDGET + 162 * MIN_WIDTH).contains(&work),
            "{work}"
        );
    }

    #[test]
    fn running_out_of_time_soon_gives_a_good_answer() {
        let (best, _) = search_until(usize::MAX);
        for allowed in [0, 5_000, 100_000] {
            let (moves, work) = search_until(allowed);
            assert!(moves <= best + 6, "{moves} against {best}");
            assert!(work < allowed + allowed / 8 + 6_000, "{work}");
        }
    }
}
