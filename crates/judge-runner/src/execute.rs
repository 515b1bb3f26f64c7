//! Runs one program.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use crate::limits::Limits;
use crate::pool;
use crate::program::{Input, Program, Start, plain_words};
use crate::run::Run;

impl Program {
    /// Runs the program to its end, or until it exceeds a limit, and kills whatever it started.
    ///
    /// A run that ends just over the time limit may be noise, so it is repeated once.
    ///
    /// # Errors
    ///
    /// If the program cannot be started or the input cannot be opened. [`Run::failure`] reports
    /// the program's own failures.
    pub fn run(&self, input: Input, limits: Limits) -> io::Result<Run> {
        Run::with_retry(|| Ok((self.run_once(input, limits, None)?, ()))).map(|(run, ())| run)
    }

    /// Runs the program without a retry. The output limit applies to `output_file` too.
    #[doc(hidden)]
    pub fn run_once(
        &self,
        input: Input,
        limits: Limits,
        output_file: Option<&Path>,
    ) -> io::Result<Run> {
        pool::run(self, input, limits, output_file)
    }

    /// Fails if a command line is empty or names a missing program, which would fail every case.
    #[doc(hidden)]
    pub fn require_found(&self) -> io::Result<()> {
        let Start::Shell(line) = &self.start else {
            return Ok(());
        };
        if line.is_empty() {
            return Err(io::Error::other("the command is empty"));
        }
        let Some(name) = plain_words(line).and_then(|words| words.into_iter().next()) else {
            return Ok(());
        };
        let test = r#"case $1 in */*) test -f "$1" && test -x "$1";; *) command -v "$1";; esac"#;
        let mut search = self.clone();
        search.start = Start::Executable("/bin/sh".into());
        search.arguments = ["-c", test, "sh", &name].map(OsString::from).into();
        let run = search.run(Input::Bytes(b""), Limits::new(Duration::from_secs(10), 256))?;
        match run.exit_code() {
            Some(0) => Ok(()),
            _ => Err(io::Error::other(self.why_not_found(&name))),
        }
    }

    fn why_not_found(&self, name: &str) -> String {
        let folder = Path::new(self.folder.as_deref().unwrap_or_default());
        let cause = match (folder.join(name).is_file(), name.contains('/')) {
            (true, true) => "it is not executable".into(),
            (true, false) => format!("it is not on PATH; write ./{name} for the file"),
            (false, true) => "there is no such file".into(),
            (false, false) => "it is not on PATH".into(),
        };
        format!("cannot run `{name}`: {cause}")
    }
}
