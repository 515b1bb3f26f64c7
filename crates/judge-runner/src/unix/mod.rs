//! Process control on Linux and macOS. `pool` and `dialogue` are the judge's side; the rest runs
//! in a keeper.

mod calls;
mod dialogue;
mod family;
mod keeper;
mod launch;
mod meter;
mod pool;
mod pulse;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod table;

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::run::Ending;
use super::{Limits, Program, Run};

pub(super) use dialogue::talk;
pub(super) use pool::run;
pub use pool::{clean_up, clean_up_on_interrupt, scratch_folder};
pub(super) use signal_hook::low_level::signal_name;

/// A keeper's `argv[0]`, which only the process that starts one can choose, and no child inherits.
const KEEPER_NAME: &str = "judge-runner: keeper";

/// Fails on a system where programs cannot be run: any but Linux and macOS.
pub fn require_support() -> io::Result<()> {
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Request {
    program: Program,
    stdin: Stdin,
    limits: Limits,
    output_file: Option<OsString>,
}

impl Request {
    fn new(program: &Program, stdin: Stdin, limits: Limits) -> Self {
        Self {
            program: program.clone(),
            stdin,
            limits,
            output_file: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Stdin {
    File(OsString),
    Typed(Vec<u8>),
    Line(Line),
}

/// One side of a dialogue: the paths of its two pipes, and of the pulse.
#[derive(Serialize, Deserialize)]
struct Line {
    side: usize,
    hears: OsString,
    says: OsString,
    pulse: OsString,
}

/// A run, and how much output it left at the start of the keeper's standard output, a file.
type Reply = Result<(Run, u64), String>;

/// One end of the socket between the judge and a keeper: a line of JSON a message.
struct Channel(BufReader<UnixStream>);

impl Channel {
    fn new(socket: UnixStream) -> Self {
        Self(BufReader::new(socket))
    }

    fn socket(&self) -> &UnixStream {
        self.0.get_ref()
    }

    fn send(&self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.socket().write_all(&line)
    }

    fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line)?;
        Ok(serde_json::from_slice(&line)?)
    }
}

/// One living process, as the system's process table shows it.
struct Process {
    pid: libc::pid_t,
    /// Its own CPU time and that of the children it has waited for.
    cpu: Duration,
    own_cpu: Duration,
    resident_kb: u64,
    /// Whether a thread of it is running, or waiting for a processor or a disk.
    busy: bool,
}
