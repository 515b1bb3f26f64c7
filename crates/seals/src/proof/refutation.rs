//! The reasons why a map has no answer, and the static arguments that find them without a search.

use std::fmt;

use crate::position::{Axis, Cell, Iceberg, Map, Position};

/// The proof that a map has no answer. It displays as a short explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refutation {
    /// The transmitter has sea beside it in both its row and its column.
    NoRunUp,
    /// Daddy and the transmitter are on different islands.
    OtherIsland,
    /// The seals do not stand all around the transmitter, and they never spread out.
    NotSurrounded,
    /// A search, or an analysis of pairs of seals, covered every position that the seals can reach.
    Exhausted,
    /// Daddy cannot get to the transmitter even with a blocker wherever a seal can ever stand.
    NoRoute,
    /// No seal can enter the transmitter's lane, and those in it are too few to pile up that far.
    TooFewInLane,
}

impl fmt::Display for Refutation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Refutation::NoRunUp => "the sea leaves no room for both a run-up and a blocker",
            Refutation::OtherIsland => "Daddy is not on the transmitter's island",
            Refutation::NotSurrounded => {
                "the seals do not surround the transmitter, and can only draw closer together"
            }
            Refutation::NoRoute => "no seal can ever stand where Daddy needs one to stop him",
            Refutation::TooFewInLane => "the seals in the transmitter's lane cannot pile up to it, and no other can join them",
            Refutation::Exhausted => {
                "no position that the seals can reach has Daddy on the transmitter"
            }
        })
    }
}

/// The refutations that need no search.
pub(crate) fn without_search(map: &Map, iceberg: &Iceberg) -> Option<Refutation> {
    let position = Position::new(iceberg);
    let is_ice = |cell: Cell| !map.sea.get(cell.x(), cell.y());
    let has_room = |axis: Axis| {
        axis.directions()
            .iter()
            .all(|&direction| is_ice(map.transmitter.step(direction)))
    };
    let is_surrounded = |axis| has_room(axis) && position.quadrants().surround(axis);
    if Axis::each(has_room) == [false; 2] {
        Some(Refutation::NoRunUp)
    } else if !iceberg.daddy_is_on_the_island {
        Some(Refutation::OtherIsland)
    } else if Axis::each(is_surrounded) == [false; 2] {
        Some(Refutation::NotSurrounded)
    } else if position.rook_distances().is_none() {
        Some(Refutation::NoRoute)
    } else if Axis::BOTH
        .iter()
        .any(|&axis| too_few_in_lane(&position, axis))
    {
        Some(Refutation::TooFewInLane)
    } else {
        None
    }
}

/// Whether the last slide has to run along `axis`, in a lane that no seal can enter, whose own seals
/// cannot stop Daddy on the transmitter.
///
/// A seal's *pile* is the cells that the lane's seals would cover if they all closed up on it.
///
/// ```text
/// a # # # # D # # * # # # b
/// ~~~~~   ~~~~~       ~~~~~     the piles of a, D and b
/// ```
///
/// A seal that slides along the lane takes on its blocker's pile, and one that leaves the lane takes
/// a cell off every pile. So Daddy ends within a pile of the start. If a seal stood before him, he
/// does not end on its first cell: one still does, or the last to leave took that cell off them all.
/// The same goes for the other end.
fn too_few_in_lane(position: &Position, axis: Axis) -> bool {
    let (iceberg, across) = (position.iceberg, axis.across());
    let transmitter = iceberg.transmitter;
    let is_entrance = |cell| iceberg.span(cell, across).can_stop_on(cell);
    if iceberg.span(transmitter, axis).cells().any(is_entrance) {
        return false;
    }
    let seals = position.in_lane(transmitter, axis);
    let before = |cell| (position.behind(cell, axis.directions()[1]) & seals).size();
    let daddys_place = before(position.daddy());
    let places = daddys_place.min(1)..seals.size() - i32::from(daddys_place + 1 < seals.size());
    let pile_start = |cell: Cell| cell.along(axis) - before(cell);
    let mut starts = seals.map(|seal| pile_start(position.cell(seal)));
    !starts.any(|start| places.contains(&(transmitter.along(axis) - start)))
}
