//! Work that is not timed, such as building and counting, may share the processors.

use std::{panic, thread};

use anyhow::Result;

/// Works on each item on a thread of its own. The results, and the first error, are in the items' order.
pub(crate) fn each<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let work = &work;
    thread::scope(|scope| {
        let start = |item| thread::Builder::new().spawn_scoped(scope, move || work(item));
        let threads: Vec<_> = items.iter().map(start).collect();
        (threads.into_iter())
            .map(|thread| thread?.join().unwrap_or_else(|it| panic::resume_unwind(it)))
            .collect()
    })
}

/// Works on side 0 and side 1 at once.
pub(crate) fn both<R: Send>(work: impl Fn(usize) -> Result<R> + Sync) -> Result<[R; 2]> {
    let mut results = each(&[0, 1], |&side| work(side))?;
    Ok([results.remove(0), results.remove(0)])
}
