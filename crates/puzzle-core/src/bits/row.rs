//! One line of cells.

/// A row of bits. Cell `i` is bit `i % 64` of word `i / 64`; bits past the end are zero.
///
/// Every method panics on a cell past the last word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitRow {
    words: Vec<u64>,
    width: usize,
}

impl BitRow {
    /// A row of `width` clear cells.
    pub fn new(width: usize) -> BitRow {
        let words = vec![0; (width + 63) / 64];
        BitRow { words, width }
    }

    /// The row of `width` cells that `words` hold. Missing words are zero, and bits past the end
    /// are dropped.
    pub fn from_words(mut words: Vec<u64>, width: usize) -> BitRow {
        words.resize((width + 63) / 64, 0);
        if let Some(last) = words.last_mut() {
            *last &= !0 >> (width.wrapping_neg() % 64);
        }
        BitRow { words, width }
    }

    pub(super) fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// The number of cells.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether the cell is set.
    #[inline]
    pub fn get(&self, at: usize) -> bool {
        self.words[at / 64] >> (at % 64) & 1 == 1
    }

    /// Sets or clears the cell.
    #[inline]
    pub fn set(&mut self, at: usize, value: bool) {
        debug_assert!(at < self.width);
        let word = &mut self.words[at / 64];
        *word = *word & !(1 << (at % 64)) | u64::from(value) << (at % 64);
    }

    /// The number of set cells.
    pub fn count(&self) -> usize {
        self.words.iter().map(|w| w.count_ones() as usize).sum()
    }

    /// The nearest set cell after `at`.
    #[inline]
    pub fn next_after(&self, at: usize) -> Option<usize> {
        let mut index = at / 64;
        let mut word = self.words[index] & !1 << (at % 64);
        while word == 0 {
            index += 1;
            word = *self.words.get(index)?;
        }
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    /// The nearest set cell before `at`.
    #[inline]
    pub fn next_before(&self, at: usize) -> Option<usize> {
        let mut index = at / 64;
        let mut word = self.words[index] & !(!0 << (at % 64));
        while word == 0 {
            index = index.checked_sub(1)?;
            word = self.words[index];
        }
        Some(index * 64 + 63 - word.leading_zeros() as usize)
    }
}
