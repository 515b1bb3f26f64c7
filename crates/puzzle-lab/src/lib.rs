//! What is too big for a judge: proofs of shortest answers, large tables and training.

mod cpu;
pub mod fifteen;
#[doc(hidden)]
pub mod learn;
pub mod slide;
