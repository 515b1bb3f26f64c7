//! Shows how the search of one `slide` board goes: its bounds, and the time that a proof still needs.

use std::time::{Duration, Instant};

use indicatif::HumanDuration;
use puzzle_lab::slide::Progress;

use super::progress::{Bars, Status, bounds, note};

/// With fewer nodes than this behind it, an estimate of the time left would be a wild guess.
const MIN_NODES: u64 = 100_000;

/// A search is logged once it has taken this long.
const LONG_SEARCH: Duration = Duration::from_secs(1);

pub struct Watch<'a> {
    pub started: Instant,
    line: usize,
    status: Status<'a>,
    is_terminal: bool,
    latest: Option<Progress>,
    logged_bounds: (usize, usize),
}

impl Watch<'_> {
    pub fn new(bars: &Bars, line: usize) -> Watch<'_> {
        Watch {
            started: Instant::now(),
            line,
            status: bars.status(),
            is_terminal: !bars.is_hidden(),
            latest: None,
            logged_bounds: (0, 0),
        }
    }

    /// Keeps a terminal's status line up to date. Elsewhere, if asked to `log`, it writes a line for
    /// each change of the bounds.
    pub fn show(&mut self, progress: Progress, log: bool) {
        self.latest = Some(progress);
        let (lower, upper) = (progress.lower_bound, progress.length);
        let message = || {
            let (line, bounds) = (self.line, bounds(lower, Some(upper)));
            match time_left(progress, self.started.elapsed()) {
                Some(time) => format!("line {line}: {bounds}; {time}"),
                None => format!("line {line}: {bounds}"),
            }
        };
        if self.is_terminal {
            self.status.show(message);
        } else if log
            && lower < upper
            && self.logged_bounds != (lower, upper)
            && self.started.elapsed() >= LONG_SEARCH
        {
            self.logged_bounds = (lower, upper);
            note(message());
        }
    }

    /// Removes the status line, and says how much longer a proof would have taken.
    pub fn into_time_left(self) -> Option<String> {
        time_left(self.latest?, self.started.elapsed())
    }
}

fn time_left(progress: Progress, elapsed: Duration) -> Option<String> {
    const CENTURY: f64 = 100.0 * 365.0 * 86_400.0;
    (progress.nodes >= MIN_NODES).then(|| {
        match elapsed.as_secs_f64() * progress.remaining_nodes / progress.nodes as f64 {
            CENTURY.. => "a proof needs centuries more".into(),
            seconds => {
                let time = HumanDuration(Duration::from_secs_f64(seconds.max(1.0)));
                format!("a proof needs about {time} more")
            }
        }
    })
}
