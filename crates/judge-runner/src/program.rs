//! A description of what to run.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::{Input, Limits, Run, system};

/// An executable or a shell command line, with its arguments, environment and folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub(crate) start: Start,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) environment: Vec<(OsString, OsString)>,
    pub(crate) folder: Option<OsString>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Start {
    Executable(OsString),
    Shell(String),
}

impl Program {
    /// An executable, by its path or by its name on `PATH`.
    pub fn new(executable: impl AsRef<OsStr>) -> Self {
        Self::starting(Start::Executable(executable.as_ref().into()))
    }

    /// A command line for `/bin/sh`. Arguments added later follow it as words, never as syntax.
    pub fn shell(line: &str) -> Self {
        Self::starting(Start::Shell(line.trim().into()))
    }

    fn starting(start: Start) -> Self {
        Self {
            start,
            arguments: Vec::new(),
            environment: Vec::new(),
            folder: None,
        }
    }

    /// Adds an argument.
    #[must_use]
    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    /// Adds arguments.
    #[must_use]
    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.arguments
            .extend(arguments.into_iter().map(|word| word.as_ref().into()));
        self
    }

    /// Sets an environment variable. The others are inherited, but for `RUST_BACKTRACE`.
    #[must_use]
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.environment
            .push((name.as_ref().into(), value.as_ref().into()));
        self
    }

    /// Sets the working folder, which is otherwise the caller's.
    #[must_use]
    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.folder = Some(folder.as_ref().into());
        self
    }

    /// Runs the program to its end, or until it passes a limit, and kills whatever it started.
    ///
    /// A run that ends just over the time limit may be noise, so it is repeated once.
    ///
    /// # Errors
    ///
    /// If the program cannot be started or the input cannot be opened. What the program itself does
    /// wrong is told by [`Run::failure`].
    pub fn run(&self, input: Input, limits: Limits) -> io::Result<Run> {
        Run::settled(|| Ok((self.run_once(input, limits, None)?, ()))).map(|(run, ())| run)
    }

    /// [Runs](Self::run) the program with no second chance. The output limit holds for
    /// `output_file` too.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_once(
        &self,
        input: Input,
        limits: Limits,
        output_file: Option<&Path>,
    ) -> io::Result<Run> {
        system::run(self, input, limits, output_file)
    }

    /// The working folder, if one is set.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref().map(Path::new)
    }

    /// This program as the last arguments of a tool, such as a profiler, that will start it.
    #[doc(hidden)]
    pub fn under(&self, tool: &str, options: &[OsString]) -> Self {
        let wrapped = Self {
            start: Start::Executable(tool.into()),
            arguments: options.to_vec(),
            ..self.clone()
        };
        match &self.start {
            Start::Executable(path) => wrapped.arg(path).args(&self.arguments),
            Start::Shell(line) => match plain_words(line) {
                Some(words) => wrapped.args(words).args(&self.arguments),
                None => wrapped.args(["/bin/sh", "-c", &self.to_string()]),
            },
        }
    }

    /// Fails if a command line is empty or plainly names no program, to spare a verdict on every case.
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

/// Shows the program as a shell command line, without its environment and folder.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.start {
            Start::Executable(path) => f.write_str(&quote(path))?,
            Start::Shell(line) => f.write_str(line)?,
        }
        self.arguments
            .iter()
            .try_for_each(|word| write!(f, " {}", quote(word)))
    }
}

/// Spells `word` so that a shell reads it as that one word.
fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy().replace('\0', "");
    shlex::try_quote(&word)
        .expect("only NUL cannot be quoted")
        .into_owned()
}

/// The words of a command line for which a shell would do no more than split and unquote.
///
/// Such a line is run without a shell, whose time and memory would be charged to the program.
pub(crate) fn plain_words(line: &str) -> Option<Vec<String>> {
    const SYNTAX: &str = "|&;<>()$`\\*?[]{}#~!\n";
    // These exist as files too, but behave differently there.
    const BUILT_IN: [&str; 4] = ["echo", "kill", "printf", "time"];
    if line.contains(|c| SYNTAX.contains(c)) {
        return None;
    }
    let words = shlex::split(line)?;
    let name = words.first()?;
    (!name.contains('=') && !BUILT_IN.contains(&name.as_str())).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_without_shell_syntax_skip_the_shell() {
        let words = plain_words("python3 'my sol.py' --n=\"1 2\"").unwrap();
        assert_eq!(words, ["python3", "my sol.py", "--n=1 2"]);
        for line in [
            "a | b",
            "a > b",
            "a $X",
            "X=1 a",
            "a *.py",
            "a 'open",
            "echo -e x",
            "",
        ] {
            assert_eq!(plain_words(line), None, "{line}");
        }
    }

    #[test]
    fn a_shown_program_reads_back_as_the_same_words() {
        let words = ["/my dir/โจทย์", "it's", "$(date)", ""];
        let shown = Program::new(words[0]).args(&words[1..]).to_string();
        assert_eq!(shlex::split(&shown).unwrap(), words);
    }
}
