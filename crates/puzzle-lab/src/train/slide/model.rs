//! The network in floating point: its value, its gradient, and its rounding to integers.

use itertools::{iproduct, izip};

use super::play::Example;
use crate::slide::layout::{COST_ROW, Layout, ROWS, Term, cost_index, orbits};
use crate::slide::network::{ONE, ONE_MOVE};
use crate::slide::simd::{ROW, UNITS};
use crate::slide::symmetry::Orbit;
use crate::slide::weights::Weights;
use crate::train::{optimiser::Adam, rng::Rng};

type Row = [f32; ROW];

/// The rows, aligned so that no vector load straddles a cache line.
#[repr(align(64))]
pub struct Rows([Row; ROWS]);

impl Rows {
    pub fn zeros() -> Box<Rows> {
        Box::new(Rows([[0.0; ROW]; ROWS]))
    }
}

pub struct Model {
    /// All parameters except the costs.
    shared: Vec<(Orbit, Row, Adam)>,
    costs: Adam,
    rows: Box<Rows>,
}

/// Small random weights, on top of costs that make the farthest tiles the most urgent.
pub fn untrained(rng: &mut Rng) -> Weights {
    let row = |_| [(); ROW].map(|()| rng.below(17) as i16 - 8);
    let mut costs = [0; ROW];
    for gaps @ (long, short) in iproduct!(0..8, 0..4) {
        costs[cost_index(gaps)] = (long + short).pow(2) as i16 * ONE_MOVE as i16 / 16;
    }
    Weights(orbits().map(row).chain([costs]).collect())
}

impl Model {
    pub fn new(weights: &Weights) -> Model {
        let exact = |row: &[i16; ROW], one: i32| row.map(|weight| f32::from(weight) / one as f32);
        let shared = orbits().zip(&weights.0);
        let shared = shared.map(|(orbit, row)| (orbit, exact(row, ONE), Adam::new(ROW)));
        let mut model = Model {
            shared: shared.collect(),
            costs: Adam::new(ROW),
            rows: Rows::zeros(),
        };
        for (orbit, row, _) in &model.shared {
            orbit.spread(row, &mut model.rows.0);
        }
        model.rows.0[COST_ROW] = exact(&weights.0[model.shared.len()], ONE_MOVE);
        model
    }

    pub fn quantise(&self) -> Weights {
        let round = |row: &Row, one: i32| row.map(|weight| (weight * one as f32).round() as i16);
        let shared = self.shared.iter().map(|(_, row, _)| round(row, ONE));
        Weights(
            shared
                .chain([round(&self.rows.0[COST_ROW], ONE_MOVE)])
                .collect(),
        )
    }

    /// Moves the weights against the sum of two gradients, and clears those.
    #[inline(always)]
    pub fn step(&mut self, [gradient, other]: &mut [Box<Rows>; 2], rate: f32) {
        let (rows, gradient) = (&mut self.rows.0, &mut gradient.0);
        for (sums, terms) in gradient.iter_mut().zip(&mut other.0) {
            add(sums, 1.0, terms);
            *terms = [0.0; ROW];
        }
        for (orbit, row, adam) in &mut self.shared {
            adam.step(row, &mut orbit.gather(gradient), rate);
            orbit.spread(row, rows);
        }
        (self.costs).step(&mut rows[COST_ROW], &mut gradient[COST_ROW], rate);
    }

    /// Evaluates boards that share a goal, and backpropagates `slope(example, value)` into the
    /// gradient. The boards are alike, so both passes follow only their differences. The
    /// derivatives with respect to a vertex's sums are accumulated along the way. A row's share is
    /// what was accumulated while it was selected: the total when it leaves minus the total when it
    /// came.
    #[inline(always)]
    pub fn add_gradient(
        &self,
        Rows(gradient): &mut Rows,
        layout: &Layout,
        examples: &[Example],
        mut slope: impl FnMut(&Example, f32) -> f32,
    ) {
        let rows = &self.rows.0;
        let Some(mut previous) = examples.first().map(|example| &example.board) else {
            return;
        };
        let mut vertices = vec![Vertex::ZERO; layout.vertices()];
        for terms in layout.all(previous) {
            for &Term(vertex, row) in terms {
                add(
                    &mut vertices[usize::from(vertex)].sums,
                    1.0,
                    &rows[usize::from(row)],
                );
            }
        }
        for example @ Example { board, .. } in examples {
            for (cell, old, new) in izip!(0.., &previous.homes, &board.homes) {
                if old == new {
                    continue;
                }
                for (board, sign) in [(previous, -1.0), (board, 1.0)] {
                    for &Term(vertex, row) in layout.on(board, cell) {
                        let vertex = &mut vertices[usize::from(vertex)];
                        add(&mut vertex.sums, sign, &rows[usize::from(row)]);
                        add(&mut gradient[usize::from(row)], -sign, &vertex.slopes);
                    }
                }
            }
            previous = board;

            let distances = || {
                board
                    .tiles()
                    .map(|(cell, home)| layout.distance_and_cost(cell, home))
            };
            let costs =
                distances().map(|(distance, cost)| f32::from(distance) + rows[COST_ROW][cost]);
            let slope = slope(example, outputs(&vertices) + costs.sum::<f32>());
            distances().for_each(|(_, cost)| gradient[COST_ROW][cost] += slope);
            for vertex in &mut vertices {
                vertex.add_slopes(slope);
            }
        }
        for terms in layout.all(previous) {
            for &Term(vertex, row) in terms {
                add(
                    &mut gradient[usize::from(row)],
                    1.0,
                    &vertices[usize::from(vertex)].slopes,
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Vertex {
    sums: Row,
    slopes: Row,
}

impl Vertex {
    const ZERO: Vertex = Vertex {
        sums: [0.0; ROW],
        slopes: [0.0; ROW],
    };

    #[inline(always)]
    fn add_slopes(&mut self, slope: f32) {
        for unit in 0..UNITS {
            let (gate, value) = (self.sums[unit], self.sums[UNITS + unit]);
            let slope = if gate > 0.0 { slope } else { 0.0 };
            self.slopes[unit] += slope * value;
            self.slopes[UNITS + unit] += slope * gate;
        }
    }
}

#[inline(always)]
fn add(sums: &mut Row, factor: f32, terms: &Row) {
    for at in 0..ROW {
        sums[at] += factor * terms[at];
    }
}

#[inline(always)]
fn outputs(vertices: &[Vertex]) -> f32 {
    let mut outputs = [0.0; UNITS];
    for Vertex { sums, .. } in vertices {
        for (unit, output) in outputs.iter_mut().enumerate() {
            let gate = if sums[unit] > 0.0 { sums[unit] } else { 0.0 };
            *output += gate * sums[UNITS + unit];
        }
    }
    outputs.iter().sum()
}
