//! Late drowning: a seal drowns only just before a slide that needs it gone.
//!
//! Read an answer as slides, each after a *block* of drownings. A drowning that still works after
//! the block's slide can be put off until then, which changes neither the length nor the slides.
//! Doing so as long as possible ends in an answer in which none can be put off, however its block
//! is ordered. In that one:
//!
//! 1. Every seal in a block starts *sandwiched* (between two seals in one of its lanes), or in line
//!    with a boxed-in seal. Any other is not on the slide's path, and clears no way that another
//!    drowning depends on. It also has a way to the sea along each axis, and the slide's landing
//!    closes at most one of them; so it could wait.
//! 2. The last seal of a block lies on the slide's path, or else the slide lands on its only way to
//!    the sea. That second case is what makes this rule exact.
//!
//! ```text
//! on the path:  D # a * b     its only way:  # c # #     a drowns downwards, for once f,L has
//!                                            b a d #     landed below it, it is boxed in.
//!    a drowns, then D,R                      e # # f
//! ```
//!
//! The order within a block is free, except that a boxed-in seal must wait for its way. So seals
//! that start with a way to the sea go first, by rising number.

use super::chain::Leads;
use super::sleep::Asleep;
use super::walk::{Heritage, Walk};
use crate::cell::{Axis, Cell, Way};
use crate::seal::{Move, Seal, SealSet};

#[derive(Clone, Copy)]
struct Block {
    /// The seals that may still drown in this block.
    doomed: SealSet,
    /// Those that were boxed in when it began.
    boxed_in: SealSet,
}

/// A seal that has just drowned.
struct Victim {
    cell: Cell,
    way_to_sea: Way,
    /// Whom it faced, by way.
    faced: [Seal; 4],
}

impl Walk<'_, '_> {
    /// Tries every block of drownings, with every slide that needs it.
    pub(super) fn try_drownings(&mut self, heritage: &Heritage, leads: &Leads) {
        let (herd, boxed_in) = (&self.herd, self.herd.boxed_in());
        let mut doomed = herd.sandwiched();
        for cell in boxed_in.map(|seal| herd.cell(seal)) {
            doomed =
                doomed | herd.in_line(cell, Axis::Vertical) | herd.in_line(cell, Axis::Horizontal);
        }
        let doomed = doomed - heritage.debts.debtors - SealSet::DADDY;
        self.extend_block(Block { doomed, boxed_in }, heritage, leads);
    }

    fn extend_block(&mut self, block: Block, heritage: &Heritage, leads: &Leads) {
        // A drowning serves no chain.
        if leads.idle_debts < heritage.debts.count {
            self.met_limit = true;
            return;
        }
        for seal in block.doomed {
            if let Some(drowning) = self.herd.drowning(seal) {
                let later = match block.boxed_in.has(seal) {
                    true => block.boxed_in - seal.alone(),
                    false => block.boxed_in | seal.higher(),
                };
                let doomed = block.doomed & later;
                self.drown(drowning, Block { doomed, ..block }, *heritage);
            }
        }
    }

    fn drown(&mut self, drowning: Move, rest: Block, mut heritage: Heritage) {
        let seal = drowning.seal;
        let victim = Victim {
            cell: self.herd.cell(seal),
            way_to_sea: drowning.way,
            faced: Way::each(|way| self.herd.ahead(seal, way)),
        };
        heritage.asleep.wake_before_drowning(&self.herd, drowning);
        self.herd.remove(seal);
        self.path.push(drowning);
        if let Some(leads) = self.leads(&heritage) {
            self.try_slides_over(&victim, &heritage, &leads);
            // Sleepers are carried past one drowning on a slide's path, and past no other kind.
            heritage.asleep = Asleep::default();
            self.try_slides_that_box_in(&victim, &heritage, &leads);
            self.extend_block(rest, &heritage, &leads);
        }
        self.path.pop();
        self.herd.put(seal, victim.cell);
    }

    fn try_slides_over(&mut self, victim: &Victim, heritage: &Heritage, leads: &Leads) {
        for way in victim.way_to_sea.axis().across().ways() {
            let mover = victim.faced[way.opposite()];
            if mover != Seal::NOBODY && victim.faced[way] != Seal::NOBODY {
                self.try_slide(&self.herd.plan(mover, way), heritage, leads);
            }
        }
    }

    fn try_slides_that_box_in(&mut self, victim: &Victim, heritage: &Heritage, leads: &Leads) {
        if victim
            .faced
            .iter()
            .filter(|&&seal| seal == Seal::NOBODY)
            .count()
            > 1
        {
            return;
        }
        let along = victim.way_to_sea.axis();
        for way in along.across().ways() {
            for blocker in self.herd.in_line(victim.cell.step(way), along) {
                let mover = self.herd.ahead(blocker, way.opposite());
                let seaward = victim.cell.gap(self.herd.cell(blocker), victim.way_to_sea) > 0;
                if mover != Seal::NOBODY && seaward {
                    self.try_slide(&self.herd.plan(mover, way), heritage, leads);
                }
            }
        }
    }
}
