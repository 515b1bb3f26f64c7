//! The network in floating point: its value, its gradient, and its rounding to integers.

use itertools::{iproduct, izip};

use super::play::Example;
use crate::slide::family::Family;
use crate::slide::layout::{COST_ROW, Layout, ROW, ROWS, Term, UNITS, cost_index, families};
use crate::slide::network::{ONE, ONE_MOVE};
use crate::slide::weights::Weights;
use crate::train::{optimiser::Adam, random::Random};

type Row = [f32; ROW];

/// Rows that no vector load straddles a cache line of.
#[repr(align(64))]
pub struct Rows([Row; ROWS]);

impl Rows {
    pub fn zeros() -> Box<Rows> {
        Box::new(Rows([[0.0; ROW]; ROWS]))
    }
}

pub struct Model {
    /// What is learnt, but for the costs.
    shared: Vec<(Family, Row, Adam)>,
    costs: Adam,
    rows: Box<Rows>,
}

/// Small random weights, on top of costs that make the farthest tiles the most urgent.
pub fn untrained(random: &mut Random) -> Weights {
    let row = |_| [(); ROW].map(|()| random.below(17) as i16 - 8);
    let mut costs = [0; ROW];
    for gaps @ (long, short) in iproduct!(0..8, 0..4) {
        costs[cost_index(gaps)] = (long + short).pow(2) as i16 * ONE_MOVE as i16 / 16;
    }
    Weights(families().map(row).chain([costs]).collect())
}

impl Model {
    pub fn new(weights: &Weights) -> Model {
        let exact = |row: &[i16; ROW], one: i32| row.map(|weight| f32::from(weight) / one as f32);
        let shared = families().zip(&weights.0);
        let shared = shared.map(|(family, row)| (family, exact(row, ONE), Adam::new(ROW)));
        let mut model = Model {
            shared: shared.collect(),
            costs: Adam::new(ROW),
            rows: Rows::zeros(),
        };
        for (family, row, _) in &model.shared {
            family.spread(row, &mut model.rows.0);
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
        for (family, row, adam) in &mut self.shared {
            adam.step(row, &mut family.gather(gradient), rate);
            family.spread(row, rows);
        }
        (self.costs).step(&mut rows[COST_ROW], &mut gradient[COST_ROW], rate);
    }

    /// Estimates each of some boards with one goal, and adds to the gradient that of each estimate,
    /// times what `slope` makes of the example and the estimate.
    ///
    /// The boards are alike, so only their differences are followed, both ways. The slopes by a
    /// joint's sums are added up as we go. A row's share of them is what was added while it was
    /// there: the total when it leaves, less the total when it came.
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
        let mut joints = vec![Joint::ZERO; layout.joints()];
        for terms in layout.all(previous) {
            for &Term(joint, row) in terms {
                add(
                    &mut joints[usize::from(joint)].sums,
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
                    for &Term(joint, row) in layout.on(board, cell) {
                        let joint = &mut joints[usize::from(joint)];
                        add(&mut joint.sums, sign, &rows[usize::from(row)]);
                        add(&mut gradient[usize::from(row)], -sign, &joint.slopes);
                    }
                }
            }
            previous = board;

            let ways = || board.tiles().map(|(cell, home)| layout.way(cell, home));
            let costs = ways().map(|(distance, cost)| f32::from(distance) + rows[COST_ROW][cost]);
            let slope = slope(example, outputs(&joints) + costs.sum::<f32>());
            ways().for_each(|(_, cost)| gradient[COST_ROW][cost] += slope);
            for joint in &mut joints {
                joint.add_slopes(slope);
            }
        }
        for terms in layout.all(previous) {
            for &Term(joint, row) in terms {
                add(
                    &mut gradient[usize::from(row)],
                    1.0,
                    &joints[usize::from(joint)].slopes,
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Joint {
    sums: Row,
    slopes: Row,
}

impl Joint {
    const ZERO: Joint = Joint {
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
fn outputs(joints: &[Joint]) -> f32 {
    let mut outputs = [0.0; UNITS];
    for Joint { sums, .. } in joints {
        for (unit, output) in outputs.iter_mut().enumerate() {
            let gate = if sums[unit] > 0.0 { sums[unit] } else { 0.0 };
            *output += gate * sums[UNITS + unit];
        }
    }
    outputs.iter().sum()
}
