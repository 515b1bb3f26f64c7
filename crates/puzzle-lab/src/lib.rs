//! What is too big for a judge: proofs of shortest answers, large boards and training.
//!
//! The public API is [`fifteen`] and [`slide`]. The other modules are internal: they are public only
//! for the `puzzle-lab` command.

mod cpu;
#[doc(hidden)]
pub mod prove;
#[doc(hidden)]
pub mod seals;
pub mod slide;
#[doc(hidden)]
pub mod train;

pub mod fifteen {
    //! Proves the shortest answer to a 15-puzzle.

    #[doc(inline)]
    pub use crate::prove::{Progress, Proof, Prover, TableEvent, TableSet};
}
