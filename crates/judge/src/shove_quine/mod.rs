//! The shove quine: two blocks of code that, laid out as any grid, shove their own source.
//!
//! ```
//! use judge::{Direction, shove_quine::Grid};
//!
//! let grid = Grid::parse("TTT\nTET\nEET")?;
//! assert_eq!(grid.shove(Direction::Down).to_string(), "EET\nTET\nTTT\n");
//! # Ok::<(), judge::InputError>(())
//! ```

mod grid;

pub use grid::Grid;

use std::time::Duration;

use crate::problem::{CheckOptions, Facts, Rules};
use crate::{Grade, InputError, Verdict};

pub(crate) struct ShoveQuine;

impl Rules for ShoveQuine {
    type Case = Grid;

    const FACTS: Facts = Facts {
        name: "shove-quine",
        time_limit: Duration::from_secs(2),
        memory_limit_mb: 256,
        has_reference_answers: false,
    };

    fn read(input: &[u8]) -> Result<Grid, InputError> {
        Grid::parse(input)
    }

    fn check(_: &Grid, _: &[u8], _: &CheckOptions) -> Grade {
        Grade::new(Verdict::JudgeError, "this judge cannot run entries")
    }
}
