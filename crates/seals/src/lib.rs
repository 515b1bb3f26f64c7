//! Slides seals over an iceberg until Daddy rests on the transmitter.
//!
//! Several searches take turns. An iterative deepening raises a lower bound, and proves answers
//! shortest or maps unsolvable. A beam search looks for any answer, and then for shorter ones. They
//! stop when the bounds meet. While there is no answer, searches that guess in other ways join in,
//! and so does one that visits every position.
//!
//! The first two rest on one fact: a seal only ever stops next to another. So an answer builds a *chain* of
//! blockers, a cell at a time, from some seal to the transmitter, and every link needs a mover in
//! line with it. The prover counts the moves that this must take; the beam estimates them.
//!
//! A position is up to 27 cells, in which the small seals are interchangeable. No step of those
//! two takes longer on a larger map.
//!
//! ```
//! use seals::{Map, Outcome};
//!
//! let map = Map::read(
//!     "9,3
//!      .........
//!      .l*#v#D#.
//!      ........."
//!         .as_bytes(),
//! )?;
//! let Outcome::Shortest(answer) = seals::solve(&map) else { panic!() };
//! assert_eq!(answer.to_string(), "v,U\nD,L\n");
//! # Ok::<(), puzzle_core::text::InputError>(())
//! ```

mod answer;
mod beam;
mod cell;
mod census;
mod dice;
mod herd;
mod iceberg;
mod ledger;
mod map;
mod meter;
mod proof;
mod refute;
mod seal;
mod search;
mod stroll;
mod submission;
mod table;
mod team;
mod threads;

pub use self::answer::Answer;
#[doc(hidden)]
pub use self::beam::fitting;
pub use self::ledger::{Bounds, Outcome};
pub use self::map::Map;
pub use self::refute::Refutation;
pub use self::search::{search, Resources};
pub use self::submission::solve;
