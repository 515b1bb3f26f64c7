//! Sleep sets: of two moves that do not touch each other, only one order is tried.
//!
//! Once a slide has had its turn in a position, it *sleeps* below the later moves of that position,
//! for as long as each move made commutes with it. An answer that played a sleeping slide could
//! play it where it fell asleep, with the same length and the same slides, and that one comes first
//! in the search's order. Its drownings are still allowed, for each that the slide has passed lies
//! on the path of the next move, as before.
//!
//! A move `m` commutes with a slide `s`, which works both before and after it, unless:
//!
//! - `s` moves the seal that `m` moves, or the one that stops `m`;
//! - `s` is stopped by the seal that `m` moves, before or after `m`;
//! - `s` lands on the path of `m`.
//!
//! ```text
//! a # # # b     a,R and c,R commute: after c,R the slide a,R sleeps, for it has been tried first.
//! # # # # #     b,D wakes it, since b was to stop it.
//! c # # # d
//! ```

use std::ops::RangeInclusive;

use crate::cell::{Axis, Cell, Way};
use crate::herd::{Herd, Slide};
use crate::seal::{Move, Seal, SealSet};

/// By way, the seals whose slide sleeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Asleep([SealSet; 4]);

impl Asleep {
    #[inline]
    pub(super) fn add(&mut self, seal: Seal, way: Way) {
        self.0[way] = self.0[way] | seal.alone();
    }

    /// The seals that can slide `way`, and whose slide does not sleep.
    #[inline]
    pub(super) fn awake(&self, herd: &Herd, way: Way) -> SealSet {
        herd.facing(way) - self.0[way]
    }

    #[inline]
    fn wake(&mut self, seals: SealSet, way: Way) {
        self.0[way] = self.0[way] - seals;
    }

    /// Wakes the slides along `axis` that `seal` makes or stops. A seal that is about to slide does
    /// this for the lane that it will leave.
    #[inline]
    pub(super) fn wake_around(&mut self, herd: &Herd, seal: Seal, axis: Axis) {
        for way in axis.ways() {
            self.wake(seal.alone() | herd.ahead(seal, way.opposite()).alone(), way);
        }
    }

    /// Wakes the rest of what does not commute with a slide, once that is made.
    #[inline]
    pub(super) fn wake_after(&mut self, herd: &Herd, slide: &Slide) {
        let axis = slide.way.axis();
        self.wake_around(herd, slide.seal, axis);
        self.wake_around(herd, slide.seal, axis.across());
        let (from, to) = (slide.from.along(axis), slide.to.along(axis));
        self.wake_landings(herd, slide.to, axis, from.min(to)..=from.max(to));
        self.0 = Way::each(|way| self.0[way] - slide.blocker.alone());
    }

    /// Wakes what does not commute with the drowning of `seal`.
    pub(super) fn wake_before_drowning(&mut self, herd: &Herd, Move { seal, way }: Move) {
        let axis = way.axis();
        self.wake_around(herd, seal, axis);
        self.wake_around(herd, seal, axis.across());
        self.wake_landings(herd, herd.cell(seal), axis, 0..=i32::MAX);
    }

    /// Wakes the slides that land, from the side, on `span` of the line through `cell` along `axis`.
    #[inline]
    fn wake_landings(&mut self, herd: &Herd, cell: Cell, axis: Axis, span: RangeInclusive<i32>) {
        for way in axis.across().ways() {
            for blocker in herd.in_line(cell.step(way), axis) {
                let lands = span.contains(&herd.cell(blocker).along(axis));
                let mover = herd.ahead(blocker, way.opposite());
                self.wake(mover.alone_if(lands), way);
            }
        }
    }
}
