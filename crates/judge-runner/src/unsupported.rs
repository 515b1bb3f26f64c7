//! Stands in for process control on systems that have none of it.

use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::{Input, Limits, Program, Run};

/// Fails, for programs cannot be run here.
pub fn require_support() -> io::Result<()> {
    let message = format!(
        "running programs needs Linux, and this is {}. Checking, making and drawing cases works here",
        std::env::consts::OS
    );
    Err(io::Error::new(io::ErrorKind::Unsupported, message))
}

pub(crate) fn run(_: &Program, _: Input, _: Limits, _: Option<&Path>) -> io::Result<Run> {
    require_support().map(|()| unreachable!("no support here"))
}

pub(crate) fn talk(
    _: [(&Program, Limits); 2],
    _: impl Fn(usize, &Run) -> bool,
) -> io::Result<([Run; 2], usize)> {
    require_support().map(|()| unreachable!("no support here"))
}

/// A new, empty folder that is removed when the value is dropped.
pub fn scratch_folder() -> io::Result<TempDir> {
    tempfile::tempdir()
}

pub(crate) fn signal_name(_: i32) -> Option<&'static str> {
    None
}

/// Does nothing here.
pub fn clean_up() {}

/// Does nothing here.
pub fn clean_up_on_interrupt() -> io::Result<()> {
    Ok(())
}
