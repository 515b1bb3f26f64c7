//! The [network](crate::slide::network) as a heuristic for a board of any size, at a cost for each
//! move that does not depend on that size.
//!
//! The weights are those that guide the search of small boards. Each vertex has an accumulator with
//! the rows of all tiles, and a move updates only the vertices that see its tile change zones. The
//! blank's row is added when an output is needed, and only at those vertices. The others see the
//! blank from afar, and the little that they would say is left out.

use std::array;
use std::ops::Range;

use itertools::iproduct;
use puzzle_core::size::Size;

use super::board::{Point, Step};
use super::rolling::Heuristic;
use crate::slide::layout::{BIAS, BLANK, BLANK_HOME, COST_ROW, TILE, ZONES};
use crate::slide::layout::{bands, cost_index, tile_class, zone};
use crate::slide::network::{ONE, ONE_MOVE};
use crate::slide::puzzle::Puzzle;
use crate::slide::simd::{Block, Instructions, LANES, Pairs, ROW, UNITS};
use crate::slide::weights::Weights;

/// A vertex sees this many lines on each side one by one.
const REACH: usize = ZONES / 2 - 1;
const CLASSES: usize = ZONES * ZONES;

/// The gates and values of one vertex, or what is added to them.
#[derive(Clone, Copy, Default)]
struct Units([Block; UNITS / LANES]);

impl Units {
    fn new(row: &[i16; ROW]) -> Units {
        let lanes = row.as_chunks().0;
        Units(array::from_fn(|block| Block {
            gates: lanes[block],
            values: lanes[UNITS / LANES + block],
        }))
    }

    #[inline(always)]
    fn plus(&self, Units([first, second]): &Units) -> Units {
        Units([self.0[0].plus(first), self.0[1].plus(second)])
    }

    #[inline(always)]
    fn minus(&self, Units([first, second]): &Units) -> Units {
        Units([self.0[0].minus(first), self.0[1].minus(second)])
    }
}

/// The weights, arranged for moves. They serve every size.
pub struct Tables {
    rows: Vec<Units>,
    costs: [i16; ROW],
    /// What a tile's step to the next zone adds: by axis, its class across that axis, the zone of
    /// its home along the axis, and the zone that it leaves.
    steps: Vec<[[Units; ZONES]; ZONES]>,
    /// The blank's rows: by axis, its zone across that axis, and its zone along it.
    blanks: [[[Units; ZONES]; ZONES]; 2],
}

impl Tables {
    pub fn new(weights: &Weights) -> Tables {
        let rows = weights.rows();
        let (costs, rows) = (rows[COST_ROW], Vec::from_iter(rows.iter().map(Units::new)));
        let oriented = |axis, along, across| [(along, across), (across, along)][axis as usize];
        let steps = iproduct!(0..2, 0..ZONES, 0..ZONES).map(|(axis, line, home_line)| {
            let row =
                |zone: usize, home| match tile_class(zone, home).zip(tile_class(line, home_line)) {
                    Some((along, across)) => {
                        let (x, y) = oriented(axis, along, across);
                        rows[TILE.row(x, y)]
                    }
                    None => Units::default(),
                };
            let step =
                |zone: usize, home| row((zone + 1).min(ZONES - 1), home).minus(&row(zone, home));
            array::from_fn(|home| array::from_fn(|zone| step(zone, home)))
        });
        let blank = |axis, across, along| {
            let (x, y) = oriented(axis, along, across);
            rows[BLANK.row(x, y)]
        };
        Tables {
            steps: steps.collect(),
            blanks: [0, 1].map(|axis| {
                array::from_fn(|across| array::from_fn(|along| blank(axis, across, along)))
            }),
            costs,
            rows,
        }
    }

    /// What a tile adds to the heuristic value, apart from the units.
    #[inline(always)]
    fn tile_cost(&self, cell: Point, home: Point) -> i32 {
        let gaps = (
            cell.x.abs_diff(home.x) as usize,
            cell.y.abs_diff(home.y) as usize,
        );
        ONE_MOVE * cell.distance(home) + i32::from(self.costs[cost_index(gaps)])
    }
}

/// The vertices, along an axis of so many `lines`, that see a tile between two of them.
#[inline(always)]
fn span(line: usize, other: usize, lines: usize) -> Range<usize> {
    line.min(other).saturating_sub(REACH)..(line.max(other) + REACH).min(lines - 1)
}

/// A move in coordinates along and across its direction.
struct Oriented {
    axis: usize,
    /// The first of the two lines that the tile moves between, and whether it leaves that one.
    line: usize,
    is_forward: bool,
    home: usize,
    cross_line: usize,
    cross_home: usize,
    /// The vertices that see it, and the distances between neighbours among the accumulators.
    along: Range<usize>,
    across: Range<usize>,
    strides: (usize, usize),
}

