//! Reads a verdict and points from an external checker's exit code, messages and feedback files.

use std::path::Path;

use anyhow::{Context, Result, bail};
use judge_rules::Verdict::{self, *};
use judge_rules::text;
use judge_runner::{Run, last_lines};

use super::result::{CasePoints, CheckResult};
use crate::problem::Case;
use crate::saved;

/// An interpreter exits with 1 or 2 when its script is missing or broken, and to testlib those codes mean a
/// wrong answer. These messages tell the two apart.
const BROKEN_SCRIPT: [&str; 11] = [
    "Traceback (most recent call last)",
    "SyntaxError: ",
    "IndentationError: ",
    ": can't open file ",
    ": cannot open ",
    ": Syntax error: ",
    ": syntax error near ",
    "Can't open perl script",
    "Exception in thread \"main\"",
    "Could not find or load main class",
    "\nNode.js v",
];

/// How testlib starts its line on standard error.
const REJECTIONS: [&str; 3] = ["wrong answer", "wrong output format", "unexpected eof"];
const OTHER_LINES: [&str; 4] = ["ok", "points ", "partially correct (", "FAIL "];

/// The first line that programming.in.th's checkers print. They always exit with 0.
const PRINTED_VERDICTS: [(&str, Verdict); 8] = [
    ("Correct", Accepted),
    ("Partially correct", Partial),
    ("Incorrect", WrongAnswer),
    ("Time Limit Exceeded", TimeLimit),
    ("Memory Limit Exceeded", MemoryLimit),
    ("Runtime Error", RuntimeError),
    ("Signal Error", RuntimeError),
    ("Judge Error", JudgeError),
];

/// `output` is the solution's output, which the checker may quote in its message.
pub(super) fn testlib(run: &Run, output: &[u8]) -> Result<CheckResult> {
    let starts = |line: &str, words: &[&str]| words.iter().any(|it| line.starts_with(it));
    let is_verdict = |line: &&str| starts(line, &REJECTIONS) || starts(line, &OTHER_LINES);
    let line = run.stderr.lines().find(is_verdict).unwrap_or_default();
    let is_rejection = starts(line, &REJECTIONS);
    let is_broken = || {
        let output = String::from_utf8_lossy(output);
        let is_own = |words: &&str| run.stderr.contains(words) && !output.contains(words.trim());
        !is_rejection && BROKEN_SCRIPT.iter().any(is_own)
    };
    let (code, percent) = (run.exit_code(), partial_percent(line));
    // `_pc(n)` exits with n, or with 50 more in a build for TESTSYS.
    let is_partial =
        percent.is_some_and(|n| [0, 7, n % 256, (n + 50) % 256].map(Some).contains(&code));
    let (verdict, points) = match code {
        _ if is_partial => (Partial, percent.map(|n| percentage(n.into()))),
        Some(0) if is_rejection || line.starts_with("FAIL ") => {
            bail!("the checker exits with 0, yet says: {line}")
        }
        Some(0) => {
            return Ok(printed_verdict(run).unwrap_or(CheckResult::new(Accepted, message(run))));
        }
        // These mean a wrong answer, a presentation error, extra output and an early end.
        Some(1 | 2 | 4 | 8) if !is_broken() => (WrongAnswer, None),
        Some(7) => {
            let points = line.strip_prefix("points ").and_then(first_number);
            (Partial, points.map(unscaled))
        }
        _ => bail!("the checker failed: {}", run.crash().unwrap_or_default()),
    };
    Ok(CheckResult::new(verdict, message(run)).with_points(points))
}

fn unscaled(points: f64) -> CasePoints {
    CasePoints::new(points, None)
}

fn percentage(points: f64) -> CasePoints {
    CasePoints::new(points, Some(100.0))
}

fn partial_percent(line: &str) -> Option<i32> {
    let (number, _) = line.strip_prefix("partially correct (")?.split_once(')')?;
    number.parse::<u16>().ok().map(Into::into)
}

fn first_number(text: &str) -> Option<f64> {
    let number = text.split_whitespace().next()?.parse().ok();
    number.filter(|number: &f64| number.is_finite())
}

fn printed_verdict(run: &Run) -> Option<CheckResult> {
    let printed = text::decode(&run.stdout);
    let mut lines = printed.trim().lines().map(str::trim);
    let first = lines.next()?;
    let (_, verdict) = PRINTED_VERDICTS
        .iter()
        .find(|it| it.0.eq_ignore_ascii_case(first))?;
    let points = lines.next().and_then(first_number).map(percentage);
    Some(CheckResult::new(*verdict, last_lines(&printed)).with_points(points))
}

