//! The supervisor process. It takes a request, runs and watches the program, and replies, until the
//! caller closes the socket.

mod launch;
mod monitor;
mod process_tree;
mod procfs;
mod streams;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Instant;

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};

use self::monitor::Monitor;
use self::process_tree::ProcessTree;
use self::procfs::ProcessTable;
use self::streams::Streams;
use crate::heartbeat::Heartbeat;
use crate::protocol::{Channel, Reply, Request, SUPERVISOR_NAME, Stdin};
use crate::run::{Run, Termination};
use crate::{disk, sys};

/// The loader calls this before `main`, so an executable can be a supervisor whatever its `main` does.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = supervise_if_asked;

extern "C" fn supervise_if_asked() {
    if procfs::is_own_name(SUPERVISOR_NAME) {
        // Serving ends with an error when the caller hangs up, and then there is nobody to tell.
        let _ = Supervisor::new().and_then(Supervisor::serve);
        std::process::exit(1);
    }
}

struct Supervisor {
    caller: Channel,
    /// Receives a byte for each signal.
    signals: UnixStream,
    /// Shared with the caller. Output passes through to it, so that the supervisor stays small.
    capture: File,
    table: ProcessTable,
}

impl Supervisor {
    fn new() -> io::Result<Self> {
        sys::adopt_orphans();
        let (signals, signal_sink) = UnixStream::pair()?;
        // The signals after SIGCHLD are caught only to survive them: a supervisor outlasts its caller.
        for signal in [SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM] {
            signal_hook::low_level::pipe::register(signal, signal_sink.try_clone()?)?;
        }
        Ok(Self {
            caller: Channel::new(io::stdin().as_fd().try_clone_to_owned()?.into()),
            signals,
            capture: io::stdout().as_fd().try_clone_to_owned()?.into(),
            table: ProcessTable::default(),
        })
    }

    /// Makes a temporary folder, tells the caller its path, and removes it at the end.
    fn serve(mut self) -> io::Result<()> {
        let folder = tempfile::Builder::new().prefix("judge-").tempdir();
        let path = folder.as_ref().map(|folder| folder.path().as_os_str());
        self.caller.send(&path.map_err(io::Error::to_string))?;
        loop {
            let request = self.caller.receive()?;
            let reply: Reply = self.run(&request).map_err(|error| error.to_string());
            self.caller.send(&reply)?;
        }
    }

    fn run(&mut self, request: &Request) -> io::Result<(Run, u64)> {
        self.capture.rewind()?;
        let heartbeat = match &request.stdin {
            Stdin::Pipes(pipes) => Some(Heartbeat::open(pipes.heartbeat.as_ref(), pipes.side)?),
            _ => None,
        };
        let start = Instant::now();
        let launched = launch::launch(request)?;
        let mut tree = ProcessTree {
            leader: launched.pid,
            ..ProcessTree::default()
        };
        let mut monitor = Monitor::new(request.limits, heartbeat);
        let mut streams = Streams {
            stdout: launched.stdout,
            stderr: Some(launched.stderr),
            stdout_bytes: 0,
            output_file: request.output_file.clone(),
            stderr_bytes: 0,
            limits: request.limits,
            stderr_end: Vec::new(),
        };

        let termination = self.watch(&mut tree, &mut monitor, &mut streams);
        let wall = start.elapsed();
        tree.kill_all(&mut self.table);
        let mut termination = termination?;
        streams.drain(&self.capture)?;
        if streams.is_over_limit() {
            (termination, streams.stdout_bytes) = (Termination::TooMuchOutput, 0);
        } else {
            disk::require_complete_output(termination, streams.output_file_bytes())?;
        }
        let run = Run {
            cpu: tree.cpu.max(monitor.min_cpu()),
            wall,
            memory_kb: tree.peak_kb.max(monitor.peak_kb()),
            stdout: Vec::new(),
            stderr: String::from_utf8_lossy(&streams.stderr_end).into_owned(),
            unread_input: launched.typed_input.map_or(0, launch::TypedInput::unread),
            termination,
            limits: request.limits,
            first_cpu: None,
        };
        Ok((run, streams.stdout_bytes))
    }

    /// Returns when the program has ended or has to be stopped.
    fn watch(
        &mut self,
        tree: &mut ProcessTree,
        monitor: &mut Monitor,
        streams: &mut Streams,
    ) -> io::Result<Termination> {
        loop {
            let [stdout, stderr] = streams.open();
            let files = [
                stdout,
                stderr,
                Some(self.signals.as_fd()),
                Some(self.caller.socket().as_fd()),
            ];
            let [stdout, stderr, signalled, hung_up] =
                sys::poll(files, monitor.until_next_sample());
            if hung_up {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            streams.read([stdout, stderr], &self.capture)?;
            if streams.is_over_limit() {
                return Ok(Termination::TooMuchOutput);
            }
            if signalled {
                let _count = self.signals.read(&mut [0; 256])?;
                tree.reap();
            }
            if let Some(termination) = tree.termination {
                return Ok(termination);
            }
            if monitor.until_next_sample().is_zero()
                && let Some(termination) = monitor.sample(&self.table.descendants(), tree.cpu)
            {
                return Ok(termination);
            }
        }
    }
}
