//! A shared file of four counters, through which each supervisor of an interaction learns whether
//! the other side is still active.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

/// Bytes 0 and 1 change while that side is busy.
const TRAFFIC: usize = 2;
const CANCELLED: usize = 3;
/// After a cancellation the interactor gets a moment to process the input that it already has.
const GRACE_PERIODS: [Duration; 2] = [Duration::ZERO, Duration::from_millis(50)];

pub(crate) struct Heartbeat {
    file: File,
    side: usize,
    last: [u8; 4],
}

/// What has happened on the other side since the last check.
#[derive(Clone, Copy, Default)]
pub(crate) struct Activity {
    pub peer_is_busy: bool,
    pub has_traffic: bool,
    /// Set after a cancellation: the idle time after which this side is stopped.
    pub grace_period: Option<Duration>,
}

impl Heartbeat {
    pub fn open(path: &Path, side: usize) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        Ok(Self {
            file,
            side,
            last: [0; 4],
        })
    }

    pub fn activity(&mut self) -> Activity {
        let before = self.last;
        let _ = self.file.read_at(&mut self.last, 0);
        let has_changed = |byte: usize| before[byte] != self.last[byte];
        Activity {
            peer_is_busy: has_changed(1 - self.side),
            has_traffic: has_changed(TRAFFIC),
            grace_period: (self.last[CANCELLED] != 0).then_some(GRACE_PERIODS[self.side]),
        }
    }

    pub fn note_busy(&mut self) {
        self.change(self.side);
    }

    pub fn note_traffic(&mut self) {
        self.change(TRAFFIC);
    }

    /// Asks the supervisor of the side that is still running to stop it.
    pub fn cancel(&mut self) {
        self.change(CANCELLED);
    }

    fn change(&mut self, byte: usize) {
        self.last[byte] = self.last[byte].wrapping_add(1);
        let _ = self.file.write_at(&[self.last[byte]], byte as u64);
    }
}
