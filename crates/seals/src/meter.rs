//! Counts a search's work, so that it stops at the same point on every run.

/// The work between two calls of the halting test. A unit of work takes about 15 ns.
pub(crate) const TICK: u64 = 50_000;

/// Asked every [`TICK`] whether to stop, and told the moves of the best answer of this turn.
pub(crate) type Halt<'a> = &'a (dyn Fn(Option<usize>) -> bool + Sync);

/// The most work for each thread.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) with_answer: u64,
    pub(crate) without: u64,
}

impl Budget {
    pub(crate) const UNLIMITED: Budget = Budget {
        with_answer: u64::MAX / 64,
        without: u64::MAX / 64,
    };
}

#[derive(Clone)]
pub(crate) struct Meter<'a> {
    spent: u64,
    allowance: u64,
    allowance_with_answer: u64,
    answer: Option<usize>,
    next_tick: u64,
    halt: Halt<'a>,
    halted: bool,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: Budget, halt: Halt<'a>) -> Meter<'a> {
        Meter {
            spent: 0,
            allowance: budget.without,
            allowance_with_answer: budget.with_answer,
            answer: None,
            next_tick: TICK,
            halt,
            halted: false,
        }
    }

    #[inline]
    pub(crate) fn charge(&mut self, work: u64) {
        self.spent += work;
    }

    pub(crate) fn note_answer(&mut self, moves: usize) {
        self.answer = Some(moves);
        self.allowance = self.allowance_with_answer;
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn allowance(&self) -> u64 {
        self.allowance
    }

    /// Whether the halting test has said to stop.
    pub(crate) fn halted(&self) -> bool {
        self.halted
    }

    /// Whether the search must stop. Once true, it stays true.
    #[inline]
    pub(crate) fn is_spent(&mut self) -> bool {
        if self.spent >= self.next_tick {
            // Ticks that caught up in a burst would look to a clock like a very fast machine.
            self.next_tick = self.spent + TICK;
            self.halted = self.halted || (self.halt)(self.answer);
        }
        self.halted || self.spent > self.allowance
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    #[test]
    fn a_large_charge_makes_one_tick() {
        let ticks = AtomicU64::new(0);
        let halt = |_| ticks.fetch_add(1, Ordering::Relaxed) > 0;
        let mut meter = Meter::new(Budget::UNLIMITED, &halt);
        meter.charge(10 * TICK);
        assert!(!meter.is_spent() && !meter.is_spent());
        meter.charge(TICK);
        assert!(meter.is_spent());
    }

    #[test]
    fn an_answer_counts_from_the_moment_it_is_found() {
        let mut meter = Meter::new(Budget::UNLIMITED, &|answer| answer == Some(7));
        meter.charge(TICK);
        assert!(!meter.is_spent());
        meter.note_answer(7);
        meter.charge(TICK);
        assert!(meter.is_spent());

        let budget = Budget {
            with_answer: 10,
            without: 1000,
        };
        let mut meter = Meter::new(budget, &|_| false);
        meter.charge(100);
        assert!(!meter.is_spent());
        meter.note_answer(7);
        assert!(meter.is_spent());
    }
}
