//! What never changes during a search: the reachable cells, their lanes, and rook distances.
//!
//! A *lane* is an unbroken run of ice in a row or a column.
//!
//! **Reachable cells.** A seal lands between its own cell and its blocker's. So seals only ever stand on
//! the cells that they start on, on cells between two of those in a lane, on cells between two of
//! *those*, and so on. The rest of the ice is treated as sea, which changes no move: a seal that
//! slides on to it has nobody ahead, and would drown anyway.
//!
//! ```text
//! a # # # b #        a # # # b .
//! # # # # # d        . . # # # d
//! # # # # . #   ->   . . # . . .
//! # # c # # #        . . c . . .
//! ```
//!
//! **The rook distance** is an admissible heuristic, from a relaxation of the rules. A *rook* needs
//! no blockers, only room for them: it may stop on any cell of a lane but the last. No seal needs
//! fewer slides than the rook. Above, it takes two from `a` to the cell above `c`, and it can never
//! get to the cell of `c` itself.

use std::collections::VecDeque;
use std::iter::successors;

use puzzle_core::bits::BitGrid;

use super::cell::{Axis, Cell, Direction};
use super::map::Map;

/// The number of a lane. The sea is lane 0.
pub(crate) type Lane = u32;

const SEA: Lane = 0;

/// The rook distance of a cell from which the transmitter cannot be reached.
pub(crate) const UNREACHABLE: u32 = u32::MAX;

pub(crate) struct Iceberg {
    pub(crate) transmitter: Cell,
    /// The letters and cells of Daddy and of the small seals on the transmitter's island. The
    /// others can never matter.
    pub(crate) seals: Vec<(char, Cell)>,
    pub(crate) daddy_is_on_the_island: bool,
    width: usize,
    ice: usize,
    /// The vertical and the horizontal lane of each cell, in reading order.
    lanes: Vec<[Lane; 2]>,
    /// By lane.
    spans: Vec<Span>,
    /// For each lane, the rook's slides from it to the transmitter, by the direction of the last.
    rook: Vec<[u32; 4]>,
}

/// Where a lane runs: from its top or left end to its bottom or right end.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) first: Cell,
    pub(crate) last: Cell,
    pub(crate) axis: Axis,
}

impl Span {
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let onward = self.axis.directions()[1];
        let length = self.first.gap(self.last, onward) + 1;
        successors(Some(self.first), move |cell| Some(cell.step(onward))).take(length as usize)
    }

    /// Whether a slide along the lane can end on `cell`, which is one of its own.
    pub(crate) fn can_stop_on(self, cell: Cell) -> bool {
        cell != self.first && cell != self.last
    }
}

impl Iceberg {
    pub(crate) fn new(map: &Map) -> Iceberg {
        let mut iceberg = Iceberg {
            transmitter: map.transmitter,
            seals: map.seals.clone(),
            daddy_is_on_the_island: true,
            width: map.sea.width(),
            ice: 0,
            lanes: vec![[SEA; 2]; map.sea.width() * map.sea.height()],
            spans: Vec::new(),
            rook: Vec::new(),
        };
        iceberg.find_lanes(&map.sea);
        iceberg.drop_other_islands();
        iceberg.keep_reachable_cells();
        iceberg.rook = vec![[UNREACHABLE; 4]; iceberg.spans.len()];
        for last_slide in Direction::ALL {
            if iceberg.can_stop_on_transmitter(last_slide.axis()) {
                iceberg.fill_rook_distances(last_slide);
            }
        }
        iceberg
    }

    /// The number of cells, the sea's included.
    pub(crate) fn area(&self) -> usize {
        self.lanes.len()
    }

    /// The number of reachable cells.
    pub(crate) fn ice(&self) -> usize {
        self.ice
    }

