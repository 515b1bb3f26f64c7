//! What `puzzle-lab` needs to see of the beam, to fit it. It is no part of the library's interface.

pub use super::features::Weights;
pub use super::pass::Temper;
pub use crate::dice::Dice;

use super::features::{Feature, Tally};
use super::hull::Hull;
use super::pass::{Pass, Plan};
use super::pool::Candidate;
use super::rate::Rater;
use super::trail::retrace;
use crate::herd::Herd;
use crate::iceberg::Iceberg;
use crate::map::Map;
use crate::meter::{Budget, Meter};
use crate::seal::{Move, Seal, SealSet};

/// The solver's own tempers, by name.
pub const TEMPERS: [(&str, Temper); 3] = [
    ("swift", super::SWIFT),
    ("thrifty", super::THRIFTY),
    ("wary", super::WARY),
];

/// The features' names, in the order of their weights.
#[rustfmt::skip]
pub const NAMES: &[&str] = &[
    "Links", "FarLinks", "FirstReady", "SecondReady", "ThirdReady", "Bends",
    "Supply", "Flankers", "DaddyReady", "DaddyReadyLate", "DaddyAstray", "DaddyStopped",
    "DaddyStopNear", "DaddyFlankers", "OpenPairs", "ClosedPairs", "Surrounding", "Shortfall",
    "Afloat", "Spread", "Straggler", "Debtors", "Fresh", "Merges",
    "Meets", "MeetsDebtor", "MeetsDaddy", "LeavesDebtor", "Followed", "Crosses",
    "LandsNearer", "LandsLevel", "MovesAnchor", "WastesMover", "FeedsFirst", "FeedsSecond",
    "Flanks", "DaddyArrives", "DaddyLeaves", "DaddyRounds", "StopsDaddy", "Drowns",
    "Clears", "Rivals", "Forerunners", "HullSize", "InPlay", "Margin",
    "RouteSlides", "RouteGaps", "RouteLacks", "Faces", "FacesDaddy", "FacesDebtor",
    "Abandons", "Opens", "Shrinks", "NearsStop", "LeavesStop", "TakesRoute",
];

const RIVALS: usize = 24;

/// The amount of each feature, for a candidate that led to an answer and then for a sample of the
/// others that were picked in its layer.
pub type Contest = Vec<Weights>;

impl Tally for Weights {
    fn add(&mut self, feature: Feature, amount: i32) {
        self[feature as usize] += amount;
    }
}

/// Makes one pass. If it finds an answer, returns a contest for each full layer.
pub fn contests(map: &Map, temper: &Temper, width: usize, seed: u64) -> Option<Vec<Contest>> {
    let (iceberg, mut dice) = (Iceberg::new(map), Dice::new(seed));
    let plan = Plan {
        temper,
        width,
        bytes: 1 << 30,
        salt: dice.roll() | 1,
        opening: &[],
        most_moves: usize::MAX,
    };
    let mut pass = Pass::new(&iceberg, plan);
    let mut meter = Meter::new(Budget::UNLIMITED, &|_| false);
    let mut layers = Vec::new();
    while pass.answer.is_none() {
        pass.goes_on().then(|| pass.advance(&mut meter))?;
        layers.push(pass.picked.clone());
    }
    layers.pop();

    let steps = pass.answer.as_ref()?;
    let mut herd = Herd::new(&iceberg);
    let (start, mut hull) = (
        herd.cells().to_vec(),
        temper.is_wary.then(|| Hull::new(&iceberg)),
    );
    let (mut contests, mut winner) = (Vec::new(), 0);
    for (depth, (layer, &step)) in layers.iter().zip(steps).enumerate() {
        let leads_there =
            |each: &Candidate| (each.origin.parent(), each.origin.step()) == (winner, step);
        winner = layer.iter().position(leads_there)?;
        let contestant = |place: usize| {
            let parent = layer[place].origin.parent();
            herd.arrange(&start);
            for step in retrace(&pass.trail[..depth], parent) {
                herd.play(step);
            }
            if let Some(hull) = &mut hull {
                hull.wrap(&herd, &mut meter);
            }
            let debtors = layers[..depth]
                .last()
                .map_or(SealSet::NONE, |last| last[parent].debtors);
            Some(amounts(
                &Rater::new(&herd, debtors, hull.as_ref())?,
                &herd,
                &layer[place],
            ))
        };
        if layer.len() == width {
            let rivals = (0..RIVALS).map(|_| dice.below(width));
            let field = std::iter::once(winner).chain(rivals);
            contests.push(field.map(contestant).collect::<Option<_>>()?);
        }
    }
    Some(contests)
}

fn amounts(rater: &Rater, herd: &Herd, candidate: &Candidate) -> Weights {
    let mut amounts = [0; NAMES.len()];
    rater.position(&mut amounts);
    let Move { seal, way } = candidate.origin.step();
    match herd.ahead(seal, way) {
        Seal::NOBODY => rater.drowning(seal, &mut amounts),
        _ => rater.slide(&herd.plan(seal, way), &mut amounts),
    }
    amounts.add(Feature::Rivals, candidate.novelty[0].into());
    amounts.add(Feature::Forerunners, candidate.novelty[1].into());
    amounts
}

#[cfg(test)]
mod tests {
    use super::NAMES;

    #[test]
    fn the_names_are_those_of_the_features_and_of_the_tables() {
        let lines = include_str!("features.rs").lines().map(str::trim);
        let variants = lines.filter_map(|line| line.strip_suffix(','));
        assert!(variants
            .filter(|name| name.chars().all(char::is_alphabetic))
            .eq(NAMES.iter().copied()));
        let lines = include_str!("weights.rs")
            .lines()
            .filter(|line| line.starts_with(' '));
        let labels = lines.filter_map(|line| line.split("// ").nth(1));
        assert!(labels.eq(NAMES.repeat(4)));
    }
}
