//! Sleep sets, a partial-order reduction: of two moves that commute, only one order is tried.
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

use crate::position::{Axis, Cell, Direction, Move, Position, Seal, SealSet, Slide};

/// By direction, the seals whose slide sleeps.
#[derive(Clone, Copy, Default)]
pub(super) struct SleepSet([SealSet; 4]);

impl SleepSet {
    pub(super) fn add(&mut self, seal: Seal, direction: Direction) {
        self.0[direction] = self.0[direction] | seal.as_set();
    }

    /// The seals that can slide `direction`, and whose slide does not sleep.
    pub(super) fn awake(&self, position: &Position, direction: Direction) -> SealSet {
        position.facing(direction) - self.0[direction]
    }

    fn wake(&mut self, seals: SealSet, direction: Direction) {
        self.0[direction] = self.0[direction] - seals;
    }

    /// Wakes the slides along `axis` that `seal` makes or stops. A seal that is about to slide does
    /// this for the lane that it will leave.
    #[inline]
    pub(super) fn wake_around(&mut self, position: &Position, seal: Seal, axis: Axis) {
        for direction in axis.directions() {
            self.wake(
                seal.as_set() | position.ahead(seal, direction.opposite()).as_set(),
                direction,
            );
        }
    }

    /// Wakes the rest of what does not commute with a slide, once that is made.
    #[inline]
    pub(super) fn wake_after(&mut self, position: &Position, slide: &Slide) {
        let axis = slide.direction.axis();
        self.wake_around(position, slide.seal, axis);
        self.wake_around(position, slide.seal, axis.across());
        let (from, to) = (slide.from.along(axis), slide.to.along(axis));
        self.wake_landings(position, slide.to, axis, from.min(to)..=from.max(to));
        self.0 = Direction::each(|direction| self.0[direction] - slide.blocker.as_set());
    }

    /// Wakes what does not commute with the drowning of `seal`.
    pub(super) fn wake_before_drowning(
        &mut self,
        position: &Position,
        Move { seal, direction }: Move,
    ) {
        let axis = direction.axis();
        self.wake_around(position, seal, axis);
        self.wake_around(position, seal, axis.across());
        self.wake_landings(position, position.cell(seal), axis, 0..=i32::MAX);
    }

    /// Wakes the slides that land, from the side, on `span` of the line through `cell` along `axis`.
    fn wake_landings(
        &mut self,
        position: &Position,
        cell: Cell,
        axis: Axis,
        span: RangeInclusive<i32>,
    ) {
        for direction in axis.across().directions() {
            for blocker in position.in_line(cell.step(direction), axis) {
                let lands = span.contains(&position.cell(blocker).along(axis));
                let mover = position.ahead(blocker, direction.opposite());
                self.wake(mover.as_set_if(lands), direction);
            }
        }
    }
}
