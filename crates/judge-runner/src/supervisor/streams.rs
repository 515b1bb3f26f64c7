//! Collects a program's output, and enforces the output limit.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use crate::limits::Limits;
use crate::sys;

/// How many bytes from the end of standard error are kept.
const STDERR_KEPT: usize = 4096;

/// The program's two output pipes, each `None` once it has ended.
pub(super) struct Streams {
    pub stdout: Option<File>,
    pub stderr: Option<File>,
    pub stdout_bytes: u64,
    pub stderr_bytes: u64,
    pub limits: Limits,
    pub output_file: Option<OsString>,
    pub stderr_end: Vec<u8>,
}

impl Streams {
    pub fn open(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [&self.stdout, &self.stderr].map(|pipe| pipe.as_ref().map(File::as_fd))
    }

    pub fn output_file_bytes(&self) -> u64 {
        let file = self
            .output_file
            .as_ref()
            .and_then(|it| fs::metadata(it).ok());
        file.map_or(0, |it| it.len())
    }

    pub fn is_over_limit(&self) -> bool {
        let stderr = self.stderr_bytes * u64::from(self.limits.output_includes_stderr);
        self.stdout_bytes.max(self.output_file_bytes()) + stderr > self.limits.output_bytes()
    }

    /// Reads once from each pipe that is ready.
    pub fn read(&mut self, [stdout, stderr]: [bool; 2], mut capture: &File) -> io::Result<()> {
        let buffer = &mut [0; 1 << 15];
        if stdout {
            let bytes = read_or_close(&mut self.stdout, buffer)?;
            self.stdout_bytes += bytes.len() as u64;
            capture.write_all(bytes)?;
        }
        if stderr {
            let bytes = read_or_close(&mut self.stderr, buffer)?;
            self.stderr_bytes += bytes.len() as u64;
            self.stderr_end.extend_from_slice(bytes);
            self.stderr_end
                .drain(..self.stderr_end.len().saturating_sub(STDERR_KEPT));
        }
        Ok(())
    }

    /// Reads what is left in the pipes, without waiting for a writer that could not be killed.
    pub fn drain(&mut self, capture: &File) -> io::Result<()> {
        const READS_TO_EMPTY_A_PIPE: usize = 1024;
        for _ in 0..READS_TO_EMPTY_A_PIPE {
            match sys::poll(self.open(), Duration::ZERO) {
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
