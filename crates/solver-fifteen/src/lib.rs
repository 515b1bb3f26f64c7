//! Sliding-puzzle solvers that fit a judge.

// Plain counted loops are the ones that old compilers unroll and keep in registers.
#![allow(clippy::needless_range_loop)]

mod beam;
pub mod eight;
pub mod exact;
#[doc(hidden)]
pub mod internal;
mod network;
mod pdb;
mod solver;
pub mod stages;
mod vector;
mod weights;

pub use self::solver::{solve, Solver};
