//! The reference rules, against the statements.

mod moves;
mod readers;
mod slide;
