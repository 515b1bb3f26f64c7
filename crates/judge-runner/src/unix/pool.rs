//! The judge's side: starts keepers, lends them out, and waits for them at the end.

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

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

use super::{Channel, KEEPER_NAME, Reply, Request, Stdin};
use crate::{Input, Limits, Program, Run};

static POOL: Mutex<Pool> = Mutex::new(Pool {
    idle: Vec::new(),
    started: Vec::new(),
});

struct Pool {
    idle: Vec<Keeper>,
    started: Vec<Started>,
}

/// The use of one keeper.
struct Keeper {
    channel: Channel,
    capture: File,
    folder: PathBuf,
}

/// What it takes to end a keeper, even while it is lent out.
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

/// Has a keeper carry out a request, which may put files in that keeper's folder.
pub(super) fn exchange(request: impl FnOnce(&Path) -> io::Result<Request>) -> io::Result<Run> {
    let mut keeper = pool().lend()?;
    let exchange = request(&keeper.folder).and_then(|request| keeper.exchange(&request));
    // After an interrupt this waits for ever, so the run that was cut short is never reported.
    let mut pool = pool();
    let result = exchange?;
    pool.idle.push(keeper);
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
    let keeper = pool.lend()?;
    let folder = tempfile::Builder::new()
        .prefix("scratch-")
        .tempdir_in(&keeper.folder);
    pool.idle.push(keeper);
    folder
}

/// Ends every keeper, and returns when their programs and folders are gone.
pub fn clean_up() {
    pool().end_all();
}

/// Makes Ctrl-C and `SIGTERM` clean up first, so that all is quiet when the prompt returns.
pub fn clean_up_on_interrupt() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let mut pool = pool();
            pool.end_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    fn lend(&mut self) -> io::Result<Keeper> {
        let keeper = self.idle.pop().map_or_else(|| self.start(), Ok);
        let what = "cannot start the process that watches programs";
        keeper.map_err(|error| io::Error::other(format!("{what}: {error}")))
    }

    fn start(&mut self) -> io::Result<Keeper> {
        let capture = tempfile::tempfile()?;
        let (ours, theirs) = UnixStream::pair()?;
        let socket = ours.try_clone()?;
        let process = Command::new(env::current_exe()?)
            .arg0(KEEPER_NAME)
            // Never read: any `main` that it reached would refuse it.
            .arg("--keeper")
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
        Ok(Keeper {
            channel,
            capture,
            folder,
        })
    }

    fn end_all(&mut self) {
        self.idle.clear();
        for keeper in &self.started {
            let _ = keeper.socket.shutdown(Shutdown::Both);
        }
        for keeper in &mut self.started {
            let _ = keeper.process.wait();
        }
        // One keeper's program may have been writing in another's folder while that was removed.
        for keeper in self.started.drain(..) {
            let _ = fs::remove_dir_all(keeper.folder);
        }
    }
}

impl Keeper {
    /// The outer error means that the keeper is of no more use.
    fn exchange(&mut self, request: &Request) -> io::Result<io::Result<Run>> {
        let reply: Reply = (self.channel.send(request))
            .and_then(|()| self.channel.receive())
            .map_err(|_| io::Error::other("the process that watched the program was killed"))?;
        Ok(reply.map_err(io::Error::other).and_then(|(run, length)| {
            let mut stdout = vec![0; length as usize];
            self.capture.read_exact_at(&mut stdout, 0)?;
            Ok(Run { stdout, ..run })
        }))
    }
}
