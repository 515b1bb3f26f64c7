//! What every solver's `main` does alike: `--help`, exit codes, and a closed output pipe.

use std::env;
use std::io::{self, Write};
use std::process;

use crate::text::InputError;

/// Why a command printed no answer.
#[derive(Debug)]
pub enum Failure {
    /// The input is proven to have no answer. Exit code 1.
    Unsolvable(String),
    /// The input or the arguments are wrong. Exit code 2.
    BadInput(String),
    /// The search ended with neither an answer nor a proof that there is none. Exit code 3.
    GaveUp(String),
    /// Writing failed. Exit code 2, but a closed pipe ends the command quietly with 0.
    Output(io::Error),
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Failure {
        Failure::BadInput(error.to_string())
    }
}

/// Runs `body` on the command's arguments and exits with its code, the reason on standard error.
///
/// With `-h` or `--help` among the arguments it prints `help` instead.
pub fn run(name: &str, help: &str, body: impl FnOnce(&[String]) -> Result<(), Failure>) -> ! {
    let arguments: Vec<String> = env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    let wants_help = arguments.iter().any(|a| a == "-h" || a == "--help");
    let outcome = if wants_help {
        print(help)
    } else {
        body(&arguments)
    };
    let (code, reason) = match outcome {
        Ok(()) => process::exit(0),
        Err(Failure::Output(ref e)) if e.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        Err(Failure::Output(error)) => (2, format!("cannot write the output: {}", error)),
        Err(Failure::Unsolvable(reason)) => (1, reason),
        Err(Failure::BadInput(reason)) => (2, reason),
        Err(Failure::GaveUp(reason)) => (3, reason),
    };
    // With standard error gone too, the exit code is all that is left to tell.
    let _ = writeln!(io::stderr(), "{}: {}", name, reason);
    process::exit(code)
}

/// Refuses any argument, for a command that only reads standard input.
pub fn no_arguments(arguments: &[String]) -> Result<(), Failure> {
    match arguments.first() {
        None => Ok(()),
        Some(argument) => Err(Failure::BadInput(format!(
            "unexpected argument {:?}: the input comes on standard input (see --help)",
            argument
        ))),
    }
}

/// Writes `text` to standard output, without the panic of `print!` on a closed pipe.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut output = io::stdout();
    let written = output.write_all(text.as_bytes());
    written.and(output.flush()).map_err(Failure::Output)
}
