//! The result of checking one output, and the points that it earns.

use anyhow::{Context, Result, ensure};
use judge_rules::{Judgement, Verdict};

use crate::problem::{Objective, POINTS_TOLERANCE};

pub(crate) struct CheckResult {
    pub verdict: Verdict,
    /// A built-in puzzle's moves or area, or the checker's number in a problem with an objective.
    pub score: Option<f64>,
    pub points: Option<CasePoints>,
    pub message: String,
    /// The whole of a Kattis checker's `judgemessage.txt`.
    pub feedback: Option<String>,
}

/// The points earned on a case, and the maximum if it is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CasePoints {
    pub earned: f64,
    pub max: Option<f64>,
}

impl CasePoints {
    pub fn new(earned: f64, max: Option<f64>) -> Self {
        Self { earned, max }
    }
}

impl From<Judgement> for CheckResult {
    fn from(built_in: Judgement) -> Self {
        Self {
            score: built_in.score.map(|score| score as f64),
            ..Self::new(built_in.verdict, built_in.message)
        }
    }
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self {
            verdict,
            score: None,
            points: None,
            message: message.to_string(),
            feedback: None,
        }
    }

    pub(super) fn with_points(self, points: Option<CasePoints>) -> Self {
        Self { points, ..self }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Whether the answer is valid, however many points it earns.
    pub fn is_valid(&self) -> bool {
        matches!(self.verdict, Verdict::Accepted | Verdict::Partial)
    }

    /// Gives the checker's number its meaning. With an `objective` it is the score of an accepted answer,
    /// unless the case has a finite maximum. Otherwise it is a number of points.
    pub fn apply_scoring(
        &mut self,
        objective: Option<Objective>,
        max_points: Option<f64>,
    ) -> Result<()> {
        if objective.is_none() || max_points.is_some_and(f64::is_finite) {
            return self.scale_points(max_points);
        }
        if self.is_valid() {
            let number = self.score.or(self.points.map(|points| points.earned));
            let why = || {
                format!(
                    "the problem has an objective, but the checker gave no score: {}",
                    self.message
                )
            };
            (self.verdict, self.score) = (Verdict::Accepted, Some(number.with_context(why)?));
        }
        // Groups add the scores up as points.
        self.points = max_points.map(|_| CasePoints::new(self.score.unwrap_or(0.0), None));
        Ok(())
    }

    /// Scales the checker's points to a case that is worth `max_points`, which is infinite for a case without
    /// a maximum and `None` in a problem without groups. A valid answer is then `AC` for full points and `PC`
    /// for fewer. An error means that the checker's points do not fit the problem's.
    fn scale_points(&mut self, max_points: Option<f64>) -> Result<()> {
        let has_groups = max_points.is_some();
        let max = max_points.filter(|max| max.is_finite());
        self.points = match self.points {
            _ if !self.is_valid() && has_groups => Some(CasePoints::new(0.0, max)),
            given if !self.is_valid() => given.map(|given| CasePoints::new(0.0, given.max)),
            Some(given) => Some(self.scaled(given, max, has_groups)?),
            None => {
                let is_implied = max.is_some_and(|max| max == 0.0 || self.is_accepted());
                ensure!(
                    is_implied || !has_groups,
                    "the checker gave no points: {}",
                    self.message
                );
                max.map(|max| CasePoints::new(max, Some(max)))
            }
        };
        Ok(())
    }

    /// The points of a valid answer, for which the checker has `given` some. This also sets the verdict.
    fn scaled(
        &mut self,
        given: CasePoints,
        max: Option<f64>,
        has_groups: bool,
    ) -> Result<CasePoints> {
        let earned = given.earned;
        // Without a scale, the checker's verdict stands. A case that is worth nothing is a sample.
        let Some(scale) = given.max.or(max).filter(|scale| *scale > 0.0) else {
            return Ok(CasePoints::new(max.unwrap_or(earned), max));
        };
        if !(0.0..=scale + POINTS_TOLERANCE).contains(&earned) {
            ensure!(
                !has_groups,
                "the checker gave {earned} points of {scale}; `out_of` in problem.toml sets its scale"
            );
            return Ok(CasePoints::new(earned, None));
        }
        let share = earned / scale;
        if share >= 1.0 - 1e-9 {
            self.verdict = Verdict::Accepted;
        } else if has_groups {
            self.verdict = Verdict::Partial;
        }
        Ok(match max {
            Some(max) => CasePoints::new(share * max, Some(max)),
            None if has_groups => CasePoints::new(earned, None),
            None => given,
        })
    }
}
