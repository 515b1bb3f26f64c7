//! Turns source files into a program: finds their language, compiles them, and caches the result.

mod builder;
pub(crate) mod cache;
pub(crate) mod cargo;
mod compile;
mod files;
mod folders;
mod java;
mod language;

pub(crate) use builder::{Builder, Role, Tool};
pub(crate) use files::Source;
pub(crate) use folders::persistent_temp_dir;
pub(crate) use language::{Languages, Unavailable};
