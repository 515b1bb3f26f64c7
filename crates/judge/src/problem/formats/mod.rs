//! Reads problems from folders, `problem.toml` files, packages and zips. No other module knows the formats.

mod detect;
mod folder;
mod foreign;
mod kattis;
mod library_checker;
pub(super) mod loader;
mod naming;
pub(super) mod pairing;
mod polygon;
mod toml_file;
pub(super) mod zip;
