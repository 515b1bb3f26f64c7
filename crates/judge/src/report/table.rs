//! The table for people: a line for each case as the results come in, then a summary.

use std::io::{self, IsTerminal, Write};

use console::{Style, measure_text_width};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use judge_rules::Verdict;
use judge_rules::text::one_line;
use judge_runner::{Limits, Program};

use crate::problem::{Checker, Objective, Problem, total_score};
use crate::run::{CaseReport, Points, format_points, rounded};

pub(crate) struct Table {
    out: Box<dyn Write>,
    has_colour: bool,
    /// Draws on standard error, and only if that is a terminal.
    progress: ProgressBar,
    name_width: usize,
    has_scores: bool,
    has_points: bool,
}

impl Table {
    /// A table on standard output, or on standard error if a report has taken that.
    pub fn new(problems: &[Problem], on_stderr: bool) -> Self {
        let (is_terminal, out): (_, Box<dyn Write>) = match on_stderr {
            true => (io::stderr().is_terminal(), Box::new(io::stderr())),
            false => (io::stdout().is_terminal(), Box::new(io::stdout())),
        };
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let names = problems
            .iter()
            .flat_map(|problem| &problem.cases)
            .map(|case| one_line(&case.name));
        let widths = names.map(|name| measure_text_width(&name)).collect_vec();
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left");
        Self {
            out,
            has_colour: is_terminal
                && variable("NO_COLOR").is_empty()
                && variable("TERM") != "dumb",
            progress: ProgressBar::new(widths.len() as u64)
                .with_style(style.expect("a valid template")),
            name_width: widths.into_iter().fold("case".len(), usize::max),
            has_scores: false,
            has_points: false,
        }
    }

    pub fn heading(&mut self, problem: &Problem, solution: &Program) -> io::Result<()> {
        let Limits {
            time, memory_mb, ..
        } = problem.limits;
        let name = self.paint(Style::new().bold(), &one_line(&problem.name));
        let (seconds, command) = (
            time.as_micros() as f64 / 1e6,
            one_line(&solution.to_string()),
        );
        // A misspelt built-in problem gets the default checker too, so the heading names that checker.
        let how = match problem.checker {
            _ if problem.interactor.is_some() => ", interactive",
            Checker::Tokens(_) => ", word by word",
            _ => "",
        };
        self.print(&format!(
            "{name} ({seconds} s, {memory_mb} MB{how}): {command}"
        ))?;
        self.has_scores =
            problem.objective.is_some() || matches!(problem.checker, Checker::BuiltIn(..));
        self.has_points = problem.groups.is_some();
        let titles = ["CPU ms", "MB", "score", "ref", "points"].map(String::from);
        let titles = self.line("case", "   ", titles, "");
        self.print(&self.paint(Style::new().dim(), &titles))
    }

    pub fn row(&mut self, case: &CaseReport) -> io::Result<()> {
        let verdict = self.paint(colour(case.verdict), &format!("{:3}", case.verdict));
        let score = |score: Option<f64>| score.map_or(String::new(), |score| score.to_string());
        let numbers = [
            format!("{:.1}", case.cpu_ms),
            megabytes(case),
            score(case.score),
            score(case.reference.map(|score| score as f64)),
            case.points
                .map(|it| rounded(it.earned).to_string())
                .unwrap_or_default(),
        ];
        self.progress.inc(1);
        // Whether a checker gives points is not known until it does, so they may have no column.
        let mut message = one_line(&case.message);
        if let (Some(points), false) = (case.points, self.has_points) {
            let separator = if message.is_empty() { "" } else { "; " };
            message = format_points(points.earned, points.max) + separator + &message;
        }
        self.print(&self.line(&one_line(&case.name), &verdict, numbers, &message))?;
        (case.explanation.lines()).try_for_each(|line| self.print(&format!("    {line}")))
    }

