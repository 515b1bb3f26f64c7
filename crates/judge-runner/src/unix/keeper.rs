//! The keeper's life: take a request, watch the program, reply, until the judge is gone.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};

use super::family::Family;
use super::meter::Meter;
use super::pulse::Pulse;
use super::table::{self, Table};
use super::{Channel, Ending, KEEPER_NAME, Reply, Request, Run, Stdin, calls, launch};

const STDERR_KEPT: usize = 4096;

/// The loader calls this before `main`, so an executable can be a keeper whatever its `main` does.
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
static BEFORE_MAIN: extern "C" fn() = become_keeper_if_asked;

extern "C" fn become_keeper_if_asked() {
    if table::is_own_name(KEEPER_NAME) {
        // Serving ends with an error when the judge hangs up, and then there is nobody to tell.
        let _ = Keeper::new().and_then(Keeper::serve);
        std::process::exit(1);
    }
}

struct Keeper {
    judge: Channel,
    /// Receives a byte for each signal.
    alarm: UnixStream,
    /// Shared with the judge. Output passes through to it, so that the keeper stays small.
    capture: File,
    table: Table,
}

impl Keeper {
    fn new() -> io::Result<Self> {
        calls::adopt_orphans();
        let (alarm, bell) = UnixStream::pair()?;
        // The signals after SIGCHLD are caught only to survive them: a keeper outlasts its judge.
        for signal in [SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM] {
            signal_hook::low_level::pipe::register(signal, bell.try_clone()?)?;
        }
        Ok(Self {
            judge: Channel::new(io::stdin().as_fd().try_clone_to_owned()?.into()),
            alarm,
            capture: io::stdout().as_fd().try_clone_to_owned()?.into(),
            table: Table::default(),
        })
    }

    /// Makes a temporary folder, tells the judge its path, and removes it at the end.
    fn serve(mut self) -> io::Result<()> {
        let folder = tempfile::Builder::new().prefix("judge-").tempdir();
        let path = folder.as_ref().map(|folder| folder.path().as_os_str());
        self.judge.send(&path.map_err(io::Error::to_string))?;
        loop {
            let request = self.judge.receive()?;
            let reply: Reply = self.run(&request).map_err(|error| error.to_string());
            self.judge.send(&reply)?;
        }
    }

    fn run(&mut self, request: &Request) -> io::Result<(Run, u64)> {
        self.capture.rewind()?;
        let pulse = match &request.stdin {
            Stdin::Line(line) => Some(Pulse::open(line.pulse.as_ref(), line.side)?),
            _ => None,
        };
        let start = Instant::now();
        let launched = launch::launch(request)?;
        let mut family = Family {
            leader: launched.pid,
            ..Family::default()
        };
        let mut meter = Meter::new(request.limits, pulse);
        let mut streams = Streams {
            stdout: launched.stdout,
            stderr: Some(launched.stderr),
            stdout_bytes: 0,
            output_file: request.output_file.clone(),
            stdout_limit: request.limits.output_bytes(),
            stderr_end: Vec::new(),
        };

        let ending = self.watch(&mut family, &mut meter, &mut streams);
        let wall = start.elapsed();
        family.kill_all(&mut self.table);
        let mut ending = ending?;
        streams.drain(&self.capture)?;
        if streams.is_flooded() {
            (ending, streams.stdout_bytes) = (Ending::TooMuchOutput, 0);
        }
        let run = Run {
            cpu: family.cpu.max(meter.least_cpu()),
            wall,
            memory_kb: family.peak_kb.max(meter.peak_kb()),
            stdout: Vec::new(),
            stderr: String::from_utf8_lossy(&streams.stderr_end).into_owned(),
            unread_input: launched.keyboard.map_or(0, launch::Keyboard::unread),
            ending,
            limits: request.limits,
            first_cpu: None,
        };
        Ok((run, streams.stdout_bytes))
    }

    /// Returns when the program has ended or has to be stopped.
    fn watch(
        &mut self,
        family: &mut Family,
        meter: &mut Meter,
        streams: &mut Streams,
    ) -> io::Result<Ending> {
        loop {
            let [stdout, stderr] = streams.open();
            let files = [
                stdout,
                stderr,
                Some(self.alarm.as_fd()),
                Some(self.judge.socket().as_fd()),
            ];
            let [stdout, stderr, signalled, hung_up] = calls::poll(files, meter.until_due());
            if hung_up {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            streams.read([stdout, stderr], &self.capture)?;
            if streams.is_flooded() {
                return Ok(Ending::TooMuchOutput);
            }
            if signalled {
                let _rings = self.alarm.read(&mut [0; 256])?;
                family.reap();
            }
            if let Some(ending) = family.ending {
                return Ok(ending);
            }
            if meter.until_due().is_zero()
                && let Some(ending) = meter.read(&self.table.descendants(family.leader), family.cpu)
            {
                return Ok(ending);
            }
        }
    }
}

/// The program's two output pipes, each `None` once it has ended.
struct Streams {
    stdout: Option<File>,
    stderr: Option<File>,
    stdout_bytes: u64,
    stdout_limit: u64,
    output_file: Option<OsString>,
    stderr_end: Vec<u8>,
}

impl Streams {
    fn open(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [&self.stdout, &self.stderr].map(|pipe| pipe.as_ref().map(File::as_fd))
    }

    fn is_flooded(&self) -> bool {
        let file = self
            .output_file
            .as_ref()
            .and_then(|it| fs::metadata(it).ok());
        self.stdout_bytes.max(file.map_or(0, |it| it.len())) > self.stdout_limit
    }

    /// Reads once from each pipe that is ready.
    fn read(&mut self, [stdout, stderr]: [bool; 2], mut capture: &File) -> io::Result<()> {
        let buffer = &mut [0; 1 << 15];
        if stdout {
            let bytes = read_or_close(&mut self.stdout, buffer)?;
            self.stdout_bytes += bytes.len() as u64;
            capture.write_all(bytes)?;
        }
        if stderr {
            self.stderr_end
                .extend_from_slice(read_or_close(&mut self.stderr, buffer)?);
            self.stderr_end
                .drain(..self.stderr_end.len().saturating_sub(STDERR_KEPT));
        }
        Ok(())
    }

    /// Reads what the dead have left in the pipes, without waiting for a writer that got away.
    fn drain(&mut self, capture: &File) -> io::Result<()> {
        const READS_TO_EMPTY_A_PIPE: usize = 1024;
        for _ in 0..READS_TO_EMPTY_A_PIPE {
            match calls::poll(self.open(), Duration::ZERO) {
                ready if ready.contains(&true) => self.read(ready, capture)?,
                _ => break,
            }
        }
        Ok(())
    }
}

fn read_or_close<'a>(pipe: &mut Option<File>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let count = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    if count == 0 {
        *pipe = None;
    }
    Ok(&buffer[..count])
}
