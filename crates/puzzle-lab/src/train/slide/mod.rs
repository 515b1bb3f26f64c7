//! Trains the network of [`crate::slide`] by approximate value iteration on its own beam searches.
//!
//! Training starts from random weights. A round plays generated boards with a narrow beam, and makes
//! one pass over the examples from those games. In all it plays 212,400 boards, nearly all from 5×5
//! to 7×7. The result depends on the seed alone: each board has its own random numbers, and IEEE 754
//! fixes the arithmetic to the last bit.

pub(crate) mod boards;
pub(crate) mod model;
pub(crate) mod play;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use self::model::{Model, Rows};
use self::play::Example;
use crate::slide::layout::Layout;
use crate::slide::network::Network;
use crate::slide::simd::{Instructions, with_fastest};
use crate::slide::weights::Weights;
use crate::train::{optimiser, rng::Rng};
use puzzle_core::size::Size;

/// The first stage learns the ranking within a layer, mostly on small boards, which are the cheapest.
/// The last stage adds the largest and costliest boards.
const STAGES: [Stage; 3] = [
    Stage {
        rounds: 250,
        games: &[(5, 5, 24), (6, 6, 6), (7, 7, 2), (4, 6, 2)],
        width: 32,
        anchor: 0.0,
        batch: 48,
        rate: 0.003,
    },
    Stage {
        rounds: 2800,
        games: &[
            (5, 5, 24),
            (6, 6, 28),
            (7, 7, 10),
            (8, 8, 1),
            (3, 8, 1),
            (10, 2, 1),
        ],
        width: 32,
        anchor: 0.5,
        batch: 280,
        rate: 0.002,
    },
    Stage {
        rounds: 300,
        games: &[
            (5, 5, 32),
            (6, 6, 28),
            (7, 7, 10),
            (10, 10, 1),
            (12, 8, 1),
            (12, 3, 1),
        ],
        width: 32,
        anchor: 0.5,
        batch: 400,
        rate: 0.0004,
    },
];

/// A run of rounds. It starts from nothing but the rounded weights of the one before.
struct Stage {
    rounds: usize,
    /// The columns, the rows, and how many such boards a round plays.
    games: &'static [(usize, usize, usize)],
    width: usize,
    /// How hard the examples are pulled against the drift: see [`play`].
    anchor: f32,
    /// How many layers' examples make a step.
    batch: usize,
    rate: f32,
}

/// The text of the weights after every stage. `boards` scales the stages to play about so many in all.
pub fn train(seed: u64, boards: Option<usize>, report: impl Fn(String)) -> String {
    let games = |stage: &Stage| stage.games.iter().map(|games| games.2).sum::<usize>();
    let planned: usize = STAGES.iter().map(|stage| stage.rounds * games(stage)).sum();
    let mut rng = Rng::new(seed);
    let mut weights = model::untrained(&mut rng.fork());
    for (number, stage) in (1..).zip(&STAGES) {
        let rounds = (stage.rounds * boards.unwrap_or(planned)).div_ceil(planned);
        weights = stage.run(&weights, rounds, &mut rng.fork(), |round| {
            if round % 50 == 0 || round == rounds {
                report(format!(
                    "stage {number} of {}: round {round} of {rounds}",
                    STAGES.len()
                ));
            }
        });
    }
    weights.to_string()
}

impl Stage {
    fn run(
        &self,
        weights: &Weights,
        rounds: usize,
        rng: &mut Rng,
        mut report: impl FnMut(usize),
    ) -> Weights {
        let layout = |&(width, height, _): &_| Arc::new(Layout::new(Size { width, height }));
        let layouts = self.games.iter().map(layout).collect_vec();
        let (mut model, mut step) = (Model::new(weights), 0.0);
        // A batch is halved on any number of threads, since the order of a sum changes its last bits.
        let mut gradients = [Rows::zeros(), Rows::zeros()];
        for round in 0..rounds {
            let mut layers = self.play(&model.quantise(), &layouts, rng);
            rng.shuffle(&mut layers);
            for batch in layers.chunks(self.batch) {
                let rate = optimiser::rate(self.rate, step, round as f32 / rounds as f32);
                let halves = batch.par_chunks(batch.len().div_ceil(2));
                halves.zip(&mut gradients).for_each(|(half, gradient)| {
                    with_fastest!(|cpu| cpu.enable(
                        #[inline(always)]
                        || for (layout, examples) in half {
                            model.add_gradient(gradient, layout, examples, Example::slope);
                        }
                    ))
                });
                with_fastest!(|cpu| cpu.enable(
                    #[inline(always)]
                    || model.step(&mut gradients, rate)
                ));
                step += 1.0;
            }
            report(round + 1);
        }
        model.quantise()
    }

    fn play<'a>(
        &self,
        weights: &Weights,
        layouts: &'a [Arc<Layout>],
        rng: &mut Rng,
    ) -> Vec<(&'a Layout, Vec<Example>)> {
        let mut layers = Vec::new();
        for (layout, &(_, _, games)) in layouts.iter().zip(self.games) {
            let network = Network::new(weights, layout.clone());
            layers.extend(rng.play_in_parallel(games, |rng| {
                let puzzle = boards::generate(layout.size, rng);
                let game = with_fastest!(|cpu| {
                    play::examples(cpu, &network, &puzzle, self.width, self.anchor, rng)
                });
                game.into_iter().map(|examples| (&**layout, examples))
            }));
        }
        layers
    }
}
