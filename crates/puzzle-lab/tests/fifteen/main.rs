//! The commands for sliding puzzles as users run them, on the small tables, in temporary folders.

mod answers;
mod cache;
mod slide;
mod train;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use puzzle_lab::fifteen::{Prover, TableSet};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_puzzle-lab");

/// The statement's sample, which needs 11 moves.
const SAMPLE: &str = "1 2 8 3\n5 7 10 4\n9 6 11 0\n13 14 15 12\n";

/// A sound file of the small tables.
static TABLES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let cache = Cache::empty();
    Prover::open(TableSet::Small, cache.folder(), |_| {}).unwrap();
    fs::read(cache.file()).unwrap()
});

struct Cache(TempDir);

impl Cache {
    fn empty() -> Cache {
        Cache(TempDir::new().unwrap())
    }

    fn holding(bytes: &[u8]) -> Cache {
        let cache = Cache::empty();
        fs::write(cache.file(), bytes).unwrap();
        cache
    }

    fn folder(&self) -> &Path {
        self.0.path()
    }

    fn file(&self) -> PathBuf {
        TableSet::Small.file(self.folder())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(["fifteen", "--tables", "small"]);
        command.env("PUZZLE_LAB_CACHE", self.folder());
        command
    }
}

#[derive(Debug, PartialEq)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn spawn(command: &mut Command) -> Child {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

fn feed(mut child: Child, input: &str) -> Child {
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    child
}

fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    Run {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn run(command: &mut Command, input: &str) -> Run {
    finish(feed(spawn(command), input))
}

#[track_caller]
fn assert_says(run: &Run, code: i32, words: &str) {
    assert_eq!(run.code, Some(code), "{run:?}");
    assert!(run.stderr.contains(words), "{run:?}");
}
