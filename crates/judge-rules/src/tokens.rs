//! Compares two texts token by token.
//!
//! These loops pass over every byte of an output. They are in this crate because the scripts' quick build
//! optimises it, and does not optimise the judge.

/// When two tokens count as equal. The default requires the same bytes.
#[derive(Clone, Copy, Default)]
pub struct TokenComparison {
    /// The absolute error allowed in a number. Without any tolerance, numbers are compared as text.
    pub absolute: Option<f64>,
    /// The relative error allowed in a number. A number may be within either tolerance.
    pub relative: Option<f64>,
    /// Whether upper and lower case are equal.
    pub ignore_case: bool,
    /// Whether each run of white space is a token too.
    pub exact_spaces: bool,
    /// Whether this is Kattis's default validator, which reads single bytes, so that only ASCII letters have a case.
    pub is_kattis: bool,
}

/// A token's offset in its text, and its bytes. The token at the end of a text is empty.
pub type Token<'a> = (usize, &'a [u8]);

impl TokenComparison {
    /// The first token of the output that differs from the answer, and the answer's token.
    pub fn difference<'a>(&self, output: &'a [u8], answer: &'a [u8]) -> Option<[Token<'a>; 2]> {
        if output == answer {
            return None;
        }
        let (mut at, mut answer_at) = (0, 0);
        loop {
            let found = self.token(output, at);
            let expected = self.token(answer, answer_at);
            if found.1 != expected.1 && !self.is_equivalent(found.1, expected.1) {
                return Some([found, expected]);
            }
            if found.1.is_empty() {
                return None;
            }
            (at, answer_at) = (found.0 + found.1.len(), expected.0 + expected.1.len());
        }
    }

    /// The first token at or after `start`.
    #[inline(always)]
    fn token<'a>(&self, text: &'a [u8], mut start: usize) -> Token<'a> {
        let is_space = |at: usize| matches!(text[at], b' ' | b'\t'..=b'\r');
        while !self.exact_spaces && start < text.len() && is_space(start) {
            start += 1;
        }
        let mut end = start;
        while end < text.len() && is_space(end) == is_space(start) {
            end += 1;
        }
        (start, &text[start..end])
    }

    fn is_equivalent(&self, found: &[u8], expected: &[u8]) -> bool {
        let same_but_for_case = || match (str::from_utf8(found), str::from_utf8(expected)) {
            (Ok(a), Ok(b)) if !self.is_kattis => a.to_lowercase() == b.to_lowercase(),
            _ => found.eq_ignore_ascii_case(expected),
        };
        self.ignore_case && same_but_for_case() || self.is_close(found, expected) == Some(true)
    }

    /// Whether a number is within the tolerance, in double precision or else in exact arithmetic. The first
    /// accepts all that Kattis's own validator does. The second accepts an error of exactly the tolerance,
    /// which rounding may have pushed past it.
    fn is_close(&self, found: &[u8], expected: &[u8]) -> Option<bool> {
        self.absolute.or(self.relative)?;
        let (found, expected) = (str::from_utf8(found).ok()?, str::from_utf8(expected).ok()?);
        let (absolute, relative) = (self.absolute.unwrap_or(0.0), self.relative.unwrap_or(0.0));
        let (value, target) = (number(found)?, number(expected)?);
        if (value - target).abs() <= absolute.max(relative * target.abs()) {
            return Some(true);
        }
        let target = Decimal::parse(expected)?;
        let error = Decimal::parse(found)?.minus(target)?.abs();
        let is_within = |tolerance: f64, scale: Decimal| {
            let allowed = Decimal::parse(&format!("{tolerance:e}"))?.times(scale)?;
            Some(allowed.minus(error)?.digits >= 0)
        };
        let tests = [
            is_within(absolute, Decimal::ONE),
            is_within(relative, target.abs()),
        ];
        Some(tests.contains(&Some(true)))
    }
}

/// The number `digits * 10^exponent`. An operation that needs more than 38 digits returns `None`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    const ONE: Self = Self {
        digits: 1,
        exponent: 0,
    };

    fn parse(text: &str) -> Option<Self> {
        let (significand, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
        let fraction = fraction.trim_end_matches('0');
        let (sign, whole) = whole.split_at(usize::from(whole.starts_with(['+', '-'])));
        let places = i16::try_from(fraction.len()).ok()?;
        Some(Self {
            digits: format!("{sign}0{whole}{fraction}").parse().ok()?,
            exponent: i32::from(exponent.parse::<i16>().ok()?) - i32::from(places),
        })
    }

    fn abs(self) -> Self {
        Self {
            digits: self.digits.saturating_abs(),
            ..self
        }
    }

    fn minus(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |it: Self| {
            it.digits
                .checked_mul(10_i128.checked_pow(it.exponent.abs_diff(exponent))?)
        };
        let digits = aligned(self)?.checked_sub(aligned(other)?)?;
        Some(Self { digits, exponent })
    }

    fn times(self, other: Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(other.digits)?,
            exponent: self.exponent + other.exponent,
        })
    }
}

fn number(token: &str) -> Option<f64> {
    let number: f64 = token.parse().ok()?;
    number.is_finite().then_some(number)
}

/// The number, from 1, of the line that holds this offset.
pub fn line_of(text: &[u8], offset: usize) -> usize {
    1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// Replaces each CRLF and each lone CR with LF.
pub fn normalize_line_endings(bytes: &mut Vec<u8>) {
    if !bytes.contains(&b'\r') {
        return;
    }
    let mut after_return = false;
    bytes.retain_mut(|byte| {
        let is_second_half = after_return && *byte == b'\n';
        after_return = *byte == b'\r';
        if after_return {
            *byte = b'\n';
        }
        !is_second_half
    });
}
