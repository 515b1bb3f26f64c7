//! What never changes during a search: the ice's lanes, and distances over them.

use std::collections::VecDeque;
use std::iter::successors;

use puzzle_core::bits::BitGrid;
use puzzle_core::direction::Direction;

use crate::cell::{axis, ways, Cell, HORIZONTAL, VERTICAL};
use crate::map::Map;

/// The number of a lane: an unbroken run of ice in a row or a column. The sea is lane 0.
pub(crate) type Lane = u32;

const SEA: Lane = 0;

/// The rook distance of a cell from which the transmitter cannot be reached.
const UNREACHABLE: u32 = u32::MAX;

pub(crate) struct Iceberg {
    pub(crate) transmitter: Cell,
    /// The letters and cells of the seals on the transmitter's island, Daddy first. The others can
    /// never matter.
    pub(crate) seals: Vec<(char, Cell)>,
    width: usize,
    /// The vertical and the horizontal lane of each cell, in reading order.
    lanes: Vec<[Lane; 2]>,
    /// For each lane, the fewest slides from it to the transmitter for a rook, which stops where it
    /// likes: by the direction of the last slide.
    rook: Vec<[u32; 4]>,
}

impl Iceberg {
    pub(crate) fn new(map: &Map) -> Iceberg {
        let mut iceberg = Iceberg {
            transmitter: map.transmitter,
            seals: map.seals.clone(),
            width: map.sea.width(),
            lanes: vec![[SEA; 2]; map.sea.width() * map.sea.height()],
            rook: Vec::new(),
        };
        let runs = iceberg.cut_lanes(&map.sea);
        iceberg.rook = vec![[UNREACHABLE; 4]; runs.len()];
        for &last_slide in &Direction::ALL {
            if iceberg.has_approach(last_slide) {
                iceberg.spread_rook(&runs, last_slide);
            }
        }
        let matters = |&(name, cell): &(char, Cell)| name == 'D' || iceberg.reaches(cell);
        iceberg.seals = map.seals.iter().copied().filter(matters).collect();
        iceberg
    }

    #[inline]
    pub(crate) fn lanes(&self, cell: Cell) -> [Lane; 2] {
        self.lanes[cell.y() * self.width + cell.x()]
    }

    #[inline]
    pub(crate) fn is_ice(&self, cell: Cell) -> bool {
        self.lanes(cell)[VERTICAL] != SEA
    }

    /// Whether a slide in this direction can end on the transmitter: it needs ice to come from, and
    /// ice for its blocker.
    pub(crate) fn has_approach(&self, last_slide: Direction) -> bool {
        let has_ice = |&way: &Direction| self.is_ice(self.transmitter.step(way));
        ways(axis(last_slide)).iter().all(has_ice)
    }

    /// The fewest slides that a rook needs from `cell` to the transmitter, ending in `last_slide`.
    /// No seal needs fewer.
    #[inline]
    pub(crate) fn rook_by(&self, cell: Cell, last_slide: Direction) -> u32 {
        let lanes = self.lanes(cell);
        let by = |axis: usize| self.rook[lanes[axis] as usize][last_slide.index()];
        let slides = by(VERTICAL).min(by(HORIZONTAL));
        // From the far end of the transmitter's own lane, a rook first has to get round.
        slides + u32::from(slides == 1 && cell.lead(self.transmitter, last_slide) <= 0)
    }

    /// Whether a rook can get from `cell` to the transmitter at all.
    pub(crate) fn reaches(&self, cell: Cell) -> bool {
        let by = |&last_slide: &Direction| self.rook_by(cell, last_slide) != UNREACHABLE;
        Direction::ALL.iter().any(by)
    }

    /// Numbers the lanes, and returns where each one runs.
    fn cut_lanes(&mut self, sea: &BitGrid) -> Vec<Run> {
        let mut runs = vec![Run::default()];
        for y in 1..sea.height() - 1 {
            for x in (1..sea.width() - 1).filter(|&x| !sea.get(x, y)) {
                let cell = Cell::new(x, y);
                for axis in 0..2 {
                    let [back, onward] = ways(axis);
                    let mut lane = self.lanes(cell.step(back))[axis];
                    if lane == SEA {
                        lane = runs.len() as Lane;
                        let shore = sea.ray(x, y, onward).unwrap_or(0) as i32;
                        let length = (shore - cell.along(axis)) as u16;
                        runs.push(Run {
                            first: cell,
                            length,
                            axis: axis as u8,
                        });
                    }
                    self.lanes[y * self.width + x][axis] = lane;
                }
            }
        }
        runs
    }

    /// Breadth-first from the transmitter's lane, over lanes that cross.
    fn spread_rook(&mut self, runs: &[Run], last_slide: Direction) {
        let side = last_slide.index();
        let home = self.lanes(self.transmitter)[axis(last_slide)] as usize;
        self.rook[home][side] = 1;
        // The lanes that cross its far end are a slide further off than those that cross the run-up.
        let mut crossings: Vec<Cell> = runs[home].cells().collect();
        crossings.sort_by_key(|&cell| self.rook_by(cell, last_slide));
        let mut queue = VecDeque::new();
        for cell in crossings {
            let lane = self.lanes(cell)[axis(last_slide) ^ 1] as usize;
            self.rook[lane][side] = self.rook_by(cell, last_slide) + 1;
            queue.push_back(lane);
        }
        while let Some(lane) = queue.pop_front() {
            for cell in runs[lane].cells() {
                let crossing = self.lanes(cell)[usize::from(runs[lane].axis ^ 1)] as usize;
                if self.rook[crossing][side] == UNREACHABLE {
                    self.rook[crossing][side] = self.rook[lane][side] + 1;
                    queue.push_back(crossing);
                }
            }
        }
    }
}

/// Where a lane runs.
#[derive(Default)]
struct Run {
    first: Cell,
    length: u16,
    axis: u8,
}

impl Run {
    fn cells(&self) -> impl Iterator<Item = Cell> {
        let onward = ways(usize::from(self.axis))[1];
        successors(Some(self.first), move |cell| Some(cell.step(onward))).take(self.length.into())
    }
}
