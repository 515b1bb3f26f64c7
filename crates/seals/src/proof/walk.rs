//! One thread's depth-first walk through one round.
//!
//! **Debts.** A small seal that slides when it could have drowned becomes a *debtor*, until it stops
//! another seal. In the chosen answer every debt is paid: otherwise the seal could drown instead of
//! sliding and skip its later moves, no other move would change, and the answer would be no longer
//! and have fewer slides. So a debtor never drowns, and since a move has one blocker, there are
//! never more debtors than moves left.
//!
//! **Repeats.** A position is cut if it was reached in fewer moves, or in as many by a path that
//! comes earlier. Both paths have drowned the same number of seals, so have the same number of
//! slides, and the earlier one with the same continuation is preferred. That holds whatever was cut
//! below the earlier path. Positions are noted only after slides, so no block of drownings is split.
//! Each thread meets paths in order, so each has its own table.

use puzzle_core::direction::Direction;

use super::chain::{self, Leads, Outlook};
use super::sleep::Asleep;
use super::table::{visit, Table};
use super::Round;
use crate::answer::Step;
use crate::cell::{axis, members, only, SealSet, DADDY};
use crate::herd::{Herd, Slide};
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::threads::Findings;

/// Threads share the tree out by its openings of this many moves.
const OPENING: usize = 3;

const WORK_PER_MOVE: u64 = 10;

/// What a position inherits from the path to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Heritage {
    pub(super) debtors: SealSet,
    /// How many they are.
    pub(super) debts: i32,
    pub(super) asleep: Asleep,
    /// Whether this thread has claimed the path's opening.
    claimed: bool,
}

pub(super) struct Walk<'a, 'm> {
    pub(super) herd: Herd<'a>,
    pub(super) path: Vec<Step>,
    /// Whether anything was cut for lack of moves.
    pub(super) met_limit: bool,
    table: &'a mut Table,
    round: &'a Round,
    thread: usize,
    meter: Meter<'m>,
    answer: Option<Vec<Step>>,
}

impl<'a, 'm> Walk<'a, 'm> {
    pub(super) fn new(
        iceberg: &'a Iceberg,
        table: &'a mut Table,
        round: &'a Round,
        thread: usize,
        meter: Meter<'m>,
    ) -> Self {
        Walk {
            herd: Herd::new(iceberg),
            path: Vec::new(),
            met_limit: false,
            table,
            round,
            thread,
            meter,
            answer: None,
        }
    }

    pub(super) fn run(mut self) -> Findings<'m> {
        let root = Heritage::default();
        if let Some(leads) = self.leads(&root) {
            self.table.improves(&self.herd, visit(0, self.round.number));
            self.expand(root, &leads);
        }
        Findings {
            answer: self.answer,
            saw_everything: !self.met_limit,
            meter: self.meter,
        }
    }

    fn moves_left(&self) -> i32 {
        self.round.limit() - self.path.len() as i32
    }

    /// Which moves are worth trying here, unless the lower bound rules the position out.
    #[inline]
    pub(super) fn leads(&mut self, heritage: &Heritage) -> Option<Leads> {
        self.meter.charge(WORK_PER_MOVE);
        let left = self.moves_left();
        match chain::survey(&self.herd, heritage, left, &mut self.meter) {
            Outlook::Open(leads) => return Some(leads),
            Outlook::TooFar => self.met_limit = true,
            Outlook::Hopeless => {}
        }
        None
    }

    fn expand(&mut self, mut heritage: Heritage, leads: &Leads) {
        self.meter.charge(WORK_PER_MOVE);
        if self.meter.is_spent() {
            return;
        }
        for &direction in &Direction::ALL {
            for seal in members(self.herd.facing(direction) & heritage.asleep.awake(direction)) {
                self.try_slide(&self.herd.plan(seal, direction), &heritage, leads);
                heritage.asleep.add(seal, direction);
            }
        }
        self.try_drownings(&heritage, leads);
    }

    #[inline]
    pub(super) fn try_slide(&mut self, slide: &Slide, heritage: &Heritage, leads: &Leads) {
        if slide.from == slide.to {
            return;
        }
        let exempt = self.herd.boxed_in() | only(DADDY) | heritage.debtors;
        let incurred = only(slide.seal) & !exempt;
        let paid = only(slide.blocker) & heritage.debtors;
        let debts = heritage.debts + i32::from(incurred != 0) - i32::from(paid != 0);
        if (debts <= leads.idle_debts || leads.include(slide)) && debts < self.moves_left() {
            let debtors = heritage.debtors ^ incurred ^ paid;
            self.path.push((slide.seal, slide.direction));
            self.follow(
                slide,
                Heritage {
                    debtors,
                    debts,
                    ..*heritage
                },
            );
            self.path.pop();
        } else {
            self.met_limit = true;
        }
    }

    fn follow(&mut self, slide: &Slide, mut heritage: Heritage) {
        if slide.seal == DADDY && slide.to == self.herd.iceberg.transmitter {
            self.round.note_answer(self.path.len() as i32);
            self.answer = Some(self.path.clone());
            return;
        }
        if !heritage.claimed && self.path.len() >= OPENING {
            heritage.claimed = self.round.claim(&self.path, self.thread);
            if !heritage.claimed {
                return;
            }
        }
        heritage
            .asleep
            .wake_around(&self.herd, slide.seal, axis(slide.direction) ^ 1);
        self.herd.make(slide);
        if let Some(leads) = self.leads(&heritage) {
            if self.is_new(&leads) {
                heritage.asleep.wake_after(&self.herd, slide);
                self.expand(heritage, &leads);
            }
        }
        self.herd.unmake(slide);
    }

    /// With no move to spare, searching again is cheaper than looking up.
    fn is_new(&mut self, leads: &Leads) -> bool {
        let visit = visit(self.path.len() as i32, self.round.number);
        leads.idle_debts < 0 || {
            self.meter.charge(WORK_PER_MOVE);
            self.table.improves(&self.herd, visit)
        }
    }
}
