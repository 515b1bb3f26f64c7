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
//! The order within a block is free, except that a boxed-in seal must wait for its way. So seals
//! that start with a way to the sea go first, by rising number.

use puzzle_core::direction::Direction;

use super::chain::Leads;
use super::sleep::Asleep;
use super::walk::{Heritage, Walk};
use crate::cell::{
    axis, by_direction, members, only, ways, Cell, Seal, SealSet, DADDY, HORIZONTAL, VERTICAL,
};
use crate::herd::NOBODY;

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
    way_to_sea: Direction,
    /// Whom it faced, by direction.
    faced: [Seal; 4],
}

impl Walk<'_, '_> {
    /// Tries every block of drownings, with every slide that needs it.
    pub(super) fn try_drownings(&mut self, heritage: &Heritage, leads: &Leads) {
        let (herd, boxed_in) = (&self.herd, self.herd.boxed_in());
        let mut doomed = herd.sandwiched(VERTICAL) | herd.sandwiched(HORIZONTAL);
        for cell in members(boxed_in).map(|seal| herd.cell(seal)) {
            doomed |= herd.line(VERTICAL, cell.x()) | herd.line(HORIZONTAL, cell.y());
        }
        doomed &= !(heritage.debtors | only(DADDY));
        self.extend_block(Block { doomed, boxed_in }, heritage, leads);
    }

    fn extend_block(&mut self, block: Block, heritage: &Heritage, leads: &Leads) {
        // A drowning serves no chain.
        if leads.idle_debts < heritage.debts {
            self.met_limit = true;
            return;
        }
        for seal in members(block.doomed) {
            if let Some(way_to_sea) = self.herd.way_to_sea(seal) {
                let later = if block.boxed_in & only(seal) == 0 {
                    !0 << seal
                } else {
                    0
                };
                let doomed = block.doomed & (block.boxed_in | later) & !only(seal);
                self.drown(seal, way_to_sea, Block { doomed, ..block }, *heritage);
            }
        }
    }

    fn drown(&mut self, seal: Seal, way_to_sea: Direction, rest: Block, mut heritage: Heritage) {
        let victim = Victim {
            cell: self.herd.cell(seal),
            way_to_sea,
            faced: by_direction(|way| self.herd.ahead(seal, way)),
        };
        heritage
            .asleep
            .wake_before_drowning(&self.herd, seal, way_to_sea);
        self.herd.remove(seal);
        self.path.push((seal, way_to_sea));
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
        for &way in &ways(axis(victim.way_to_sea) ^ 1) {
            let mover = victim.faced[way.opposite().index()];
            if mover != NOBODY && victim.faced[way.index()] != NOBODY {
                self.try_slide(&self.herd.plan(mover, way), heritage, leads);
            }
        }
    }

    fn try_slides_that_box_in(&mut self, victim: &Victim, heritage: &Heritage, leads: &Leads) {
        if victim.faced.iter().filter(|&&seal| seal == NOBODY).count() > 1 {
            return;
        }
        let along = axis(victim.way_to_sea);
        for &way in &ways(along ^ 1) {
            for blocker in members(self.herd.line(along, victim.cell.step(way).line(along))) {
                let mover = self.herd.ahead(blocker, way.opposite());
                let seaward = victim.cell.lead(self.herd.cell(blocker), victim.way_to_sea) > 0;
                if mover != NOBODY && seaward {
                    self.try_slide(&self.herd.plan(mover, way), heritage, leads);
                }
            }
        }
    }
}
