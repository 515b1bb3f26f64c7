//! What the solvers and tools share: directions, packed moves, bitboards, input and the safety clock.
//!
//! Items are named through their modules, so that a bundle can leave out the modules that its
//! solver does not use.

pub mod bits;
pub mod board;
pub mod clock;
pub mod command;
pub mod direction;
pub mod hash;
pub mod moves;
pub mod size;
pub mod slidy;
pub mod text;
pub mod tiles;
