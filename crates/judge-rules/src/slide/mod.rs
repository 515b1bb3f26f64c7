//! Sliding puzzles of any size from 2×2 to 100×100, for any goal.
//!
//! ```
//! use judge_rules::{CheckOptions, Puzzle};
//!
//! let slide: Puzzle = "slide".parse()?;
//! let check = |answer: &str| slide.check(b"1 2 3\n0 4 5", answer.as_bytes(), &CheckOptions::default());
//! assert_eq!(check("EE").score, Some(2));
//! assert_eq!(check("2 4 5").score, Some(2));
//! assert_eq!(check("2 5 4").message, "move 1 pushes tile 5, which is not beside the blank");
//! # Ok::<(), String>(())
//! ```

mod answer;
mod board;
mod goal;
mod replay;

pub(crate) use answer::Move;
pub(crate) use board::Board;
pub(crate) use replay::{replay, unplayed};

use std::time::Duration;

use judge_runner::Limits;

use crate::replay::Replay;
use crate::rules::{Kind, Rules};
use crate::{CheckOptions, InputError, Judgement, Setting, Verdict, text};

const GOAL: Setting = Setting {
    key: "goal",
    flag: "goal",
    value: "GOAL",
    about: "For slide: blank-last (the default), blank-first, spiral, or a file with a board",
};

pub(crate) struct Slide;

impl Rules for Slide {
    type Case = Board;

    const NAME: &'static str = "slide";
    const LIMITS: Limits = Limits::new(Duration::from_secs(60), 2048);
    const SETTINGS: &'static [Setting] = &[GOAL];
    const PACE: Duration = Duration::from_millis(350);
    const KINDS: &'static [Kind<Board>] = &[
        Kind::new("random", "any solvable board with sides of 2 to 7", |rng| {
            Board::random(2..=7, rng)
        }),
        Kind::new(
            "large",
            "any solvable board with sides of 8 to 100",
            |rng| Board::random(8..=100, rng),
        ),
    ];

    /// Whether it is solvable depends on the goal, so that is left to the checker.
    fn read(input: &[u8]) -> Result<Board, InputError> {
        Board::parse(input, None)
    }

    fn check(board: &Board, output: &[u8], options: &CheckOptions) -> Judgement {
        match goal::for_board(board, options.get(GOAL)) {
            Ok(goal) => judgement(output, |moves| board.play(moves, &goal, |_, _, _| {})),
            Err(cause) => Judgement::new(Verdict::JudgeError, format!("bad input: {cause}")),
        }
    }

    fn replay(
        board: &Board,
        output: Option<&[u8]>,
        options: &CheckOptions,
    ) -> Result<Replay, String> {
        let Some(output) = output else {
            return Ok(unplayed(board));
        };
        let goal = goal::for_board(board, options.get(GOAL))?;
        let moves = answer::read(&text::decode(output)).map(|answer| answer.moves);
        let verdict = Slide::check(board, output, options);
        Ok(replay(board, &moves.unwrap_or_default(), &goal, verdict))
    }
}

fn judgement(output: &[u8], replay: impl Fn(&[Move]) -> Result<(), String>) -> Judgement {
    let length = answer::read(&text::decode(output)).and_then(|answer| {
        replay(&answer.moves)?;
        let length = answer.moves.len();
        match answer.stated_length.filter(|&stated| stated != length) {
            Some(stated) => Err(format!("the length is {length}, not the stated {stated}")),
            None => Ok(length),
        }
    });
    match length {
        Ok(length) => Judgement::scored(Verdict::Accepted, length, ""),
        Err(cause) => Judgement::new(Verdict::WrongAnswer, cause),
    }
}
