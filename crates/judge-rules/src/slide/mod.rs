//! Sliding puzzles of any size from 2×2 to 100×100, for any goal.
//!
//! ```
//! use judge_rules::{CheckOptions, Puzzle};
//!
//! let slide: Puzzle = "slide".parse()?;
//! let check = |answer: &str| slide.check(b"1 2 3\n0 4 5", answer.as_bytes(), &CheckOptions::default());
//! assert_eq!(check("EE").score, Some(2));
//! assert_eq!(check("L2").score, Some(2));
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

use std::ops::RangeInclusive;
use std::time::Duration;

use judge_runner::Limits;
use puzzle_core::size::Size;

use self::answer::Answer;
use crate::replay::Replay;
use crate::rules::{Kind, Rules};
use crate::{CheckOptions, InputError, Judgement, Rng, Setting, Verdict, text};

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
    const LIMITS: Limits = {
        let mut limits = Limits::new(Duration::from_secs(60), 2048);
        // A textbook answer for 100×100, written as tiles, takes 13 MB. This is also the largest
        // file that `judge check` reads.
        limits.output_mb = 256;
        limits
    };
    const SETTINGS: &'static [Setting] = &[GOAL];
    const PACE: Duration = Duration::from_millis(350);
    const KINDS: &'static [Kind<Board>] = &[
        Kind::new("random", "any solvable board with sides of 2 to 7", |rng| {
            random(2..=7, rng)
        }),
        Kind::new(
            "large",
            "any solvable board with sides of 8 to 100",
            |rng| random(8..=100, rng),
        ),
    ];

    const OF_SIZE: Option<fn(Size, &mut Rng) -> Board> = Some(scramble);

    /// Whether it is solvable depends on the goal, so that is left to the checker.
    fn read(input: &[u8]) -> Result<Board, InputError> {
        Board::parse(input, None)
    }

    fn check(board: &Board, output: &[u8], options: &CheckOptions) -> Judgement {
        match goal::for_board(board, options.get(GOAL)) {
            Ok(goal) => check(board, &goal, &Answer::new(&text::decode(output))),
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
        let text = text::decode(output);
        let answer = Answer::new(&text);
        Ok(replay(
            board,
            answer.moves(),
            &goal,
            check(board, &goal, &answer),
        ))
    }
}

fn random(sides: RangeInclusive<usize>, rng: &mut Rng) -> Board {
    let (width, height) = (rng.within(sides.clone()), rng.within(sides));
    Board::random(Size { width, height }, rng)
}

/// A random board that is not solved already, as one 2×2 board in twelve is.
fn scramble(size: Size, rng: &mut Rng) -> Board {
    loop {
        let board = Board::random(size, rng);
        if board.tiles != Board::in_order(size).tiles {
            return board;
        }
    }
}

fn check(board: &Board, goal: &Board, answer: &Answer) -> Judgement {
    let cause = match (
        board.play(answer.moves(), goal, |_, _, _| {}),
        answer.stated_length,
    ) {
        (Ok(length), Some(stated)) if stated != length => {
            format!("the length is {length}, not the stated {stated}")
        }
        (Ok(length), _) => return Judgement::scored(Verdict::Accepted, length, ""),
        (Err(cause), _) => match answer
            .as_blank_moves()
            .map(|moves| board.play(moves, goal, |_, _, _| {}))
        {
            Some(Ok(_)) => format!("{cause}: U, D, L and R say where the tile goes, not the blank"),
            _ => cause,
        },
    };
    Judgement::new(Verdict::WrongAnswer, cause)
}
