//! Trains the heuristic network of `solver-fifteen` by supervised learning on shortest paths.
//!
//! A round generates boards, has the prover label each with its shortest length, and lets the beam
//! find a path of that length. A new network then learns the distances along those paths, and to
//! prefer their boards to the others that the beam held. The next round plays with that network.
//! Boards on shortest paths are nearer than they look, so the network underestimates an arbitrary
//! random board by about two moves.
//!
//! The result depends on the seed alone. Only lengths are taken from the prover, each board has its
//! own random numbers, and the arithmetic is what IEEE 754 fixes to the last bit.

mod boards;
mod fit;
mod model;
mod play;

use crate::prove::Prover;
use crate::train::rng::Rng;
use solver_fifteen::internal::{self, Instructions, Weights};

/// Each round plays this fraction of the last one's boards.
const ROUND_DIVISORS: [usize; 3] = [32, 8, 1];
/// How many examples the fit sees for each board played: each of its examples some forty times.
const SAMPLES_PER_BOARD: usize = 2000;

/// The weights after a last round of `boards` boards. `report` gets a message at each step.
pub fn train(prover: &Prover, seed: u64, boards: usize, report: impl Fn(String)) -> Weights {
    let mut rng = Rng::new(seed);
    let mut weights = Weights::untrained();
    for (round, divisor) in (1..).zip(ROUND_DIVISORS) {
        let say = |news| report(format!("round {round} of {}: {news}", ROUND_DIVISORS.len()));
        let count = boards / divisor;
        say(format!("playing {count} boards"));
        let solver = internal::solver(&weights, Instructions::fastest());
        let mut examples = rng.play_in_parallel(count, |rng| {
            play::examples(&solver, prover, boards::generate(&solver, rng), rng)
        });
        say(format!("fitting {} positions", examples.len()));
        let model = fit::fit(&mut examples, count * SAMPLES_PER_BOARD, &mut rng);
        weights = model.quantise(examples.iter().map(|example| example.positive.board));
        let solver = internal::solver(&weights, Instructions::fastest());
        let errors = (examples.iter())
            .map(|example| internal::heuristic(&solver, example.positive.board) - example.distance)
            .map(|error| f64::from(error * error));
        let error = (errors.sum::<f64>() / examples.len().max(1) as f64).sqrt();
        say(format!("their root-mean-square error is {error:.2} moves"));
    }
    weights
}
