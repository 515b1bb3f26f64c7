//! An entry's language: the name that its file gets, and the command that runs it.

use super::blocks::Blocks;

/// How an entry's file is run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// `rustc -O FILE`, then the executable.
    Rust,
    /// `perl FILE`.
    Perl,
    /// A shell command. `{}` stands for the file, which is otherwise its last argument, and
    /// `{NAME}` for a file that must have that name.
    Command(String),
}

impl Language {
    /// The user's command, or else a guess from the code.
    #[doc(hidden)]
    pub fn choose(command: Option<&str>, blocks: &Blocks) -> Self {
        match command {
            Some(command) => Self::Command(command.into()),
            None if blocks.contains("fn main") => Self::Rust,
            None if blocks.contains("input(") || blocks.contains("import ") => {
                Self::Command("python3".into())
            }
            None => Self::Perl,
        }
    }

    /// The name to run a file under. A script keeps the name that its parent gave it, where that
    /// is safe in a command: some entries break when they must overwrite themselves.
    pub(super) fn file_name(&self, written_as: Option<&str>) -> String {
        let kept = written_as.filter(|name| is_plain(name));
        match self {
            Self::Rust => RUST_SOURCE,
            Self::Perl => kept.unwrap_or("entry.pl"),
            Self::Command(command) => required_name(command).or(kept).unwrap_or("entry"),
        }
        .into()
    }

    /// The command as a user would type it.
    pub(super) fn command_line(&self, file: &str) -> String {
        match self {
            Self::Rust => format!("rustc -O {file}"),
            Self::Perl => format!("perl {file}"),
            Self::Command(command)
                if command.contains("{}") || required_name(command).is_some() =>
            {
                command
                    .replace("{}", file)
                    .replace(&format!("{{{file}}}"), file)
            }
            Self::Command(command) => format!("{command} {file}"),
        }
    }
}

const RUST_SOURCE: &str = "entry.rs";

fn is_plain(name: &str) -> bool {
    let allowed = |symbol: char| symbol.is_ascii_alphanumeric() || "._-".contains(symbol);
    !name.is_empty() && !name.starts_with('-') && name.chars().all(allowed)
}

/// The first `{NAME}` that is not the shell's own `${NAME}`.
fn required_name(command: &str) -> Option<&str> {
    let openings = command
        .match_indices('{')
        .filter(|&(at, _)| !command[..at].ends_with('$'));
    openings
        .filter_map(|(at, _)| Some(command[at + 1..].split_once('}')?.0))
        .find(|name| is_plain(name))
}
