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
