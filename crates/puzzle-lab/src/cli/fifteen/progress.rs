//! Progress bars for a batch and for its long searches. Only a terminal shows them.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use puzzle_lab::fifteen::Progress;

/// A search gets a bar once a bound has taken this many nodes.
const LONG_SEARCH: u64 = 1 << 20;

/// A batch gets a bar once it has taken this long.
const LONG_BATCH: Duration = Duration::from_millis(200);

pub struct Bars {
    all: MultiProgress,
    batch: ProgressBar,
    search_style: ProgressStyle,
    started: Instant,
}

impl Bars {
    pub fn new(boards: usize) -> Result<Bars> {
        let all = MultiProgress::new();
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} boards, {eta} left")?;
        let batch = match boards {
            1 => ProgressBar::hidden(),
            _ => all.add(ProgressBar::new(boards as u64).with_style(style)),
        };
        Ok(Bars {
            all,
            batch: batch.with_finish(ProgressFinish::AndClear),
            search_style: ProgressStyle::with_template("{msg} {wide_bar} {human_pos} nodes")?,
            started: Instant::now(),
        })
    }

    /// Shows that so many boards are done.
    pub fn count(&self, boards: usize) {
        if self.started.elapsed() > LONG_BATCH {
            self.batch.set_position(boards as u64);
        }
    }

    /// Runs `print` with the bars out of its way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.all.suspend(print)
    }

    /// A watcher for the search of the board on `line`. Its bar goes when it is dropped.
    pub fn watcher(&self, line: usize) -> impl FnMut(Progress) {
        let mut bar = None;
        move |progress| {
            if bar.is_none() && progress.nodes < LONG_SEARCH {
                return;
            }
            let bar = bar.get_or_insert_with(|| {
                let bar = ProgressBar::no_length().with_style(self.search_style.clone());
                self.all.add(bar.with_finish(ProgressFinish::AndClear))
            });
            bar.set_message(format!("line {line}: trying {} moves", progress.bound));
            bar.update(|state| {
                state.set_len(progress.expected_nodes.max(progress.nodes));
                state.set_pos(progress.nodes);
            });
        }
    }
}
