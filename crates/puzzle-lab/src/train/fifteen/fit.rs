//! Fits a model to examples with AdamW.
//!
//! The loss is the squared error on a board of a shortest path, plus a pairwise logistic ranking
//! loss against a negative example. The first makes the heuristic a distance, and the second is what
//! a beam search needs.

use crate::train::optimiser::{self, Adam, exp};
use crate::train::rng::Rng;

use super::model::Model;
use super::play::{Example, NEGATIVES};

const BATCH: usize = 512;
const LEARNING_RATE: f32 = 0.04;
/// The ranking loss's weight, beside the squared error's 1, and its steepness for each move.
const RANKING: f32 = 13.0;
const STEEPNESS: f32 = 2.0;

/// A new model that has seen about `samples` examples, in shuffled epochs.
pub fn fit(examples: &mut [Example], samples: usize, rng: &mut Rng) -> Model {
    let mut model = Model::random(rng);
    let (mut gradient, mut adam) = (Model::zero(), Adam::new(model.parameters().len()));
    let epochs = samples.div_ceil(examples.len().max(1));
    let steps = epochs * examples.len().div_ceil(BATCH);
    let mut step = 0.0;
    for epoch in 0..epochs {
        rng.shuffle(examples);
        for batch in examples.chunks(BATCH) {
            for example in batch {
                add_gradient(&model, example, epoch % NEGATIVES, &mut gradient);
            }
            let rate = optimiser::rate(LEARNING_RATE, step, step / steps as f32);
            adam.step(model.parameters(), gradient.parameters(), rate);
            step += 1.0;
        }
    }
    model
}

fn add_gradient(model: &Model, example: &Example, negative: usize, gradient: &mut Model) {
    let (positive, negative) = (example.positive, example.negatives[negative]);
    let (estimate, hidden) = model.estimate(positive);
    let (negative_estimate, negative_hidden) = model.estimate(negative);
    let misranking = RANKING * logistic(STEEPNESS * (estimate - negative_estimate));
    gradient.add_gradient(positive, &hidden, estimate - example.distance + misranking);
    gradient.add_gradient(negative, &negative_hidden, -misranking);
}

fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}
