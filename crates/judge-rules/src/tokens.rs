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
    /// Whether this is Kattis's default validator, for which only ASCII letters have a case.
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
        let within_tolerance = || {
            self.absolute.or(self.relative)?;
            let (found, expected) = (number(found)?, number(expected)?);
            let relative = self.relative.unwrap_or(0.0) * expected.abs();
            let allowed = relative.max(self.absolute.unwrap_or(0.0));
            // Parsing rounded all three numbers, which must not push an error past the tolerance.
            let rounding = f64::EPSILON * (expected.abs() + 3.0 * allowed);
            Some((found - expected).abs() <= allowed + rounding.min(allowed))
        };
        self.ignore_case && same_but_for_case() || within_tolerance() == Some(true)
    }
}

fn number(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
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
