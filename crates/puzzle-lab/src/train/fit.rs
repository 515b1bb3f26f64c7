//! Fits a model to examples, by Adam with weight decay.
//!
//! The loss is the squared error of a good board's estimate, plus a logistic penalty for rating it
//! farther than a rival. The first makes the estimate a distance; the second is what a beam needs.

use itertools::izip;

use super::model::Model;
use super::play::{Example, RIVALS};
use super::random::Random;

const BATCH: usize = 512;
/// The rate climbs to this over the first steps, then falls in a straight line to zero.
const LEARNING_RATE: f32 = 0.04;
const WARM_UP_STEPS: f32 = 200.0;
const WEIGHT_DECAY: f32 = 0.01;
/// The ranking loss's weight, beside the squared error's 1, and its steepness for each move.
const RANKING: f32 = 13.0;
const STEEPNESS: f32 = 2.0;

/// A new model that has seen about `lessons` examples, in shuffled passes over them all.
pub fn fit(examples: &mut [Example], lessons: usize, random: &mut Random) -> Model {
    let mut model = Model::random(random);
    let (mut gradient, mut adam) = (Model::zero(), Adam::new());
    let passes = lessons.div_ceil(examples.len().max(1));
    let steps = passes * examples.len().div_ceil(BATCH);
    let mut step = 0.0;
    for pass in 0..passes {
        random.shuffle(examples);
        for batch in examples.chunks(BATCH) {
            for example in batch {
                add_gradient(&model, example, pass % RIVALS, &mut gradient);
            }
            let rate =
                LEARNING_RATE * (step / WARM_UP_STEPS).min(1.0) * (1.0 - step / steps as f32);
            adam.step(&mut model, &mut gradient, rate);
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

/// Close to `1 / (1 + exp(-x))`. The library's `exp` may round differently on another system.
fn logistic(x: f32) -> f32 {
    let exponential = (0..6).fold(1.0 - x.clamp(-20.0, 20.0) / 64.0, |power, _| power * power);
    1.0 / (1.0 + exponential)
}

/// Running means of the gradient and of its square.
struct Adam {
    mean: Model,
    square: Model,
}

impl Adam {
    fn new() -> Adam {
        Adam {
            mean: Model::zero(),
            square: Model::zero(),
        }
    }

    /// Moves the model against the gradient, and clears that.
    fn step(&mut self, model: &mut Model, gradient: &mut Model, rate: f32) {
        let numbers = izip!(
            model.numbers(),
            gradient.numbers(),
            self.mean.numbers(),
            self.square.numbers()
        );
        for (weight, gradient, mean, square) in numbers {
            let slope = std::mem::take(gradient);
            *mean = 0.9 * *mean + 0.1 * slope;
            *square = 0.99 * *square + 0.01 * slope * slope;
            *weight -= rate * (*mean / (square.sqrt() + 1e-6) + WEIGHT_DECAY * *weight);
        }
    }
}
