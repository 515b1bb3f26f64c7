//! The messages between the caller and a supervisor.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::limits::Limits;
use crate::program::Program;
use crate::run::Run;

/// A supervisor's `argv[0]`, which only the process that starts one can choose, and no child inherits.
pub(crate) const SUPERVISOR_NAME: &str = "judge-runner: supervisor";

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub program: Program,
    pub stdin: Stdin,
    pub limits: Limits,
    pub output_file: Option<OsString>,
}

impl Request {
    pub fn new(program: &Program, stdin: Stdin, limits: Limits) -> Self {
        Self {
            program: program.clone(),
            stdin,
            limits,
            output_file: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Stdin {
    File(OsString),
    Typed(Vec<u8>),
    Pipes(Pipes),
}

/// One side of an interaction: the paths of its two pipes, and of the heartbeat.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pipes {
    pub side: usize,
    pub stdin: OsString,
    pub stdout: OsString,
    pub heartbeat: OsString,
}

/// A run, and how much output it left at the start of the supervisor's standard output, a file.
pub(crate) type Reply = Result<(Run, u64), String>;

/// One end of the socket between the caller and a supervisor. Each message is a line of JSON.
pub(crate) struct Channel(BufReader<UnixStream>);

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self(BufReader::new(socket))
    }

    pub fn socket(&self) -> &UnixStream {
        self.0.get_ref()
    }

    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.socket().write_all(&line)
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line)?;
        Ok(serde_json::from_slice(&line)?)
    }
}
