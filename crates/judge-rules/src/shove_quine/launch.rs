//! Compiles one program of an entry, and runs it alone in an empty folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use judge_runner::{Input, Limits, Program, Run};
use tempfile::TempDir;

use super::language::Language;
use crate::{Direction, Judgement, Verdict};

/// What rustc makes of `entry.rs`.
const RUST_EXECUTABLE: &str = "entry";

/// A file that a program wrote.
pub(super) struct Written {
    pub(super) name: String,
    pub(super) text: String,
}

/// A program that is ready to run.
pub(super) struct Launcher<'a> {
    language: &'a Language,
    file: &'a str,
    source: &'a str,
    limits: Limits,
    scratch: TempDir,
}

impl<'a> Launcher<'a> {
    /// Compiles the source, if its language needs that. `Err` is the entry's judgement.
    pub(super) fn new(
        language: &'a Language,
        file: &'a str,
        source: &'a str,
        limits: Limits,
    ) -> Result<Self, Judgement> {
        let scratch = judge_runner::scratch_folder().map_err(judge_error)?;
        let launcher = Self {
            language,
            file,
            source,
            limits,
            scratch,
        };
        if *language == Language::Rust {
            launcher.compile()?;
        }
        Ok(launcher)
    }

    fn compile(&self) -> Result<(), Judgement> {
        let folder = self.scratch.path();
        fs::write(folder.join(self.file), self.source).map_err(judge_error)?;
        let time = self.limits.time.max(Duration::from_secs(120));
        let limits = Limits::new(time, self.limits.memory_mb.max(4096));
        let rustc = Program::new("rustc").args([
            "-O",
            "--cap-lints=allow",
            "--error-format=short",
            self.file,
        ]);
        let run = rustc.in_folder(folder).run(Input::Bytes(b""), limits);
        let run = run.map_err(|error| judge_error(format!("rustc: {error}")))?;
        let Some((_, failure)) = run.failure() else {
            return Ok(());
        };
        let first_error = run.stderr.lines().find(|line| line.contains("error"));
        Err(wrong(format!(
            "it does not compile: {}",
            first_error.unwrap_or(&failure)
        )))
    }

    /// Types a direction, and returns the files that the program wrote.
    pub(super) fn shove(&self, direction: Direction) -> Result<Vec<Written>, Judgement> {
        let folder = self.scratch.path().join(direction.to_string());
        let typed = [b'1' + direction as u8, b'\n'];
        let run = self
            .run_in(&folder, Input::Typed(&typed))
            .map_err(judge_error)?;
        if let Some((verdict, failure)) = run.failure() {
            let command = self.language.command_line(self.file);
            return Err(match (verdict, run.exit_code()) {
                (_, Some(127)) => judge_error(format!("`{command}`: {failure}")),
                (Verdict::TimeLimit, _)
                    if run.cpu < self.limits.time && self.ends_once_input_does(&typed) =>
                {
                    wrong("it waits for the end of input, and must act on the number and Enter")
                }
                _ if *self.language == Language::Rust => wrong(format!("it fails: {failure}")),
                _ => wrong(format!("`{command}` fails: {failure}")),
            });
        }
        if run.unread_input == typed.len() {
            return Err(wrong("it never reads the direction"));
        }
        self.written_files(&folder).map_err(judge_error)
    }

    fn ends_once_input_does(&self, typed: &[u8]) -> bool {
        let run = self.run_in(&self.scratch.path().join("closed"), Input::Bytes(typed));
        run.is_ok_and(|run| run.failure().is_none())
    }

    fn run_in(&self, folder: &Path, input: Input) -> io::Result<Run> {
        fs::create_dir(folder)?;
        let source = folder.join(self.file);
        fs::write(&source, self.source)?;
        // An old date shows whether the program rewrote its own file, even with the same text.
        File::options()
            .write(true)
            .open(&source)?
            .set_modified(UNTOUCHED)?;
        let program = match self.language {
            Language::Rust => {
                let executable = folder.join(RUST_EXECUTABLE);
                fs::hard_link(self.scratch.path().join(RUST_EXECUTABLE), &executable)?;
                Program::new(executable)
            }
            language => Program::shell(&language.command_line(self.file)),
        };
        program.in_folder(folder).run(input, self.limits)
    }

    fn written_files(&self, folder: &Path) -> io::Result<Vec<Written>> {
        let mut written = Vec::new();
        for item in fs::read_dir(folder)? {
            let item = item?;
            let (name, metadata) = (
                item.file_name().to_string_lossy().into_owned(),
                item.metadata()?,
            );
            let is_executable = *self.language == Language::Rust && name == RUST_EXECUTABLE;
            if metadata.is_file() && metadata.modified()? != UNTOUCHED && !is_executable {
                // Enough to show what is wrong with a file, however large it is.
                let mut bytes = Vec::new();
                File::open(item.path())?
                    .take(4 * self.source.len() as u64)
                    .read_to_end(&mut bytes)?;
                let text = String::from_utf8_lossy(&bytes).into_owned();
                written.push(Written { name, text });
            }
        }
        fs::remove_dir_all(folder)?;
        written.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(written)
    }
}

const UNTOUCHED: SystemTime = SystemTime::UNIX_EPOCH;

pub(super) fn wrong(message: impl ToString) -> Judgement {
    Judgement::new(Verdict::WrongAnswer, message)
}

fn judge_error(error: impl std::fmt::Display) -> Judgement {
    Judgement::new(
        Verdict::JudgeError,
        format!("cannot run the entry: {error}"),
    )
}
