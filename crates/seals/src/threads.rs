//! Runs workers side by side.

use std::{panic, thread};

/// Runs `job` on every worker, each on a thread of its own. The first runs on this thread, so a
/// judge that forbids threads never sees one.
pub(crate) fn each<W: Send, T: Send>(
    workers: &mut [W],
    job: impl Fn(&mut W) -> T + Sync,
) -> Vec<T> {
    let (first, others) = workers.split_at_mut(1);
    let job = &job;
    thread::scope(|scope| {
        let spawned: Vec<_> = others
            .iter_mut()
            .map(|worker| scope.spawn(move || job(worker)))
            .collect();
        let mut results = vec![job(&mut first[0])];
        for thread in spawned {
            results.push(
                thread
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        results
    })
}
