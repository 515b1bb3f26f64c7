//! The optimiser that both networks share: AdamW, with linear warm-up and decay of the learning rate.
//!
//! It uses only arithmetic that IEEE 754 fixes to the last bit, so training is reproducible. The
//! standard library's `exp` and `ln` may round differently on another system.

use itertools::izip;

const WARM_UP_STEPS: f32 = 200.0;
const WEIGHT_DECAY: f32 = 0.01;

/// Close to e to the power of `x`, for the small `x` that matter.
pub fn exp(x: f32) -> f32 {
    (0..6).fold(1.0 + x.clamp(-20.0, 20.0) / 64.0, |power, _| power * power)
}

/// The inverse of [`exp`].
pub fn ln(x: f32) -> f32 {
    64.0 * ((0..6).fold(x, |root, _| root.sqrt()) - 1.0)
}

/// A learning rate that climbs to `peak` over the first steps, and falls in a straight line to zero
/// as the share of the work that is `done` goes to 1.
pub fn rate(peak: f32, step: f32, done: f32) -> f32 {
    peak * (step / WARM_UP_STEPS).min(1.0) * (1.0 - done)
}

/// Adam with weight decay: running means of a gradient and of its square.
#[derive(Clone)]
pub struct Adam {
    mean: Vec<f32>,
    square: Vec<f32>,
}

impl Adam {
    pub fn new(weights: usize) -> Adam {
        Adam {
            mean: vec![0.0; weights],
            square: vec![0.0; weights],
        }
    }

    /// Moves the weights against the gradient, and clears the gradient.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], gradient: &mut [f32], rate: f32) {
        let parameters = izip!(weights, gradient, &mut self.mean, &mut self.square);
        for (weight, gradient, mean, square) in parameters {
            let derivative = std::mem::take(gradient);
            *mean = 0.9 * *mean + 0.1 * derivative;
            *square = 0.99 * *square + 0.01 * derivative * derivative;
            *weight -= rate * (*mean / (square.sqrt() + 1e-6) + WEIGHT_DECAY * *weight);
        }
    }
}
