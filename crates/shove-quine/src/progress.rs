//! The `--progress` display: a line on standard error for reading, and one for writing.

use std::io::{self, Write};
use std::time::{Duration, Instant};

const REDRAW_AFTER: Duration = Duration::from_millis(200);

pub(crate) struct Progress {
    enabled: bool,
    /// The current line, or nothing between lines.
    line: String,
    drawn: Instant,
}

impl Progress {
    pub(crate) fn new(enabled: bool) -> Progress {
        Progress {
            enabled,
            line: String::new(),
            drawn: Instant::now(),
        }
    }

    /// A pipe does not tell its length, so reading has no total.
    pub(crate) fn read(&mut self, rows: usize) {
        if self.enabled {
            self.update(format!("rows read: {}", rows));
        }
    }

    pub(crate) fn wrote(&mut self, rows: usize, total: usize) {
        if self.enabled {
            let percent = 100 * rows / total;
            self.update(format!(
                "rows written: {} of {} ({}%)",
                rows, total, percent
            ));
        }
    }

    /// Leaves the latest count on the screen.
    pub(crate) fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.draw('\n');
            self.line.clear();
        }
    }

    fn update(&mut self, line: String) {
        self.line = line;
        if self.drawn.elapsed() >= REDRAW_AFTER {
            self.draw('\r');
        }
    }

    fn draw(&mut self, end: char) {
        // A display that nobody can see is no reason to stop the shove.
        let _ = io::stderr().write_all(format!("{}{}", self.line, end).as_bytes());
        self.drawn = Instant::now();
    }
}

/// So that an error message starts on a line of its own.
impl Drop for Progress {
    fn drop(&mut self) {
        self.end_line();
    }
}
