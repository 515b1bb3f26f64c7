//! Slides seals over an iceberg until Daddy rests on the transmitter.
//!
//! A portfolio of searches takes turns (`portfolio`). IDA* (`proof`) raises a lower bound, and proves
//! answers shortest or maps unsolvable. Beam search and Go-Explore (`search`), both guided by a small
//! neural network, look for any answer, and then for shorter ones. They stop when the bounds meet.
//!
//! All rest on one fact: a seal only ever stops next to another. So an answer builds a *chain* of
//! blockers, a cell at a time, from some seal to the transmitter, and every link needs a mover in
//! line with it. The heuristic of IDA* is an admissible count of the moves that this takes; the
//! network's is an estimate.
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
mod bounds;
mod portfolio;
mod position;
mod proof;
mod search;
mod submission;
mod threads;
mod work;

pub use self::answer::Answer;
pub use self::bounds::{Bounds, Outcome};
pub use self::portfolio::{search, Resources};
pub use self::position::Map;
pub use self::proof::refutation::Refutation;
#[doc(hidden)]
pub use self::search::beam::training;
pub use self::submission::solve;
