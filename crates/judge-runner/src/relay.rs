//! Connects two programs, each under its own supervisor, by copying the bytes between their pipes.
//!
//! The interactor must not notice a crash of the program, or its reaction could be reported in place
//! of the cause. So this process holds both ends of the program's output pipe, and the interactor sees
//! the end of its input only after the program has exited cleanly. The interactor may close its output
//! and go on reading. Bytes for a side that has ended are dropped, so there is no `SIGPIPE`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use crate::heartbeat::Heartbeat;
use crate::limits::Limits;
use crate::program::Program;
use crate::protocol::{Pipes, Request, Stdin};
use crate::run::Run;
use crate::{pool, sys};

/// Side 0 is the program, and side 1 its interactor. The side that ends first is passed to
/// `should_continue`, and its number is returned with the runs.
pub(crate) fn run_both(
    sides: [(&Program, Limits); 2],
    should_continue: impl Fn(usize, &Run) -> bool,
) -> io::Result<([Run; 2], usize)> {
    let scratch = pool::scratch_folder()?;
    let path = |name: &str, side: usize| scratch.path().join(format!("{name}-{side}"));
    let heartbeat = scratch.path().join("heartbeat");
    std::fs::write(&heartbeat, [0; 4])?;
    let mut control = Heartbeat::open(&heartbeat, 0)?;
    let transcript = Mutex::new(Transcript::default());

    let (first, second) = thread::scope(|scope| {
        let (mut writers, mut readers) = (Vec::new(), Vec::new());
        for side in 0..2 {
            let (from, writer) = named_pipe(&path("stdout", side))?;
            let (reader, to) = named_pipe(&path("stdin", 1 - side))?;
            let writer = Arc::new(Mutex::new(Some(writer)));
            let mut interactor_writer = (side == 1).then(|| Arc::downgrade(&writer));
            writers.push(Some(writer));
            readers.insert(0, Some(reader));
            let (mut heartbeat, transcript) = (Heartbeat::open(&heartbeat, side)?, &transcript);
            let on_data = move |data: &[u8]| {
                // Its first output shows that it has opened the pipe, so we can let it close the pipe.
                if let Some(writer) = interactor_writer.take().and_then(|it| it.upgrade()) {
                    *writer.lock().unwrap_or_else(PoisonError::into_inner) = None;
                }
                heartbeat.note_traffic();
                let mut transcript = transcript.lock().unwrap_or_else(PoisonError::into_inner);
                transcript.add(side, data);
            };
            thread::Builder::new().spawn_scoped(scope, || relay(from, to, on_data))?;
        }
        let (sender, finished) = mpsc::channel();
        for ((side, (program, limits)), sender) in (0..).zip(sides).zip([sender.clone(), sender]) {
            let pipes = Pipes {
                side,
                stdin: path("stdin", side).into(),
                stdout: path("stdout", side).into(),
                heartbeat: heartbeat.clone().into(),
            };
            let request = Request::new(program, Stdin::Pipes(pipes), limits);
            let run = move || drop(sender.send((side, pool::exchange(|_| Ok(request)))));
            thread::Builder::new().spawn_scoped(scope, run)?;
        }
        let (side, run) = finished.recv().map_err(io::Error::other)?;
        if run.as_ref().is_ok_and(|run| should_continue(side, run)) {
            writers[side] = None;
        } else {
            control.cancel();
        }
        readers[side] = None;
        let (_, other) = finished.recv().map_err(io::Error::other)?;
        io::Result::Ok(((side, run?), other?))
    })?;

    let (first_side, first) = first;
    let mut runs = [first, second];
    runs.rotate_left(first_side);
    let transcript = transcript
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    runs[0].stdout = transcript.into_bytes();
    Ok((runs, first_side))
}

/// Makes a pipe that a supervisor can open by its path, and returns its reading and its writing end.
fn named_pipe(path: &Path) -> io::Result<(File, File)> {
    sys::make_fifo(path)?;
    // Opening one end waits for the other.
    let _both = File::options().read(true).write(true).open(path)?;
    Ok((File::open(path)?, File::options().write(true).open(path)?))
}

fn relay(mut from: File, mut to: File, mut on_data: impl FnMut(&[u8])) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match from.read(&mut buffer) {
            Ok(count @ 1..) => {
                on_data(&buffer[..count]);
                // This fails once the other side has ended.
                let _ = to.write_all(&buffer[..count]);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

/// The exchanged lines, each marked with its direction.
#[derive(Default)]
struct Transcript {
    bytes: Vec<u8>,
    /// The side whose line is unfinished.
    open_line: Option<usize>,
}

impl Transcript {
    const MAX_BYTES: usize = 1 << 20;

    fn add(&mut self, side: usize, data: &[u8]) {
        for line in data.split_inclusive(|&byte| byte == b'\n') {
            if self.bytes.len() >= Self::MAX_BYTES {
                return;
            }
            if self.open_line != Some(side) {
                self.bytes.extend(self.open_line.map(|_| b'\n'));
                self.bytes.extend([b"> ", b"< "][side]);
            }
            self.bytes.extend(line);
            self.open_line = (!line.ends_with(b"\n")).then_some(side);
        }
    }

    fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
