//! Runs both programs on every case: once to check, in pairs to time, and once to count.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use itertools::{Itertools, iproduct};
use judge_runner::{Program, Run};

use super::comparison::Comparison;
use super::count::{self, Count};
use super::measurement::{Pair, medians};
use super::scores;
use super::totals::{Sample, Totals};
use crate::check::PreparedCase;
use crate::parallel;
use crate::problem::{Case, Problem};

/// Makes our solvers stop on counted work alone.
const NO_CLOCK: &str = "PUZZLE_NO_CLOCK";
/// A benchmark measures a program and does not judge its limits, so it gets at least this much memory.
const MEMORY_MB: u64 = 4096;
/// Cases are timed and then counted in batches of this size, which bounds the profiles in memory.
const BATCH: usize = 32;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

pub(crate) struct Benchmark {
    pub rounds: usize,
    pub time_limit: Option<Duration>,
    pub counts_instructions: bool,
    /// How many runs may be checked or counted at once. Timed runs always take turns.
    pub jobs: usize,
}

impl Benchmark {
    pub fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT)
    }

    /// Compares only the scores, under the problem's own limits.
    pub fn score(&self, problem: &Problem, programs: &Pair<Program>) -> Result<Comparison> {
        let (comparison, _) = scores::compare(problem, programs, self.jobs)?;
        let is_empty = comparison.measurements.is_empty() && comparison.has_passed();
        let name = &problem.name;
        ensure!(!is_empty, "{name} has no scores or points to compare");
        Ok(comparison)
    }

    /// Compares the scores and the costs. This replaces the problem's limits with generous ones.
    pub fn run(&self, problem: &mut Problem, programs: Pair<Program>) -> Result<Comparison> {
        require_plain_streams(problem)?;
        problem.limits.time = self.time_limit();
        problem.limits.memory_mb = problem.limits.memory_mb.max(MEMORY_MB);
        let session = Session {
            problem,
            is_one_program: programs[0] == programs[1],
            programs: programs.map(|program| program.env(NO_CLOCK, "1")),
        };
        // These runs also warm the caches for the timed ones.
        let (mut comparison, answered) = scores::compare(problem, &session.programs, self.jobs)?;
        let mut totals = Totals::default();
        let bar = ProgressBar::new(answered.len() as u64);
        for batch in answered.chunks(BATCH) {
            let mut cases = Vec::new();
            for case in batch {
                let measured = session.time(case, self.rounds);
                cases.push(measured.with_context(|| session.place(case))?);
                bar.inc(1);
            }
            if self.counts_instructions {
                session.count(&mut cases, self.jobs)?;
            }
            for measured in cases {
                let varies = |side: usize| !measured.outputs.iter().map(|it| it[side]).all_equal();
                if varies(0) || varies(1) {
                    comparison.notes.push(format!(
                        "{}: the output changes from run to run, so the measurements may too",
                        measured.case.name
                    ));
                }
                totals.add(measured.sample, measured.counts);
            }
        }
        bar.finish_and_clear();
        let score = comparison.measurements.pop();
        totals.write_into(&mut comparison, session.is_one_program);
        comparison.measurements.extend(score);
        Ok(comparison)
    }
}

/// Counts and outputs are compared for programs that only read one stream and write another.
fn require_plain_streams(problem: &Problem) -> Result<()> {
    let any_case = |has: fn(&Case) -> bool| problem.cases.iter().any(has);
    let unsupported = if problem.interactor.is_some() {
        "is interactive"
    } else if problem.input_file.is_some()
        || problem.output_file.is_some()
        || any_case(|it| it.files.is_some())
    {
        "has named files"
    } else if any_case(|it| !it.arguments.is_empty()) {
        "gives its solution arguments"
    } else {
        return Ok(());
    };
    bail!(
        "{} {unsupported}, so only its scores can be compared (judge compare --score-only)",
        problem.name
    )
}

/// The two programs, with the problem that they solve.
struct Session<'a> {
    problem: &'a Problem,
    programs: Pair<Program>,
    /// Whether both sides are the same program, so that one count serves both.
    is_one_program: bool,
}

/// A case that both sides answered.
struct MeasuredCase<'a> {
    case: &'a Case,
    sample: Sample,
    counts: Option<Pair<Count>>,
    /// A digest of each run's output.
    outputs: Vec<Pair<u64>>,
}

impl Session<'_> {
    fn place(&self, case: &Case) -> String {
        format!("{}, case {}", self.problem.name, case.name)
    }

    fn time<'a>(&self, case: &'a Case, rounds: usize) -> Result<MeasuredCase<'a>> {
        let prepared = self.problem.prepare(case)?;
        let (mut cpu_us, mut memory_kb, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for round in 0..rounds {
            let runs = self.run_pair(&prepared, round)?;
            for (run, program) in runs.iter().zip(&self.programs) {
                if let Some((verdict, why)) = run.failure() {
                    bail!("`{program}` answered once, but then was {verdict}: {why}");
                }
            }
            outputs.push(runs.each_ref().map(output_digest));
            cpu_us.push(runs.each_ref().map(|run| run.cpu.as_micros() as u64));
            memory_kb.push(runs.map(|run| run.memory_kb));
        }
        let sample = Sample {
            name: case.name.clone(),
            cpu_us,
            memory_kb: medians(&memory_kb),
        };
        Ok(MeasuredCase {
            case,
            sample,
            counts: None,
            outputs,
        })
    }

    /// The sides take turns to go first.
    fn run_pair(&self, prepared: &PreparedCase, round: usize) -> Result<Pair<Run>> {
        let limits = self.problem.limits_for(prepared.case);
        let run = |turn: usize| {
            let program = &self.programs[(round + turn) % 2];
            let run = |program: &Program| Ok(program.run(prepared.input(), limits)?);
            self.problem.in_working_folder(prepared.case, program, run)
        };
        let mut runs = [run(0)?, run(1)?];
        runs.rotate_left(round % 2);
        Ok(runs)
    }

    /// Counts do not depend on what else runs, so they are made in parallel.
    fn count(&self, cases: &mut [MeasuredCase], jobs: usize) -> Result<()> {
        let programs = &self.programs[usize::from(self.is_one_program)..];
        let runs = iproduct!(cases.iter().map(|measured| measured.case), programs).collect_vec();
        let counts = parallel::each_on(jobs, &runs, |&(case, program)| {
            let (prepared, limits) = (self.problem.prepare(case)?, self.problem.limits_for(case));
            let count = |program: &Program| count::count(program, prepared.input(), limits);
            let (count, run) = (self.problem.in_working_folder(case, program, count))
                .with_context(|| format!("{}: cannot count `{program}`", self.place(case)))?;
            Ok((count, output_digest(&run)))
        })?;
        for (measured, counts) in cases.iter_mut().zip(counts.chunks(programs.len())) {
            let sides = [&counts[0], &counts[counts.len() - 1]];
            measured.outputs.push(sides.map(|(_, output)| *output));
            measured.counts = Some(sides.map(|(count, _)| count.clone()));
        }
        Ok(())
    }
}

fn output_digest(run: &Run) -> u64 {
    let mut hasher = DefaultHasher::new();
    run.stdout.hash(&mut hasher);
    hasher.finish()
}
