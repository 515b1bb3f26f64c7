//! Shares work among the processors.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{io, thread};

use anyhow::Result;

/// Works on the items on every processor. The results, and the first error, are in the items' order.
pub(crate) fn each<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    each_on(processors(), items, work)
}

/// Like `each`, on up to `jobs` items at once.
pub(crate) fn each_on<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results = Vec::new();
    in_order(items, jobs, work, |result| {
        results.push(result);
        Ok(results.last().is_some_and(Result::is_ok))
    })?;
    results.into_iter().collect()
}

/// Works on side 0 and side 1 at once.
pub(crate) fn both<R: Send>(work: impl Fn(usize) -> Result<R> + Sync) -> Result<[R; 2]> {
    let mut results = each(&[0, 1], |&side| work(side))?;
    Ok([results.remove(0), results.remove(0)])
}

/// Works on up to `jobs` items at once, and passes the results to `deliver` in the items' order.
/// `deliver` returns whether to continue.
pub(crate) fn in_order<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
    mut deliver: impl FnMut(R) -> io::Result<bool>,
) -> io::Result<()> {
    let mut deliver_all = |results: &mut dyn Iterator<Item = R>| {
        for result in results {
            if !deliver(result)? {
                break;
            }
        }
        Ok(())
    };
    if jobs == 1 {
        return deliver_all(&mut items.iter().map(work));
    }
    let next = AtomicUsize::new(0);
    let worker = |sender: mpsc::Sender<_>| loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        if (items.get(index)).is_none_or(|item| sender.send((index, work(item))).is_err()) {
            break;
        }
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, jobs.min(items.len())) {
            thread::Builder::new().spawn_scoped(scope, || worker(sender))?;
        }
        let mut early = BTreeMap::new();
        deliver_all(&mut (0..items.len()).map_while(|due| {
            while !early.contains_key(&due) {
                early.extend([receiver.recv().ok()?]);
            }
            early.remove(&due)
        }))
    })
}

pub(crate) fn processors() -> usize {
    thread::available_parallelism().map_or(1, Into::into)
}
