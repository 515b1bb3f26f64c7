//! A 15-puzzle solver that almost always finds the shortest answer, in milliseconds.

// Vectors are indexed so that the loops unroll and the sums stay in registers.
#![allow(clippy::needless_range_loop)]

mod beam;
mod bounds;
mod clock;
mod network;
mod patterns;
mod solver;
mod stages;
#[allow(dead_code)]
mod vector;
#[allow(dead_code)]
mod weights;

pub use self::solver::{solve, Solver};
