//! Two programs that talk, each under a keeper of its own, with this process passing on their words.
//!
//! The partner may not learn of the program's crash, or its reaction could overtake the cause and
//! hide it. So we hold both ends of the program's pipe, and the partner meets the end of its input
//! only once the program has ended well. The partner may close its output while it still listens.
//! What is said to a side that has ended is dropped: there is no `SIGPIPE`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use super::pulse::Pulse;
use super::{Line, Request, Stdin, calls, pool};
use crate::dialogue::Transcript;
use crate::{Limits, Program, Run};

/// Side 0 is the program, and side 1 its partner. The side that ends first is shown to `goes_on`,
/// and is returned with the runs.
pub(crate) fn talk(
    sides: [(&Program, Limits); 2],
    goes_on: impl Fn(usize, &Run) -> bool,
) -> io::Result<([Run; 2], usize)> {
    let scratch = pool::scratch_folder()?;
    let path = |name: &str, side: usize| scratch.path().join(format!("{name}-{side}"));
    let pulse = scratch.path().join("pulse");
    std::fs::write(&pulse, [0; 4])?;
    let mut dismissal = Pulse::open(&pulse, 0)?;
    let transcript = Mutex::new(Transcript::default());

    let (first, second) = thread::scope(|scope| {
        let (mut mouths, mut ears) = (Vec::new(), Vec::new());
        for side in 0..2 {
            let (from, mouth) = named_pipe(&path("says", side))?;
            let (ear, to) = named_pipe(&path("hears", 1 - side))?;
            let mouth = Arc::new(Mutex::new(Some(mouth)));
            let mut partners_mouth = (side == 1).then(|| Arc::downgrade(&mouth));
            mouths.push(Some(mouth));
            ears.insert(0, Some(ear));
            let (mut pulse, transcript) = (Pulse::open(&pulse, side)?, &transcript);
            let listen = move |words: &[u8]| {
                // Its first words show that it has the pipe open, so from now on it can end it.
                if let Some(mouth) = partners_mouth.take().and_then(|it| it.upgrade()) {
                    *mouth.lock().unwrap_or_else(PoisonError::into_inner) = None;
                }
                pulse.note_traffic();
                let mut transcript = transcript.lock().unwrap_or_else(PoisonError::into_inner);
                transcript.add(side, words);
            };
            thread::Builder::new().spawn_scoped(scope, || relay(from, to, listen))?;
        }
        let (sender, endings) = mpsc::channel();
        for ((side, (program, limits)), sender) in (0..).zip(sides).zip([sender.clone(), sender]) {
            let line = Line {
                side,
                hears: path("hears", side).into(),
                says: path("says", side).into(),
                pulse: pulse.clone().into(),
            };
            let request = Request::new(program, Stdin::Line(line), limits);
            let run = move || drop(sender.send((side, pool::exchange(|_| Ok(request)))));
            thread::Builder::new().spawn_scoped(scope, run)?;
        }
        let (side, run) = endings.recv().map_err(io::Error::other)?;
        if run.as_ref().is_ok_and(|run| goes_on(side, run)) {
            mouths[side] = None;
        } else {
            dismissal.dismiss();
        }
        ears[side] = None;
        let (_, other) = endings.recv().map_err(io::Error::other)?;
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

/// Makes a pipe that a keeper can open by its path, and returns its reading and its writing end.
fn named_pipe(path: &Path) -> io::Result<(File, File)> {
    calls::make_fifo(path)?;
    // Opening one end waits for the other.
    let _both = File::options().read(true).write(true).open(path)?;
    Ok((File::open(path)?, File::options().write(true).open(path)?))
}

fn relay(mut from: File, mut to: File, mut listen: impl FnMut(&[u8])) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match from.read(&mut buffer) {
            Ok(count @ 1..) => {
                listen(&buffer[..count]);
                // This fails once the other side has ended.
                let _ = to.write_all(&buffer[..count]);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
