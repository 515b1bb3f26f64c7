//! Seals on an iceberg: slide them until Daddy is at rest on the transmitter.
//!
//! ```
//! use judge::seals::{Map, Search};
//!
//! let map = Map::parse(
//!     "7,3
//!      .......
//!      .D#*a#.
//!      .......",
//! )?;
//! assert_eq!(map.check("D,R").score, Some(1));
//! assert_eq!(map.check("a,R\na,L").message, "move 2 (a,L): seal a drowned at move 1");
//! assert!(matches!(map.search(1000), Search::Shortest(moves) if moves.len() == 1));
//! # Ok::<(), judge::InputError>(())
//! ```

mod check;
mod map;
mod oracle;
pub mod random;
mod read;

pub use check::Move;
pub use map::{Map, Slide};
pub use oracle::Search;
