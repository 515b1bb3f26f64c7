//! The fifteen puzzle: slide the tiles into reading order, the blank last.
//!
//! ```
//! use judge_rules::fifteen::Board;
//!
//! let board = Board::parse("1 2 8 3\n5 7 10 4\n9 6 11 0\n13 14 15 12")?;
//! assert_eq!(board.check("SWNNNESWWSESE").score, Some(13));
//! assert_eq!(board.check("SS").message, "-: move 2 (S) takes the blank off the board");
//! # Ok::<(), judge_rules::InputError>(())
//! ```

mod board;
mod cases;
mod check;

pub use board::Board;

use std::time::Duration;

use judge_runner::Limits;

use crate::replay::Replay;
use crate::rules::{Kind, Rules};
use crate::{CheckOptions, InputError, Judgement, slide};

pub(crate) struct Fifteen;

impl Rules for Fifteen {
    type Case = Board;

    const NAME: &'static str = "fifteen";
    const LIMITS: Limits = Limits::new(Duration::from_millis(100), 32);
    const PACE: Duration = Duration::from_millis(350);
    const KINDS: &'static [Kind<Board>] = cases::KINDS;

    fn read(input: &[u8]) -> Result<Board, InputError> {
        let board = Board::parse(input)?;
        if !board.is_solvable() {
            return Err(InputError::without_line(
                "the board is unsolvable, by parity: it can reach only the goal with the blank first",
            ));
        }
        Ok(board)
    }

    fn check(board: &Board, output: &[u8], _: &CheckOptions) -> Judgement {
        board.check(output)
    }

    fn shrink(board: Board) -> impl Iterator<Item = Board> {
        cases::shrink(board)
    }

    fn replay(board: &Board, answer: Option<&[u8]>, _: &CheckOptions) -> Result<Replay, String> {
        let (start, goal) = (board.as_slide(), Board::GOAL.as_slide());
        Ok(match answer {
            Some(answer) => {
                slide::replay(&start, check::letters(answer), &goal, board.check(answer))
            }
            None => slide::unplayed(&start),
        })
    }
}
