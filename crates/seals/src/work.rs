//! Counts a search's work, so that it stops at the same point on every run.

/// The work between two calls of [`ShouldStop`]. A unit of work takes about 15 ns.
pub(crate) const TICK: u64 = 50_000;

/// The caller's stopping condition. It is given the length of the best answer of this turn.
pub(crate) type ShouldStop<'a> = &'a (dyn Fn(Option<usize>) -> bool + Sync);

/// The maximum work of each thread, once there is an answer and while there is none.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) with_answer: u64,
    pub(crate) without_answer: u64,
}

impl Budget {
    pub(crate) const UNLIMITED: Budget = Budget {
        with_answer: u64::MAX / 64,
        without_answer: u64::MAX / 64,
    };
}

#[derive(Clone)]
pub(crate) struct WorkCounter<'a> {
    spent: u64,
    budget: Budget,
    answer: Option<usize>,
    next_tick: u64,
    should_stop: ShouldStop<'a>,
    was_stopped: bool,
}

impl<'a> WorkCounter<'a> {
    pub(crate) fn new(budget: Budget, should_stop: ShouldStop<'a>) -> WorkCounter<'a> {
        WorkCounter {
            spent: 0,
            budget,
            answer: None,
            next_tick: TICK,
            should_stop,
            was_stopped: false,
        }
    }

    pub(crate) fn charge(&mut self, work: u64) {
        self.spent += work;
    }

    pub(crate) fn record_answer(&mut self, moves: usize) {
        self.answer = Some(moves);
        self.budget.without_answer = self.budget.with_answer;
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn limit(&self) -> u64 {
        self.budget.without_answer
    }

    /// Whether the caller's stopping condition has been met.
    pub(crate) fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// Whether the search must stop. Once true, it stays true.
    #[inline]
    pub(crate) fn must_stop(&mut self) -> bool {
        if self.spent >= self.next_tick {
            // Ticks that caught up in a burst would look to a clock like a very fast machine.
            self.next_tick = self.spent + TICK;
            self.was_stopped = self.was_stopped || (self.should_stop)(self.answer);
        }
        self.was_stopped || self.spent > self.budget.without_answer
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    #[test]
    fn a_large_charge_makes_one_tick() {
        let ticks = AtomicU64::new(0);
        let should_stop = |_| ticks.fetch_add(1, Ordering::Relaxed) > 0;
        let mut counter = WorkCounter::new(Budget::UNLIMITED, &should_stop);
        counter.charge(10 * TICK);
        assert!(!counter.must_stop() && !counter.must_stop());
        counter.charge(TICK);
        assert!(counter.must_stop());
    }

    #[test]
    fn an_answer_counts_from_the_moment_it_is_found() {
        let mut counter = WorkCounter::new(Budget::UNLIMITED, &|answer| answer == Some(7));
        counter.charge(TICK);
        assert!(!counter.must_stop());
        counter.record_answer(7);
        counter.charge(TICK);
        assert!(counter.must_stop());

        let budget = Budget {
            with_answer: 10,
            without_answer: 1000,
        };
        let mut counter = WorkCounter::new(budget, &|_| false);
        counter.charge(100);
        assert!(!counter.must_stop());
        counter.record_answer(7);
        assert!(counter.must_stop());
    }
}
