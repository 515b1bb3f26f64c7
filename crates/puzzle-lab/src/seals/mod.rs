//! Tools built on the seals solver.

pub mod lunar_lockout;
pub mod make;
