//! One metric of a comparison, and the threshold that it has to stay within.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::problem::{Objective, serialize_number};

/// The base's value, then the new program's.
pub(crate) type Pair<T> = [T; 2];

/// Where the kernel maps a program decides how many of its pages count as resident. That moves a
/// median by up to this much, which for a tiny process is more than the allowed percentage.
const MEMORY_NOISE_KB: f64 = 256.0;
/// How many cases or functions a measurement lists.
const MAX_LISTED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Metric {
    Instructions,
    CpuUs,
    MemoryKb,
    Score,
    BinaryBytes,
    BundleBytes,
}

impl Metric {
    /// How much worse it may get, in percent. The other metrics never fail a comparison.
    pub fn allowance(self) -> Option<f64> {
        match self {
            Self::Instructions => Some(3.0),
            Self::MemoryKb => Some(10.0),
            Self::Score => Some(0.0),
            Self::CpuUs | Self::BinaryBytes | Self::BundleBytes => None,
        }
    }
}

/// A regression that has been accepted deliberately.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TradeOff {
    pub problem: String,
    pub metric: Metric,
    pub percent: f64,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    #[serde(rename = "informs")]
    Informational,
    Passed,
    Accepted,
    Failed,
}

#[derive(Serialize)]
pub(crate) struct Measurement {
    pub(super) metric: Metric,
    pub(super) objective: Objective,
    #[serde(serialize_with = "serialize_number")]
    pub(super) base: f64,
    #[serde(serialize_with = "serialize_number")]
    pub(super) now: f64,
    /// Infinite, which JSON writes as `null`, if the base is 0 and the value now is not.
    pub(super) change_percent: f64,
    /// For paired timings, the smallest and the largest change of a round.
    pub(super) spread_percent: Option<[f64; 2]>,
    pub(super) status: Status,
    /// Why a regression was accepted, or a remark on a measurement that only informs.
    pub(super) reason: Option<String>,
    /// The cases and the functions that got worse by the most.
    pub(super) cases: Vec<Part>,
    pub(super) functions: Vec<Part>,
    #[serde(flatten)]
    pub(super) head_to_head: Option<HeadToHead>,
}

/// How the two programs' scores compare, case by case.
#[derive(Serialize)]
pub(super) struct HeadToHead {
    pub better: usize,
    pub worse: usize,
    /// Each side's mean score as a share of the better of the two. Negative scores have no shares.
    pub mean_relative_score: Option<Pair<f64>>,
    pub improved_cases: Vec<Part>,
}

/// A case's or a function's part in a measurement.
#[derive(Serialize)]
pub(super) struct Part {
    pub name: String,
    #[serde(serialize_with = "serialize_number")]
    pub base: f64,
    #[serde(serialize_with = "serialize_number")]
    pub now: f64,
    pub change_percent: f64,
}

/// The parts whose values moved furthest by `distance`.
pub(super) fn largest_moves(
    parts: impl IntoIterator<Item = (String, Pair<f64>)>,
    distance: impl Fn(f64, f64) -> f64,
) -> Vec<Part> {
    let distance = |(_, [base, now]): &(String, Pair<f64>)| distance(*base, *now);
    let parts = (parts.into_iter()).sorted_by(|a, b| distance(b).total_cmp(&distance(a)));
    let large = parts.take(MAX_LISTED).filter(|it| distance(it) > 0.0);
    let describe = |(name, [base, now]): (String, Pair<f64>)| Part {
        name,
        base,
        now,
        change_percent: change([base, now]),
    };
    large.map(describe).collect()
}

/// The parts of a cost that grew most. One that grew less than a hundredth as much as the first is
/// left out as noise.
pub(super) fn largest_growths(parts: impl IntoIterator<Item = (String, Pair<u64>)>) -> Vec<Part> {
    let parts = parts.into_iter().map(|(name, costs)| (name, real(costs)));
    let mut largest = largest_moves(parts, |base, now| now - base);
    let min = (largest.first()).map_or(0.0, |it| (it.now - it.base) / 100.0);
    largest.retain(|it| it.now - it.base > min);
    largest
}

fn real(costs: Pair<u64>) -> Pair<f64> {
    costs.map(|cost| cost as f64)
}

impl Measurement {
    /// The measurement of a cost, of which less is better.
    pub fn new(metric: Metric, costs: Pair<u64>) -> Self {
        Self::with_objective(metric, Objective::Minimize, real(costs))
    }

