//! What goes to standard error: messages, and progress bars, which only a terminal shows.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// A bar is first drawn after this long, so quick work shows none, and redrawn at this interval.
const REDRAW: Duration = Duration::from_millis(100);

/// Writes a line to standard error. If that is closed, only the exit code can report anything.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "puzzle-lab: {message}");
}

/// How every command words the bounds on the length of a shortest answer.
pub fn bounds(lower: usize, upper: Option<usize>) -> String {
    match upper {
        Some(upper) => format!("lower bound {lower}, upper bound {upper}"),
        None => format!("lower bound {lower}, no answer yet"),
    }
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A bar for a list of boards, and below it a status line for each long search.
pub struct Bars {
    all: MultiProgress,
    batch: ProgressBar,
    started: Instant,
}

impl Bars {
    pub fn new(boards: usize) -> Bars {
        let all = MultiProgress::new();
        let template = "{wide_bar} {pos}/{len} boards, {eta} left";
        let batch = match boards {
            1 => ProgressBar::hidden(),
            _ => all.add(styled(ProgressBar::new(boards as u64), template)),
        };
        let started = Instant::now();
        Bars {
            all,
            batch,
            started,
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.all.is_hidden()
    }

    /// Shows that this many boards are done.
    pub fn count(&self, boards: usize) {
        if self.started.elapsed() > REDRAW {
            self.batch.set_position(boards as u64);
        }
    }

    /// Runs `print` with the bars out of its way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.all.suspend(print)
    }

    /// The status line of a search that starts now. It disappears when it is dropped.
    pub fn status(&self) -> Status<'_> {
        Status {
            all: &self.all,
            spinner: None,
            started: Instant::now(),
            next_draw: REDRAW,
        }
    }
}

pub struct Status<'a> {
    all: &'a MultiProgress,
    spinner: Option<ProgressBar>,
    started: Instant,
    next_draw: Duration,
}

impl Status<'_> {
    /// Shows `message` if a redraw is due.
    pub fn show(&mut self, message: impl FnOnce() -> String) {
        let elapsed = self.started.elapsed();
        if elapsed >= self.next_draw {
            self.next_draw = elapsed + REDRAW;
            let new = || styled(ProgressBar::new_spinner(), "{spinner} {elapsed} {msg}");
            let spinner = self.spinner.get_or_insert_with(|| self.all.add(new()));
            spinner.set_message(message());
            spinner.tick();
        }
    }
}
