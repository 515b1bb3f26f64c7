//! Trains the heuristics: the networks of `solver-fifteen` and of [`crate::slide`], and the weights
//! of the seals beam search.

pub mod fifteen;
mod optimiser;
pub(crate) mod rng;
pub mod seals;
pub mod slide;
