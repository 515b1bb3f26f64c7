//! The caller's pool of supervisors: it starts them on demand, reuses them, and ends them.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

use crate::limits::Limits;
use crate::program::{Input, Program};
use crate::protocol::{Channel, Reply, Request, SUPERVISOR_NAME, Stdin};
use crate::run::Run;
use crate::sys;

static POOL: Mutex<Pool> = Mutex::new(Pool {
    idle: Vec::new(),
    started: Vec::new(),
});

struct Pool {
    idle: Vec<Supervisor>,
    started: Vec<Started>,
}

/// The connection to one supervisor.
struct Supervisor {
    channel: Channel,
    capture: File,
    folder: PathBuf,
}

/// What is needed to end a supervisor, even while it is in use.
struct Started {
    process: Child,
    socket: UnixStream,
    folder: PathBuf,
}

pub(crate) fn run(
    program: &Program,
    input: Input,
    limits: Limits,
    output_file: Option<&Path>,
) -> io::Result<Run> {
    exchange(|folder| {
        let stdin = match input {
            Input::Typed(bytes) => Stdin::Typed(bytes.into()),
            Input::File(file) => Stdin::File(path::absolute(file)?.into()),
            Input::Bytes(bytes) => {
                let copy = folder.join("input");
                // Truncating a file instead would make ext4 flush it to disk.
                let _ = fs::remove_file(&copy);
                fs::write(&copy, bytes)?;
                Stdin::File(copy.into())
            }
        };
        let output_file = output_file.map(path::absolute).transpose()?.map(Into::into);
        Ok(Request {
            output_file,
            ..Request::new(program, stdin, limits)
        })
    })
}

/// Sends a request to a supervisor and waits for the run. `request` may put files in that supervisor's folder.
pub(crate) fn exchange(request: impl FnOnce(&Path) -> io::Result<Request>) -> io::Result<Run> {
    let mut supervisor = pool().acquire()?;
    let exchange = request(&supervisor.folder).and_then(|request| supervisor.exchange(&request));
    // After an interrupt this waits for ever, so the run that was cut short is never reported.
    let mut pool = pool();
    let result = exchange?;
    pool.idle.push(supervisor);
    result
}

/// A new, empty folder. It is removed when the value is dropped, or else when this process ends,
/// however it ends.
///
/// # Errors
///
/// If the system's temporary folder cannot be written.
pub fn scratch_folder() -> io::Result<TempDir> {
    let mut pool = pool();
    let supervisor = pool.acquire()?;
    let folder = tempfile::Builder::new()
        .prefix("scratch-")
        .tempdir_in(&supervisor.folder);
    pool.idle.push(supervisor);
    folder
}

/// Whether `path` is in a [`scratch_folder`].
pub fn is_scratch(path: &Path) -> bool {
    (pool().started.iter()).any(|it| path.starts_with(&it.folder))
}

/// Ends every supervisor, and returns when their programs and folders are gone.
pub fn clean_up() {
    pool().end_all();
}

/// Makes Ctrl-C, Ctrl-\, `SIGTERM` and a closed terminal clean up first, so that nothing still runs when the
/// prompt returns. `last_step` is called once all programs have ended. It must not start one.
pub fn clean_up_on_interrupt(last_step: fn()) -> io::Result<()> {
    // Under `nohup`, the process is meant to outlive its terminal.
    let hangup = (!sys::is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hangup))?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let mut pool = pool();
            pool.end_all();
            last_step();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    fn acquire(&mut self) -> io::Result<Supervisor> {
        let supervisor = self.idle.pop().map_or_else(|| self.start(), Ok);
        let what = "cannot start a supervisor process";
        supervisor.map_err(|error| io::Error::other(format!("{what}: {error}")))
    }

    fn start(&mut self) -> io::Result<Supervisor> {
        let capture = tempfile::tempfile()?;
        let (ours, theirs) = UnixStream::pair()?;
        let socket = ours.try_clone()?;
        let process = Command::new(env::current_exe()?)
            .arg0(SUPERVISOR_NAME)
            // If `main` were ever reached, it would refuse this argument and not run as usual.
            .arg("--supervisor")
            // Printing a backtrace takes long enough to turn a crash into a timeout.
            .env_remove("RUST_BACKTRACE")
            .stdin(OwnedFd::from(theirs))
            .stdout(capture.try_clone()?)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let mut channel = Channel::new(ours);
        let folder: Result<OsString, String> = channel.receive()?;
        let folder = PathBuf::from(folder.map_err(io::Error::other)?);
        self.started.push(Started {
            process,
            socket,
            folder: folder.clone(),
        });
        Ok(Supervisor {
            channel,
            capture,
            folder,
        })
    }

    fn end_all(&mut self) {
        self.idle.clear();
        for supervisor in &self.started {
            let _ = supervisor.socket.shutdown(Shutdown::Both);
        }
        for supervisor in &mut self.started {
            let _ = supervisor.process.wait();
        }
        // One supervisor's program may have been writing in another's folder while that was removed.
        for supervisor in self.started.drain(..) {
            let _ = fs::remove_dir_all(supervisor.folder);
        }
    }
}

impl Supervisor {
    /// The outer error means that the supervisor cannot be used again.
    fn exchange(&mut self, request: &Request) -> io::Result<io::Result<Run>> {
        let reply: Reply = (self.channel.send(request))
            .and_then(|()| self.channel.receive())
            .map_err(|_| io::Error::other("the supervisor process was killed"))?;
        Ok(reply.map_err(io::Error::other).and_then(|(run, length)| {
            let mut stdout = vec![0; length as usize];
            self.capture.read_exact_at(&mut stdout, 0)?;
            Ok(Run { stdout, ..run })
        }))
    }
}
