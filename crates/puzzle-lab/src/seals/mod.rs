//! Tools round the seals solver.

pub mod fit;
pub mod make;
