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
mod film;
mod grid;
mod language;
mod launch;
mod trial;

pub use blocks::Blocks;
pub use entry::Entry;
pub use grid::Grid;
pub use language::Language;

use std::time::Duration;

use crate::film::Film;
use crate::rules::{Kind, Rules};
use crate::{CheckOptions, Grade, InputError, Setting};
use judge_runner::Limits;

/// How to run an entry, as in [`Language::Command`]. By default its language is guessed.
const ENTRY_COMMAND: Setting = Setting {
    key: "entry_command",
    flag: "entry-cmd",
    value: "COMMAND",
    about: "For shove-quine: how to run an entry, with {} for its file",
};

pub(crate) struct ShoveQuine;

impl Rules for ShoveQuine {
    type Case = Grid;

    const NAME: &'static str = "shove-quine";
    const LIMITS: Limits = Limits::new(Duration::from_secs(2), 256);
    const SETTINGS: &'static [Setting] = &[ENTRY_COMMAND];
    const HAS_REFERENCE_ANSWERS: bool = false;
    const PACE: Duration = Duration::from_millis(1200);
    const KINDS: &'static [Kind<Grid>] = cases::KINDS;

    fn read(input: &[u8]) -> Result<Grid, InputError> {
        Grid::parse(input)
    }

    fn check(grid: &Grid, output: &[u8], options: &CheckOptions) -> Grade {
        check::examine(grid, output, options).unwrap_or_else(|fault| fault.grade)
    }

    fn smaller(grid: Grid) -> impl Iterator<Item = Grid> {
        cases::smaller(grid)
    }

    fn film(grid: &Grid, answer: Option<&[u8]>, options: &CheckOptions) -> Result<Film, String> {
        film::film(grid, answer, options)
    }
}
