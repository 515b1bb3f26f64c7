//! A file of four bytes, by which the keepers of a dialogue learn how it goes.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

/// Bytes 0 and 1 change while that side is busy.
const TRAFFIC: usize = 2;
const DISMISSED: usize = 3;
/// The partner may finish with what it has been told.
const PATIENCE: [Duration; 2] = [Duration::ZERO, Duration::from_millis(50)];

pub(super) struct Pulse {
    file: File,
    side: usize,
    last: [u8; 4],
}

/// What has happened on the other side since the last look.
#[derive(Clone, Copy, Default)]
pub(super) struct News {
    pub partner_is_busy: bool,
    pub has_traffic: bool,
    /// Once this side is dismissed: the silence after which it is stopped.
    pub patience: Option<Duration>,
}

impl Pulse {
    pub fn open(path: &Path, side: usize) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        Ok(Self {
            file,
            side,
            last: [0; 4],
        })
    }

    pub fn news(&mut self) -> News {
        let before = self.last;
        let _ = self.file.read_at(&mut self.last, 0);
        let has_changed = |byte: usize| before[byte] != self.last[byte];
        News {
            partner_is_busy: has_changed(1 - self.side),
            has_traffic: has_changed(TRAFFIC),
            patience: (self.last[DISMISSED] != 0).then_some(PATIENCE[self.side]),
        }
    }

    pub fn note_busy(&mut self) {
        self.change(self.side);
    }

    pub fn note_traffic(&mut self) {
        self.change(TRAFFIC);
    }

    /// Has whichever side still runs stopped.
    pub fn dismiss(&mut self) {
        self.change(DISMISSED);
    }

    fn change(&mut self, byte: usize) {
        self.last[byte] = self.last[byte].wrapping_add(1);
        let _ = self.file.write_at(&[self.last[byte]], byte as u64);
    }
}
