//! Reads problems from folders, `problem.toml` files, packages and zips. No other module knows the formats.

mod detect;
mod folder;
mod kattis;
mod library_checker;
pub(super) mod loader;
pub(super) mod naming;
mod polygon;
mod toml_file;
pub(super) mod zip;
