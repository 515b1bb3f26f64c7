//! The evaluator's network in floating point, with its gradient. A weight of 1 is a factor of `e`.

use std::array::from_fn;

use itertools::Itertools;
use seals::training::{FEATURES, Inputs, Sample, UNITS, ZERO};

use crate::train::optimiser::{exp, ln};
use crate::train::rng::Rng;

/// The solver's integer weights for a weight of 1 here.
const SCALE: f32 = 32.0;
/// The largest integer weight that has a printable character on both sides of zero.
const MAX_WEIGHT: f32 = 45.0;

type Units = [f32; UNITS];

pub(super) struct Model {
    /// A row of [`UNITS`] for each feature.
    pub(super) weights: Vec<f32>,
}

impl Model {
    pub(super) fn random(rng: &mut Rng) -> Model {
        let weight = |_| (rng.below(201) as f32 - 100.0) / 2000.0;
        Model {
            weights: (0..FEATURES * UNITS).map(weight).collect(),
        }
    }

    /// The network as the solver has it.
    fn rounded(&self) -> [[i16; UNITS]; FEATURES] {
        let round = |weight: f32| (weight * SCALE).round().clamp(-MAX_WEIGHT, MAX_WEIGHT) as i16;
        from_fn(|feature| from_fn(|unit| round(self.weights[feature * UNITS + unit])))
    }

    pub(super) fn to_text(&self) -> String {
        let character = |weight: i16| char::from((i16::from(ZERO) + weight) as u8);
        let line = |row: [i16; UNITS]| String::from_iter(row.map(character)) + "\n";
        self.rounded().map(line).concat()
    }

    /// Adds the gradient of the batch's loss, and returns that loss. The forward pass uses the rounded
    /// weights, so that the fit makes up for the rounding.
    pub(super) fn add_gradient(&self, batch: &[&Sample], gradient: &mut [f32]) -> f32 {
        let rows = self
            .rounded()
            .map(|row| row.map(|weight| f32::from(weight) / SCALE));
        let (gradient, mut loss) = (gradient.as_chunks_mut::<UNITS>().0, 0.0);
        for sample in batch {
            let layers = sample
                .iter()
                .map(|inputs| hidden(&rows, inputs))
                .collect_vec();
            let scores = layers.iter().map(score).collect_vec();
            let best = scores.iter().copied().fold(f32::MAX, f32::min);
            let odds = scores.iter().map(|score| exp(best - score)).collect_vec();
            let total: f32 = odds.iter().sum();
            loss += scores[0] - best + ln(total);
            for (place, (inputs, layer)) in sample.iter().zip(&layers).enumerate() {
                let slope = f32::from(place == 0) - odds[place] / total;
                let slopes = from_fn(|unit| slope * sign(unit) * f32::from(layer[unit] > 0.0));
                for (row, &amount) in gradient.iter_mut().zip(inputs) {
                    add_multiple(row, amount, &slopes);
                }
            }
        }
        loss
    }
}

fn hidden(rows: &[Units; FEATURES], inputs: &Inputs) -> Units {
    let mut layer = [0.0; UNITS];
    for (row, &amount) in rows.iter().zip(inputs) {
        add_multiple(&mut layer, amount, row);
    }
    layer
}

fn sign(unit: usize) -> f32 {
    if unit < UNITS / 2 { 1.0 } else { -1.0 }
}

fn score(layer: &Units) -> f32 {
    (0..UNITS)
        .map(|unit| sign(unit) * layer[unit].max(0.0))
        .sum()
}

#[inline(always)]
fn add_multiple(sum: &mut Units, amount: i8, row: &Units) {
    *sum = from_fn(|unit| sum[unit] + f32::from(amount) * row[unit]);
}