    /// The groups' points, and the verdicts, the worst time and memory, and the scores of one problem.
    pub fn summary(
        &mut self,
        problem: &Problem,
        cases: &[CaseReport],
        points: Option<&Points>,
    ) -> io::Result<()> {
        for line in points.iter().flat_map(|points| points.group_lines()) {
            self.print(&format!("  {}", one_line(&line)))?;
        }
        let mut parts = vec![self.verdict_counts(cases)];
        let unjudged = problem.cases.len() - cases.len();
        parts.extend((unjudged > 0).then(|| format!("{unjudged} not run")));
        parts.extend(points.and_then(Points::total_text));
        if let Some(slowest) = cases.iter().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)) {
            let largest = cases
                .iter()
                .max_by_key(|case| case.memory_kb)
                .unwrap_or(slowest);
            parts.push(format!(
                "at most {:.1} ms and {} MB",
                slowest.cpu_ms,
                megabytes(largest)
            ));
        }
        parts.extend(scores(cases, problem.objective));
        self.print(&format!(
            "{}: {}\n",
            one_line(&problem.name),
            parts.join("; ")
        ))
    }

    /// The last line, when there were several problems.
    pub fn total(&mut self, cases: &[CaseReport]) -> io::Result<()> {
        self.print(&format!("in all: {}", self.verdict_counts(cases)))
    }

    fn verdict_counts(&self, cases: &[CaseReport]) -> String {
        let mut counts = cases.iter().counts_by(|case| case.verdict);
        let accepted = counts.remove(&Verdict::Accepted).unwrap_or(0);
        let style = if counts.is_empty() {
            Style::new().green()
        } else {
            Style::new().red()
        };
        let others = counts
            .into_iter()
            .sorted()
            .map(|(verdict, n)| format!(", {n} {verdict}"))
            .join("");
        self.paint(
            style.bold(),
            &format!("{accepted} of {} accepted{others}", cases.len()),
        )
    }

    fn line(&self, name: &str, verdict: &str, numbers: [String; 5], message: &str) -> String {
        let padding = " ".repeat(self.name_width.saturating_sub(measure_text_width(name)));
        let [cpu, memory, score, reference, points] = numbers;
        let points = if self.has_points {
            format!(" {points:>8}")
        } else {
            String::new()
        };
        let scores = if self.has_scores {
            format!(" {score:>10} {reference:>5}")
        } else {
            String::new()
        };
        let line =
            format!("  {name}{padding}  {verdict} {cpu:>8} {memory:>7}{scores}{points}  {message}");
        line.trim_end().into()
    }

    fn paint(&self, style: Style, text: &str) -> String {
        style
            .force_styling(self.has_colour)
            .apply_to(text)
            .to_string()
    }

    fn print(&mut self, line: &str) -> io::Result<()> {
        self.progress
            .suspend(|| self.out.write_all(format!("{line}\n").as_bytes()))
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}

fn colour(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => Style::new().green(),
        Verdict::Partial => Style::new().yellow(),
        Verdict::JudgeError => Style::new().magenta(),
        _ => Style::new().red(),
    }
}

fn megabytes(case: &CaseReport) -> String {
    format!("{:.1}", case.memory_kb as f64 / 1024.0)
}

/// Totals are compared only over the cases that have both a score and a reference.
fn scores(cases: &[CaseReport], objective: Option<Objective>) -> Option<String> {
    let pairs = cases
        .iter()
        .filter_map(|case| Some((case.score?, case.reference? as f64)));
    let pairs = pairs.collect_vec();
    if pairs.is_empty() {
        let scores = cases.iter().filter_map(|case| case.score);
        return Some(match scores.clone().minmax().into_option()? {
            (min, max) if min == max && objective.is_none() => format!("score {min}"),
            _ => format!("total score {}", total_score(scores)),
        });
    }
    let total = total_score(pairs.iter().map(|pair| pair.0));
    let reference = total_score(pairs.iter().map(|pair| pair.1));
    let is_no_worse = |pair: &&(f64, f64)| {
        objective
            .unwrap_or(Objective::Minimize)
            .loss(pair.1, pair.0)
            <= 0.0
    };
    let matched = pairs.iter().filter(is_no_worse).count();
    Some(format!(
        "score {total} against {reference}, no worse on {matched} of {}",
        pairs.len()
    ))
}
