//! Work that is not timed, such as building and counting, may share the processors.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;

/// Works on the items on every processor. The results, and the first error, are in the items' order.
pub(crate) fn each<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(BTreeMap::new()));
    let take_turns = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            let result = work(item);
            if result.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            results.lock().expect("no panic").insert(index, result);
        }
    };
    let processors = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..processors.min(items.len()) {
            // Without another thread, this one does all the work.
            let _ = thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
    let results = results.into_inner().expect("no panic");
    results.into_values().collect()
}

/// Works on side 0 and side 1 at once.
pub(crate) fn both<R: Send>(work: impl Fn(usize) -> Result<R> + Sync) -> Result<[R; 2]> {
    let mut results = each(&[0, 1], |&side| work(side))?;
    Ok([results.remove(0), results.remove(0)])
}
