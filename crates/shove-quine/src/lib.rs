//! The shove quine: two blocks of code that, laid out as any grid, shove their own source.
//!
//! A *shove* slides every tile of a grid as far as it goes. An [`Entry`] is a pair of blocks, one
//! for a tile and one for an empty cell. The entries are golfed, so they are data files in
//! `entries/`, each beside a readable twin that explains it. This crate lays them out for a
//! [`Grid`], and reads such a program back.
//!
//! It also shoves natively. Tiles are all alike, so the number in each row or column settles the
//! result: [`Shoved`] keeps those counts and never the grid. That is 512 KB for the largest grid,
//! whose text takes 4 GB.
//!
//! ```
//! use puzzle_core::direction::Direction;
//! use shove_quine::Shoved;
//!
//! let grid = "TTT\n\
//!             TET\n\
//!             EET\n";
//! let mut text = Vec::new();
//! Shoved::read(grid.as_bytes(), Direction::Down, |_| {})?.write(&mut text, |_| {})?;
//! assert_eq!(text, b"EET\n\
//!                    TET\n\
//!                    TTT\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod entry;
mod grid;
mod letters;
mod rows;
mod shove;

pub use self::entry::Entry;
pub use self::grid::Grid;
pub use self::rows::MAX_SIDE;
pub use self::shove::Shoved;
