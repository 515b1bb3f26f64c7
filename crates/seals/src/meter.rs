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
            self.next_tick += TICK;
            self.halted = self.halted || (self.halt)();
        }
        self.halted || self.spent > self.allowance
    }
}
