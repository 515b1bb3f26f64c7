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

/// The sum without its floating-point error. That error depends on the size of the terms, however
/// much of them cancels, so a fraction ends at the 14th digit of the sum of their absolute values.
pub(crate) fn total_score(scores: impl IntoIterator<Item = f64>) -> f64 {
    let scores: Vec<_> = scores.into_iter().collect();
    let sum = compensated_sum(&scores);
    if sum.fract() == 0.0 {
        return sum;
    }
    let magnitude: f64 = scores.iter().map(|score| score.abs()).sum();
    let decimals = (13.0 - magnitude.log10().floor()) as usize;
    // Adding zero turns -0 into 0.
    format!("{sum:.decimals$}").parse().unwrap_or(sum) + 0.0
}

/// Neumaier's summation, whose error does not grow with the number of terms.
pub(super) fn compensated_sum(terms: &[f64]) -> f64 {
    let (mut sum, mut error) = (0.0_f64, 0.0);
    for &term in terms {
        let next = sum + term;
        error += match sum.abs() >= term.abs() {
            true => (sum - next) + term,
            false => (term - next) + sum,
        };
        sum = next;
    }
    if sum.is_finite() { sum + error } else { sum }
}

/// Writes a whole number as a JSON integer, and any other as a real number.
pub(crate) fn serialize_number<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    match *number as i64 {
        whole if whole as f64 == *number => to.serialize_i64(whole),
        _ => to.serialize_f64(*number),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_loses_its_rounding_error_and_nothing_else() {
        assert_eq!(total_score(vec![0.1; 100_000]), 10_000.0);
        assert_eq!(total_score([0.1, 0.2, -0.3]).to_string(), "0");
        assert_eq!(total_score([-0.1, -0.2, 0.3]).to_string(), "0");
        assert_eq!(total_score([1e6 + 0.1, -1e6]), 0.1);
        assert_eq!(total_score([1e12, 0.5]), 1_000_000_000_000.5);
        assert_eq!(total_score([9e15, 1.0]), 9_000_000_000_000_001.0);
        assert_eq!(total_score([1e-300, 2e-300]), 3e-300);
        assert_eq!(total_score([f64::MAX; 2]), f64::INFINITY);
    }
}
