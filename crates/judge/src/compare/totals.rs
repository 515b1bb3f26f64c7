//! Adds up the cases' instructions, times and memory for one problem.

use std::collections::BTreeMap;

use judge_rules::text;

use super::comparison::Comparison;
use super::count::{Count, Profile};
use super::measurement::{Measurement, Metric, Pair, largest_growths, medians};

/// What both sides did on a case that both answered.
pub(super) struct Sample {
    pub name: String,
    /// One pair for each round.
    pub cpu_us: Vec<Pair<u64>>,
    pub memory_kb: Pair<u64>,
}

#[derive(Default)]
pub(super) struct Totals {
    samples: Vec<Sample>,
    /// The instructions of each case that was counted on both sides, and all their profiles in one.
    counted: Vec<(String, Pair<u64>)>,
    profiles: Pair<Profile>,
    /// The other cases, by side and cause.
    withheld: BTreeMap<(&'static str, &'static str), Vec<String>>,
}

impl Totals {
    pub fn add(&mut self, sample: Sample, counts: Option<Pair<Count>>) {
        let name = sample.name.clone();
        match counts {
            Some([Ok(base), Ok(now)]) => {
                self.counted.push((name, [base.total(), now.total()]));
                self.profiles[0].add(&base);
                self.profiles[1].add(&now);
            }
            Some([_, Err(cause)]) => self.withhold("now", cause, name),
            Some([Err(cause), _]) => self.withhold("in the base", cause, name),
            None => {}
        }
        self.samples.push(sample);
    }

    fn withhold(&mut self, side: &'static str, cause: &'static str, case: String) {
        self.withheld.entry((side, cause)).or_default().push(case);
    }

    pub fn write_into(&self, comparison: &mut Comparison, is_one_program: bool) {
        if self.samples.is_empty() {
            return;
        }
        for ((side, cause), cases) in &self.withheld {
            comparison.warnings.push(format!(
                "the count of instructions is withheld for {}, such as {}: {side} {cause}",
                text::count(cases.len(), "case"),
                cases[0]
            ));
        }
        let (instructions, cpu) = (self.instructions(), self.cpu());
        // An instruction count does not show cache misses and mispredicted branches.
        let is_explained = instructions.as_ref().is_some_and(Measurement::has_failed);
        if cpu.grew_in_every_round() && !is_explained && !is_one_program {
            comparison.warnings.push(format!(
                "slower in every round, by {:.1}% in the median, and no count shows it",
                cpu.change_percent
            ));
        }
        let measurements = [instructions, Some(cpu), Some(self.memory())];
        comparison
            .measurements
            .extend(measurements.into_iter().flatten());
    }

    fn instructions(&self) -> Option<Measurement> {
        (!self.counted.is_empty()).then(|| Measurement {
            functions: largest_growths(Profile::by_function(&self.profiles)),
            ..sum(Metric::Instructions, self.counted.clone())
        })
    }

    fn cpu(&self) -> Measurement {
        let round = |round| total(&self.by_case(|it| it.cpu_us[round]));
        let rounds: Vec<_> = (0..self.samples[0].cpu_us.len()).map(round).collect();
        Measurement {
            cases: largest_growths(self.by_case(|it| medians(&it.cpu_us))),
            ..Measurement::paired(Metric::CpuUs, &rounds)
        }
    }

    fn memory(&self) -> Measurement {
        let peak = |side: usize| self.samples.iter().map(|it| it.memory_kb[side]).max();
        Measurement {
            cases: largest_growths(self.by_case(|it| it.memory_kb)),
            ..Measurement::new(Metric::MemoryKb, [0, 1].map(|side| peak(side).unwrap_or(0)))
        }
    }

    fn by_case(&self, value: impl Fn(&Sample) -> Pair<u64>) -> Vec<(String, Pair<u64>)> {
        let named = |sample: &Sample| (sample.name.clone(), value(sample));
        self.samples.iter().map(named).collect()
    }
}

fn sum(metric: Metric, cases: Vec<(String, Pair<u64>)>) -> Measurement {
    let measurement = Measurement::new(metric, total(&cases));
    Measurement {
        cases: largest_growths(cases),
        ..measurement
    }
}

fn total(cases: &[(String, Pair<u64>)]) -> Pair<u64> {
    [0, 1].map(|side| cases.iter().map(|(_, values)| values[side]).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(cpu_us: &[Pair<u64>], instructions: Pair<u64>) -> Vec<String> {
        let mut totals = Totals::default();
        let sample = Sample {
            name: "one".into(),
            cpu_us: cpu_us.to_vec(),
            memory_kb: [1, 1],
        };
        totals.add(sample, None);
        totals.counted.push(("one".into(), instructions));
        let mut comparison = Comparison::new("problem");
        totals.write_into(&mut comparison, false);
        assert_eq!(comparison.has_passed(), instructions[1] <= instructions[0]);
        comparison.warnings
    }

    #[test]
    fn a_slowdown_in_every_round_that_the_count_misses_is_a_warning() {
        let slower = [[100, 101], [100, 120], [300, 330]];
        assert!(warnings(&slower, [100, 98])[0].starts_with("slower in every round, by 10.0%"));
        assert!(warnings(&slower, [100, 110]).is_empty());
        assert!(warnings(&[[100, 120], [100, 100], [100, 120]], [100, 98]).is_empty());
    }
}
