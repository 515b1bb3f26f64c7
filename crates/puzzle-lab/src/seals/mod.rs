//! Tools round the seals solver.

pub mod make;
