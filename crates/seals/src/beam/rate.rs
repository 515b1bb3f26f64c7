//! Reads the [`Feature`](super::features::Feature)s off a position and its moves.
//!
//! A move is rated from the position before it, without being made: that is ten times cheaper, and
//! what it misses shows one layer later.

use puzzle_core::direction::Direction;

use super::features::{quarter_octaves, Feature::*, Tally};
use super::front::{Front, FIRST, OUTSIDE, SECOND};
use crate::cell::{axis, members, only, ways, Cell, Seal, SealSet, DADDY};
use crate::herd::{Herd, Slide, NOBODY};

pub(super) struct Rater<'a> {
    herd: &'a Herd<'a>,
    debtors: SealSet,
    front: Front,
}

impl<'a> Rater<'a> {
    /// `None` if the position has no answer.
    #[inline]
    pub(super) fn new(herd: &'a Herd<'a>, debtors: SealSet) -> Option<Rater<'a>> {
        Front::of(herd).map(|front| Rater {
            herd,
            debtors,
            front,
        })
    }

    #[inline]
    pub(super) fn progress(&self, tally: &mut impl Tally) {
        self.chain(tally);
        self.daddy(tally);
    }

    #[inline]
    fn chain(&self, tally: &mut impl Tally) {
        let front = &self.front;
        tally.add(Links, front.links);
        tally.count(FirstReady, front.route.ready & 1 != 0);
        tally.count(SecondReady, front.route.ready & 2 != 0);
        tally.count(ThirdReady, front.route.ready & 4 != 0);
        tally.add(Bends, front.extent[0].min(front.extent[1]).min(2));
        let mut flankers = 0;
        for axis in 0..2 {
            let mut supply = 0;
            for &cell in self.herd.small_cells() {
                let role = front.role(cell, axis);
                supply += i32::from(role >= FIRST);
                flankers += i32::from((role == OUTSIDE) | (role == SECOND));
            }
            tally.add(Supply, supply.min(front.extent[axis]));
        }
        tally.add(Flankers, flankers.min(3));
    }

    #[inline]
    fn daddy(&self, tally: &mut impl Tally) {
        let (herd, front, daddy) = (self.herd, &self.front, self.herd.cell(DADDY));
        if front.rook == 1 {
            tally.add(DaddyReady, 1);
            return tally.count(DaddyReadyLate, front.links <= 2);
        }
        if front.rook == 2 {
            let gap = herd.nearest_to(front.daddys_stop);
            tally.count(DaddyStopped, gap == 0);
            tally.add(DaddyStopNear, (4 - gap).max(0));
        } else {
            tally.add(DaddyAstray, 1);
        }
        for &way in &Direction::ALL {
            let (next, across) = (daddy.step(way), axis(way) ^ 1);
            tally.count(DaddyFlankers, herd.line(across, next.line(across)) != 0);
        }
    }

    #[inline]
    pub(super) fn reserves(&self, tally: &mut impl Tally) {
        let herd = self.herd;
        let (mut pairs, mut closed) = (0, 0);
        for way in (0..2).map(|axis| ways(axis)[0]) {
            for slide in members(herd.facing(way)).map(|seal| herd.plan(seal, way)) {
                pairs += 1;
                closed += i32::from(slide.from == slide.to);
            }
        }
        tally.add(OpenPairs, (pairs - closed).min(5));
        tally.add(ClosedPairs, closed);
        let quadrants = herd.quadrants();
        let counts = || quadrants.iter().map(|&count| i32::from(count));
        tally.add(Surrounding, counts().map(quarter_octaves).sum::<i32>() / 4);
        tally.add(Shortfall, counts().map(|n| (2 - n).max(0)).sum());
        tally.add(Afloat, herd.afloat().count_ones() as i32);
    }

    #[inline]
    pub(super) fn debts(&self, tally: &mut impl Tally) {
        tally.add(Debtors, self.debtors.count_ones() as i32);
    }

    #[inline]
    pub(super) fn slide(&self, slide: &Slide, tally: &mut impl Tally) {
        self.encounters(slide, tally);
        match slide.seal {
            DADDY => self.daddys_slide(slide, tally),
            _ => self.helpers_slide(slide, tally),
        }
    }

    #[inline]
    fn encounters(&self, slide: &Slide, tally: &mut impl Tally) {
        let (herd, debtors) = (self.herd, self.debtors);
        let mover_owes = only(slide.seal) & (debtors | only(DADDY)) != 0;
        let blocker_owes = only(slide.blocker) & debtors != 0;
        tally.count(Fresh, !mover_owes & !blocker_owes);
        tally.count(Merges, mover_owes & blocker_owes);

        let across = axis(slide.direction) ^ 1;
        let met = herd.line(across, slide.to.line(across));
        let left = herd.line(across, slide.from.line(across)) ^ only(slide.seal);
        tally.count(Meets, met != 0);
        tally.count(MeetsDebtor, met & debtors != 0);
        tally.count(MeetsDaddy, (met & only(DADDY) != 0) & (self.front.rook > 1));
        tally.count(LeavesDebtor, left & debtors != 0);
        tally.count(
            Followed,
            herd.ahead(slide.seal, slide.direction.opposite()) != NOBODY,
        );

        let ahead = |cell: Cell| cell.lead(herd.iceberg.transmitter, slide.direction);
        tally.count(Crosses, ahead(slide.from) * ahead(slide.to) <= 0);
    }

    fn daddys_slide(&self, slide: &Slide, tally: &mut impl Tally) {
        let before = self.front.rook;
        let after = self
            .herd
            .iceberg
            .rook_by(slide.to, self.front.route.last_slide);
        tally.count(DaddyArrives, before > 1 && after == 1);
        tally.count(DaddyLeaves, before == 1 && after > 1);
        tally.count(DaddyRounds, before > 2 && after == 2);
        tally.add(DaddyRounds, -i32::from(before == 2 && after > 2));
    }

    #[inline]
    fn helpers_slide(&self, slide: &Slide, tally: &mut impl Tally) {
        let front = &self.front;
        let links = slide.to.distance(self.herd.iceberg.transmitter);
        let nearer = (links < front.links) & (links > 0);
        tally.count(LandsNearer, nearer);
        tally.count(LandsLevel, links == front.links);
        tally.count(MovesAnchor, slide.seal == front.anchor);
        tally.count(
            WastesMover,
            (front.route.movers & only(slide.seal) != 0) & !nearer,
        );
        tally.count(
            StopsDaddy,
            (front.rook == 2) & (slide.to == front.daddys_stop),
        );
        if front.links > 1 {
            let role = front.role(slide.to, axis(slide.direction) ^ 1);
            tally.count(FeedsFirst, role == FIRST);
            tally.count(FeedsSecond, role == SECOND);
            tally.count(Flanks, role == OUTSIDE);
        }
    }

    pub(super) fn drowning(&self, seal: Seal, tally: &mut impl Tally) {
        let (front, cell) = (&self.front, self.herd.cell(seal));
        let last = axis(front.route.last_slide);
        let in_daddys_line = cell.line(last) == self.herd.iceberg.transmitter.line(last);
        tally.add(Drowns, 1);
        tally.count(
            Clears,
            in_daddys_line || (0..2).any(|a| front.role(cell, a) == FIRST),
        );
        tally.count(MovesAnchor, seal == front.anchor);
    }
}
