//! Runs both programs on every case: once to check, in pairs to time, and once to count.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;

use super::figure::medians;
use super::{Comparison, Figure, Metric, Pair, cachegrind};
use crate::check::Test;
use crate::problem::{Case, Problem};
use crate::process::{Limits, Program, Run};
use crate::{Grade, Verdict, parallel};

/// Makes our solvers stop on counted work alone.
const NO_CLOCK: &str = "PUZZLE_NO_CLOCK";
/// A race is about how slow a program is, so this stands in for a problem's smaller memory limit.
const MEMORY_MB: u64 = 4096;

pub(crate) struct Race {
    pub rounds: usize,
    pub time_limit: Duration,
    pub counts_instructions: bool,
}

/// What both sides did on a case that both answered.
struct Sample {
    scores: Pair<Option<u64>>,
    /// One pair for each round.
    cpu_us: Vec<Pair<u64>>,
    memory_kb: Pair<u64>,
    instructions: Pair<u64>,
}

impl Race {
    pub fn run(&self, problem: &Problem, programs: Pair<Program>) -> Result<Comparison> {
        let programs = programs.map(|program| program.env(NO_CLOCK, "1"));
        let mut limits = problem.limits;
        limits.time = self.time_limit;
        limits.memory_mb = limits.memory_mb.max(MEMORY_MB);
        let mut comparison = Comparison {
            problem: problem.name.clone(),
            cases: 0,
            figures: Vec::new(),
            failures: Vec::new(),
            notes: Vec::new(),
        };
        let mut samples = Vec::new();
        for case in ProgressBar::new(problem.cases.len() as u64).wrap_iter(problem.cases.iter()) {
            let sample = problem.prepare(case).and_then(|test| {
                let heat = Heat {
                    case,
                    test,
                    programs: &programs,
                    limits,
                };
                self.sample(&heat, &mut comparison)
            });
            samples
                .extend(sample.with_context(|| format!("{}, case {}", problem.name, case.name))?);
        }
        if let ([], [], [note, ..]) = (
            &samples[..],
            &comparison.failures[..],
            &comparison.notes[..],
        ) {
            bail!(
                "{}: the base answers no case, so there is nothing to compare; {note}",
                problem.name
            );
        }
        if !samples.is_empty() {
            (comparison.cases, comparison.figures) = (samples.len(), self.figures(&samples));
        }
        Ok(comparison)
    }

    /// Measures a case, or else says in the comparison why it is left out.
    fn sample(&self, heat: &Heat, comparison: &mut Comparison) -> Result<Option<Sample>> {
        let name = &heat.case.name;
        // This first pair also warms the caches, so it is not timed.
        let first = heat.run_pair(0)?;
        let [base, now] = heat.grade(&first)?;
        if !is_right(&now) {
            comparison
                .failures
                .push(format!("{name} is {} now: {}", now.verdict, now.message));
            return Ok(None);
        }
        if !is_right(&base) {
            comparison.notes.push(format!(
                "{name} is left out: the base is {}: {}",
                base.verdict, base.message
            ));
            return Ok(None);
        }

        let (mut cpu_us, mut memory_kb, mut varies) = (Vec::new(), Vec::new(), false);
        let mut watch =
            |runs: &Pair<Run>| varies |= (0..2).any(|side| runs[side].stdout != first[side].stdout);
        for round in 1..=self.rounds {
            let runs = heat.run_pair(round)?;
            for (run, program) in runs.iter().zip(heat.programs) {
                if let Some((verdict, why)) = run.failure() {
                    bail!("`{program}` answered once, but then was {verdict}: {why}");
                }
            }
            watch(&runs);
            cpu_us.push(runs.each_ref().map(|run| run.cpu.as_micros() as u64));
            memory_kb.push(runs.map(|run| run.memory_kb));
        }
        let mut instructions = [0, 0];
        if self.counts_instructions {
            let [(base, base_run), (now, now_run)] = heat.count()?;
            watch(&[base_run, now_run]);
            instructions = [base, now];
        }
        if varies {
            comparison.notes.push(format!(
                "{name}: the output changes from run to run, so the figures may too"
            ));
        }
        let (scores, memory_kb) = ([base.score, now.score], medians(&memory_kb));
        Ok(Some(Sample {
            scores,
            cpu_us,
            memory_kb,
            instructions,
        }))
    }

    fn figures(&self, samples: &[Sample]) -> Vec<Figure> {
        let total = |of: &dyn Fn(&Sample) -> Pair<u64>| {
            [0, 1].map(|side| samples.iter().map(|sample| of(sample)[side]).sum())
        };
        let rounds: Vec<_> = (0..self.rounds)
            .map(|round| total(&|it| it.cpu_us[round]))
            .collect();
        let peak = |side: usize| {
            samples
                .iter()
                .map(|it| it.memory_kb[side])
                .max()
                .unwrap_or(0)
        };
        let has_scores = samples.iter().any(|sample| sample.scores[0].is_some());
        let scores = total(&|it| it.scores.map(Option::unwrap_or_default));
        let figures = [
            (self.counts_instructions)
                .then(|| Figure::new(Metric::Instructions, total(&|it| it.instructions))),
            Some(Figure::paired(Metric::CpuUs, &rounds)),
            Some(Figure::new(Metric::MemoryKb, [0, 1].map(peak))),
            has_scores.then(|| Figure::new(Metric::Score, scores)),
        ];
        figures.into_iter().flatten().collect()
    }
}

fn is_right(grade: &Grade) -> bool {
    matches!(grade.verdict, Verdict::Accepted | Verdict::Partial)
}

/// Both programs, and one case.
struct Heat<'a> {
    case: &'a Case,
    test: Test<'a>,
    programs: &'a Pair<Program>,
    limits: Limits,
}

impl Heat<'_> {
    /// The sides take turns to go first.
    fn run_pair(&self, round: usize) -> Result<Pair<Run>> {
        let run =
            |turn: usize| self.programs[(round + turn) % 2].run(self.test.input(), self.limits);
        let mut runs = [run(0)?, run(1)?];
        runs.rotate_left(round % 2);
        Ok(runs)
    }

    fn grade(&self, runs: &Pair<Run>) -> Result<Pair<Grade>> {
        let grade = |side: usize| {
            let grade = self.test.grade(&runs[side], &self.programs[side])?;
            ensure!(grade.verdict != Verdict::JudgeError, "{}", grade.message);
            Ok(grade)
        };
        Ok([grade(0)?, grade(1)?])
    }

    /// Counts do not depend on what else runs, so both sides go at once.
    fn count(&self) -> Result<Pair<(u64, Run)>> {
        let (input, limits) = (self.test.input(), self.limits);
        let programs = self.programs;
        parallel::both(|side| {
            let program = &programs[side];
            cachegrind::count(program, input, limits)
                .with_context(|| format!("cannot count `{program}`"))
        })
    }
}
