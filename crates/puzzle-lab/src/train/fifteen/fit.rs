//! Fits a model to examples, by Adam with weight decay.
//!
//! The loss is the squared error of a good board's estimate, plus a logistic penalty for rating it
//! farther than a rival. The first makes the estimate a distance; the second is what a beam needs.

use crate::train::optimiser::{self, Adam, exp};
use crate::train::random::Random;

use super::model::Model;
use super::play::{Example, RIVALS};

const BATCH: usize = 512;
const LEARNING_RATE: f32 = 0.04;
/// The ranking loss's weight, beside the squared error's 1, and its steepness for each move.
const RANKING: f32 = 13.0;
const STEEPNESS: f32 = 2.0;

/// A new model that has seen about `lessons` examples, in shuffled passes over them all.
pub fn fit(examples: &mut [Example], lessons: usize, random: &mut Random) -> Model {
    let mut model = Model::random(random);
    let (mut gradient, mut adam) = (Model::zero(), Adam::new(model.numbers().len()));
    let passes = lessons.div_ceil(examples.len().max(1));
    let steps = passes * examples.len().div_ceil(BATCH);
    let mut step = 0.0;
    for pass in 0..passes {
        random.shuffle(examples);
        for batch in examples.chunks(BATCH) {
            for example in batch {
                add_gradient(&model, example, pass % RIVALS, &mut gradient);
            }
            let rate = optimiser::rate(LEARNING_RATE, step, step / steps as f32);
            adam.step(model.numbers(), gradient.numbers(), rate);
            step += 1.0;
        }
    }
    model
}

fn add_gradient(model: &Model, example: &Example, rival: usize, gradient: &mut Model) {
    let (good, rival) = (example.good, example.rivals[rival]);
    let (estimate, hidden) = model.estimate(good);
    let (rival_estimate, rival_hidden) = model.estimate(rival);
    let misranking = RANKING * logistic(STEEPNESS * (estimate - rival_estimate));
    gradient.add_gradient(good, &hidden, estimate - example.distance + misranking);
    gradient.add_gradient(rival, &rival_hidden, -misranking);
}

fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}
