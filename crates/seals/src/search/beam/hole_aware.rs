//! The features that only a hole-aware pass reads: those of the reachable cells, and those of lanes.

use super::features::{log2_times_4, Accumulator, Feature::*};
use super::reachable::ReachableCells;
use crate::position::cell::{Axis, Cell};
use crate::position::seal::{Seal, SealSet};
use crate::position::{Position, Slide};

pub(super) fn position(
    reachable: &ReachableCells,
    position: &Position,
    sum: &mut impl Accumulator,
) {
    sum.add(ReachableSize, log2_times_4(reachable.size));
    for seal in position.alive() {
        let rooms = Axis::each(|axis| reachable.room(position.cell(seal), axis));
        sum.count(InPlay, rooms != [(0, 0); 2]);
    }
    for axis in Axis::BOTH {
        let (before, after) = reachable.room(position.iceberg.transmitter, axis);
        sum.add(Margin, before.min(after).clamp(0, 4));
    }
    for stop in &reachable.route {
        sum.add(RouteSlides, 1);
        sum.add(RouteGaps, stop.gap);
        sum.count(RouteLacks, stop.gap > 0);
    }
}

pub(super) fn slide(
    reachable: &ReachableCells,
    position: &Position,
    debtors: SealSet,
    slide: &Slide,
    sum: &mut impl Accumulator,
) {
    let across = slide.direction.axis().across();
    let targets = |cell: Cell| {
        let add = |set, seal: Seal| set | seal.as_set_if(position.cell(seal).distance(cell) > 1);
        position.in_lane(cell, across).fold(SealSet::NONE, add)
    };
    let faced = targets(slide.to);
    sum.count(Faces, !faced.is_empty());
    sum.count(FacesDaddy, faced.has(Seal::DADDY));
    sum.count(FacesDebtor, faced.meets(debtors));
    sum.count(Abandons, !targets(slide.from).is_empty());

    let (before, after) = reachable.room(slide.to, across);
    sum.add(Opens, log2_times_4(before + after) / 2);
    if position.ahead(slide.seal, slide.direction.opposite()) == Seal::NOBODY {
        sum.add(Shrinks, log2_times_4(slide.from.distance(slide.to)) / 2);
    }
    if slide.seal == Seal::DADDY {
        let first = reachable.route.last().map(|stop| stop.cell);
        return sum.count(TakesRoute, first == Some(position.cell(slide.blocker)));
    }
    for stop in &reachable.route {
        sum.count(NearsStop, slide.to.distance(stop.cell) < stop.gap);
        sum.count(LeavesStop, slide.from == stop.cell);
    }
}
