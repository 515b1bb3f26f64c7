//! The cases in `judge-tests/`, and the commands that use the reference rules.

mod generate;
mod quine;
mod show;
mod slide;
mod stored_cases;
mod stress;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A file or folder under `judge-tests/`.
fn stored(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../judge-tests")
        .join(path)
}

fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The exit code of `judge ARGS` run in `folder`, and all that it printed.
fn judge(folder: impl AsRef<Path>, args: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_judge"))
        .args(args)
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}
