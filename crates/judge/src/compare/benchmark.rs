//! Runs both programs on every case: once to check, in pairs to time, and once to count.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use itertools::iproduct;
use judge_rules::Verdict;
use judge_runner::{Limits, Program, Run};

use super::comparison::Comparison;
use super::count::{self, Count};
use super::measurement::{Pair, medians};
use super::totals::{Sample, Totals};
use crate::check::{CheckResult, PreparedCase};
use crate::parallel;
use crate::problem::{Case, Problem};

/// Makes our solvers stop on counted work alone.
const NO_CLOCK: &str = "PUZZLE_NO_CLOCK";
/// A benchmark measures a program and does not judge its limits, so it gets at least this much memory.
const MEMORY_MB: u64 = 4096;
/// Cases are timed and then counted in batches of this size, which bounds the profiles in memory.
const BATCH: usize = 32;

pub(crate) struct Benchmark {
    pub rounds: usize,
    pub time_limit: Duration,
    pub counts_instructions: bool,
}

impl Benchmark {
    pub fn run(&self, problem: &Problem, programs: Pair<Program>) -> Result<Comparison> {
        require_plain_streams(problem)?;
        let mut limits = problem.limits;
        limits.time = self.time_limit;
        limits.memory_mb = limits.memory_mb.max(MEMORY_MB);
        let session = Session {
            problem,
            is_one_program: programs[0] == programs[1],
            programs: programs.map(|program| program.env(NO_CLOCK, "1")),
            limits,
        };
        let mut comparison = Comparison::new(&problem.name);
        let mut totals = Totals::default();
        let bar = ProgressBar::new(problem.cases.len() as u64);
        for batch in problem.cases.chunks(BATCH) {
            let mut cases = Vec::new();
            for case in batch {
                let measured = session.time(case, self.rounds, &mut comparison);
                cases.extend(measured.with_context(|| session.place(case))?);
                bar.inc(1);
            }
            if self.counts_instructions {
                session.count(&mut cases)?;
            }
            for measured in cases {
                if measured.varies {
                    comparison.notes.push(format!(
                        "{}: the output changes from run to run, so the measurements may too",
                        measured.case.name
                    ));
                }
                totals.add(measured.sample, measured.counts);
            }
        }
        bar.finish_and_clear();
        totals.write_into(&mut comparison, session.is_one_program);
        if let (0, [], [note, ..]) = (
            comparison.cases,
            &comparison.failures[..],
            &comparison.notes[..],
        ) {
            bail!(
                "{}: the base answers no case, so there is nothing to compare; {note}",
                problem.name
            );
        }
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
        "{} {unsupported}, which a comparison does not support",
        problem.name
    )
}

/// The two programs, with the problem and the limits that they run under.
struct Session<'a> {
    problem: &'a Problem,
    programs: Pair<Program>,
    /// Whether both sides are the same program, so that one count serves both.
    is_one_program: bool,
    limits: Limits,
}

/// A case that both sides answered.
struct MeasuredCase<'a> {
    case: &'a Case,
    sample: Sample,
    counts: Option<Pair<Count>>,
    first_outputs: Pair<u64>,
    varies: bool,
}

impl Session<'_> {
    fn place(&self, case: &Case) -> String {
        format!("{}, case {}", self.problem.name, case.name)
    }

    /// Checks and times a case, or else says in the comparison why it is left out.
    fn time<'a>(
        &self,
        case: &'a Case,
        rounds: usize,
        comparison: &mut Comparison,
    ) -> Result<Option<MeasuredCase<'a>>> {
        let (name, test) = (&case.name, self.problem.prepare(case)?);
        // This first pair also warms the caches, so it is not timed.
        let first = self.run_pair(&test, 0)?;
        let [base, now] = self.check(&test, &first)?;
        if !is_valid(&now) {
            let failure = format!("{name} is {} now: {}", now.verdict, now.message);
            comparison.failures.push(failure);
            return Ok(None);
        }
        if !is_valid(&base) {
            comparison.notes.push(format!(
                "{name} is left out: the base is {}: {}",
                base.verdict, base.message
            ));
            return Ok(None);
        }

        let first_outputs = first.each_ref().map(output_digest);
        let (mut cpu_us, mut memory_kb, mut varies) = (Vec::new(), Vec::new(), false);
        for round in 1..=rounds {
            let runs = self.run_pair(&test, round)?;
            for (run, program) in runs.iter().zip(&self.programs) {
                if let Some((verdict, why)) = run.failure() {
                    bail!("`{program}` answered once, but then was {verdict}: {why}");
                }
            }
            varies |= runs.each_ref().map(output_digest) != first_outputs;
            cpu_us.push(runs.each_ref().map(|run| run.cpu.as_micros() as u64));
            memory_kb.push(runs.map(|run| run.memory_kb));
        }
        let sample = Sample {
            name: name.clone(),
            scores: [base.score, now.score],
            cpu_us,
            memory_kb: medians(&memory_kb),
        };
        Ok(Some(MeasuredCase {
            case,
            sample,
            counts: None,
            first_outputs,
            varies,
        }))
    }

    /// The sides take turns to go first.
    fn run_pair(&self, test: &PreparedCase, round: usize) -> Result<Pair<Run>> {
        let run = |turn: usize| self.programs[(round + turn) % 2].run(test.input(), self.limits);
        let mut runs = [run(0)?, run(1)?];
        runs.rotate_left(round % 2);
        Ok(runs)
    }

    fn check(&self, test: &PreparedCase, runs: &Pair<Run>) -> Result<Pair<CheckResult>> {
        let check = |side: usize| {
            let mut check = test.check_run(&runs[side], &self.programs[side])?;
            check.scale_points(test.case.max_points)?;
            ensure!(check.verdict != Verdict::JudgeError, "{}", check.message);
            Ok(check)
        };
        Ok([check(0)?, check(1)?])
    }

    /// Counts do not depend on what else runs, so they take every processor.
    fn count(&self, cases: &mut [MeasuredCase]) -> Result<()> {
        let programs = &self.programs[usize::from(self.is_one_program)..];
        let jobs: Vec<_> =
            iproduct!(cases.iter().map(|measured| measured.case), programs).collect();
        let counts = parallel::each(&jobs, |&(case, program)| {
            let test = self.problem.prepare(case)?;
            let (count, run) = count::count(program, test.input(), self.limits)
                .with_context(|| format!("{}: cannot count `{program}`", self.place(case)))?;
            Ok((count, output_digest(&run)))
        })?;
        for (measured, counts) in cases.iter_mut().zip(counts.chunks(programs.len())) {
            let sides = [&counts[0], &counts[counts.len() - 1]];
            measured.varies |= sides.map(|(_, output)| *output) != measured.first_outputs;
            measured.counts = Some(sides.map(|(count, _)| count.clone()));
        }
        Ok(())
    }
}

fn is_valid(check: &CheckResult) -> bool {
    matches!(check.verdict, Verdict::Accepted | Verdict::Partial)
}

fn output_digest(run: &Run) -> u64 {
    let mut hasher = DefaultHasher::new();
    run.stdout.hash(&mut hasher);
    hasher.finish()
}
