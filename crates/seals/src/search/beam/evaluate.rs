//! Feature extraction for a position and its moves.
//!
//! A move is evaluated from the position before it, without being made: that is ten times cheaper, and
//! what it misses shows one layer later.

use super::best_chain::{BestChain, FIRST, OUTSIDE, SECOND};
use super::features::{log2_times_4, Accumulator, Feature::*};
use super::hole_aware;
use super::reachable::ReachableCells;
use crate::position::cell::{Axis, Cell, Direction};
use crate::position::seal::{Seal, SealSet};
use crate::position::{Position, Slide};

/// From this many links on, one more says little.
const NEAR_LINKS: i32 = 12;

pub(super) struct Evaluator<'a> {
    position: &'a Position<'a>,
    debtors: SealSet,
    chain: BestChain,
    reachable: Option<&'a ReachableCells<'a>>,
}

impl<'a> Evaluator<'a> {
    /// `None` if the position has no answer. `reachable` must be up to date for the position.
    #[inline]
    pub(super) fn new(
        position: &'a Position<'a>,
        debtors: SealSet,
        reachable: Option<&'a ReachableCells<'a>>,
    ) -> Option<Evaluator<'a>> {
        BestChain::of(position).map(|chain| Evaluator {
            position,
            debtors,
            chain,
            reachable,
        })
    }

    #[inline]
    pub(super) fn position(&self, sum: &mut impl Accumulator) {
        self.chain(sum);
        self.daddy(sum);
        self.reserves(sum);
        if let Some(reachable) = self.reachable {
            hole_aware::position(reachable, self.position, sum);
        }
    }

    #[inline]
    fn chain(&self, sum: &mut impl Accumulator) {
        let chain = &self.chain;
        sum.add(Links, chain.links.min(NEAR_LINKS));
        sum.add(FarLinks, (chain.links - NEAR_LINKS).max(0));
        sum.count(FirstReady, chain.route.ready & 1 != 0);
        sum.count(SecondReady, chain.route.ready & 2 != 0);
        sum.count(ThirdReady, chain.route.ready & 4 != 0);
        sum.add(Bends, chain.extent[0].min(chain.extent[1]).min(2));
        let mut flankers = 0;
        for axis in Axis::BOTH {
            let mut supply = 0;
            for &cell in self.position.small_cells() {
                let role = chain.role(cell, axis);
                supply += i32::from(role >= FIRST);
                flankers += i32::from((role == OUTSIDE) | (role == SECOND));
            }
            sum.add(Supply, supply.min(chain.extent[axis]));
        }
        sum.add(Flankers, flankers.min(3));
    }

    #[inline]
    fn daddy(&self, sum: &mut impl Accumulator) {
        let (position, chain, daddy) = (self.position, &self.chain, self.position.daddy());
        if chain.rook == 1 {
            sum.add(DaddyReady, 1);
            return sum.count(DaddyReadyLate, chain.links <= 2);
        }
        if chain.rook == 2 {
            let gap = position.nearest_to(chain.daddys_stop);
            sum.count(DaddyStopped, gap == 0);
            sum.add(DaddyStopNear, (4 - gap).max(0));
        } else {
            sum.add(DaddyAstray, 1);
        }
        for direction in Direction::ALL {
            let flankers = position.in_line(daddy.step(direction), direction.axis().across());
            sum.count(DaddyFlankers, !flankers.is_empty());
        }
    }

    #[inline]
    fn reserves(&self, sum: &mut impl Accumulator) {
        let position = self.position;
        let (mut pairs, mut closed) = (0, 0);
        for direction in Axis::each(|axis| axis.directions()[0]) {
            for slide in position
                .facing(direction)
                .map(|seal| position.slide(seal, direction))
            {
                pairs += 1;
                closed += i32::from(slide.from == slide.to);
            }
        }
        sum.add(OpenPairs, (pairs - closed).min(5));
        sum.add(ClosedPairs, closed);
        let quadrants = position.quadrants().counts();
        let counts = || quadrants.iter().map(|&count| i32::from(count));
        sum.add(Surrounding, counts().map(log2_times_4).sum::<i32>() / 4);
        sum.add(Shortfall, counts().map(|n| (2 - n).max(0)).sum());
        let alive = position.alive().size();
        sum.add(Alive, alive);
        // A drowned seal counts as in the corner, so drowning does not pass for gathering.
        let transmitter = position.iceberg.transmitter;
        let distances = position
            .cells()
            .iter()
            .map(|cell| cell.distance(transmitter));
        let (total, max) =
            distances.fold((0, 0), |(total, max), each| (total + each, each.max(max)));
        sum.add(MeanDistance, total / position.cells().len() as i32);
        sum.add(MaxDistance, max);
        sum.add(Debtors, self.debtors.size());
    }

    #[inline]
    pub(super) fn slide(&self, slide: &Slide, sum: &mut impl Accumulator) {
        self.encounters(slide, sum);
        if let Some(reachable) = self.reachable {
            hole_aware::slide(reachable, self.position, self.debtors, slide, sum);
        }
        match slide.seal {
            Seal::DADDY => self.daddys_slide(slide, sum),
            _ => self.helpers_slide(slide, sum),
        }
    }

    #[inline]
    fn encounters(&self, slide: &Slide, sum: &mut impl Accumulator) {
        let (position, debtors) = (self.position, self.debtors);
        let mover_owes = (debtors | SealSet::DADDY).has(slide.seal);
        let blocker_owes = debtors.has(slide.blocker);
        sum.count(Fresh, !mover_owes & !blocker_owes);
        sum.count(Merges, mover_owes & blocker_owes);

        let across = slide.direction.axis().across();
        let met = position.in_line(slide.to, across);
        let left = position.in_line(slide.from, across) ^ slide.seal.as_set();
        sum.count(Meets, !met.is_empty());
        sum.count(MeetsDebtor, met.meets(debtors));
        sum.count(MeetsDaddy, met.has(Seal::DADDY) & (self.chain.rook > 1));
        sum.count(LeavesDebtor, left.meets(debtors));
        sum.count(
            Followed,
            position.ahead(slide.seal, slide.direction.opposite()) != Seal::NOBODY,
        );

        let ahead = |cell: Cell| cell.gap(position.iceberg.transmitter, slide.direction);
        sum.count(Crosses, ahead(slide.from) * ahead(slide.to) <= 0);
    }

    fn daddys_slide(&self, slide: &Slide, sum: &mut impl Accumulator) {
        let before = self.chain.rook;
        let after = self
            .position
            .iceberg
            .rook_distance(slide.to, self.chain.route.last_slide);
        sum.count(DaddyArrives, before > 1 && after == 1);
        sum.count(DaddyLeaves, before == 1 && after > 1);
        sum.count(DaddyRounds, before > 2 && after == 2);
        sum.add(DaddyRounds, -i32::from(before == 2 && after > 2));
    }

    #[inline]
    fn helpers_slide(&self, slide: &Slide, sum: &mut impl Accumulator) {
        let chain = &self.chain;
        let links = slide.to.distance(self.position.iceberg.transmitter);
        let nearer = (links < chain.links) & (links > 0);
        sum.count(LandsNearer, nearer);
        sum.count(LandsLevel, links == chain.links);
        sum.count(MovesAnchor, slide.seal == chain.anchor);
        sum.count(WastesMover, chain.route.movers.has(slide.seal) & !nearer);
        sum.count(
            StopsDaddy,
            (chain.rook == 2) & (slide.to == chain.daddys_stop),
        );
        if chain.links > 1 {
            let role = chain.role(slide.to, slide.direction.axis().across());
            sum.count(FeedsFirst, role == FIRST);
            sum.count(FeedsSecond, role == SECOND);
            sum.count(Flanks, role == OUTSIDE);
        }
    }

    pub(super) fn drowning(&self, seal: Seal, sum: &mut impl Accumulator) {
        let (chain, cell) = (&self.chain, self.position.cell(seal));
        let last = chain.route.last_slide.axis();
        let in_daddys_line = cell.line(last) == self.position.iceberg.transmitter.line(last);
        sum.add(Drowns, 1);
        sum.count(
            Clears,
            in_daddys_line
                || Axis::BOTH
                    .iter()
                    .any(|&axis| chain.role(cell, axis) == FIRST),
        );
        sum.count(MovesAnchor, seal == chain.anchor);
    }
}
