//! The cells on which seals may still come to stand, and Daddy's route over them.
//!
//! This is the melting of [`crate::iceberg`], done anew for a position. The *hull* that is left
//! never grows, and among holes many a move cuts it off from the transmitter for good.
//!
//! ```text
//! . a . . .             . . . . .
//! . # . . .     a,D     . . . . .     No seal can ever stand on 1 again, to stop Daddy
//! . 1 * # D     ->      . . . . D     on the transmitter.
//! . # . . .             . a . . .
//! . b . . .             . b . . .
//! ```

use std::ops::Range;

use crate::cell::{Axis, Cell};
use crate::herd::Herd;
use crate::iceberg::{Iceberg, Lane};
use crate::meter::Meter;

const CELLS_PER_WORK: u64 = 4;

/// What a slide of the route costs, against a step between its blocker's cell and the nearest seal.
const SLIDE_COST: i32 = 3;

/// The part of a lane that is in the hull.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The wrapping that this is of. An older one stands for an empty lane.
    wrapping: u32,
    first: i32,
    last: i32,
    /// Daddy's visit to the lane, counted from 1.
    visit: u32,
}

/// How Daddy comes into a lane.
#[derive(Clone, Copy)]
struct Visit {
    cell: Cell,
    axis: Axis,
    stop: Stop,
    cost: i32,
    /// The visit before, counted from 1; none, if he stands in the lane.
    parent: usize,
}

/// A cell on which Daddy needs a blocker, and its distance from the nearest small seal.
#[derive(Clone, Copy, Default)]
pub(super) struct Stop {
    pub(super) cell: Cell,
    pub(super) gap: i32,
}

pub(super) struct Hull<'a> {
    iceberg: &'a Iceberg,
    /// By lane.
    reaches: Vec<Reach>,
    wrapping: u32,
    /// Stretches of lanes whose cells have yet to join the lanes that cross them.
    pending: Vec<(Cell, Axis, Range<i32>)>,
    visits: Vec<Visit>,
    /// The number of its cells, roughly.
    pub(super) size: i32,
    /// The stops that take Daddy into the transmitter's lane, the last one first.
    pub(super) route: Vec<Stop>,
}

