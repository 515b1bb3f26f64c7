//! Runs one search on several threads.

use std::cmp::max_by_key;
use std::{panic, thread};

use crate::position::Move;
use crate::work::WorkCounter;

/// The result of one turn of a strategy, on one thread or on all.
pub(crate) struct SearchResult<'a> {
    /// The shortest answer that it met.
    pub(crate) answer: Option<Vec<Move>>,
    /// Whether it left nothing out, so that a larger search of its kind would see no more.
    pub(crate) is_exhaustive: bool,
    /// The work counter of the thread that was stopped, or else of the busiest.
    pub(crate) counter: WorkCounter<'a>,
}

impl<'a> SearchResult<'a> {
    fn merge(self, other: SearchResult<'a>) -> SearchResult<'a> {
        SearchResult {
            answer: self
                .answer
                .into_iter()
                .chain(other.answer)
                .min_by_key(Vec::len),
            is_exhaustive: self.is_exhaustive && other.is_exhaustive,
            counter: max_by_key(self.counter, other.counter, |counter| {
                (counter.was_stopped(), counter.spent())
            }),
        }
    }
}

/// Runs `job` for every worker and its number, each on a thread of its own. The first runs on this
/// thread, so a judge that forbids threads never sees one.
pub(crate) fn each<'a, W: Send>(
    workers: &mut [W],
    job: impl Fn(usize, &mut W) -> SearchResult<'a> + Sync,
) -> SearchResult<'a> {
    let (job, (first, others)) = (&job, workers.split_at_mut(1));
    thread::scope(|scope| {
        let spawn = |(number, worker)| scope.spawn(move || job(number, worker));
        let threads: Vec<_> = (1..).zip(others).map(spawn).collect();
        threads
            .into_iter()
            .fold(job(0, &mut first[0]), |all, thread| {
                all.merge(
                    thread
                        .join()
                        .unwrap_or_else(|cause| panic::resume_unwind(cause)),
                )
            })
    })
}
