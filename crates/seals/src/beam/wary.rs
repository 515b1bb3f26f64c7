//! The features that only a wary pass reads: those of the [`Hull`], and those that heed holes.

use super::features::{quarter_octaves, Feature::*, Tally};
use super::hull::Hull;
use crate::cell::{Axis, Cell};
use crate::herd::{Herd, Slide};
use crate::seal::{Seal, SealSet};

pub(super) fn position(hull: &Hull, herd: &Herd, tally: &mut impl Tally) {
    tally.add(HullSize, quarter_octaves(hull.size));
    for seal in herd.afloat() {
        let rooms = Axis::each(|axis| hull.room(herd.cell(seal), axis));
        tally.count(InPlay, rooms != [(0, 0); 2]);
    }
    for axis in Axis::BOTH {
        let (before, after) = hull.room(herd.iceberg.transmitter, axis);
        tally.add(Margin, before.min(after).clamp(0, 4));
    }
    for stop in &hull.route {
        tally.add(RouteSlides, 1);
        tally.add(RouteGaps, stop.gap);
        tally.count(RouteLacks, stop.gap > 0);
    }
}

pub(super) fn slide(
    hull: &Hull,
    herd: &Herd,
    debtors: SealSet,
    slide: &Slide,
    tally: &mut impl Tally,
) {
    let across = slide.way.axis().across();
    let targets = |cell: Cell| {
        let add = |set, seal: Seal| set | seal.alone_if(herd.cell(seal).distance(cell) > 1);
        herd.in_lane(cell, across).fold(SealSet::NONE, add)
    };
    let faced = targets(slide.to);
    tally.count(Faces, !faced.is_empty());
    tally.count(FacesDaddy, faced.has(Seal::DADDY));
    tally.count(FacesDebtor, faced.meets(debtors));
    tally.count(Abandons, !targets(slide.from).is_empty());

    let (before, after) = hull.room(slide.to, across);
    tally.add(Opens, quarter_octaves(before + after) / 2);
    if herd.ahead(slide.seal, slide.way.opposite()) == Seal::NOBODY {
        tally.add(Shrinks, quarter_octaves(slide.from.distance(slide.to)) / 2);
    }
    if slide.seal == Seal::DADDY {
        let first = hull.route.last().map(|stop| stop.cell);
        return tally.count(TakesRoute, first == Some(herd.cell(slide.blocker)));
    }
    for stop in &hull.route {
        tally.count(NearsStop, slide.to.distance(stop.cell) < stop.gap);
        tally.count(LeavesStop, slide.from == stop.cell);
    }
}
