//! Additive pattern databases (Korf and Felner, 2002), built at start-up.
//!
//! A pattern is a few of the tiles. Its database holds, for each placement of them, how many moves
//! of *those* tiles take them home. Other tiles move for free, but the blank cannot jump over the
//! pattern's tiles. A move counts in only one pattern of a partition, so the sum over a partition
//! is an admissible heuristic: it never exceeds the true distance.

mod build;
mod graph;
pub mod keys;
pub mod one_bit;
pub mod rows;