impl<'a> Hull<'a> {
    pub(super) fn new(iceberg: &'a Iceberg) -> Hull<'a> {
        Hull {
            iceberg,
            reaches: vec![Reach::default(); iceberg.lane_count()],
            wrapping: 0,
            pending: Vec::new(),
            visits: Vec::new(),
            size: 0,
            route: Vec::new(),
        }
    }

    /// Becomes the hull of `herd`. False if that shows the position to have no answer.
    pub(super) fn wrap(&mut self, herd: &Herd, meter: &mut Meter) -> bool {
        self.wrapping += 1;
        self.size = 0;
        for seal in herd.afloat() {
            self.stretch(herd.cell(seal), Axis::Vertical);
            self.stretch(herd.cell(seal), Axis::Horizontal);
        }
        while let Some((cell, axis, stretch)) = self.pending.pop() {
            self.size += stretch.len() as i32;
            // An arm for each axis lets the compiler drop the shifts.
            match axis {
                Axis::Vertical => {
                    stretch.for_each(|at| self.stretch(cell.moved(axis, at), Axis::Horizontal))
                }
                Axis::Horizontal => {
                    stretch.for_each(|at| self.stretch(cell.moved(axis, at), Axis::Vertical))
                }
            }
        }
        self.visits.clear();
        let is_alive = self.find_route(herd).is_some();
        meter.charge(30 + self.size as u64 / CELLS_PER_WORK + self.visits.len() as u64 * 2);
        is_alive
    }

    /// How many cells of the hull lie before `cell` along `axis`, and how many after it.
    #[inline]
    pub(super) fn room(&self, cell: Cell, axis: Axis) -> (i32, i32) {
        let reach = self.reaches[self.lane(cell, axis) as usize];
        match reach.wrapping == self.wrapping {
            true => (
                cell.along(axis) - reach.first,
                reach.last - cell.along(axis),
            ),
            false => (0, 0),
        }
    }

    #[inline]
    fn lane(&self, cell: Cell, axis: Axis) -> Lane {
        self.iceberg.lanes(cell)[axis]
    }

    #[inline(always)]
    fn stretch(&mut self, cell: Cell, axis: Axis) {
        let (lane, at) = (self.lane(cell, axis), cell.along(axis));
        let reach = &mut self.reaches[lane as usize];
        if reach.wrapping != self.wrapping {
            *reach = Reach {
                wrapping: self.wrapping,
                first: at,
                last: at,
                visit: 0,
            };
        } else if at < reach.first {
            self.pending.push((cell, axis, at + 1..reach.first));
            reach.first = at;
        } else if at > reach.last {
            self.pending.push((cell, axis, reach.last + 1..at));
            reach.last = at;
        }
    }

    /// Breadth-first over the lanes, where a cheaper way into a lane replaces the one found first.
    fn find_route(&mut self, herd: &Herd) -> Option<()> {
        let transmitter = self.iceberg.transmitter;
        let goals = Axis::each(|axis| {
            let (before, after) = self.room(transmitter, axis);
            (before.min(after) > 0).then(|| self.lane(transmitter, axis))
        });
        goals[0].or(goals[1])?;
        for axis in Axis::BOTH {
            self.visit(Visit {
                cell: herd.daddy(),
                axis,
                stop: Stop::default(),
                cost: 0,
                parent: 0,
            });
        }
        let (mut next, mut least, mut best) = (0, i32::MAX, None);
        while let Some(&visit) = self.visits.get(next) {
            next += 1;
            if goals[visit.axis] == Some(self.lane(visit.cell, visit.axis)) && visit.cost < least {
                least = visit.cost;
                best = Some(next);
            } else if visit.cost + SLIDE_COST < least {
                self.slide_from(visit, next, herd);
            }
        }
        self.route.clear();
        let mut visit = self.visits[best? - 1];
        while visit.parent != 0 {
            self.route.push(visit.stop);
            visit = self.visits[visit.parent - 1];
        }
        Some(())
    }

    fn slide_from(&mut self, from: Visit, parent: usize, herd: &Herd) {
        let axis = from.axis;
        let reach = self.reaches[self.lane(from.cell, axis) as usize];
        for at in reach.first + 1..reach.last {
            let cell = from.cell.moved(axis, at);
            let crossing = self.reaches[self.lane(cell, axis.across()) as usize];
            let known = self.visits.get((crossing.visit as usize).wrapping_sub(1));
            let is_settled = known.map_or(false, |known| known.cost <= from.cost + SLIDE_COST);
            if crossing.last - crossing.first > 1 && !is_settled {
                let blocker = cell.step(from.cell.towards(cell, axis));
                let gap = herd.nearest_to(blocker);
                self.visit(Visit {
                    cell,
                    axis: axis.across(),
                    stop: Stop { cell: blocker, gap },
                    cost: from.cost + SLIDE_COST + gap,
                    parent,
                });
            }
        }
    }

    #[inline]
    fn visit(&mut self, visit: Visit) {
        let lane = self.lane(visit.cell, visit.axis);
        let number = &mut self.reaches[lane as usize].visit;
        match self.visits.get_mut((*number as usize).wrapping_sub(1)) {
            Some(known) if visit.cost < known.cost && visit.parent < *number as usize => {
                *known = visit
            }
            Some(_) => {}
            None => {
                self.visits.push(visit);
                *number = self.visits.len() as u32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use judge_rules::seals::{random, Search};
    use judge_rules::Rng;

    use super::*;
    use crate::cell::Way;
    use crate::map::Map;
    use crate::meter::Budget;
    use crate::seal::{Move, Seal};

    #[test]
    fn it_gives_up_no_position_on_the_way_to_an_answer() {
        let mut meter = Meter::new(Budget::UNLIMITED, &|_| false);
        let (mut kept, mut given_up) = (0, 0);
        for seed in 0..1500 {
            let plain = random::holes(&mut Rng::new(seed));
            let iceberg = Iceberg::new(&Map::read(plain.to_string().as_bytes()).unwrap());
            let (mut herd, mut hull) = (Herd::new(&iceberg), Hull::new(&iceberg));
            if let Search::Shortest(moves) = plain.search(2000) {
                for step in moves {
                    assert!(hull.wrap(&herd, &mut meter), "{plain}");
                    let seal = iceberg.seals.iter().position(|seal| seal.0 == step.seal);
                    herd.play(Move::new(
                        Seal::from_bits(seal.unwrap()),
                        Way::ALL[step.direction as usize],
                    ));
                    kept += 1;
                }
            } else {
                given_up += usize::from(!hull.wrap(&herd, &mut meter));
            }
        }
        assert!(kept > 100 && given_up > 500, "{kept}, {given_up}");
    }
}
