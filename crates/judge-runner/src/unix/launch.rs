//! Turns a request into a running process.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};

use super::{Request, Stdin, calls};
use crate::program::{Start, plain_words};

/// What every pipe holds without a reader.
const MOST_TYPED: usize = 4096;

pub(super) struct Launched {
    pub pid: libc::pid_t,
    /// `None` in a dialogue, where it goes elsewhere.
    pub stdout: Option<File>,
    pub stderr: File,
    pub keyboard: Option<Keyboard>,
}

/// Both ends of the pipe for typed input, which does not end while this is held.
pub(super) struct Keyboard(PipeReader, PipeWriter);

impl Keyboard {
    /// How many bytes the program left in the pipe.
    pub fn unread(self) -> usize {
        let Self(mut reader, writer) = self;
        drop(writer);
        reader.read(&mut [0; MOST_TYPED]).unwrap_or(0)
    }
}

pub(super) fn launch(request: &Request) -> io::Result<Launched> {
    let line = match &request.program.start {
        Start::Executable(path) => return spawn(Command::new(path), request),
        Start::Shell(line) => line,
    };
    if let Some(words) = plain_words(line) {
        let mut direct = Command::new(&words[0]);
        direct.args(&words[1..]);
        // What cannot be started like this may be one of the shell's own words.
        if let Ok(launched) = spawn(direct, request) {
            return Ok(launched);
        }
    }
    let has_more = !request.program.arguments.is_empty();
    let rest = if has_more { r#" "$@""# } else { "" };
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &format!("{line}{rest}"), "sh"]);
    spawn(shell, request)
}

fn spawn(mut command: Command, request: &Request) -> io::Result<Launched> {
    let program = &request.program;
    let (stdin, keyboard) = open(&request.stdin)?;
    let (stdout, stdout_writer) = match &request.stdin {
        Stdin::Line(line) => (None, File::options().write(true).open(&line.says)?.into()),
        _ => io::pipe().map(|(reader, writer)| (Some(reader), OwnedFd::from(writer)))?,
    };
    let (stderr, stderr_writer) = io::pipe()?;
    command
        .args(&program.arguments)
        .stdin(stdin)
        .stdout(stdout_writer)
        .stderr(stderr_writer);
    command.envs(program.environment.iter().cloned());
    if let Some(folder) = &program.folder {
        command.current_dir(folder);
    }
    // As on online judges, recursion may use all the memory allowed.
    let stack_mb = request.limits.memory_mb.clamp(8, 1024);
    calls::isolate(&mut command, stack_mb << 20);
    let child = command
        .spawn()
        .map_err(|error| failed("run", command.get_program(), &error))?;
    Ok(Launched {
        pid: child.id() as libc::pid_t,
        stdout: stdout.map(|pipe| OwnedFd::from(pipe).into()),
        stderr: OwnedFd::from(stderr).into(),
        keyboard,
    })
}

fn open(stdin: &Stdin) -> io::Result<(Stdio, Option<Keyboard>)> {
    match stdin {
        Stdin::File(path) => {
            let file = File::open(path).map_err(|error| failed("open", path, &error))?;
            Ok((file.into(), None))
        }
        Stdin::Line(line) => Ok((calls::open_fifo(line.hears.as_ref())?.into(), None)),
        Stdin::Typed(bytes) if bytes.len() > MOST_TYPED => Err(io::Error::other(format!(
            "typed input is limited to {MOST_TYPED} bytes"
        ))),
        Stdin::Typed(bytes) => {
            let (reader, mut writer) = io::pipe()?;
            writer.write_all(bytes)?;
            Ok((reader.try_clone()?.into(), Some(Keyboard(reader, writer))))
        }
    }
}

fn failed(action: &str, path: &OsStr, error: &io::Error) -> io::Error {
    io::Error::other(format!("cannot {action} {}: {error}", path.display()))
}
