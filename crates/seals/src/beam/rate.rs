//! Reads the [`Feature`](super::features::Feature)s off a position and its moves.
//!
//! A move is rated from the position before it, without being made: that is ten times cheaper, and
//! what it misses shows one layer later.

use super::features::{quarter_octaves, Feature::*, Tally};
use super::front::{Front, FIRST, OUTSIDE, SECOND};
use super::hull::Hull;
use super::wary;
use crate::cell::{Axis, Cell, Way};
use crate::herd::{Herd, Slide};
use crate::seal::{Seal, SealSet};

/// From this many links on, one more says little.
const NEAR_LINKS: i32 = 12;

pub(super) struct Rater<'a> {
    herd: &'a Herd<'a>,
    debtors: SealSet,
    front: Front,
    hull: Option<&'a Hull<'a>>,
}

impl<'a> Rater<'a> {
    /// `None` if the position has no answer. A hull must have been wrapped round the herd.
    #[inline]
    pub(super) fn new(
        herd: &'a Herd<'a>,
        debtors: SealSet,
        hull: Option<&'a Hull<'a>>,
    ) -> Option<Rater<'a>> {
        Front::of(herd).map(|front| Rater {
            herd,
            debtors,
            front,
            hull,
        })
    }

    #[inline]
    pub(super) fn position(&self, tally: &mut impl Tally) {
        self.chain(tally);
        self.daddy(tally);
        self.reserves(tally);
        if let Some(hull) = self.hull {
            wary::position(hull, self.herd, tally);
        }
    }

    #[inline]
    fn chain(&self, tally: &mut impl Tally) {
        let front = &self.front;
        tally.add(Links, front.links.min(NEAR_LINKS));
        tally.add(FarLinks, (front.links - NEAR_LINKS).max(0));
        tally.count(FirstReady, front.route.ready & 1 != 0);
        tally.count(SecondReady, front.route.ready & 2 != 0);
        tally.count(ThirdReady, front.route.ready & 4 != 0);
        tally.add(Bends, front.extent[0].min(front.extent[1]).min(2));
        let mut flankers = 0;
        for axis in Axis::BOTH {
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
        let (herd, front, daddy) = (self.herd, &self.front, self.herd.daddy());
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
        for way in Way::ALL {
            let flankers = herd.in_line(daddy.step(way), way.axis().across());
            tally.count(DaddyFlankers, !flankers.is_empty());
        }
    }

    #[inline]
    fn reserves(&self, tally: &mut impl Tally) {
        let herd = self.herd;
        let (mut pairs, mut closed) = (0, 0);
        for way in Axis::each(|axis| axis.ways()[0]) {
            for slide in herd.facing(way).map(|seal| herd.plan(seal, way)) {
                pairs += 1;
                closed += i32::from(slide.from == slide.to);
            }
        }
        tally.add(OpenPairs, (pairs - closed).min(5));
        tally.add(ClosedPairs, closed);
        let quadrants = herd.quadrants().counts();
        let counts = || quadrants.iter().map(|&count| i32::from(count));
        tally.add(Surrounding, counts().map(quarter_octaves).sum::<i32>() / 4);
        tally.add(Shortfall, counts().map(|n| (2 - n).max(0)).sum());
        let afloat = herd.afloat().size();
        tally.add(Afloat, afloat);
        // A drowned seal counts as in the corner, so drowning does not pass for gathering.
        let transmitter = herd.iceberg.transmitter;
        let distances = herd.cells().iter().map(|cell| cell.distance(transmitter));
        let (sum, most) = distances.fold((0, 0), |(sum, most), each| (sum + each, each.max(most)));
        tally.add(Spread, sum / herd.cells().len() as i32);
        tally.add(Straggler, most);
        tally.add(Debtors, self.debtors.size());
    }

    #[inline]
    pub(super) fn slide(&self, slide: &Slide, tally: &mut impl Tally) {
        self.encounters(slide, tally);
        if let Some(hull) = self.hull {
            wary::slide(hull, self.herd, self.debtors, slide, tally);
        }
        match slide.seal {
            Seal::DADDY => self.daddys_slide(slide, tally),
            _ => self.helpers_slide(slide, tally),
        }
    }

    #[inline]
    fn encounters(&self, slide: &Slide, tally: &mut impl Tally) {
        let (herd, debtors) = (self.herd, self.debtors);
        let mover_owes = (debtors | SealSet::DADDY).has(slide.seal);
        let blocker_owes = debtors.has(slide.blocker);
        tally.count(Fresh, !mover_owes & !blocker_owes);
        tally.count(Merges, mover_owes & blocker_owes);

        let across = slide.way.axis().across();
        let met = herd.in_line(slide.to, across);
        let left = herd.in_line(slide.from, across) ^ slide.seal.alone();
        tally.count(Meets, !met.is_empty());
        tally.count(MeetsDebtor, met.meets(debtors));
        tally.count(MeetsDaddy, met.has(Seal::DADDY) & (self.front.rook > 1));
        tally.count(LeavesDebtor, left.meets(debtors));
        tally.count(
            Followed,
            herd.ahead(slide.seal, slide.way.opposite()) != Seal::NOBODY,
        );

        let ahead = |cell: Cell| cell.gap(herd.iceberg.transmitter, slide.way);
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
        tally.count(WastesMover, front.route.movers.has(slide.seal) & !nearer);
        tally.count(
            StopsDaddy,
            (front.rook == 2) & (slide.to == front.daddys_stop),
        );
        if front.links > 1 {
            let role = front.role(slide.to, slide.way.axis().across());
            tally.count(FeedsFirst, role == FIRST);
            tally.count(FeedsSecond, role == SECOND);
            tally.count(Flanks, role == OUTSIDE);
        }
    }

    pub(super) fn drowning(&self, seal: Seal, tally: &mut impl Tally) {
        let (front, cell) = (&self.front, self.herd.cell(seal));
        let last = front.route.last_slide.axis();
        let in_daddys_line = cell.line(last) == self.herd.iceberg.transmitter.line(last);
        tally.add(Drowns, 1);
        tally.count(
            Clears,
            in_daddys_line
                || Axis::BOTH
                    .iter()
                    .any(|&axis| front.role(cell, axis) == FIRST),
        );
        tally.count(MovesAnchor, seal == front.anchor);
    }
}
