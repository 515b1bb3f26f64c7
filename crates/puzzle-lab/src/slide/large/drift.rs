//! Brings all tiles near their homes at once, by a rolling beam search on the sum of their squared
//! distances.
//!
//! Carrying one tile costs three to five moves a step, because the blank must go round it. Here the
//! blank wanders instead, along a path on which most tiles want to go the way that it pushes them.
//! Squares favour the farthest tiles, so that all arrive at about the same time.
//!
//! A [potential](super::potential) keeps the blank from being swept into a corner, and a
//! [`Waypoint`] leads it to every part of the board.

use itertools::Itertools;
use puzzle_core::direction::Direction;
use puzzle_core::hash::hash;
use puzzle_core::size::Size;

use super::board::{Board, Point, Step};
use super::budget::Budget;
use super::potential::Potential;
use super::rolling::{Heuristic, RollingBeam};
use crate::slide::puzzle::Puzzle;

/// The cost of a tile that is one step from home.
const SCALE: i32 = 64;
/// The drift ends at this [`Spread::typical`] distance. The network does better from there on.
const NEAR: i64 = 5;
/// It also ends after so many moves without progress, and one more for each cell of its area.
const PATIENCE: usize = 2000;
/// With more cells than this for each misplaced tile, the drift takes more moves than conjugates.
const MAX_CELLS_PER_TILE: usize = 8;
/// The waypoint is steered after every so many layers.
const ROUND: usize = 8;
/// The potential is updated after one round for every so many cells of the disordered area.
const CELLS_PER_ROUND: usize = 200;

/// The work of expanding a board, and of updating a cell's potential.
const WORK_PER_BOARD: usize = 5;
const WORK_PER_CELL: usize = 2;

/// Moves that leave the tiles near their homes. There are none if the drift would not pay.
pub fn drift(puzzle: &Puzzle, width: usize, budget: &mut Budget) -> Option<Vec<Direction>> {
    let Some(area) = crowded_area(&Board::new(puzzle)) else {
        return Some(Vec::new());
    };
    let drift = Drift {
        tiles: TileCost::new(puzzle.size, 0),
        potential: Potential::new(puzzle.size),
        waypoint: Waypoint::new(Point::of(puzzle.size, puzzle.blank)),
    };
    let mut beam = RollingBeam::new(puzzle, drift, width);
    let (mut record, mut length) = (i64::MAX, 0);
    loop {
        let spread = Spread::of(&beam.board);
        if spread.squares < record {
            (record, length) = (spread.squares, beam.trunk.len());
        }
        if spread.typical() < NEAR || beam.trunk.len() > length + PATIENCE + area {
            beam.trunk.truncate(length);
            return Some(beam.trunk);
        }
        budget.allow(beam.depth() + beam.distance())?;

        let mean = (spread.distance / spread.misplaced) as i32;
        let Drift {
            tiles, potential, ..
        } = &mut beam.heuristic;
        *tiles = TileCost::new(puzzle.size, mean);
        potential.update(&beam.board, |step| tiles.change(step));
        budget.spend(WORK_PER_CELL * puzzle.size.cells())?;

        for _ in 0..(area / CELLS_PER_ROUND).max(2) {
            let blank = beam
                .branch()
                .into_iter()
                .fold(beam.board.blank, Point::towards);
            beam.heuristic.waypoint.steer(&beam.board, blank, mean);
            let expanded: usize = (0..ROUND).map(|_| beam.advance()).sum();
            budget.spend(WORK_PER_BOARD * expanded)?;
        }
    }
}

/// About how many cells the misplaced tiles must cross, if they are far from home and crowded
/// enough for the drift to pay. It disturbs that whole area, so a few far tiles are better carried
/// one by one.
fn crowded_area(board: &Board) -> Option<usize> {
    let spread = Spread::of(board);
    if spread.typical() < NEAR {
        return None;
    }
    let side = spread.typical() as i32;
    let block = |cell: Point| (cell.x / side, cell.y / side);
    let misplaced = board.distances().filter(|&(_, distance)| distance > 0);
    let blocks = misplaced.map(|(cell, _)| block(cell)).counts();
    let area = (board.cells()).filter(|&cell| blocks.contains_key(&block(cell)));
    let area = area.count();
    (MAX_CELLS_PER_TILE * spread.misplaced as usize >= area).then_some(area)
}

/// How far the tiles are from home.
#[derive(Default)]
struct Spread {
    misplaced: i64,
    distance: i64,
    squares: i64,
}

