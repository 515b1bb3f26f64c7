//! Searches for a generated case that a solution fails, and shrinks it if the puzzle is built in.

mod generator;

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use judge_rules::{Puzzle, Verdict, text};
use judge_runner::Program;

use self::generator::puzzle_of;
use crate::output;
use crate::problem::{Case, Checker, Convention, Problem};
use crate::run::{CaseReport, answers};
use crate::warning::warn;

pub(crate) use generator::CaseGenerator;

const DEFAULT_CASES: usize = 1000;
const DEFAULT_TIME: Duration = Duration::from_secs(60);
const SHRINKING_TIME: Duration = Duration::from_secs(60);
/// A larger shrunk case is saved, but not printed.
const PRINTED_BYTES: usize = 2000;

/// A solution, set up to be judged on one generated case after another.
pub(crate) struct StressTest {
    pub problem: Problem,
    pub solution: Program,
    /// Gives the answers.
    pub reference: Option<Program>,
    pub first_seed: u64,
    pub cases: Option<usize>,
    pub time: Option<Duration>,
    /// Whether there is a reference, and all of its answers so far were empty.
    pub is_reference_silent: Cell<bool>,
}

/// A case, and how the solution failed it.
pub(crate) struct Failure {
    name: String,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
    report: CaseReport,
}

