//! Fits the weights of the seals beam, by conditional logistic regression on its own answers.
//!
//! In each layer of a pass, the candidate that led to the answer is set against a sample of the
//! others that were picked. The weights are those under which it is likeliest to be the one.

use itertools::Itertools;
use seals::Map;
use seals::training::{FEATURES, Profile, Sample, Weights, samples};

/// Each map gets passes of these widths, until one finds an answer.
const WIDTHS: [usize; 3] = [100, 400, 1600];
/// Neighbouring layers are much alike, so a long answer gives no more than this many samples.
const SAMPLES_OF_A_MAP: usize = 40;
/// Points for a factor of `e` in the odds.
const SCALE: f64 = 16.0;
const RIDGE: f64 = 3.0;
const NEWTON_STEPS: usize = 6;

type Vector = [f64; FEATURES];

/// What one round of play and fitting came to.
pub struct Round {
    pub answered: usize,
    pub samples: usize,
    /// The mean of minus the logarithm of the winner's chance, by the old weights and by the new.
    pub losses: [f64; 2],
    pub weights: Weights,
}

/// `None` if no pass had a choice to learn from.
pub fn round(maps: &[Map], profile: &Profile, seed: u64) -> Option<Round> {
    let play = |map| {
        WIDTHS
            .iter()
            .find_map(|&width| samples(map, profile, width, seed))
    };
    let thin = |all: Vec<Sample>| {
        let step = all.len().div_ceil(SAMPLES_OF_A_MAP).max(1);
        all.into_iter().step_by(step).collect_vec()
    };
    let played = maps.iter().filter_map(play).map(thin).collect_vec();
    let (answered, samples) = (played.len(), played.concat());
    samples.first()?;
    let fitted = regress(&samples);
    let old = profile.weights.map(|points| f64::from(points) / SCALE);
    Some(Round {
        answered,
        samples: samples.len(),
        losses: [old, fitted].map(|weights| mean_loss(&samples, &weights)),
        weights: fitted.map(|weight| (weight * SCALE).round() as i32),
    })
}

fn regress(samples: &[Sample]) -> Vector {
    let mut weights = [0.0; FEATURES];
    (0..NEWTON_STEPS).for_each(|_| improve(samples, &mut weights));
    weights
}

/// Each candidate's chance of being the one.
fn chances(sample: &Sample, weights: &Vector) -> Vec<f64> {
    let score = |amounts: &Weights| -> f64 {
        let terms = amounts.iter().zip(weights);
        terms
            .map(|(&amount, weight)| f64::from(amount) * weight)
            .sum()
    };
    let scores = sample.iter().map(score).collect_vec();
    let best = scores.iter().copied().fold(f64::MAX, f64::min);
    let odds = scores
        .iter()
        .map(|score| (best - score).exp())
        .collect_vec();
    let total: f64 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

fn mean_loss(samples: &[Sample], weights: &Vector) -> f64 {
    let losses = samples
        .iter()
        .map(|sample| -chances(sample, weights)[0].ln());
    losses.sum::<f64>() / samples.len() as f64
}

/// One damped step of Newton's method on the loss, with a ridge.
fn improve(samples: &[Sample], weights: &mut Vector) {
    // The Hessian, with the gradient as a last column.
    let mut system = [[0.0; FEATURES + 1]; FEATURES];
    for (i, row) in system.iter_mut().enumerate() {
        (row[i], row[FEATURES]) = (RIDGE, RIDGE * weights[i]);
    }
    for sample in samples {
        // Amounts are taken from the winner's, which leaves most of them 0.
        let mut mean = [0.0; FEATURES];
        for (amounts, chance) in sample.iter().zip(chances(sample, weights)) {
            let offset: Vector = std::array::from_fn(|i| f64::from(amounts[i] - sample[0][i]));
            add_multiple(&mut mean, chance, &offset);
            for (row, &amount) in system.iter_mut().zip(&offset) {
                add_multiple(row, chance * amount, &offset);
            }
        }
        for (row, &amount) in system.iter_mut().zip(&mean) {
            add_multiple(row, -amount, &mean);
            row[FEATURES] -= amount;
        }
    }
    for i in 0..FEATURES {
        let pivot = system[i];
        for row in (0..FEATURES).filter(|&row| row != i) {
            let factor = -system[row][i] / pivot[i];
            add_multiple(&mut system[row], factor, &pivot);
        }
    }
    for (i, weight) in weights.iter_mut().enumerate() {
        *weight -= 0.8 * system[i][FEATURES] / system[i][i];
    }
}

fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    if factor != 0.0 {
        (sum.iter_mut().zip(term)).for_each(|(sum, term)| *sum += factor * term);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_regression_finds_the_odds_that_made_the_samples() {
        // The candidate without the first feature wins three times in four.
        let (without, mut with) = ([0; FEATURES], [0; FEATURES]);
        with[0] = 1;
        let sample = |n| {
            if n % 4 == 0 {
                vec![with, without]
            } else {
                vec![without, with]
            }
        };
        let weights = regress(&(0..4000).map(sample).collect_vec());
        assert!((weights[0] - 3_f64.ln()).abs() < 0.01, "{}", weights[0]);
        assert!(weights[1..].iter().all(|&weight| weight == 0.0));
    }
}
