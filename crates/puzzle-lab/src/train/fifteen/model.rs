//! The network in floating point: its value, its gradient, and its rounding to bytes.

use std::array;

use crate::train::rng::Rng;
use itertools::Itertools;
use puzzle_core::board::Board;
use solver_fifteen::internal::{MAX_WEIGHT, ONE_MOVE, UNITS, Weights, mirror};

type Units = [f32; UNITS];

/// The hidden units of a board, and of its mirror image.
pub type Hidden = [Units; 2];

/// One row for each tile on each cell. The row after those holds the two numbers below.
const ROWS: usize = 256;
const BOUND_FACTOR: usize = 0;
const CONSTANT: usize = 1;

/// The first half of the units add to the heuristic and the rest subtract. The factors need no
/// training, since a unit's weights can grow instead.
const OUTPUT: f32 = 0.25;

/// Centring and scaling let one learning rate suit the bounds' factor and the constant too.
const MEAN_BOUNDS: f32 = 60.0;
const MEAN_DISTANCE: f32 = 36.0;
const BOUND_SCALE: f32 = 0.2;

/// The network's input.
#[derive(Clone, Copy)]
pub struct Input {
    pub board: Board,
    /// The sum of the two lower bounds.
    pub bounds: f32,
}

impl Input {
    fn centred_bounds(self) -> f32 {
        (self.bounds - MEAN_BOUNDS) * BOUND_SCALE
    }
}

/// The parameters, or any numbers of the same shape, such as a gradient.
#[derive(Clone)]
pub struct Model(Vec<Units>);

impl Model {
    pub fn zero() -> Model {
        Model(vec![[0.0; UNITS]; ROWS + 1])
    }

    pub fn random(rng: &mut Rng) -> Model {
        let mut model = Model::zero();
        let weights = model.0[..ROWS].as_flattened_mut();
        weights.fill_with(|| (rng.below(2001) as f32 - 1000.0) / 10_000.0);
        model.0[ROWS][BOUND_FACTOR] = 0.4 / BOUND_SCALE;
        model
    }

    pub fn parameters(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }

    fn hidden(&self, board: Board) -> Hidden {
        let mut hidden = [[0.0; UNITS]; 2];
        for (units, rows) in hidden.iter_mut().zip(rows_of(board)) {
            rows.iter().for_each(|&row| add(units, &self.0[row]));
        }
        hidden
    }

    /// The heuristic in moves, and the units that it came from.
    pub fn estimate(&self, input: Input) -> (f32, Hidden) {
        let hidden = self.hidden(input.board);
        let both = |unit: usize| hidden[0][unit].abs() + hidden[1][unit].abs();
        let pairs: [f32; UNITS / 2] = array::from_fn(|unit| both(unit) - both(unit + UNITS / 2));
        let linear = self.0[ROWS][BOUND_FACTOR] * input.centred_bounds() + self.0[ROWS][CONSTANT];
        (
            OUTPUT * pairs.iter().sum::<f32>() + linear + MEAN_DISTANCE,
            hidden,
        )
    }

    /// Adds `factor` times the gradient of the heuristic value that gave `hidden`.
    pub fn add_gradient(&mut self, input: Input, hidden: &Hidden, factor: f32) {
        for (rows, units) in rows_of(input.board).into_iter().zip(hidden) {
            let slopes: Units =
                array::from_fn(|unit| 1f32.copysign(units[unit]) * output(unit) * factor);
            rows.iter().for_each(|&row| add(&mut self.0[row], &slopes));
        }
        self.0[ROWS][BOUND_FACTOR] += factor * input.centred_bounds();
        self.0[ROWS][CONSTANT] += factor;
    }

    /// Rounds to the solver's integers, as finely as possible without a unit overflowing on `boards`.
    pub fn quantise(&self, boards: impl Iterator<Item = Board>) -> Weights {
        let steps = self.finest_steps(boards);
        let one_move = ONE_MOVE as f32;
        // Eight units share a scale, so units with similar steps are grouped.
        let signed = |&unit: &usize| steps[unit] * output(unit);
        let order = (0..UNITS)
            .sorted_by(|a, b| signed(a).total_cmp(&signed(b)))
            .collect_vec();
        let mut weights = Weights::untrained();
        for (group, units) in order.chunks(8).enumerate() {
            let step = units.iter().map(|&unit| steps[unit]).fold(0.0, f32::max);
            let scale = (step * OUTPUT * one_move).ceil().max(1.0);
            weights.scales[group] = scale.copysign(output(units[0])) as i16;
            for (rounded, row) in weights.units.iter_mut().zip(&self.0) {
                for (rounded, &unit) in rounded[8 * group..].iter_mut().zip(units) {
                    *rounded = (row[unit] * OUTPUT * one_move / scale).round() as i8;
                }
            }
        }
        let factor = self.0[ROWS][BOUND_FACTOR] * BOUND_SCALE;
        let constant = self.0[ROWS][CONSTANT] + MEAN_DISTANCE - factor * MEAN_BOUNDS;
        weights.bound_factor = (factor * one_move).round() as i32;
        weights.constant = (constant * one_move).round() as i32;
        weights
    }

    /// For each unit, the minimum size of a quantisation step.
    fn finest_steps(&self, boards: impl Iterator<Item = Board>) -> Units {
        let sums = boards
            .flat_map(|board| self.hidden(board))
            .map(|units| (units, i8::MAX));
        let weights = self.0[..ROWS].iter().map(|&row| (row, MAX_WEIGHT));
        sums.chain(weights)
            .fold([0.0; UNITS], |steps, (values, largest)| {
                array::from_fn(|unit| steps[unit].max(values[unit].abs() / f32::from(largest)))
            })
    }
}

#[inline]
fn add(sums: &mut Units, terms: &Units) {
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum += term);
}

fn output(unit: usize) -> f32 {
    if unit < UNITS / 2 { OUTPUT } else { -OUTPUT }
}

/// The rows that a board adds up, and those of its mirror image.
fn rows_of(board: Board) -> [[usize; 16]; 2] {
    let row = |(tile, cell): (usize, usize)| 16 * tile + cell;
    let placed = |cell| (usize::from(board.tile(cell)), cell);
    let mirrored = |(tile, cell)| mirror(tile, cell);
    [
        array::from_fn(|cell| row(placed(cell))),
        array::from_fn(|cell| row(mirrored(placed(cell)))),
    ]
}

#[cfg(test)]
mod tests {
    use solver_fifteen::internal::{self, Instructions};

    use super::super::boards::generate;
    use super::*;

    #[test]
    fn the_solver_computes_what_was_trained() {
        let mut rng = Rng::new(1);
        let model = Model::random(&mut rng);
        let untrained = internal::solver(&Weights::untrained(), Instructions::fastest());
        let boards = (0..500)
            .map(|_| generate(&untrained, &mut rng))
            .collect_vec();
        let solver = internal::solver(
            &model.quantise(boards.iter().copied()),
            Instructions::fastest(),
        );
        for board in boards {
            let bounds = internal::lower_bounds(&solver, board).iter().sum::<usize>() as f32;
            let (exact, _) = model.estimate(Input { board, bounds });
            assert!(
                (internal::heuristic(&solver, board) - exact).abs() < 0.2,
                "{board:?}"
            );
        }
    }
}
