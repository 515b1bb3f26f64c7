//! The most promising chain of a position: where it starts, and what it lacks.

use crate::position::{Axis, Cell, Direction, Position, Seal, SealSet, UNREACHABLE};

/// Rough costs, in tenths of a move, that serve only to choose the chain.
const LINK: i32 = 30;
/// What a mover in line saves, for each of the next links. Further ones are not looked at.
const SAVINGS: [i32; 3] = [18, 12, 8];
/// Daddy's part, by his rook distance, from 1.
const DADDYS_PART: [i32; 3] = [0, 40, 60];
const IMPOSSIBLE: i32 = 150;

/// An anchor this much further off than the nearest seal is not considered.
const REACH: i32 = 6;

/// Where a seal stands, for a slide along one axis: by the number of lines that it is from the
/// anchor's, towards the transmitter. Further lines of the chain's rectangle count on from 2.
pub(super) type Role = i16;
/// It has no run-up towards any part of the chain.
pub(super) const NO_ROLE: Role = -2;
/// It is one line outside the chain's rectangle.
pub(super) const OUTSIDE: Role = -1;
/// It is in line with the next link.
pub(super) const FIRST: Role = 0;
pub(super) const SECOND: Role = 1;

pub(super) struct BestChain {
    /// The seal from which the chain starts.
    pub(super) anchor: Seal,
    /// Its distance from the transmitter.
    pub(super) links: i32,
    pub(super) route: Route,
    /// Daddy's rook distance, for the route's last slide.
    pub(super) rook: u32,
    /// Where a blocker would put him in line for it, if he is one slide from that.
    pub(super) daddys_stop: Cell,
    /// By axis: the chain's length.
    pub(super) extent: [i32; 2],
    origin: Cell,
    /// By axis: 1 or -1, from the anchor towards the transmitter.
    inward: [i32; 2],
}

/// A shortest way from an anchor to the transmitter.
#[derive(Clone, Copy)]
pub(super) struct Route {
    cost: i32,
    /// Bit `n`: whether the link `n` from the anchor has a mover in line.
    pub(super) ready: u8,
    pub(super) movers: SealSet,
    pub(super) last_slide: Direction,
}

impl Route {
    const NONE: Route = Route {
        cost: 1 << 20,
        ready: 0,
        movers: SealSet::NONE,
        last_slide: Direction::ALL[0],
    };
}

impl BestChain {
    /// `None` if the position has no answer.
    #[inline]
    pub(super) fn of(position: &Position) -> Option<BestChain> {
        let rooks = position.rook_distances()?;
        let daddy_costs = Direction::each(|last_slide| match rooks[last_slide] {
            UNREACHABLE => IMPOSSIBLE,
            rook => DADDYS_PART[rook.min(3) as usize - 1],
        });
        let (anchor, links, route) = cheapest_chain(position, &daddy_costs);
        let (origin, transmitter) = (position.cell(anchor), position.iceberg.transmitter);
        let apart = |axis: Axis| transmitter.along(axis) - origin.along(axis);
        Some(BestChain {
            anchor,
            links,
            route,
            rook: rooks[route.last_slide],
            daddys_stop: daddys_stop(position, route.last_slide.axis().across()),
            extent: Axis::each(|axis| apart(axis).abs()),
            origin,
            inward: Axis::each(|axis| apart(axis) >> 31 | 1),
        })
    }

    /// Free of branches and in 16 bits, so that a loop over the seals is vectorised.
    #[inline]
    pub(super) fn role(&self, cell: Cell, axis: Axis) -> Role {
        let inward = |axis: Axis| {
            let apart = (cell.along(axis) as i16).wrapping_sub(self.origin.along(axis) as i16);
            apart.wrapping_mul(self.inward[axis] as i16)
        };
        let line = inward(axis.across());
        let in_band = (line >= OUTSIDE) & (line <= self.extent[axis.across()].max(1) as i16);
        let has_run_up = (inward(axis) > 1) & (self.extent[axis] > 0) & (cell != Cell::DROWNED);
        if in_band & has_run_up {
            line
        } else {
            NO_ROLE
        }
    }
}

fn cheapest_chain(position: &Position, daddy_costs: &[i32; 4]) -> (Seal, i32, Route) {
    let nearest = position.nearest_to(position.iceberg.transmitter);
    let best_ending = daddy_costs.iter().copied().fold(IMPOSSIBLE, i32::min);
    let mut best = (Seal::DADDY, nearest + REACH, Route::NONE);
    for links in nearest.max(1)..nearest + REACH {
        let savings: i32 = SAVINGS.iter().take(links as usize - 1).sum();
        if (links - 1) * LINK - savings + best_ending >= best.2.cost {
            break;
        }
        for anchor in position.ring(links) - SealSet::DADDY {
            let route = route(
                position,
                daddy_costs,
                position.cell(anchor),
                0,
                SealSet::NONE,
            );
            if route.cost < best.2.cost {
                best = (anchor, links, route);
            }
        }
    }
    best
}

/// The cheapest way on from `cell`, after `laid` links that took `movers`.
fn route(
    position: &Position,
    daddy_costs: &[i32; 4],
    cell: Cell,
    laid: usize,
    movers: SealSet,
) -> Route {
    let transmitter = position.iceberg.transmitter;
    let links = cell.distance(transmitter);
    let mut best = Route::NONE;
    for axis in Axis::BOTH {
        if cell.along(axis) == transmitter.along(axis) {
            continue;
        }
        let slide = transmitter.towards(cell, axis);
        let next = cell.step(slide.opposite());
        let onward = if links == 1 || laid == SAVINGS.len() {
            let cost = (links - 1) * LINK + daddy_costs[slide];
            Route {
                cost,
                ready: 0,
                movers,
                last_slide: slide,
            }
        } else if position.iceberg.is_ice(next) {
            let free = position.behind(next, slide) - movers - SealSet::DADDY;
            let mut rest = route(
                position,
                daddy_costs,
                next,
                laid + 1,
                movers | free.lowest(),
            );
            rest.cost += LINK - SAVINGS[laid] * i32::from(!free.is_empty());
            rest.ready |= u8::from(!free.is_empty()) << laid;
            rest
        } else {
            Route::NONE
        };
        if onward.cost < best.cost {
            best = onward;
        }
    }
    best
}

/// The cell that stops Daddy level with the transmitter when he slides along `axis`.
fn daddys_stop(position: &Position, axis: Axis) -> Cell {
    let (daddy, transmitter) = (position.daddy(), position.iceberg.transmitter);
    let direction = daddy.towards(transmitter, axis);
    [
        Cell::new(daddy.x(), transmitter.y()),
        Cell::new(transmitter.x(), daddy.y()),
    ][axis]
        .step(direction)
}
