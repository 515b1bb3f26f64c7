//! A description of what to run.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// A program's standard input.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// This file.
    File(&'a Path),
    /// A file that holds these bytes.
    Bytes(&'a [u8]),
    /// A pipe that holds these bytes, 4,096 at most, and stays open, as if a user had typed them.
    Typed(&'a [u8]),
}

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
        Self::with_start(Start::Executable(executable.as_ref().into()))
    }

    /// A command line for `/bin/sh`. Arguments added later follow it as words, never as syntax.
    pub fn shell(line: &str) -> Self {
        Self::with_start(Start::Shell(line.trim().into()))
    }

    fn with_start(start: Start) -> Self {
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

    /// Sets an environment variable. The others are inherited, except for `RUST_BACKTRACE`.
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

    /// The script for `/bin/sh -c`, which passes the added arguments on to `line`.
    pub(crate) fn script(&self, line: &str) -> String {
        let rest = if self.arguments.is_empty() {
            ""
        } else {
            r#" "$@""#
        };
        format!("{line}{rest}")
    }

    /// The working folder, if one is set.
    #[doc(hidden)]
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
}

/// Shows the program as one printable line that a shell runs exactly, without its environment and folder.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.start {
            Start::Executable(path) => f.write_str(&quote(path))?,
            Start::Shell(line) if is_printable(line) => f.write_str(line)?,
            Start::Shell(line) => write!(f, "/bin/sh -c {} sh", quote(self.script(line)))?,
        }
        self.arguments
            .iter()
            .try_for_each(|word| write!(f, " {}", quote(word)))
    }
}

fn is_printable(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}')
}

/// Quotes `word` for any POSIX shell. A word that cannot be shown, or would not survive being copied from
/// a terminal, is spelled with `printf`.
fn quote(word: impl AsRef<OsStr>) -> String {
    if let Some(text) = word.as_ref().to_str().filter(|text| is_printable(text)) {
        return shlex::try_quote(text).expect("it has no NUL").into();
    }
    let bytes = word.as_ref().as_encoded_bytes();
    // A command substitution drops the line ends at its end.
    let line_ends = bytes
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'\n')
        .count();
    let escape = |(index, &byte): (usize, &u8)| match byte {
        b'-' if index == 0 => "\\055".into(),
        b' '..=b'~' if !b"%\\'\"!".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let format: String = bytes.iter().enumerate().map(escape).collect();
    format!("\"$(printf '{format}')\"{}", "'\n'".repeat(line_ends))
}

/// The words of a command line for which a shell would do no more than split and unquote.
///
/// Such a line is run without a shell, whose time and memory would be charged to the program.
pub(crate) fn plain_words(line: &str) -> Option<Vec<String>> {
    const SYNTAX: &str = "|&;<>()$`\\*?[]{}#~!\n";
    // These exist as executables too, which behave differently from the shell's own.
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
    fn a_shell_runs_a_shown_program_exactly() {
        use std::os::unix::ffi::OsStrExt;
        let plain = ["/my dir/โจทย์", "it's", "$(date)", ""].map(str::as_bytes);
        let odd: [&[u8]; 4] = [
            b"-a\tb %s \\n '\"!)",
            b"\x1b[1m\r\n1",
            b"\xff\xfe",
            b"end\n\n",
        ];
        let words = [plain, odd].concat();
        let arguments = words.iter().map(|word| OsStr::from_bytes(word));
        let shown = Program::shell("printf\t'%s|'").args(arguments).to_string();
        assert!(is_printable(&shown.replace("'\n'", "")), "{shown}");
        let run = std::process::Command::new("sh")
            .args(["-c", &shown])
            .output();
        assert_eq!(
            run.unwrap().stdout,
            [words.join(&b'|'), b"|".into()].concat()
        );
    }
}
