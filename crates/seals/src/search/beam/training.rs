//! Internal: what `puzzle-lab` needs to fit the beam's weights. It is not public API.

pub use super::features::{Profile, Weights};
pub use crate::search::rng::Rng;

use super::evaluate::Evaluator;
use super::features::{Accumulator, Feature, HOLE_AWARE, OPEN_ICE, SHORT};
use super::history::retrace;
use super::pass::{Pass, Settings};
use super::reachable::ReachableCells;
use super::selection::Candidate;
use crate::position::iceberg::Iceberg;
use crate::position::map::Map;
use crate::position::seal::{Move, Seal, SealSet};
use crate::position::Position;
use crate::work::{Budget, WorkCounter};

/// The number of features.
pub const FEATURES: usize = Feature::TakesRoute as usize + 1;

/// The solver's fitted profiles, by name.
pub fn profiles() -> [(&'static str, Profile); 3] {
    [
        ("swift", SHORT),
        ("thrifty", OPEN_ICE),
        ("wary", HOLE_AWARE),
    ]
    .map(|(name, column)| (name, Profile::of(column)))
}

const NEGATIVES: usize = 24;

/// The amount of each feature, for a candidate that led to an answer and then for a sample of the
/// others that were picked in its layer.
pub type Sample = Vec<Weights>;

impl Accumulator for Weights {
    fn add(&mut self, feature: Feature, amount: i32) {
        self[feature as usize] += amount;
    }
}

/// Makes one pass. If it finds an answer, returns a sample for each full layer.
pub fn samples(map: &Map, profile: &Profile, width: usize, seed: u64) -> Option<Vec<Sample>> {
    let (iceberg, mut rng) = (Iceberg::new(map), Rng::new(seed));
    let settings = Settings {
        profile,
        width,
        bytes: 1 << 30,
        noise_seed: rng.next_u64() | 1,
        prefix: &[],
        max_moves: usize::MAX,
    };
    let mut pass = Pass::new(&iceberg, settings);
    let mut counter = WorkCounter::new(Budget::UNLIMITED, &|_| false);
    let mut layers = Vec::new();
    while pass.answer.is_none() {
        pass.can_continue().then(|| pass.advance(&mut counter))?;
        layers.push(pass.picked.clone());
    }
    layers.pop();

    let steps = pass.answer.as_ref()?;
    let mut position = Position::new(&iceberg);
    let (start, mut reachable) = (
        position.cells().to_vec(),
        profile.is_hole_aware.then(|| ReachableCells::new(&iceberg)),
    );
    let (mut samples, mut winner) = (Vec::new(), 0);
    for (depth, (layer, &step)) in layers.iter().zip(steps).enumerate() {
        let is_on_path =
            |each: &Candidate| (each.origin.parent(), each.origin.step()) == (winner, step);
        winner = layer.iter().position(is_on_path)?;
        let features_of = |place: usize| {
            let parent = layer[place].origin.parent();
            position.set_cells(&start);
            for step in retrace(&pass.history[..depth], parent) {
                position.play(step);
            }
            if let Some(reachable) = &mut reachable {
                reachable.recompute(&position, &mut counter);
            }
            let debtors = layers[..depth]
                .last()
                .map_or(SealSet::NONE, |last| last[parent].debtors);
            Some(amounts(
                &Evaluator::new(&position, debtors, reachable.as_ref())?,
                &position,
                &layer[place],
            ))
        };
        if layer.len() == width {
            let negatives = (0..NEGATIVES).map(|_| rng.below(width));
            let field = std::iter::once(winner).chain(negatives);
            samples.push(field.map(features_of).collect::<Option<_>>()?);
        }
    }
    Some(samples)
}

fn amounts(evaluator: &Evaluator, position: &Position, candidate: &Candidate) -> Weights {
    let mut amounts = [0; FEATURES];
    evaluator.position(&mut amounts);
    let Move { seal, direction } = candidate.origin.step();
    match position.ahead(seal, direction) {
        Seal::NOBODY => evaluator.drowning(seal, &mut amounts),
        _ => evaluator.slide(&position.slide(seal, direction), &mut amounts),
    }
    amounts.add(Feature::LayerRepeats, candidate.novelty[0].into());
    amounts.add(Feature::EarlierRepeats, candidate.novelty[1].into());
    amounts
}
