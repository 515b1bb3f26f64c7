//! Trains the heuristics: the networks of `solver-fifteen`, of [`crate::slide`] and of `seals`.

pub mod fifteen;
mod optimiser;
pub(crate) mod rng;
pub mod seals;
pub mod slide;