const SCORE: &str = "score.txt";
const MULTIPLIER: &str = "score_multiplier.txt";

pub(super) fn kattis(run: &Run, feedback: &Path, case: &Case) -> Result<CheckResult> {
    let read = |name: &str| {
        saved::read(&feedback.join(name))
            .ok()
            .map(|it| text::decode(&it))
    };
    let notes = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"].map(read);
    let note = notes.iter().flatten().find(|note| !note.trim().is_empty());
    let summary = note.map(|note| last_lines(note));
    let verdict = match run.exit_code() {
        Some(42) => Accepted,
        Some(43) => WrongAnswer,
        _ => {
            let cause = run.crash().unwrap_or("exit code 0, not 42 or 43".into());
            let summary = summary.map(|summary| format!("; {summary}"));
            bail!("the checker failed: {cause}{}", summary.unwrap_or_default())
        }
    };
    let number = |name| {
        let text = read(name).filter(|_| verdict == Accepted && !is_unscored(case));
        let number = |text: String| {
            let number = first_number(&text).filter(|_| text.split_whitespace().count() == 1);
            number.with_context(|| format!("the checker's {name} must hold one number"))
        };
        text.map(number).transpose()
    };
    let points = match (number(SCORE)?, number(MULTIPLIER)?) {
        (Some(_), Some(_)) => bail!("the checker wrote both {SCORE} and {MULTIPLIER}"),
        (points, None) => points.map(unscaled),
        (None, Some(share)) => Some(CasePoints::new(share, Some(1.0))),
    };
    let result = CheckResult::new(verdict, summary.map_or_else(|| message(run), String::from));
    let [_, judge_message, _] = notes;
    Ok(CheckResult {
        feedback: Some(judge_message.unwrap_or_default()),
        ..result.with_points(points)
    })
}

/// Adds the errors that the section "Scoring test cases" of the format's version 2025-09 lists.
pub(super) fn kattis_2025(run: &Run, feedback: &Path, case: &Case) -> Result<CheckResult> {
    let result = kattis(run, feedback, case)?;
    let written = [SCORE, MULTIPLIER]
        .into_iter()
        .find(|it| feedback.join(it).exists());
    let (Some(file), Some(max), false) = (written, case.max_points, is_unscored(case)) else {
        return Ok(result);
    };
    let fault = match result.points {
        None => "for an output that it rejects",
        Some(_) if case.is_pass_fail => "in a pass-fail group",
        Some(points) if points.earned < 0.0 => "with a negative number",
        Some(_) if file == MULTIPLIER && max.is_infinite() => "for a case without a maximum score",
        Some(_) => return Ok(result),
    };
    bail!("the checker wrote {file} {fault}")
}

/// A case that is worth nothing, such as a sample, ignores the checker's score.
fn is_unscored(case: &Case) -> bool {
    case.max_points == Some(0.0)
}

/// A heuristic contest's scorer prints any complaint and then a line `Score = N`, with 0 for an invalid answer.
pub(super) fn atcoder(run: &Run) -> Result<CheckResult> {
    if let Some(cause) = run.crash() {
        bail!("the checker failed: {cause}");
    }
    let printed = format!("\n{}\n{}", run.stderr, text::decode(&run.stdout));
    // Other lines, such as `Raw Score = 9`, may follow.
    let (before, number) = (printed.rsplit_once("\nScore = "))
        .and_then(|(before, rest)| Some((before, first_number(rest.lines().next()?)?)))
        .with_context(|| format!("the checker printed no `Score = N`: {}", message(run)))?;
    let message = last_lines(before.trim());
    Ok(match number > 0.0 {
        true => CheckResult::new(Accepted, message).with_points(Some(unscaled(number))),
        false if message.is_empty() => CheckResult::new(WrongAnswer, format!("Score = {number}")),
        false => CheckResult::new(WrongAnswer, message),
    })
}

/// The end of what the checker printed on standard error or else on standard output.
fn message(run: &Run) -> String {
    match last_lines(&run.stderr) {
        "" => last_lines(&String::from_utf8_lossy(&run.stdout)).into(),
        words => words.into(),
    }
}
