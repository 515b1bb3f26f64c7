//! Judges both programs on every case, and compares their scores or points.

use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use itertools::{Itertools, iproduct};
use judge_rules::Verdict;
use judge_runner::Program;

use super::comparison::Comparison;
use super::measurement::{HeadToHead, Measurement, Metric, Pair, largest_moves};
use crate::parallel;
use crate::problem::{Case, Objective, Problem, total_score};
use crate::run::{CaseReport, Points};

/// Runs each program once on each case, `jobs` runs at a time. Returns the comparison of their
/// answers, and the cases that both answered.
pub(super) fn compare<'a>(
    problem: &'a Problem,
    programs: &Pair<Program>,
    jobs: usize,
) -> Result<(Comparison, Vec<&'a Case>)> {
    let reports = judge_both(problem, programs, jobs)?;
    let (mut comparison, mut answered) = (Comparison::new(&problem.name), Vec::new());
    for (case, pair @ [base, now]) in problem.cases.iter().zip(&reports) {
        let name = &case.name;
        // If the checker gives no number for one of the answers, only the verdict shows a loss.
        let is_demoted = base.is_accepted() && !now.is_accepted() && values(pair).is_none();
        if !now.is_valid() || is_demoted {
            let failure = format!("{name} is {} now: {}", now.verdict, now.message);
            comparison.failures.push(failure);
        } else if !base.is_valid() {
            let why = format!("the base is {}: {}", base.verdict, base.message);
            comparison.notes.push(format!("{name} is left out: {why}"));
        } else {
            answered.push(case);
        }
    }
    if let ([], [], [note, ..]) = (
        &answered[..],
        &comparison.failures[..],
        &comparison.notes[..],
    ) {
        let name = &problem.name;
        bail!("{name}: the base answers no case, so there is nothing to compare; {note}");
    }
    comparison.cases = answered.len();
    if let Some(score) = measure(problem, &reports) {
        let is_finite = score.base.is_finite() && score.now.is_finite();
        ensure!(is_finite, "{}: the total score overflows", problem.name);
        comparison.measurements.push(score);
    }
    Ok((comparison, answered))
}

fn judge_both(
    problem: &Problem,
    programs: &Pair<Program>,
    jobs: usize,
) -> Result<Vec<Pair<CaseReport>>> {
    let runs = iproduct!(&problem.cases, programs).collect_vec();
    let bar = ProgressBar::new(runs.len() as u64).with_finish(ProgressFinish::AndClear);
    let reports = parallel::each_on(jobs, &runs, |&(case, program)| {
        let report = problem.judge(case, program);
        let CaseReport { name, message, .. } = &report;
        let is_judged = report.verdict != Verdict::JudgeError;
        ensure!(is_judged, "{}, case {name}: {message}", problem.name);
        bar.inc(1);
        Ok(report)
    })?;
    Ok(reports
        .into_iter()
        .tuples()
        .map(|(base, now)| [base, now])
        .collect())
}

/// The scores of two valid answers, or else their points.
fn values(pair: &Pair<CaseReport>) -> Option<Pair<f64>> {
    // A checker that gives points out of some maximum may name none for an accepted answer.
    let max = pair.iter().find_map(|it| it.points?.max);
    let value = |it: &CaseReport| {
        let points = (it.points.map(|points| points.earned)).or(max.filter(|_| it.is_accepted()));
        it.score.or(points).filter(|_| it.is_valid())
    };
    Some([value(&pair[0])?, value(&pair[1])?])
}

/// `None` if the checker gives no numbers.
fn measure(problem: &Problem, reports: &[Pair<CaseReport>]) -> Option<Measurement> {
    let named = |pair: &Pair<CaseReport>| Some((pair[0].name.clone(), values(pair)?));
    let cases = reports.iter().filter_map(named).collect_vec();
    cases.first()?;
    // Without an objective, a score is a built-in puzzle's moves or area.
    let has_scores = reports.iter().flatten().any(|it| it.score.is_some());
    let objective = problem.objective.unwrap_or(match has_scores {
        true => Objective::Minimize,
        false => Objective::Maximize,
    });
    // Groups give a failed case no points, which would look like a gain in a total to minimize.
    let counts_as_points = |it: &CaseReport| match it.score {
        Some(score) => it.points.is_some_and(|points| points.earned == score),
        None => it.is_valid() || objective == Objective::Maximize,
    };
    let is_graded = problem.groups.is_some() && reports.iter().flatten().all(counts_as_points);
    let by_groups = [0, 1].map(|side| is_graded.then(|| group_total(problem, reports, side))?);
    let totals = match by_groups {
        [Some(base), Some(now)] => [base, now],
        _ => [0, 1].map(|side| total_score(cases.iter().map(|it| it.1[side]))),
    };
    let shares = reports.iter().filter_map(|pair| shares(objective, pair));
    let shares = shares.collect_vec();
    let mean = |side: usize| shares.iter().map(|it| it[side]).sum::<f64>() / shares.len() as f64;
    let has_shares = cases.iter().all(|it| it.1[0].min(it.1[1]) >= 0.0);
    let head_to_head = HeadToHead {
        better: wins(objective, reports, 1),
        worse: wins(objective, reports, 0),
        mean_relative_score: has_shares.then(|| [0, 1].map(mean)),
        improved_cases: largest_moves(cases.clone(), |base, now| objective.loss(now, base)),
    };
    Some(Measurement {
        cases: largest_moves(cases, |base, now| objective.loss(base, now)),
        head_to_head: Some(head_to_head),
        ..Measurement::with_objective(Metric::Score, objective, totals)
    })
}

/// One side's points as `judge run` adds them up, unless some of the problem's cases were not run.
fn group_total(problem: &Problem, reports: &[Pair<CaseReport>], side: usize) -> Option<f64> {
    let mut own = reports.iter().map(|pair| pair[side].clone()).collect_vec();
    let points = Points::add_up(problem, &mut own)?;
    Some(total_score([points.total()?.earned.points]))
}

/// On how many cases `side` has the better score, or the only valid answer.
fn wins(objective: Objective, reports: &[Pair<CaseReport>], side: usize) -> usize {
    let is_won = |pair: &&Pair<CaseReport>| match values(pair) {
        Some(values) => objective.loss(values[side], values[1 - side]) > 0.0,
        None => pair[side].is_valid() && !pair[1 - side].is_valid(),
    };
    reports.iter().filter(is_won).count()
}

/// Each score as a share of the better one. An invalid answer's share is 0.
fn shares(objective: Objective, pair: &Pair<CaseReport>) -> Option<Pair<f64>> {
    let Some([base, now]) = values(pair) else {
        let valid = pair.each_ref().map(CaseReport::is_valid);
        return (valid != [true; 2]).then(|| valid.map(f64::from));
    };
    let ratio = base.min(now) / base.max(now);
    Some(match objective.loss(base, now) {
        0.0 => [1.0, 1.0],
        ..0.0 => [ratio, 1.0],
        _ => [1.0, ratio],
    })
}
