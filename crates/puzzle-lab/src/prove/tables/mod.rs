//! Additive, zero-aware pattern databases, at one bit an entry.
//!
//! A pattern is a set of tiles. Its database holds the fewest moves *of those tiles* that bring them
//! home, for every arrangement of them and every region that they can shut the blank in. No move
//! counts for two disjoint patterns, so the sum over a partition of the tiles is admissible. A move
//! changes one of its terms by exactly one, so bit 1 of the new distance tells up from down, and no
//! more is stored (Clausecker and Reinefeld, <https://doi.org/10.1609/socs.v10i1.18500>).

mod build;
mod cache;
mod library;
pub mod pattern;
pub mod permutation;
mod placement;

pub use self::cache::{TableEvent, Tables};
pub use self::library::{Library, TableSet};
