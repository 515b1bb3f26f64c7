//! Runs one search on several threads.

use std::cmp::max_by_key;
use std::{panic, thread};

use crate::meter::Meter;
use crate::seal::Move;

/// What a search came to, on one thread or on all.
pub(crate) struct Findings<'a> {
    /// The shortest answer that it met.
    pub(crate) answer: Option<Vec<Move>>,
    /// Whether it left nothing out, so that a larger search of its kind would see no more.
    pub(crate) saw_everything: bool,
    /// The meter of the thread that was stopped, or else of the busiest.
    pub(crate) meter: Meter<'a>,
}

impl<'a> Findings<'a> {
    fn merge(self, other: Findings<'a>) -> Findings<'a> {
        Findings {
            answer: self
                .answer
                .into_iter()
                .chain(other.answer)
                .min_by_key(Vec::len),
            saw_everything: self.saw_everything && other.saw_everything,
            meter: max_by_key(self.meter, other.meter, |meter| {
                (meter.halted(), meter.spent())
            }),
        }
    }
}

/// Runs `job` for every worker and its number, each on a thread of its own. The first runs on this
/// thread, so a judge that forbids threads never sees one.
pub(crate) fn each<'a, W: Send>(
    workers: &mut [W],
    job: impl Fn(usize, &mut W) -> Findings<'a> + Sync,
) -> Findings<'a> {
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
