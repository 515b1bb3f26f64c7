//! Asks Cargo what a binary is made of.

mod program;
mod workspace;
pub(crate) mod wrapper;

pub(crate) use self::program::{Crate, Dependency, Program, is_machine_option};
pub(crate) use self::workspace::Workspace;
pub(crate) use self::wrapper::cargo_command as command;