impl Spread {
    fn of(board: &Board) -> Spread {
        let mut spread = Spread::default();
        board.distances().for_each(|(_, distance)| {
            spread.misplaced += i64::from(distance > 0);
            spread.distance += i64::from(distance);
            spread.squares += i64::from(distance * distance);
        });
        spread
    }

    /// The mean distance, weighted by distance, so that tiles at home do not dilute it.
    fn typical(&self) -> i64 {
        self.squares / self.distance.max(1)
    }
}

struct Drift {
    tiles: TileCost,
    potential: Potential,
    waypoint: Waypoint,
}

impl Heuristic for Drift {
    #[inline(always)]
    fn cost(&self, step: Step) -> i32 {
        self.tiles.change(step)
    }

    #[inline(always)]
    fn blank_cost(&self, blank: Point) -> i32 {
        self.potential.at(blank) + self.waypoint.cost(blank)
    }
}

/// A tile's squared distance, and on a long thin board a term that sorts the tiles into two lanes.
/// The blank then goes round the board, and almost every move helps:
///
/// ```text
///     > > > > > > > > > > > >        tiles that must go right keep to the top,
///     < < < < < < < < < < < <        and those that must go left to the bottom
/// ```
struct TileCost {
    size: Size,
    /// The weights of the lanes along the rows and along the columns. At most one is not zero.
    lanes: (i32, i32),
}

impl TileCost {
    /// The lanes fade as the `mean` distance falls. There are none unless the board is more than
    /// three times as long as it is wide.
    fn new(size: Size, mean: i32) -> TileCost {
        let weight = |length: usize, breadth: usize| {
            let excess = length.saturating_sub(3 * breadth) as i32;
            2 * SCALE * mean * excess / (5 * length * (breadth - 1)) as i32
        };
        let Size { width, height } = size;
        let lanes = (weight(width, height), weight(height, width));
        TileCost { size, lanes }
    }

    #[inline(always)]
    fn at(&self, cell: Point, home: Point) -> i32 {
        let (dx, dy) = (home.x - cell.x, home.y - cell.y);
        let off_centre = |line: i32, lines: usize| 2 * line + 1 - lines as i32;
        SCALE * (dx * dx + dy * dy)
            + self.lanes.0 * off_centre(cell.y, self.size.height) * dx
            + self.lanes.1 * off_centre(cell.x, self.size.width) * dy
    }

    #[inline(always)]
    fn change(&self, Step { from, to, home }: Step) -> i32 {
        self.at(to, home) - self.at(from, home)
    }
}

/// A cell that pulls the blank, no harder than is needed to bring it nearer. When the blank
/// arrives, the cell of another tile is drawn at random, and far tiles are the likeliest.
struct Waypoint {
    cell: Point,
    /// How many have been drawn.
    count: u64,
    /// The nearest that the blank has come.
    nearest: i32,
    /// The pull, in hundredths of a typical move's gain, and as the cost of one step.
    percent: i32,
    pull: i32,
}

impl Waypoint {
    /// The blank has arrived when it is so near.
    const RADIUS: i32 = 3;

    fn new(cell: Point) -> Waypoint {
        Waypoint {
            cell,
            count: 0,
            nearest: 0,
            percent: 0,
            pull: 0,
        }
    }

    #[inline(always)]
    fn cost(&self, blank: Point) -> i32 {
        self.pull * blank.distance(self.cell)
    }

    fn steer(&mut self, board: &Board, blank: Point, mean: i32) {
        if blank.distance(self.cell) <= Self::RADIUS {
            self.draw(board);
        }
        let distance = blank.distance(self.cell);
        self.percent = match distance < self.nearest {
            true => (self.percent - 5).max(0),
            false => self.percent + 2,
        };
        self.nearest = self.nearest.min(distance);
        self.pull = SCALE * mean * self.percent / 100;
    }

    fn draw(&mut self, board: &Board) {
        let mut total = 0;
        let running_total = |(cell, distance): (Point, i32)| {
            total += u128::from((distance as u64).pow(4));
            (cell, total)
        };
        let totals = board.distances().map(running_total).collect_vec();
        self.count += 1;
        let ticket = (u128::from(hash(&[self.count])) * total) >> u64::BITS;
        self.cell = totals[totals.partition_point(|&(_, total)| total < ticket)].0;
        (self.nearest, self.percent) = (i32::MAX, 0);
    }
}
