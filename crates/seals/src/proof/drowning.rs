//! Late drowning, a dominance rule: a seal drowns only just before a slide that needs it gone.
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

use crate::position::{Axis, Cell, Direction, Move, Position, Seal, SealSet};

/// A block of drownings that is being built.
#[derive(Clone, Copy)]
pub(super) struct Block {
    /// The seals that may still drown in this block.
    pub(super) candidates: SealSet,
    /// The seals that were boxed in when it began.
    boxed_in: SealSet,
}

impl Block {
    /// An empty block, with the candidates of rule 1.
    #[inline]
    pub(super) fn new(position: &Position, debtors: SealSet) -> Block {
        let (mut candidates, boxed_in) = (position.sandwiched(), position.boxed_in());
        for cell in boxed_in.map(|seal| position.cell(seal)) {
            for axis in Axis::BOTH {
                candidates = candidates | position.in_line(cell, axis);
            }
        }
        Block {
            candidates: candidates - debtors - SealSet::DADDY,
            boxed_in,
        }
    }

    /// The block once `seal` has drowned.
    pub(super) fn after(mut self, seal: Seal) -> Block {
        let later = match self.boxed_in.has(seal) {
            true => self.boxed_in - seal.as_set(),
            false => self.boxed_in | seal.higher(),
        };
        self.candidates = self.candidates & later;
        self
    }
}

/// A seal that has just drowned, and with it the slides that rule 2 allows next.
pub(super) struct DrownedSeal {
    pub(super) cell: Cell,
    to_sea: Direction,
    /// Whom it faced, by direction.
    faced: [Seal; 4],
}

impl DrownedSeal {
    /// Takes the position from before the drowning.
    pub(super) fn new(position: &Position, Move { seal, direction }: Move) -> DrownedSeal {
        DrownedSeal {
            cell: position.cell(seal),
            to_sea: direction,
            faced: Direction::each(|direction| position.ahead(seal, direction)),
        }
    }

    /// The seal that can slide over its cell in `direction`, if there is one.
    pub(super) fn mover_over(&self, direction: Direction) -> Option<Seal> {
        let mover = self.faced[direction.opposite()];
        (mover != Seal::NOBODY && self.faced[direction] != Seal::NOBODY).then_some(mover)
    }

    /// The seal that would have closed its only way to the sea by sliding up to `blocker`.
    pub(super) fn mover_that_boxes_in(
        &self,
        position: &Position,
        blocker: Seal,
        direction: Direction,
    ) -> Option<Seal> {
        let mover = position.ahead(blocker, direction.opposite());
        let is_seaward = self.cell.gap(position.cell(blocker), self.to_sea) > 0;
        (mover != Seal::NOBODY && is_seaward).then_some(mover)
    }

    pub(super) fn had_one_way_to_sea(&self) -> bool {
        self.faced
            .iter()
            .filter(|&&seal| seal == Seal::NOBODY)
            .count()
            == 1
    }
}
