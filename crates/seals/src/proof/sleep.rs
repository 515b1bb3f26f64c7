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

use std::ops::RangeInclusive;

use puzzle_core::direction::Direction;

use crate::cell::{axis, by_direction, members, only, ways, Cell, Seal, SealSet};
use crate::herd::{Herd, Slide};

/// By direction, the seals whose slide sleeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Asleep([SealSet; 4]);

impl Asleep {
    #[inline]
    pub(super) fn add(&mut self, seal: Seal, direction: Direction) {
        self.0[direction.index()] |= only(seal);
    }

    /// The seals whose slide in `direction` does not sleep.
    #[inline]
    pub(super) fn awake(&self, direction: Direction) -> SealSet {
        !self.0[direction.index()]
    }

    /// Wakes the slides along `axis` that `seal` makes or stops. A seal that is about to slide does
    /// this for the lane that it will leave.
    #[inline]
    pub(super) fn wake_around(&mut self, herd: &Herd, seal: Seal, axis: usize) {
        for &way in &ways(axis) {
            self.0[way.index()] &= !(only(seal) | only(herd.ahead(seal, way.opposite())));
        }
    }

    /// Wakes the rest of what does not commute with a slide, once that is made.
    #[inline]
    pub(super) fn wake_after(&mut self, herd: &Herd, slide: &Slide) {
        let axis = axis(slide.direction);
        self.wake_around(herd, slide.seal, axis);
        self.wake_around(herd, slide.seal, axis ^ 1);
        let (from, to) = (slide.from.along(axis), slide.to.along(axis));
        self.wake_landings(herd, slide.to, axis, from.min(to)..=from.max(to));
        self.0 = by_direction(|way| self.0[way.index()] & !only(slide.blocker));
    }

    /// Wakes what does not commute with the drowning of `seal`.
    pub(super) fn wake_before_drowning(&mut self, herd: &Herd, seal: Seal, way_to_sea: Direction) {
        let axis = axis(way_to_sea);
        self.wake_around(herd, seal, axis);
        self.wake_around(herd, seal, axis ^ 1);
        self.wake_landings(herd, herd.cell(seal), axis, 0..=i32::MAX);
    }

    /// Wakes the slides that land, from the side, on `span` of the line through `cell` along `axis`.
    #[inline]
    fn wake_landings(&mut self, herd: &Herd, cell: Cell, axis: usize, span: RangeInclusive<i32>) {
        for &way in &ways(axis ^ 1) {
            for blocker in members(herd.line(axis, cell.step(way).line(axis))) {
                let lands = span.contains(&herd.cell(blocker).along(axis));
                let mover = herd.ahead(blocker, way.opposite());
                self.0[way.index()] &= !(SealSet::from(lands) << mover);
            }
        }
    }
}
