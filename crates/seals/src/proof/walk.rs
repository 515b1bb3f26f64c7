//! One thread's depth-first walk through one round.
//!
//! **Repeats.** A position is cut if it was reached in fewer moves, or in as many by a path that
//! comes earlier. Both paths have drowned the same number of seals, so have the same number of
//! slides, and the earlier one with the same continuation is preferred. That holds whatever was cut
//! below the earlier path. Positions are noted only after slides, so no block of drownings is split.
//! Each thread meets paths in order, so each has its own table.
//!
//! ```text
//! a # # b # c     a,R then b,R then a,R ends as b,R then a,R does, a move later. So it is cut.
//! ```

use super::chain::{self, Leads, Outlook};
use super::debts::Debts;
use super::sleep::Asleep;
use super::Round;
use crate::cell::Way;
use crate::herd::{Herd, Slide};
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::seal::Move;
use crate::seal::Seal;
use crate::table::{Entry, Table};
use crate::threads::Findings;

/// Threads share the tree out by its openings of this many moves.
const OPENING: usize = 3;

const WORK_PER_MOVE: u64 = 10;

/// What a position inherits from the path to it, and cannot be read off its cells.
///
/// ```text
/// # # a b     After a,R and c,R, the debtors are a and c. After c,R and a,R they would be too,
/// # # c d     but a,R sleeps there.
/// ```
#[derive(Clone, Copy, Default)]
pub(super) struct Heritage {
    pub(super) debts: Debts,
    pub(super) asleep: Asleep,
    /// Whether this thread has claimed the path's opening.
    claimed: bool,
}

pub(super) struct Walk<'a, 'm> {
    pub(super) herd: Herd<'a>,
    pub(super) path: Vec<Move>,
    /// Whether anything was cut for lack of moves.
    pub(super) met_limit: bool,
    table: &'a mut Table,
    round: &'a Round,
    thread: usize,
    meter: Meter<'m>,
    answer: Option<Vec<Move>>,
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
            self.note_visit();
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
        match chain::survey(&self.herd, heritage.debts, left, &mut self.meter) {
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
        for way in Way::ALL {
            for seal in heritage.asleep.awake(&self.herd, way) {
                self.try_slide(&self.herd.plan(seal, way), &heritage, leads);
                heritage.asleep.add(seal, way);
            }
        }
        self.try_drownings(&heritage, leads);
    }

    #[inline]
    pub(super) fn try_slide(&mut self, slide: &Slide, heritage: &Heritage, leads: &Leads) {
        if slide.from == slide.to {
            return;
        }
        let debts = heritage.debts.after(slide, &self.herd);
        let may_help = debts.count <= leads.idle_debts || leads.include(slide);
        if may_help && debts.count < self.moves_left() {
            self.path.push(Move::new(slide.seal, slide.way));
            self.follow(slide, Heritage { debts, ..*heritage });
            self.path.pop();
        } else {
            self.met_limit = true;
        }
    }

    fn follow(&mut self, slide: &Slide, mut heritage: Heritage) {
        if slide.seal == Seal::DADDY && slide.to == self.herd.iceberg.transmitter {
            self.round.note_answer(self.path.len() as i32);
            self.meter.note_answer(self.path.len());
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
            .wake_around(&self.herd, slide.seal, slide.way.axis().across());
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
        leads.idle_debts < 0 || {
            self.meter.charge(WORK_PER_MOVE);
            self.note_visit()
        }
    }

    /// False if the position has been reached in fewer moves, or in as many earlier in this round.
    fn note_visit(&mut self) -> bool {
        // Fewer moves, and among equals a later round, make a smaller note.
        let note = (self.path.len() as u32) << 16 | u32::from(!self.round.number);
        match self.table.enter(&self.herd, note) {
            Entry::Known(least) => note < std::mem::replace(least, note.min(*least)),
            Entry::Added | Entry::NoRoom => true,
        }
    }
}
