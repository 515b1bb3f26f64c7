//! Dead-end detection: the cells that seals can still reach, and Daddy's route over them.
//!
//! This is the closure of [`crate::position::iceberg`], recomputed for each position. The reachable
//! cells never grow, and among holes many moves cut them off from the transmitter for good.
//!
//! ```text
//! . a . . .             . . . . .
//! . # . . .     a,D     . . . . .     No seal can ever stand on 1 again, to stop Daddy
//! . 1 * # D     ->      . . . . D     on the transmitter.
//! . # . . .             . a . . .
//! . b . . .             . b . . .
//! ```

use std::ops::Range;

use crate::position::cell::{Axis, Cell};
use crate::position::iceberg::{Iceberg, Lane};
use crate::position::Position;
use crate::work::WorkCounter;

const CELLS_PER_WORK: u64 = 4;

/// What a slide of the route costs, against a step between its blocker's cell and the nearest seal.
const SLIDE_COST: i32 = 3;

/// The part of a lane that is reachable.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// The recomputation that wrote this. An older one stands for an empty lane.
    generation: u32,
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

pub(super) struct ReachableCells<'a> {
    iceberg: &'a Iceberg,
    /// By lane.
    extents: Vec<Extent>,
    generation: u32,
    /// Stretches of lanes whose cells have yet to join the lanes that cross them.
    pending: Vec<(Cell, Axis, Range<i32>)>,
    visits: Vec<Visit>,
    /// The number of reachable cells, roughly.
    pub(super) size: i32,
    /// The stops that take Daddy into the transmitter's lane, the last one first.
    pub(super) route: Vec<Stop>,
}

impl<'a> ReachableCells<'a> {
    pub(super) fn new(iceberg: &'a Iceberg) -> ReachableCells<'a> {
        ReachableCells {
            iceberg,
            extents: vec![Extent::default(); iceberg.lane_count()],
            generation: 0,
            pending: Vec::new(),
            visits: Vec::new(),
            size: 0,
            route: Vec::new(),
        }
    }

    /// Recomputes the reachable cells of `position`. False if that shows the position to have no answer.
    pub(super) fn recompute(&mut self, position: &Position, counter: &mut WorkCounter) -> bool {
        self.generation += 1;
        self.size = 0;
        for seal in position.alive() {
            self.stretch(position.cell(seal), Axis::Vertical);
            self.stretch(position.cell(seal), Axis::Horizontal);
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
        let is_alive = self.find_route(position).is_some();
        counter.charge(30 + self.size as u64 / CELLS_PER_WORK + self.visits.len() as u64 * 2);
        is_alive
    }

    /// How many reachable cells lie before `cell` along `axis`, and how many after it.
    #[inline]
    pub(super) fn room(&self, cell: Cell, axis: Axis) -> (i32, i32) {
        let reach = self.extents[self.lane(cell, axis) as usize];
        match reach.generation == self.generation {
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
        let reach = &mut self.extents[lane as usize];
        if reach.generation != self.generation {
            *reach = Extent {
                generation: self.generation,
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
    fn find_route(&mut self, position: &Position) -> Option<()> {
        let transmitter = self.iceberg.transmitter;
        let goals = Axis::each(|axis| {
            let (before, after) = self.room(transmitter, axis);
            (before.min(after) > 0).then(|| self.lane(transmitter, axis))
        });
        goals[0].or(goals[1])?;
        for axis in Axis::BOTH {
            self.visit(Visit {
                cell: position.daddy(),
                axis,
                stop: Stop::default(),
                cost: 0,
                parent: 0,
            });
        }
        let (mut next, mut min, mut best) = (0, i32::MAX, None);
        while let Some(&visit) = self.visits.get(next) {
            next += 1;
            if goals[visit.axis] == Some(self.lane(visit.cell, visit.axis)) && visit.cost < min {
                min = visit.cost;
                best = Some(next);
            } else if visit.cost + SLIDE_COST < min {
                self.slide_from(visit, next, position);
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

    fn slide_from(&mut self, from: Visit, parent: usize, position: &Position) {
        let axis = from.axis;
        let reach = self.extents[self.lane(from.cell, axis) as usize];
        for at in reach.first + 1..reach.last {
            let cell = from.cell.moved(axis, at);
            let crossing = self.extents[self.lane(cell, axis.across()) as usize];
            let known = self.visits.get((crossing.visit as usize).wrapping_sub(1));
            let is_settled = known.map_or(false, |known| known.cost <= from.cost + SLIDE_COST);
            if crossing.last - crossing.first > 1 && !is_settled {
                let blocker = cell.step(from.cell.towards(cell, axis));
                let gap = position.nearest_to(blocker);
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
        let number = &mut self.extents[lane as usize].visit;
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
    use crate::position::cell::Direction;
    use crate::position::map::Map;
    use crate::position::seal::{Move, Seal};
    use crate::work::Budget;

    #[test]
    fn it_gives_up_no_position_on_the_way_to_an_answer() {
        let mut counter = WorkCounter::new(Budget::UNLIMITED, &|_| false);
        let (mut kept, mut given_up) = (0, 0);
        for seed in 0..1500 {
            let plain = random::holes(&mut Rng::new(seed));
            let iceberg = Iceberg::new(&Map::read(plain.to_string().as_bytes()).unwrap());
            let (mut position, mut reachable) =
                (Position::new(&iceberg), ReachableCells::new(&iceberg));
            if let Search::Shortest(moves) = plain.search(2000) {
                for step in moves {
                    assert!(reachable.recompute(&position, &mut counter), "{plain}");
                    let seal = iceberg.seals.iter().position(|seal| seal.0 == step.seal);
                    position.play(Move::new(
                        Seal::from_bits(seal.unwrap()),
                        Direction::ALL[step.direction as usize],
                    ));
                    kept += 1;
                }
            } else {
                given_up += usize::from(!reachable.recompute(&position, &mut counter));
            }
        }
        assert!(kept > 100 && given_up > 500, "{kept}, {given_up}");
    }
}
