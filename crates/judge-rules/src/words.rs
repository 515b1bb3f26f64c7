//! The plainest rule for an answer: it has the same words as the expected one.
//!
//! These loops pass over every byte of an output, so they stand in this crate, which even the
//! scripts' quick build optimises.

/// How alike two texts must be.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    /// The error allowed in a number. Without this or the next, numbers are just words.
    pub absolute: Option<f64>,
    /// The error allowed as a share of the number. Either will do.
    pub relative: Option<f64>,
    /// Whether capitals and small letters agree.
    pub ignore_case: bool,
    /// Whether a run of spaces is a word too.
    pub exact_spaces: bool,
    /// Whether, as in C, only ASCII letters have a case and a vertical tab is a space.
    pub is_c_locale: bool,
}

/// A word and the place where it starts. At the end of a text it is empty.
pub type Word<'a> = (usize, &'a [u8]);

impl Likeness {
    /// The first words of the output and of the answer that do not agree.
    pub fn difference<'a>(&self, output: &'a [u8], answer: &'a [u8]) -> Option<[Word<'a>; 2]> {
        if output == answer {
            return None;
        }
        let mut spaces = [false; 256];
        for &byte in b" \t\n\x0c\r" {
            spaces[usize::from(byte)] = true;
        }
        spaces[0x0b] = self.is_c_locale;
        let (mut at, mut answer_at) = (0, 0);
        loop {
            let found = self.word(output, at, &spaces);
            let wanted = self.word(answer, answer_at, &spaces);
            if found.1 != wanted.1 && !self.is_close(found.1, wanted.1) {
                return Some([found, wanted]);
            }
            if found.1.is_empty() {
                return None;
            }
            (at, answer_at) = (found.0 + found.1.len(), wanted.0 + wanted.1.len());
        }
    }

    /// The first word from `start` on.
    #[inline(always)]
    fn word<'a>(&self, text: &'a [u8], mut start: usize, spaces: &[bool; 256]) -> Word<'a> {
        let is_space = |at: usize| spaces[usize::from(text[at])];
        while !self.exact_spaces && start < text.len() && is_space(start) {
            start += 1;
        }
        let mut end = start;
        while end < text.len() && is_space(end) == is_space(start) {
            end += 1;
        }
        (start, &text[start..end])
    }

    fn is_close(&self, found: &[u8], wanted: &[u8]) -> bool {
        let same_but_for_case = || match (str::from_utf8(found), str::from_utf8(wanted)) {
            (Ok(a), Ok(b)) if !self.is_c_locale => a.to_lowercase() == b.to_lowercase(),
            _ => found.eq_ignore_ascii_case(wanted),
        };
        let close = || {
            self.absolute.or(self.relative)?;
            let (found, wanted) = (number(found)?, number(wanted)?);
            let relative = self.relative.unwrap_or(0.0) * wanted.abs();
            let allowed = relative.max(self.absolute.unwrap_or(0.0));
            // Reading the three decimals rounded each, which must not push an error over the edge.
            let rounding = f64::EPSILON * (wanted.abs() + 3.0 * allowed);
            Some((found - wanted).abs() <= allowed + rounding.min(allowed))
        };
        self.ignore_case && same_but_for_case() || close() == Some(true)
    }
}

fn number(word: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// The line, from 1, that a place in a text is on.
pub fn line_of(text: &[u8], place: usize) -> usize {
    1 + text[..place].iter().filter(|&&byte| byte == b'\n').count()
}

/// Makes `\n` of every line ending.
pub fn end_lines_alike(bytes: &mut Vec<u8>) {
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
