//! Tools built on the seals solver.

pub mod make;
