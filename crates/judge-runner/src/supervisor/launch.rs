//! Turns a request into a running process.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};

use crate::program::{Start, plain_words};
use crate::protocol::{Request, Stdin};
use crate::sys;

/// Every pipe can buffer this many bytes.
const MAX_TYPED_BYTES: usize = 4096;

pub(super) struct Launched {
    pub pid: libc::pid_t,
    /// `None` in an interaction, where the output goes to the other side.
    pub stdout: Option<File>,
    pub stderr: File,
    pub typed_input: Option<TypedInput>,
}

/// Both ends of the pipe for typed input, which does not end while this is held.
pub(super) struct TypedInput(PipeReader, PipeWriter);

impl TypedInput {
    /// How many bytes the program left in the pipe.
    pub fn unread(self) -> usize {
        let Self(mut reader, writer) = self;
        drop(writer);
        reader.read(&mut [0; MAX_TYPED_BYTES]).unwrap_or(0)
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
        // A command that cannot be started directly may be built into the shell.
        if let Ok(launched) = spawn(direct, request) {
            return Ok(launched);
        }
    }
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &request.program.script(line), "sh"]);
    spawn(shell, request)
}

fn spawn(mut command: Command, request: &Request) -> io::Result<Launched> {
    let program = &request.program;
    let (stdin, typed_input) = open(&request.stdin)?;
    let (stdout, stdout_writer) = match &request.stdin {
        Stdin::Pipes(pipes) => (
            None,
            File::options().write(true).open(&pipes.stdout)?.into(),
        ),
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
    sys::isolate(&mut command, stack_mb << 20);
    let child = command
        .spawn()
        .map_err(|error| failed("run", command.get_program(), &error))?;
    Ok(Launched {
        pid: child.id() as libc::pid_t,
        stdout: stdout.map(|pipe| OwnedFd::from(pipe).into()),
        stderr: OwnedFd::from(stderr).into(),
        typed_input,
    })
}

fn open(stdin: &Stdin) -> io::Result<(Stdio, Option<TypedInput>)> {
    match stdin {
        Stdin::File(path) => {
            let file = File::open(path).map_err(|error| failed("open", path, &error))?;
            Ok((file.into(), None))
        }
        Stdin::Pipes(pipes) => Ok((sys::open_fifo(pipes.stdin.as_ref())?.into(), None)),
        Stdin::Typed(bytes) if bytes.len() > MAX_TYPED_BYTES => Err(io::Error::other(format!(
            "typed input is limited to {MAX_TYPED_BYTES} bytes"
        ))),
        Stdin::Typed(bytes) => {
            let (reader, mut writer) = io::pipe()?;
            writer.write_all(bytes)?;
            Ok((reader.try_clone()?.into(), Some(TypedInput(reader, writer))))
        }
    }
}

fn failed(action: &str, path: &OsStr, error: &io::Error) -> io::Error {
    io::Error::other(format!("cannot {action} {}: {error}", path.display()))
}
