//! Fits the weights of [`super::features`], by conditional logistic regression.
//!
//! The beam solves seeded random maps with the present weights. In each layer, the candidate that
//! led to the answer is set against a sample of the others that were picked, and the weights are
//! those under which it is likeliest to be the one. To refit, run the test here and copy what it
//! prints.

use itertools::Itertools;
use judge_rules::Rng;

use super::features::{Feature, Tally, ALL};
use super::pass::Pass;
use super::pool::Candidate;
use super::rate::Rater;
use super::trail::retrace;
use crate::answer::play;
use crate::herd::{Herd, NOBODY};
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::Map;

const SEEDS: std::ops::Range<u64> = 9_000_000..9_001_000;
const WIDTHS: [usize; 2] = [300, 1500];
const RIVALS: usize = 24;
/// Points for a factor of `e` in the odds.
const SCALE: f64 = 16.0;
const RIDGE: f64 = 3.0;

/// The amount of each feature.
type Amounts = Vec<f64>;

impl Tally for Amounts {
    fn add(&mut self, feature: Feature, amount: i32) {
        self[feature as usize] += f64::from(amount);
    }
}

/// The candidate that led to the answer, then its rivals.
type Contest = Vec<Amounts>;

/// The amounts of a candidate that follows the layers `before`.
fn amounts(
    iceberg: &Iceberg,
    pass: &Pass,
    before: &[Vec<Candidate>],
    candidate: &Candidate,
) -> Amounts {
    let mut herd = Herd::new(iceberg);
    for step in retrace(&pass.trail[..before.len()], candidate.link.parent()) {
        play(&mut herd, step);
    }
    let debtors = before
        .last()
        .map_or(0, |layer| layer[candidate.link.parent()].debtors);
    let rater = Rater::new(&herd, debtors).unwrap();
    let mut amounts = vec![0.0; ALL.len()];
    rater.progress(&mut amounts);
    rater.reserves(&mut amounts);
    rater.debts(&mut amounts);
    let (seal, direction) = candidate.link.step();
    match herd.ahead(seal, direction) {
        NOBODY => rater.drowning(seal, &mut amounts),
        _ => rater.slide(&herd.plan(seal, direction), &mut amounts),
    }
    amounts.add(Feature::Rivals, candidate.novelty[0].into());
    amounts.add(Feature::Forerunners, candidate.novelty[1].into());
    amounts
}

/// A contest for each layer of a pass that finds an answer.
fn contests(iceberg: &Iceberg, width: usize, rng: &mut Rng) -> Option<Vec<Contest>> {
    let mut pass = Pass::new(iceberg, width, 1 << 30, rng.next_u64() | 1, false);
    let mut meter = Meter::new(u64::MAX, &|| false);
    let mut layers = Vec::new();
    while pass.answer.is_none() {
        pass.goes_on().then(|| pass.advance(&mut meter))?;
        layers.push(pass.picked.clone());
    }
    layers.pop();
    let (mut contests, mut parent) = (Vec::new(), 0);
    for (depth, &step) in pass.answer.as_ref()?[..layers.len()].iter().enumerate() {
        let (layer, before) = (&layers[depth], &layers[..depth]);
        let leads_there =
            |each: &Candidate| (each.link.parent(), each.link.step()) == (parent, step);
        parent = layer.iter().position(leads_there)?;
        if layer.len() == width {
            let rivals = (0..RIVALS).map(|_| rng.below(width));
            let field = [parent].into_iter().chain(rivals);
            contests.push(
                field
                    .map(|at| amounts(iceberg, &pass, before, &layer[at]))
                    .collect(),
            );
        }
    }
    Some(contests)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Each contestant's chance of being the one.
fn chances(contest: &Contest, weights: &[f64]) -> Vec<f64> {
    let first = dot(&contest[0], weights);
    let odds = contest
        .iter()
        .map(|amounts| (first - dot(amounts, weights)).exp())
        .collect_vec();
    let total: f64 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

fn mean_loss(contests: &[Contest], weights: &[f64]) -> f64 {
    let losses = contests
        .iter()
        .map(|contest| -chances(contest, weights)[0].ln());
    losses.sum::<f64>() / contests.len() as f64
}

/// One step of Newton's method on the loss, with a ridge.
fn improve(contests: &[Contest], weights: &mut [f64]) {
    let n = weights.len();
    // The Hessian, with the gradient as a last column.
    let mut system = vec![vec![0.0; n + 1]; n];
    for (i, row) in system.iter_mut().enumerate() {
        (row[i], row[n]) = (RIDGE, RIDGE * weights[i]);
    }
    for contest in contests {
        let field = || contest.iter().zip(chances(contest, weights));
        let mut mean = vec![0.0; n];
        field().for_each(|(amounts, chance)| add_multiple(&mut mean, chance, amounts));
        for (amounts, chance) in field() {
            let mut offset = amounts.clone();
            add_multiple(&mut offset, -1.0, &mean);
            (0..n).for_each(|i| add_multiple(&mut system[i], chance * offset[i], &offset));
        }
        (0..n).for_each(|i| system[i][n] += contest[0][i] - mean[i]);
    }
    for i in 0..n {
        let pivot = system[i].clone();
        for row in (0..n).filter(|&row| row != i) {
            let factor = -system[row][i] / pivot[i];
            add_multiple(&mut system[row], factor, &pivot);
        }
    }
    (0..n).for_each(|i| weights[i] -= 0.7 * system[i][n] / system[i][i]);
}

fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    sum.iter_mut()
        .zip(term)
        .for_each(|(sum, term)| *sum += factor * term);
}

#[test]
#[ignore = "takes a minute"]
fn the_weights_are_near_their_refit() {
    let solve = |seed| {
        let mut rng = Rng::new(seed);
        let text = judge_rules::seals::random::scatter(&mut rng).to_string();
        let iceberg = Iceberg::new(&Map::read(text.as_bytes()).unwrap());
        WIDTHS
            .iter()
            .find_map(|&width| contests(&iceberg, width, &mut rng))
    };
    let contests = SEEDS.filter_map(solve).flatten().collect_vec();
    let mut fitted = vec![0.0; ALL.len()];
    (0..10).for_each(|_| improve(&contests, &mut fitted));

    let mut present = Vec::new();
    for (&feature, weight) in ALL.iter().zip(&fitted) {
        println!("{:?} = {:.0},", feature, weight * SCALE);
        let mut points = 0;
        points.add(feature, 1);
        present.push(f64::from(points) / SCALE);
    }
    let (now, best) = (
        mean_loss(&contests, &present),
        mean_loss(&contests, &fitted),
    );
    println!(
        "{} contests; loss {:.3} now, {:.3} refitted",
        contests.len(),
        now,
        best
    );
    assert!(now < 1.2 * best);
}
