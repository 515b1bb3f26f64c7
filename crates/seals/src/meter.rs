//! Counts a search's work, so that it stops at the same point on every run.

/// The work between two calls of the halting test. A unit of work takes about 15 ns.
pub(crate) const TICK: u64 = 50_000;

/// Asked every [`TICK`] whether to stop.
pub(crate) type Halt<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Clone)]
pub(crate) struct Meter<'a> {
    spent: u64,
    allowance: u64,
    next_tick: u64,
    halt: Halt<'a>,
    halted: bool,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(allowance: u64, halt: Halt<'a>) -> Meter<'a> {
        Meter {
            spent: 0,
            allowance,
            next_tick: TICK,
            halt,
            halted: false,
        }
    }

    #[inline]
    pub(crate) fn charge(&mut self, work: u64) {
        self.spent += work;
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
            self.halted = self.halted || (self.halt)();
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
        let halt = || ticks.fetch_add(1, Ordering::Relaxed) > 0;
        let mut meter = Meter::new(u64::MAX, &halt);
        meter.charge(10 * TICK);
        assert!(!meter.is_spent() && !meter.is_spent());
        meter.charge(TICK);
        assert!(meter.is_spent());
    }
}