impl Oriented {
    #[inline(always)]
    fn new(Step { from, to, home }: Step, Size { width, height }: Size) -> Oriented {
        let axis = usize::from(from.x == to.x);
        let turn = |x: usize, y: usize| if axis == 0 { (x, y) } else { (y, x) };
        let point = |Point { x, y }| turn(x as usize, y as usize);
        let ((from, cross_line), (to, _), (home, cross_home)) =
            (point(from), point(to), point(home));
        let (lines, cross_lines) = turn(width, height);
        Oriented {
            axis,
            line: from.min(to),
            is_forward: from < to,
            home,
            cross_line,
            cross_home,
            along: span(from, to, lines),
            across: span(cross_line, cross_home, cross_lines),
            strides: turn(1, width - 1),
        }
    }

    /// The steps for one line of vertices.
    #[inline(always)]
    fn steps<'a>(&self, tables: &'a Tables, vertex: usize) -> &'a [[Units; ZONES]; ZONES] {
        let class = ZONES * zone(self.cross_line, vertex) + zone(self.cross_home, vertex);
        &tables.steps[CLASSES * self.axis + class]
    }
}

pub struct LocalNetwork<'a, I> {
    cpu: I,
    tables: &'a Tables,
    size: Size,
    /// By vertex, in reading order.
    accumulators: Vec<Units>,
}

impl<'a, I: Instructions> LocalNetwork<'a, I> {
    #[inline(always)]
    pub fn new(cpu: I, tables: &'a Tables, puzzle: &Puzzle) -> Self {
        let size @ Size { width, height } = puzzle.size;
        let (home_x, home_y) = size.coordinates(puzzle.blank_home());
        let mut accumulators = Vec::with_capacity(size.cells());
        let column_bands = bands(width);
        for (y, down) in bands(height).into_iter().flatten().enumerate() {
            for (x, &across) in column_bands.iter().flatten().enumerate() {
                let home = &tables.rows[BLANK_HOME.row(zone(home_x, x), zone(home_y, y))];
                accumulators.push(home.plus(&tables.rows[BIAS.row(across, down)]));
            }
        }
        for (cell, home) in puzzle.tiles() {
            let (cell, home) = (size.coordinates(cell), size.coordinates(home));
            let class = |line, home, vertex| tile_class(zone(line, vertex), zone(home, vertex));
            for y in span(cell.1, home.1, height) {
                for x in span(cell.0, home.0, width) {
                    if let Some((across, down)) =
                        class(cell.0, home.0, x).zip(class(cell.1, home.1, y))
                    {
                        let sums = &mut accumulators[y * (width - 1) + x];
                        *sums = sums.plus(&tables.rows[TILE.row(across, down)]);
                    }
                }
            }
        }
        LocalNetwork {
            cpu,
            tables,
            size,
            accumulators,
        }
    }
}

impl<I: Instructions> Heuristic for LocalNetwork<'_, I> {
    #[inline(always)]
    fn cost(&self, step: Step) -> i32 {
        let (tile, tables) = (Oriented::new(step, self.size), self.tables);
        let mut lanes = Pairs::default();
        for j in tile.across.clone() {
            let steps = tile.steps(tables, j);
            let blanks = &tables.blanks[tile.axis][zone(tile.cross_line, j)];
            for i in tile.along.clone() {
                let first = zone(tile.line, i).min(ZONES - 2);
                let sums = &self.accumulators[i * tile.strides.0 + j * tile.strides.1];
                let change = &steps[zone(tile.home, i)][first];
                // The sums with the tile on the first line, and with the tile on the second.
                let (low, high) = match tile.is_forward {
                    true => (*sums, sums.plus(change)),
                    false => (sums.minus(change), *sums),
                };
                let (low, high) = (low.plus(&blanks[first + 1]), high.plus(&blanks[first]));
                for block in 0..UNITS / LANES {
                    let (low, high) = (
                        self.cpu.outputs(low.0[block]),
                        self.cpu.outputs(high.0[block]),
                    );
                    for lane in 0..lanes.len() {
                        lanes[lane] = lanes[lane].wrapping_add(high[lane]).wrapping_sub(low[lane]);
                    }
                }
            }
        }
        let forward = lanes.into_iter().fold(0, i32::wrapping_add) / (ONE * ONE / ONE_MOVE);
        let units = if tile.is_forward { forward } else { -forward };
        units + tables.tile_cost(step.to, step.home) - tables.tile_cost(step.from, step.home)
    }

    #[inline(always)]
    fn apply(&mut self, step: Step) {
        let tile = Oriented::new(step, self.size);
        for j in tile.across.clone() {
            let steps = tile.steps(self.tables, j);
            for i in tile.along.clone() {
                let change = &steps[zone(tile.home, i)][zone(tile.line, i)];
                let sums = &mut self.accumulators[i * tile.strides.0 + j * tile.strides.1];
                *sums = match tile.is_forward {
                    true => sums.plus(change),
                    false => sums.minus(change),
                };
            }
        }
    }
}