    /// The place of `cell` in reading order.
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.y() * self.width + cell.x()
    }

    pub(crate) fn lanes(&self, cell: Cell) -> [Lane; 2] {
        self.lanes[self.index(cell)]
    }

    /// The lane through a cell of ice.
    pub(crate) fn span(&self, cell: Cell, axis: Axis) -> Span {
        self.spans[self.lanes(cell)[axis] as usize]
    }

    pub(crate) fn is_ice(&self, cell: Cell) -> bool {
        self.lanes(cell)[Axis::Vertical] != SEA
    }

    /// Whether a slide along `axis` can end on the transmitter.
    pub(crate) fn can_stop_on_transmitter(&self, axis: Axis) -> bool {
        let transmitter = self.transmitter;
        self.is_ice(transmitter) && self.span(transmitter, axis).can_stop_on(transmitter)
    }

    /// The rook's slides from `cell` to the transmitter, ending in `last_slide`.
    #[inline]
    pub(crate) fn rook_distance(&self, cell: Cell, last_slide: Direction) -> u32 {
        let lanes = self.lanes(cell);
        let by = |axis: Axis| self.rook[lanes[axis] as usize][last_slide];
        let slides = by(Axis::Vertical).min(by(Axis::Horizontal));
        // From the far end of the transmitter's own lane, the rook first has to get round.
        slides + u32::from(slides == 1 && cell.gap(self.transmitter, last_slide) <= 0)
    }

    fn find_lanes(&mut self, sea: &BitGrid) {
        let span = |first, axis| Span {
            first,
            last: first,
            axis,
        };
        self.spans.push(span(Cell::DROWNED, Axis::Vertical));
        for y in 1..sea.height() - 1 {
            for x in (1..sea.width() - 1).filter(|&x| !sea.get(x, y)) {
                let cell = Cell::new(x, y);
                for axis in Axis::BOTH {
                    let mut lane = self.lanes(cell.step(axis.directions()[0]))[axis];
                    if lane == SEA {
                        lane = self.spans.len() as Lane;
                        self.spans.push(span(cell, axis));
                    }
                    self.spans[lane as usize].last = cell;
                    self.lanes[y * self.width + x][axis] = lane;
                }
            }
        }
    }

    fn drop_other_islands(&mut self) {
        let mut is_joined = vec![false; self.spans.len()];
        let mut pending = self.lanes(self.transmitter).to_vec();
        while let Some(lane) = pending.pop() {
            let span = self.spans[lane as usize];
            for cell in span.cells() {
                let crossing = self.lanes(cell)[span.axis.across()];
                if !std::mem::replace(&mut is_joined[crossing as usize], true) {
                    pending.push(crossing);
                }
            }
        }
        let is_on_it = |cell| is_joined[self.lanes(cell)[Axis::Vertical] as usize];
        let matters = |&(name, cell): &(char, Cell)| name == 'D' || is_on_it(cell);
        let seals = self.seals.iter().copied().filter(matters).collect();
        self.daddy_is_on_the_island = is_on_it(self.seals[0].1);
        self.seals = seals;
    }

    /// Empties every span, and extends it again over each reachable cell.
    fn keep_reachable_cells(&mut self) {
        (self.spans.iter_mut()).for_each(|span| span.first = Cell::DROWNED);
        let mut reachable = vec![[SEA; 2]; self.area()];
        let mut pending: Vec<Cell> = self.seals.iter().map(|seal| seal.1).collect();
        while let Some(cell) = pending.pop() {
            self.ice += usize::from(reachable[self.index(cell)] == [SEA; 2]);
            reachable[self.index(cell)] = self.lanes(cell);
            for lane in self.lanes(cell) {
                let span = &mut self.spans[lane as usize];
                if span.first == Cell::DROWNED {
                    span.first = cell;
                    span.last = cell;
                }
                let [back, onward] = span.axis.directions();
                for (end, direction) in [(&mut span.first, back), (&mut span.last, onward)] {
                    for _ in 0..end.gap(cell, direction) {
                        *end = end.step(direction);
                        pending.push(*end);
                    }
                }
            }
        }
        self.lanes = reachable;
    }

    /// Breadth-first from the transmitter's lane, over lanes that cross.
    fn fill_rook_distances(&mut self, last_slide: Direction) {
        let home = self.lanes(self.transmitter)[last_slide.axis()];
        self.rook[home as usize][last_slide] = 1;
        // The lanes that cross its far end are a slide further off than those that cross the run-up.
        let mut queue = VecDeque::new();
        for is_run_up in [true, false] {
            for cell in self.spans[home as usize].cells() {
                if (cell.gap(self.transmitter, last_slide) > 0) == is_run_up {
                    let slides = if is_run_up { 2 } else { 3 };
                    queue.extend(self.turn(cell, last_slide.axis(), last_slide, slides));
                }
            }
        }
        while let Some(lane) = queue.pop_front() {
            let (span, slides) = (self.spans[lane], self.rook[lane][last_slide] + 1);
            for cell in span.cells() {
                if let Some(crossing) = self.turn(cell, span.axis, last_slide, slides) {
                    queue.push_back(crossing);
                }
            }
        }
    }

    /// Gives `slides` to the lane that crosses `axis` at `cell`, if it is new and the rook can stop there.
    #[inline]
    fn turn(
        &mut self,
        cell: Cell,
        axis: Axis,
        last_slide: Direction,
        slides: u32,
    ) -> Option<usize> {
        let lane = self.lanes(cell)[axis.across()] as usize;
        let known = &mut self.rook[lane][last_slide];
        (*known == UNREACHABLE && self.spans[lane].can_stop_on(cell)).then(|| {
            *known = slides;
            lane
        })
    }
}
