//! Runs both programs on every case: once to check, in pairs to time, and once to count.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use itertools::iproduct;

use super::count::{self, Count};
use super::figure::medians;
use super::tally::{Sample, Tally};
use super::{Comparison, Pair};
use crate::check::{CheckResult, PreparedCase};
use crate::problem::{Case, Problem};
use crate::process::{Limits, Program, Run};
use crate::{Verdict, parallel};

/// Makes our solvers stop on counted work alone.
const NO_CLOCK: &str = "PUZZLE_NO_CLOCK";
/// A race is about how slow a program is, so this stands in for a problem's smaller memory limit.
const MEMORY_MB: u64 = 4096;
/// So many cases are timed before they are counted together. Their profiles are held meanwhile.
const BATCH: usize = 32;

pub(crate) struct Race {
    pub rounds: usize,
    pub time_limit: Duration,
    pub counts_instructions: bool,
}

impl Race {
    pub fn run(&self, problem: &Problem, programs: Pair<Program>) -> Result<Comparison> {
        require_plain_streams(problem)?;
        let mut limits = problem.limits;
        limits.time = self.time_limit;
        limits.memory_mb = limits.memory_mb.max(MEMORY_MB);
        let track = Track {
            problem,
            is_one_program: programs[0] == programs[1],
            programs: programs.map(|program| program.env(NO_CLOCK, "1")),
            limits,
        };
        let mut comparison = Comparison::new(&problem.name);
        let mut tally = Tally::default();
        let bar = ProgressBar::new(problem.cases.len() as u64);
        for batch in problem.cases.chunks(BATCH) {
            let mut heats = Vec::new();
            for case in batch {
                let heat = track.time(case, self.rounds, &mut comparison);
                heats.extend(heat.with_context(|| track.place(case))?);
                bar.inc(1);
            }
            if self.counts_instructions {
                track.count(&mut heats)?;
            }
            for heat in heats {
                if heat.varies {
                    comparison.notes.push(format!(
                        "{}: the output changes from run to run, so the figures may too",
                        heat.case.name
                    ));
                }
                tally.add(heat.sample, heat.counts);
            }
        }
        bar.finish_and_clear();
        tally.sum_up(&mut comparison, track.is_one_program);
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
    let obstacle = if problem.interactor.is_some() {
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
        "{} {obstacle}, which a comparison does not support",
        problem.name
    )
}

/// Both programs, and what they run on.
struct Track<'a> {
    problem: &'a Problem,
    programs: Pair<Program>,
    /// Then one count serves both sides.
    is_one_program: bool,
    limits: Limits,
}

/// A case that both sides answered.
struct Heat<'a> {
    case: &'a Case,
    sample: Sample,
    counts: Option<Pair<Count>>,
    first_outputs: Pair<u64>,
    varies: bool,
}

impl Track<'_> {
    fn place(&self, case: &Case) -> String {
        format!("{}, case {}", self.problem.name, case.name)
    }

    /// Checks and times a case, or else says in the comparison why it is left out.
    fn time<'a>(
        &self,
        case: &'a Case,
        rounds: usize,
        comparison: &mut Comparison,
    ) -> Result<Option<Heat<'a>>> {
        let (name, test) = (&case.name, self.problem.prepare(case)?);
        // This first pair also warms the caches, so it is not timed.
        let first = self.run_pair(&test, 0)?;
        let [base, now] = self.grade(&test, &first)?;
        if !is_right(&now) {
            let failure = format!("{name} is {} now: {}", now.verdict, now.message);
            comparison.failures.push(failure);
            return Ok(None);
        }
        if !is_right(&base) {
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
        Ok(Some(Heat {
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

    fn grade(&self, test: &PreparedCase, runs: &Pair<Run>) -> Result<Pair<CheckResult>> {
        let grade = |side: usize| {
            let mut grade = test.check_run(&runs[side], &self.programs[side])?;
            grade.scale_points(test.case.max_points)?;
            ensure!(grade.verdict != Verdict::JudgeError, "{}", grade.message);
            Ok(grade)
        };
        Ok([grade(0)?, grade(1)?])
    }

    /// Counts do not depend on what else runs, so they take every processor.
    fn count(&self, heats: &mut [Heat]) -> Result<()> {
        let programs = &self.programs[usize::from(self.is_one_program)..];
        let jobs: Vec<_> = iproduct!(heats.iter().map(|heat| heat.case), programs).collect();
        let counts = parallel::each(&jobs, |&(case, program)| {
            let test = self.problem.prepare(case)?;
            let (count, run) = count::count(program, test.input(), self.limits)
                .with_context(|| format!("{}: cannot count `{program}`", self.place(case)))?;
            Ok((count, output_digest(&run)))
        })?;
        for (heat, counts) in heats.iter_mut().zip(counts.chunks(programs.len())) {
            let sides = [&counts[0], &counts[counts.len() - 1]];
            heat.varies |= sides.map(|(_, output)| *output) != heat.first_outputs;
            heat.counts = Some(sides.map(|(count, _)| count.clone()));
        }
        Ok(())
    }
}

fn is_right(grade: &CheckResult) -> bool {
    matches!(grade.verdict, Verdict::Accepted | Verdict::Partial)
}

fn output_digest(run: &Run) -> u64 {
    let mut hasher = DefaultHasher::new();
    run.stdout.hash(&mut hasher);
    hasher.finish()
}
