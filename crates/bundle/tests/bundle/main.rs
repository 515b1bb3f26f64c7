//! Runs the real command, and compares what it makes with what Cargo does.

mod cargo_settings;
mod command;
mod crates;
mod hashes;
mod programs;
mod project;
