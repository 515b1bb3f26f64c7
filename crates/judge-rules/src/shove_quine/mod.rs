//! The shove quine: two blocks of code that, laid out as any grid, shove their own source.
//!
//! ```
//! use judge_rules::{Direction, shove_quine::Grid};
//!
//! let grid = Grid::parse("TTT\nTET\nEET")?;
//! assert_eq!(grid.shove(Direction::Down).to_string(), "EET\nTET\nTTT\n");
//! # Ok::<(), judge_rules::InputError>(())
//! ```

mod blocks;
mod cases;
mod check;
mod entry;
mod grid;
mod language;
mod launch;
mod replay;
mod trial;

pub use blocks::Blocks;
pub use entry::Entry;
pub use grid::Grid;
pub use language::Language;

use std::time::Duration;

use judge_runner::Limits;

use crate::replay::Replay;
use crate::rules::{Kind, Rules};
use crate::{CheckOptions, InputError, Judgement, Setting};

pub(crate) struct ShoveQuine;

impl Rules for ShoveQuine {
    type Case = Grid;

    const NAME: &'static str = "shove-quine";
    const LIMITS: Limits = check::LIMITS;
    const SETTINGS: &'static [Setting] = &[check::ENTRY_COMMAND];
    const HAS_REFERENCE_ANSWERS: bool = false;
    const PACE: Duration = Duration::from_millis(1200);
    const KINDS: &'static [Kind<Grid>] = cases::KINDS;

    fn read(input: &[u8]) -> Result<Grid, InputError> {
        Grid::parse(input)
    }

    fn check(grid: &Grid, output: &[u8], options: &CheckOptions) -> Judgement {
        check::check_program(grid, output, options).unwrap_or_else(|fault| fault.judgement)
    }

    fn shrink(grid: Grid) -> impl Iterator<Item = Grid> {
        cases::shrink(grid)
    }

    fn replay(
        grid: &Grid,
        answer: Option<&[u8]>,
        options: &CheckOptions,
    ) -> Result<Replay, String> {
        replay::replay(grid, answer, options)
    }
}
