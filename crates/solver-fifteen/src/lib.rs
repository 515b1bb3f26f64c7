//! A 15-puzzle solver that almost always finds the shortest answer, in milliseconds.

// Vectors are indexed so that the loops unroll and the sums stay in registers.
#![allow(clippy::needless_range_loop)]

mod beam;
mod clock;
mod evaluator;
mod patterns;
mod solver;
mod stages;
mod vector;
#[allow(dead_code)]
mod weights;

pub use self::solver::{solve, Solver};
