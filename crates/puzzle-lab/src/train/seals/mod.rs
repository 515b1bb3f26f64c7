//! Trains the evaluator of the seals solver by expert iteration, starting from random weights.
//!
//! In each round, a beam search plays random maps with the network so far. In each layer of a pass
//! that finds an answer, the move that led to it is set against a sample of the others that the beam
//! kept. The network is then fitted to pick out that move, by a softmax over their scores.

mod maps;
mod model;

use itertools::Itertools;
use seals::training::{self, Network, Play, Sample};

use self::model::Model;
use super::optimiser::{Adam, rate};
use super::rng::Rng;

/// The maps of each round, unless the user chooses another number.
const MAPS: usize = 1200;
/// The beam's width in each round.
const WIDTHS: [usize; 8] = [60, 60, 100, 100, 150, 150, 250, 250];
/// A fit uses the samples of this many of the latest rounds.
const ROUNDS_KEPT: usize = 4;

const MAX_MOVES: usize = 90;
const NEGATIVES: usize = 15;
/// Neighbouring layers are much alike, so a long answer gives no more than this many samples.
const SAMPLES_OF_A_MAP: usize = 20;

const EPOCHS: usize = 5;
const BATCH: usize = 64;
const PEAK_RATE: f32 = 0.004;

/// Returns the text of the solver's `weights.txt`, and tells `say` about each round.
pub fn train(seed: u64, maps: Option<usize>, say: impl Fn(String)) -> String {
    let (mut rng, maps) = (Rng::new(seed), maps.unwrap_or(MAPS));
    let mut model = Model::random(&mut rng);
    let mut rounds = Vec::new();
    for width in WIDTHS {
        let network = &Network::parse(&model.to_text());
        let play = Play {
            network,
            width,
            max_moves: MAX_MOVES,
            negatives: NEGATIVES,
        };
        let answered = rng.play_in_parallel(maps, |rng| {
            let mut search_rng = training::Rng::new(rng.below(1 << 30) as u64);
            play.samples(&maps::random(rng), &mut search_rng).map(thin)
        });
        let count = answered.len();
        rounds.push(answered.concat());
        let samples = rounds.iter().rev().take(ROUNDS_KEPT).flatten().collect();
        let loss = fit(&mut model, samples, &mut rng);
        say(format!(
            "width {width}: {count} of {maps} maps answered, loss {loss:.3}"
        ));
    }
    model.to_text()
}

fn thin(samples: Vec<Sample>) -> Vec<Sample> {
    let step = samples.len().div_ceil(SAMPLES_OF_A_MAP).max(1);
    samples.into_iter().step_by(step).collect_vec()
}

/// Returns the mean loss of the last epoch.
fn fit(model: &mut Model, mut samples: Vec<&Sample>, rng: &mut Rng) -> f32 {
    let (mut adam, mut gradient) = (
        Adam::new(model.weights.len()),
        vec![0.0; model.weights.len()],
    );
    let steps = (EPOCHS * samples.len().div_ceil(BATCH)) as f32;
    let (mut step, mut loss) = (0.0, 0.0);
    for _ in 0..EPOCHS {
        rng.shuffle(&mut samples);
        loss = 0.0;
        for batch in samples.chunks(BATCH) {
            loss += model.add_gradient(batch, &mut gradient);
            adam.step(
                &mut model.weights,
                &mut gradient,
                rate(PEAK_RATE, step, step / steps),
            );
            step += 1.0;
        }
    }
    loss / samples.len().max(1) as f32
}
