//! Whether a lower or a higher score is better, and how scores are written.

use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Objective {
    Minimize,
    Maximize,
}

impl Objective {
    /// How much worse `now` is than `base`. This is negative for an improvement.
    pub fn loss(self, base: f64, now: f64) -> f64 {
        match self {
            Self::Minimize => now - base,
            Self::Maximize => base - now,
        }
    }
}

/// The sum without its floating-point error: a fraction keeps 12 significant digits.
pub(crate) fn total_score(scores: impl IntoIterator<Item = f64>) -> f64 {
    let sum = scores.into_iter().fold(0.0, |sum, score| sum + score);
    match sum.fract() {
        0.0 => sum,
        _ => format!("{sum:.11e}").parse().unwrap_or(sum),
    }
}

/// Writes a whole number as a JSON integer, and any other as a real number.
pub(crate) fn serialize_number<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    match *number as i64 {
        whole if whole as f64 == *number => to.serialize_i64(whole),
        _ => to.serialize_f64(*number),
    }
}