impl StressTest {
    /// Shows and returns the first failure.
    pub fn run(&self, generators: &[CaseGenerator]) -> Result<Option<Failure>> {
        self.require_fitting_reference()?;
        let progress = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template("{spinner} {elapsed} {msg}")?)
            .with_finish(ProgressFinish::AndClear);
        let print = |line: &str| progress.suspend(|| writeln!(io::stdout(), "{line}"));
        let (mut tried, mut different, hasher) = (0, HashSet::new(), RandomState::new());
        for (generator, seed) in self.schedule(generators) {
            tried += 1;
            let case = format!("case {tried} ({})", generator.options(seed));
            progress.set_message(case.clone());
            let input = generator.make(seed, answers::generous_limits(self.problem.limits))?;
            different.insert(hasher.hash_one(&input));
            let Some(mut failure) = self.try_case(input).context(case.clone())? else {
                continue;
            };
            if self.is_reference_silent.get() {
                warn(format_args!("so far the reference {}", answers::SILENCE));
            }
            print(&format!("{case} fails: {}", failure.summary()))?;
            if generator.may_have_no_answer() {
                print("(a case of this kind may have no answer)")?;
            }
            if let Some(puzzle) = puzzle_of(&self.problem) {
                failure = self.shrink(puzzle, failure, &progress)?;
                print(&format!("shrunk, it fails with: {}\n", failure.summary()))?;
                if failure.input.len() <= PRINTED_BYTES {
                    print(&text::printable(&text::decode(&failure.input)))?;
                }
            } else {
                print(&failure.report.explanation)?;
            }
            failure.name = generator.file_stem(&self.problem, seed);
            return Ok(Some(failure));
        }
        ensure!(
            !self.is_reference_silent.get() || tried == 0,
            "the reference {}",
            answers::SILENCE
        );
        print(&format!("no failure in {}", text::count(tried, "case")))?;
        if different.len() <= tried / 2 {
            let count = text::count(different.len(), "different case");
            warn(format_args!(
                "that was only {count}: does the generator use its seed?"
            ));
        }
        Ok(None)
    }

    fn require_fitting_reference(&self) -> Result<()> {
        match (
            &self.problem.checker,
            self.reference.is_some(),
            self.problem.interactor.is_some(),
        ) {
            (_, true, true) => bail!("an interactive problem has no use for --ref"),
            (Checker::Tokens(_), false, _) => {
                bail!("give --ref COMMAND, for answers to compare with")
            }
            (Checker::External(checker), false, false)
                if !matches!(checker.convention, Convention::AtCoder) =>
            {
                warn("without --ref, the checker sees an empty answer")
            }
            _ => {}
        }
        Ok(())
    }

    /// Each generator in turn with each seed in turn, until the cases or the time are used up.
    fn schedule<'a>(
        &self,
        generators: &'a [CaseGenerator],
    ) -> impl Iterator<Item = (&'a CaseGenerator, u64)> {
        let (cases, time) = match (self.cases, self.time) {
            (None, None) => (DEFAULT_CASES, DEFAULT_TIME),
            (cases, time) => (cases.unwrap_or(usize::MAX), time.unwrap_or(Duration::MAX)),
        };
        let start = Instant::now();
        let seeds = (0..).map(|round| self.first_seed.wrapping_add(round));
        let rounds =
            seeds.flat_map(move |seed| generators.iter().map(move |generator| (generator, seed)));
        rounds
            .take(cases)
            .take_while(move |_| start.elapsed() < time)
    }

    /// `None` if the solution passes, or if the case proves to have no answer.
    fn try_case(&self, input: Vec<u8>) -> Result<Option<Failure>> {
        let outcome = self.judge(&input);
        let prove = |puzzle: Puzzle| puzzle.prove_unsolvable(&input);
        if outcome.is_err() && puzzle_of(&self.problem).and_then(prove).is_some() {
            return Ok(None);
        }
        let (answer, report) = outcome?;
        let name = String::new();
        Ok((!report.is_accepted()).then_some(Failure {
            name,
            input,
            answer,
            report,
        }))
    }

    /// The reference's answer, and the solution's report. `JE` is an error.
    fn judge(&self, input: &[u8]) -> Result<(Option<Vec<u8>>, CaseReport)> {
        let (problem, scratch) = (&self.problem, judge_runner::scratch_folder()?);
        let mut case = Case::new("", scratch.path().join("case.in"), None);
        fs::write(&case.input, input)?;
        let ask =
            |model| problem.model_answer(&case, model, answers::generous_limits(problem.limits));
        let answer = self
            .reference
            .as_ref()
            .map(ask)
            .transpose()
            .context("the reference fails")?;
        if let Some(answer) = &answer {
            self.is_reference_silent
                .update(|it| it && answers::is_empty(answer));
            fs::write(case.answer.insert(scratch.path().join("case.ans")), answer)?;
        }
        let report = problem.judge_and_explain(&case, &self.solution, true);
        ensure!(report.verdict != Verdict::JudgeError, report.message);
        Ok((answer, report))
    }

    /// Takes the first simpler case that gets the same verdict, until there is none or time is up.
    fn shrink(
        &self,
        puzzle: Puzzle,
        mut failure: Failure,
        progress: &ProgressBar,
    ) -> Result<Failure> {
        let start = Instant::now();
        loop {
            progress.set_message(format!("shrinking: {} bytes", failure.input.len()));
            let same = (puzzle.shrink(&text::decode(&failure.input)))
                .take_while(|_| start.elapsed() < SHRINKING_TIME)
                .filter_map(|input| self.try_case(input.into()).transpose())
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
        format!(
            "{} {}",
            self.report.verdict,
            text::one_line(&self.report.message)
        )
    }

    /// Saves the case in `folder`, never over another, and says how to `repeat` it.
    pub fn save(&self, folder: &Path, repeat: impl Fn(&Path) -> Program) -> Result<()> {
        let files = |stem: &String| {
            let file = |extension| folder.join(format!("{stem}.{extension}"));
            [
                (file("in"), Some(&self.input)),
                (file("ans"), self.answer.as_ref()),
            ]
        };
        let stems = (2..).map(|number| format!("{}-{number}", self.name));
        let stems = [self.name.clone()].into_iter().chain(stems);
        let mut free = stems.map(|stem| files(&stem)).filter(|files| {
            // An existing answer file must match, or the repeated run would be judged by the wrong answer.
            let fits = |(file, ours): &(PathBuf, Option<&Vec<u8>>)| {
                fs::read(file).ok().is_none_or(|held| Some(&held) == *ours)
            };
            files.iter().all(fits)
        });
        let files = free.next().expect("the names are endless");
        for (file, bytes) in files.iter().rev() {
            bytes
                .map(|bytes| output::write_new(file, bytes))
                .transpose()?;
        }
        let case = &files[0].0;
        let advice = format!(
            "Saved as {}. To repeat it:\n{}",
            case.display(),
            repeat(case)
        );
        Ok(writeln!(io::stdout(), "{}", text::printable(&advice))?)
    }
}
