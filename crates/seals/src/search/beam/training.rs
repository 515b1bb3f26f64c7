//! Internal: what `puzzle-lab` needs to train the evaluator. It is not public API.

pub use crate::search::evaluator::features::FEATURES;
pub use crate::search::evaluator::network::{Network, UNITS, ZERO};
pub use crate::search::rng::Rng;

use super::history::retrace;
use super::pass::{Pass, Settings};
use super::selection::Candidate;
use crate::position::{Iceberg, Map, Move, Position, Seal, SealSet};
use crate::search::evaluator::features::Accumulator;
use crate::search::evaluator::Evaluator;
use crate::work::{Budget, WorkCounter};

/// The amount of each feature.
pub type Inputs = [i8; FEATURES];

/// The inputs of a move that led to an answer, and then of others that the beam kept in its layer.
pub type Sample = Vec<Inputs>;

/// What one pass on one map is to do.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    /// The network that guides the pass.
    pub network: &'a Network,
    /// The beam's width.
    pub width: usize,
    /// The pass gives up after this many layers.
    pub max_moves: usize,
    /// How many other moves each sample has.
    pub negatives: usize,
}

impl Play<'_> {
    /// Makes the pass. If it finds an answer, returns a sample for each full layer.
    pub fn samples(self, map: &Map, rng: &mut Rng) -> Option<Vec<Sample>> {
        let iceberg = Iceberg::new(map);
        let settings = Settings {
            network: self.network,
            width: self.width,
            bytes: 1 << 30,
            noise_seed: rng.next_u64(),
            prefix: &[],
            max_moves: usize::MAX,
            pull: 0,
        };
        let mut pass = Pass::new(&iceberg, settings);
        let mut counter = WorkCounter::new(Budget::UNLIMITED, &|_| false);
        let mut layers = Vec::new();
        while pass.answer.is_none() {
            (pass.can_continue() && layers.len() < self.max_moves)
                .then(|| pass.advance(&mut counter))?;
            layers.push(pass.picked.clone());
        }
        layers.pop();

        let answer = pass.answer.as_ref()?;
        let mut position = Position::new(&iceberg);
        let start = position.cells().to_vec();
        let (mut samples, mut winner) = (Vec::new(), 0);
        for (depth, (layer, &step)) in layers.iter().zip(answer).enumerate() {
            let is_on_path =
                |each: &Candidate| (each.origin.parent(), each.origin.step()) == (winner, step);
            winner = layer.iter().position(is_on_path)?;
            let inputs_of = |place: usize| {
                let origin = layer[place].origin;
                position.set_cells(&start);
                for step in retrace(&pass.history[..depth], origin.parent()) {
                    position.play(step);
                }
                let debtors = layers[..depth]
                    .last()
                    .map_or(SealSet::NONE, |last| last[origin.parent()].debtors);
                inputs(&position, debtors, origin.step())
            };
            if layer.len() == self.width {
                let negatives = (0..self.negatives).map(|_| rng.below(self.width));
                samples.push(
                    std::iter::once(winner)
                        .chain(negatives)
                        .map(inputs_of)
                        .collect::<Option<_>>()?,
                );
            }
        }
        Some(samples)
    }
}

fn inputs(position: &Position, debtors: SealSet, Move { seal, direction }: Move) -> Option<Inputs> {
    #[derive(Clone, Copy)]
    struct List(Inputs);

    impl Accumulator for List {
        fn add_input(&mut self, input: usize, amount: i32) {
            self.0[input] += amount as i8;
        }
    }

    let evaluator = Evaluator::new(position, debtors, List([0; FEATURES]))?;
    Some(match position.ahead(seal, direction) {
        Seal::NOBODY => evaluator.drowning(seal).0,
        _ => evaluator.slide(&position.slide(seal, direction)).0,
    })
}
