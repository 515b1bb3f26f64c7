//! The learned evaluator: a small neural [`network`] over [`features`] of a position and a move.
//!
//! A move is evaluated from the position before it, without being made. That is ten times cheaper,
//! and what it misses shows one move later.

mod best_chain;
pub(crate) mod features;
pub(crate) mod network;

use self::best_chain::{BestChain, FIRST, OUTSIDE, SECOND};
use self::features::{Accumulator, Feature::*};
use crate::position::{Axis, Direction, Position, Seal, SealSet, Slide};

/// About `4 log2(n + 1)`, read off the exponent and the top bits of a float.
pub(crate) fn log2_times_4(n: i32) -> i32 {
    (((n + 1) as f32).to_bits() >> 21) as i32 - 127 * 4
}

/// A small seal is a *debtor* from its slide until it stops another seal.
pub(crate) fn debtors_after(debtors: SealSet, slide: &Slide) -> SealSet {
    (debtors | slide.seal.as_set()) - slide.blocker.as_set() - SealSet::DADDY
}

pub(crate) struct Evaluator<'a, A> {
    position: &'a Position<'a>,
    debtors: SealSet,
    chain: BestChain,

    /// The features of the position itself.
    base: A,
}

impl<'a, A: Accumulator> Evaluator<'a, A> {
    /// Returns `None` if the position has no answer.
    #[inline]
    pub(crate) fn new(position: &'a Position<'a>, debtors: SealSet, mut sum: A) -> Option<Self> {
        let mut evaluator = Evaluator {
            position,
            debtors,
            chain: BestChain::of(position)?,
            base: sum,
        };
        Bias.add(&mut sum, 4);
        evaluator.add_chain(&mut sum);
        evaluator.add_daddy(&mut sum);
        evaluator.add_reserves(&mut sum);
        evaluator.base = sum;
        Some(evaluator)
    }

    fn add_chain(&self, sum: &mut A) {
        let chain = &self.chain;
        Links.add(sum, chain.links.min(12));
        LogLinks.add(sum, log2_times_4(chain.links.min(40)) / 2);
        FirstReady.add(sum, chain.route.ready & 1);
        SecondReady.add(sum, chain.route.ready >> 1 & 1);
        ThirdReady.add(sum, chain.route.ready >> 2);
        Bends.add(sum, chain.extent[0].min(chain.extent[1]).min(2));
        let mut flankers = 0;
        for axis in Axis::BOTH {
            let mut supply = 0;
            for &cell in self.position.small_cells() {
                let role = chain.role(cell, axis);
                supply += i32::from(role >= FIRST);
                flankers += i32::from((role == OUTSIDE) | (role == SECOND));
            }
            Supply.add(sum, supply.min(chain.extent[axis]));
        }
        Flankers.add(sum, flankers.min(3));
    }

    fn add_daddy(&self, sum: &mut A) {
        let (position, chain) = (self.position, &self.chain);
        DaddyReady.add(sum, chain.rook == 1);
        if chain.rook == 2 {
            DaddyStopNear.add(sum, (4 - position.nearest_to(chain.daddys_stop)).max(0));
        }
    }

    fn add_reserves(&self, sum: &mut A) {
        let (position, mut meeting) = (self.position, 0);
        for direction in Direction::ALL {
            for slide in position
                .facing(direction)
                .map(|seal| position.slide(seal, direction))
            {
                let met = position.in_line(slide.to, direction.axis().across());
                meeting += i32::from((slide.from != slide.to) & !met.is_empty());
            }
        }
        MeetingSlides.add(sum, meeting.min(8));
        let logarithms = position
            .quadrants()
            .counts()
            .map(|n| log2_times_4(n.into()));
        Surrounding.add(sum, logarithms.iter().sum::<i32>() / 4 - 20);
        Drowned.add(sum, position.cells().len() as i32 - position.alive().size());
        Debtors.add(sum, self.debtors.size());
    }

    #[inline(always)]
    pub(crate) fn slide(&self, slide: &Slide) -> A {
        let (position, chain, debtors) = (self.position, &self.chain, self.debtors);
        let (transmitter, mut base) = (position.iceberg.transmitter, self.base);
        let sum = &mut base;
        MoverOwes.add(sum, (debtors | SealSet::DADDY).has(slide.seal));
        BlockerOwes.add(sum, debtors.has(slide.blocker));

        let across = slide.direction.axis().across();
        let met = position.in_lane(slide.to, across);

        Meets.add(sum, !met.is_empty());
        MeetsDebtor.add(sum, met.meets(debtors));
        MeetsDaddy.add(sum, met.has(Seal::DADDY));
        LeavesDebtor.add(
            sum,
            (position.in_line(slide.from, across) - slide.seal.as_set()).meets(debtors),
        );
        Followed.add(
            sum,
            position.ahead(slide.seal, slide.direction.opposite()) != Seal::NOBODY,
        );

        Length.add(sum, log2_times_4(slide.from.distance(slide.to).min(40)) / 4);

        if slide.seal == Seal::DADDY {
            let rook = position
                .iceberg
                .rook_distance(slide.to, chain.route.last_slide);
            DaddyMoves.add(sum, 1);
            DaddyChange.add(sum, rook.min(9) as i32 - chain.rook.min(9) as i32);
            return base;
        }
        let links = slide.to.distance(transmitter);
        let is_nearer = (links < chain.links) & (links > 0);
        LandsNearer.add(sum, is_nearer);
        LandsLevel.add(sum, links == chain.links);
        MovesAnchor.add(sum, slide.seal == chain.anchor);
        WastesMover.add(sum, chain.route.movers.has(slide.seal) & !is_nearer);
        StopsDaddy.add(sum, (chain.rook == 2) & (slide.to == chain.daddys_stop));
        if chain.links > 1 {
            let role = chain.role(slide.to, across);
            FeedsFirst.add(sum, role == FIRST);
            FeedsSecond.add(sum, role == SECOND);
            Flanks.add(sum, role == OUTSIDE);
        }
        base
    }

    pub(crate) fn drowning(&self, seal: Seal) -> A {
        let mut sum = self.base;
        Drowns.add(&mut sum, 1);
        MovesAnchor.add(&mut sum, seal == self.chain.anchor);
        sum
    }
}
