//! One metric of a comparison, and the threshold that it has to stay within.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The base's value, then the new program's.
pub(crate) type Pair<T> = [T; 2];

/// Where the kernel maps a program decides how many of its pages count as resident. That moves a
/// median by up to this much, which for a tiny process is more than the allowed percentage.
const MEMORY_NOISE_KB: u64 = 256;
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
    /// The growth allowed, in percent. The other metrics never fail a comparison.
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
    pub(super) base: u64,
    pub(super) now: u64,
    /// Infinite, which JSON writes as `null`, if the base is 0 and the value now is not.
    pub(super) change_percent: f64,
    /// For paired timings, the smallest and the largest change of a round.
    pub(super) spread_percent: Option<[f64; 2]>,
    pub(super) status: Status,
    /// Why growth was accepted.
    pub(super) reason: Option<String>,
    pub(super) cases: Vec<Growth>,
    pub(super) functions: Vec<Growth>,
}

/// A case's or a function's part in a measurement.
#[derive(Serialize)]
pub(super) struct Growth {
    pub name: String,
    pub base: u64,
    pub now: u64,
    pub change_percent: f64,
}

/// The parts that grew most. One that grew by less than a hundredth of the largest growth is left out.
pub(super) fn largest_growths(parts: impl IntoIterator<Item = (String, Pair<u64>)>) -> Vec<Growth> {
    let growth = |[base, now]: Pair<u64>| now.saturating_sub(base);
    let parts = (parts.into_iter()).sorted_by_key(|(_, values)| Reverse(growth(*values)));
    let min = (parts.as_slice().first()).map_or(0, |(_, values)| growth(*values) / 100);
    let large = parts.take(MAX_LISTED).filter(|(_, it)| growth(*it) > min);
    let describe = |(name, [base, now]): (String, Pair<u64>)| Growth {
        name,
        base,
        now,
        change_percent: change([base, now]),
    };
    large.map(describe).collect()
}

impl Measurement {
    pub fn new(metric: Metric, [base, now]: Pair<u64>) -> Self {
        let change_percent = change([base, now]);
        let is_noise = metric == Metric::MemoryKb && now <= base + MEMORY_NOISE_KB;
        let status = match metric.allowance() {
            None => Status::Informational,
            Some(allowed) if change_percent <= allowed || is_noise => Status::Passed,
            Some(_) => Status::Failed,
        };
        Self {
            metric,
            base,
            now,
            change_percent,
            spread_percent: None,
            status,
            reason: None,
            cases: Vec::new(),
            functions: Vec::new(),
        }
    }

    /// The change is the median of the rounds' own changes: a busy moment slows both sides of a pair.
    pub(super) fn paired(metric: Metric, rounds: &[Pair<u64>]) -> Self {
        let mut changes: Vec<_> = rounds.iter().copied().map(change).collect();
        changes.sort_by(f64::total_cmp);
        let last = changes.len() - 1;
        Self {
            change_percent: changes[last / 2].midpoint(changes[last.div_ceil(2)]),
            spread_percent: Some([changes[0], changes[last]]),
            ..Self::new(metric, medians(rounds))
        }
    }

    pub fn accept(&mut self, trade_off: &TradeOff) {
        let is_covered =
            trade_off.metric == self.metric && self.change_percent <= trade_off.percent;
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

fn change([base, now]: Pair<u64>) -> f64 {
    if base == now {
        return 0.0;
    }
    100.0 * (now as f64 - base as f64) / base as f64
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
            (Metric::MemoryKb, 2_000, 2_000 + MEMORY_NOISE_KB),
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
    fn timings_are_compared_round_by_round() {
        let measurement = Measurement::paired(Metric::CpuUs, &[[100, 110], [400, 440], [200, 100]]);
        assert_eq!((measurement.base, measurement.now), (200, 110));
        assert_eq!(
            (measurement.change_percent, measurement.spread_percent),
            (10.0, Some([-50.0, 10.0]))
        );
    }
}
