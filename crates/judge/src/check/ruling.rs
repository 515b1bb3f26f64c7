//! What a checker made of an output, and the points that this earns.

use anyhow::{Result, ensure};

use crate::{Grade, Verdict};

/// Points are sums of fractions, so they are compared with this much room.
pub(crate) const POINTS_SLACK: f64 = 1e-6;

pub(crate) struct Ruling {
    pub grade: Grade,
    pub mark: Option<Mark>,
    /// The checker's message in full, where the grade has only its end.
    pub feedback: Option<String>,
}

/// A number of points, and the most that there could have been if that is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub points: f64,
    pub out_of: Option<f64>,
}

impl Mark {
    pub(super) fn points(points: f64) -> Self {
        Self {
            points,
            out_of: None,
        }
    }

    pub(super) fn percent(points: f64) -> Self {
        Self {
            points,
            out_of: Some(100.0),
        }
    }
}

impl From<Grade> for Ruling {
    fn from(grade: Grade) -> Self {
        Self::marked(grade, None)
    }
}

impl Ruling {
    pub(super) fn marked(grade: Grade, mark: Option<Mark>) -> Self {
        Self {
            grade,
            mark,
            feedback: None,
        }
    }

    /// Turns the checker's mark into that of a case of this `worth`. A right answer is then `AC` for full
    /// points and `PC` for fewer. An error means that the checker and the problem disagree.
    pub fn award(&mut self, worth: Option<f64>) -> Result<()> {
        let verdict = &mut self.grade.verdict;
        let most = worth.filter(|worth| worth.is_finite());
        if !matches!(verdict, Verdict::Accepted | Verdict::Partial) {
            let out_of = worth.map_or(self.mark.and_then(|it| it.out_of), |_| most);
            let is_scored = worth.is_some() || self.mark.is_some();
            self.mark = is_scored.then_some(Mark {
                points: 0.0,
                out_of,
            });
            return Ok(());
        }
        let Some(Mark { points, out_of }) = self.mark else {
            let is_clear = worth.is_none()
                || most == Some(0.0)
                || most.is_some() && *verdict == Verdict::Accepted;
            ensure!(
                is_clear,
                "the checker gave no points: {}",
                self.grade.message
            );
            self.mark = most.map(|points| Mark {
                points,
                out_of: most,
            });
            return Ok(());
        };
        // Without a scale, the checker's verdict stands. A case that is worth nothing is a sample.
        let Some(full) = out_of.or(most).filter(|full| *full > 0.0) else {
            self.mark = Some(Mark {
                points: most.unwrap_or(points),
                out_of: most,
            });
            return Ok(());
        };
        if !(0.0..=full + POINTS_SLACK).contains(&points) {
            ensure!(
                worth.is_none(),
                "the checker gave {points} points of {full}; `out_of` in problem.toml sets its scale"
            );
            self.mark = Some(Mark::points(points));
            return Ok(());
        }
        let share = points / full;
        if share >= 1.0 - 1e-9 {
            *verdict = Verdict::Accepted;
        } else if worth.is_some() {
            *verdict = Verdict::Partial;
        }
        if let Some(most) = most {
            self.mark = Some(Mark {
                points: share * most,
                out_of: Some(most),
            });
        } else if worth.is_some() {
            self.mark = Some(Mark::points(points));
        }
        Ok(())
    }
}