    pub(super) fn with_objective(metric: Metric, objective: Objective, values: Pair<f64>) -> Self {
        let ([base, now], change_percent) = (values, change(values));
        let is_noise = metric == Metric::MemoryKb && now <= base + MEMORY_NOISE_KB;
        let loss_percent = objective.loss(0.0, change_percent);
        let status = match metric.allowance() {
            None => Status::Informational,
            Some(allowed) if loss_percent <= allowed || is_noise => Status::Passed,
            Some(_) => Status::Failed,
        };
        Self {
            metric,
            objective,
            base,
            now,
            change_percent,
            spread_percent: None,
            status,
            reason: None,
            cases: Vec::new(),
            functions: Vec::new(),
            head_to_head: None,
        }
    }

    /// The change is the median of the rounds' own changes: a busy moment slows both sides of a pair.
    pub(super) fn paired(metric: Metric, rounds: &[Pair<u64>]) -> Self {
        let mut changes: Vec<_> = rounds.iter().copied().map(real).map(change).collect();
        changes.sort_by(f64::total_cmp);
        let last = changes.len() - 1;
        Self {
            change_percent: changes[last / 2].midpoint(changes[last.div_ceil(2)]),
            spread_percent: Some([changes[0], changes[last]]),
            ..Self::new(metric, medians(rounds))
        }
    }

    pub fn accept(&mut self, trade_off: &TradeOff) {
        let loss_percent = self.objective.loss(0.0, self.change_percent);
        let is_covered = trade_off.metric == self.metric && loss_percent <= trade_off.percent;
        if self.has_failed() && is_covered {
            (self.status, self.reason) = (Status::Accepted, Some(trade_off.reason.clone()));
        }
    }

    pub(super) fn grew_in_every_round(&self) -> bool {
        self.spread_percent.is_some_and(|[min, _]| min > 0.0)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.status == Status::Failed
    }
}

fn change([base, now]: Pair<f64>) -> f64 {
    if base == now {
        return 0.0;
    }
    100.0 * (now - base) / base.abs()
}

pub(super) fn medians(pairs: &[Pair<u64>]) -> Pair<u64> {
    [0, 1].map(|side| {
        let mut values: Vec<_> = pairs.iter().map(|pair| pair[side]).collect();
        values.sort_unstable();
        values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_metric_fails_just_past_its_allowance() {
        for (metric, base, max) in [
            (Metric::Instructions, 1_000_000, 1_030_000),
            (Metric::MemoryKb, 50_000, 55_000),
            (Metric::MemoryKb, 2_000, 2_256),
            (Metric::Score, 5_305, 5_305),
            (Metric::Score, 0, 0),
        ] {
            assert_eq!(Measurement::new(metric, [base, max]).status, Status::Passed);
            assert_eq!(
                Measurement::new(metric, [base, max + 1]).status,
                Status::Failed
            );
        }
        assert_eq!(
            Measurement::new(Metric::CpuUs, [1, 100]).status,
            Status::Informational
        );
    }

    #[test]
    fn a_trade_off_covers_only_its_metric_and_its_size() {
        let status = |metric, percent| {
            let (problem, reason) = (String::new(), String::new());
            let mut measurement = Measurement::new(Metric::Instructions, [100, 108]);
            measurement.accept(&TradeOff {
                problem,
                metric,
                percent,
                reason,
            });
            measurement.status
        };
        assert_eq!(status(Metric::Instructions, 8.0), Status::Accepted);
        assert_eq!(status(Metric::Instructions, 7.9), Status::Failed);
        assert_eq!(status(Metric::Score, 50.0), Status::Failed);
    }

    #[test]
    fn a_trade_off_limits_the_fall_of_a_score_to_maximize() {
        for (now, status) in [(-101.0, Status::Accepted), (-110.0, Status::Failed)] {
            let mut score =
                Measurement::with_objective(Metric::Score, Objective::Maximize, [-100.0, now]);
            score.accept(&TradeOff {
                problem: String::new(),
                metric: Metric::Score,
                percent: 5.0,
                reason: String::new(),
            });
            assert_eq!(score.status, status);
        }
    }

    #[test]
    fn timings_are_compared_round_by_round() {
        let measurement = Measurement::paired(Metric::CpuUs, &[[100, 110], [400, 440], [200, 100]]);
        assert_eq!((measurement.base, measurement.now), (200.0, 110.0));
        assert_eq!(
            (measurement.change_percent, measurement.spread_percent),
            (10.0, Some([-50.0, 10.0]))
        );
    }
}
