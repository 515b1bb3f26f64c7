//! Turns source files into a program: finds their language, compiles them, and caches the result.

mod builder;
mod cache;
pub(crate) mod cargo;
mod cargo_binary;
mod compile;
mod files;
mod folders;
mod inputs;
mod java;
mod language;

pub(crate) use builder::{Builder, Role, Tool};
pub(crate) use cargo_binary::CargoBinary;
pub(crate) use files::{Source, is_portable_name};
pub(crate) use folders::persistent_temp_dir;
pub(crate) use language::{Languages, Unavailable};
