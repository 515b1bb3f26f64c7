//! Works through a list on every thread, and delivers the results in the list's order.

use std::collections::BTreeMap;
use std::sync::Mutex;

struct Queue<R, D, E> {
    taken: usize,
    delivered: usize,
    /// Results that wait for an earlier one.
    early: BTreeMap<usize, R>,
    deliver: D,
    outcome: Result<(), E>,
}

/// Stops at the first error of `deliver`. A thread that finds the list empty helps the others with
/// whatever parallel work `work` starts.
pub fn map_in_order<T: Sync, R: Send, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    deliver: impl FnMut(&T, R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let queue = Mutex::new(Queue {
        taken: 0,
        delivered: 0,
        early: BTreeMap::new(),
        deliver,
        outcome: Ok(()),
    });
    const UNPOISONED: &str = "no thread has panicked";
    rayon::broadcast(|_| {
        let mut held = queue.lock().expect(UNPOISONED);
        while held.taken < items.len() && held.outcome.is_ok() {
            let index = held.taken;
            held.taken += 1;
            drop(held);
            let result = work(&items[index]);
            held = queue.lock().expect(UNPOISONED);
            let queue = &mut *held;
            queue.early.insert(index, result);
            while queue.outcome.is_ok()
                && let Some(result) = queue.early.remove(&queue.delivered)
            {
                queue.outcome = (queue.deliver)(&items[queue.delivered], result);
                queue.delivered += 1;
            }
        }
    });
    queue.into_inner().expect(UNPOISONED).outcome
}
