//! Hunts for a case that a solution fails, and shrinks it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use judge_rules::{Difficulty, Generator};

use crate::problem::{Case, Problem};
use crate::process::{self, Program};
use crate::report::one_line;
use crate::run::CaseReport;
use crate::{Puzzle, Verdict, saved, text};

const DEFAULT_CASES: usize = 1000;
const DEFAULT_TIME: Duration = Duration::from_secs(60);
const SHRINKING_TIME: Duration = Duration::from_secs(60);
/// A larger case is saved, but not printed.
const PRINTED_BYTES: usize = 2000;

/// A solution, set up to be judged on one generated case after another.
pub(crate) struct Hunt {
    pub puzzle: Puzzle,
    pub problem: Problem,
    pub solution: Program,
    pub first_seed: u64,
    pub cases: Option<usize>,
    pub time: Option<Duration>,
}

/// A case, and how the solution failed it.
pub(crate) struct Failure {
    input: String,
    report: CaseReport,
}

impl Hunt {
    /// The first failure, shrunk, and a name for it.
    pub fn run(&self, kinds: &[String]) -> Result<Option<(String, Failure)>> {
        let generators = self.generators(kinds)?;
        self.solution.require_found()?;
        let progress = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template("{spinner} {elapsed} {msg}")?)
            .with_finish(ProgressFinish::AndClear);
        let say = |line: &str| progress.suspend(|| writeln!(io::stdout(), "{line}"));
        let mut tried = 0;
        for (kind @ Generator { name, .. }, seed) in self.schedule(&generators) {
            tried += 1;
            progress.set_message(format!("case {tried}: {name} {seed}"));
            let Some(failure) = self.try_case(kind.make(seed))? else {
                continue;
            };
            let how = failure.summary();
            say(&format!(
                "case {tried} (--kind {name} --seed {seed}) fails: {how}"
            ))?;
            if kind.difficulty == Difficulty::MayHaveNoAnswer {
                say("(a case of this kind may have no answer)")?;
            }
            let name = format!("{}-{name}-{seed}", self.puzzle);
            return Ok(Some((name, self.shrink(failure, &progress)?)));
        }
        say(&format!("no failure in {}", text::count(tried, "case")))?;
        Ok(None)
    }

    /// The kinds that were asked for, or else the routine ones.
    fn generators(&self, kinds: &[String]) -> Result<Vec<Generator>> {
        let puzzle = self.puzzle;
        if !kinds.is_empty() {
            return puzzle.generators_named(kinds).map_err(Error::msg);
        }
        let mut routine = puzzle.generators();
        routine.retain(|kind| kind.difficulty == Difficulty::Routine);
        ensure!(
            !routine.is_empty(),
            "{puzzle} has no routine kind of case: name one with --kind"
        );
        Ok(routine)
    }

    /// Each kind in turn with each seed in turn, until the cases or the time are used up.
    fn schedule<'a, K>(&self, kinds: &'a [K]) -> impl Iterator<Item = (&'a K, u64)> {
        let (cases, time) = match (self.cases, self.time) {
            (None, None) => (DEFAULT_CASES, DEFAULT_TIME),
            (cases, time) => (cases.unwrap_or(usize::MAX), time.unwrap_or(Duration::MAX)),
        };
        let start = Instant::now();
        let seeds = (0..).map(|round| self.first_seed.wrapping_add(round));
        let rounds = seeds.flat_map(move |seed| kinds.iter().map(move |kind| (kind, seed)));
        rounds
            .take(cases)
            .take_while(move |_| start.elapsed() < time)
    }

    /// `None` if the solution passes, or if the case proves to have no answer.
    fn try_case(&self, input: String) -> Result<Option<Failure>> {
        let scratch = process::scratch_folder()?;
        let case = Case::new("", scratch.path().join("case.in"), None);
        fs::write(&case.input, &input)?;
        let report = self.problem.judge(&case, &self.solution);
        if report.verdict == Verdict::JudgeError {
            let has_no_answer = self.puzzle.refute(input.as_bytes()).is_some();
            ensure!(has_no_answer, report.message);
            return Ok(None);
        }
        Ok((!report.is_accepted()).then_some(Failure { input, report }))
    }

    /// Takes the first simpler case that gets the same verdict, until there is none or time is up.
    fn shrink(&self, mut failure: Failure, progress: &ProgressBar) -> Result<Failure> {
        let start = Instant::now();
        loop {
            progress.set_message(format!("shrinking: {} bytes", failure.input.len()));
            let candidates = self.puzzle.smaller(&failure.input);
            let same = candidates
                .take_while(|_| start.elapsed() < SHRINKING_TIME)
                .filter_map(|input| self.try_case(input).transpose())
                .filter_ok(|next| next.report.verdict == failure.report.verdict)
                .next();
            match same {
                Some(simpler) => failure = simpler?,
                None => return Ok(failure),
            }
        }
    }
}

impl Failure {
    fn summary(&self) -> String {
        format!("{} {}", self.report.verdict, one_line(&self.report.message))
    }

    /// Shows the case, saves it in `folder`, and says how to `repeat` it.
    pub fn conclude(
        &self,
        folder: &Path,
        name: &str,
        repeat: impl Fn(&Path) -> Program,
    ) -> Result<()> {
        let mut out = io::stdout().lock();
        writeln!(out, "shrunk, it fails with: {}\n", self.summary())?;
        if self.input.len() <= PRINTED_BYTES {
            writeln!(out, "{}", self.input)?;
        }
        let is_free =
            |path: &PathBuf| fs::read(path).map_or(true, |it| it == self.input.as_bytes());
        let numbered = (2..).map(|number| format!("{name}-{number}.in"));
        let names = [format!("{name}.in")].into_iter().chain(numbered);
        let path = names.map(|name| folder.join(name)).find(is_free);
        let path = path.expect("the names are endless");
        saved::write_new(&path, &self.input)?;
        let advice = format!(
            "Saved as {}. To repeat it:\n{}",
            path.display(),
            repeat(&path)
        );
        Ok(writeln!(out, "{}", text::printable(&advice))?)
    }
}
