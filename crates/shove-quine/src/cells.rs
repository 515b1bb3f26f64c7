//! Turns a line of `T` and `E` into a row of bits, 64 cells at a time.

use puzzle_core::bits::BitRow;
use puzzle_core::text::{quote, InputError, Line};

use crate::letters::positions;

pub(crate) const TILE: u8 = b'T';
pub(crate) const EMPTY: u8 = b'E';

/// The row that a line spells, with a bit set for each tile. Case and spaces do not matter.
pub(crate) fn parse(line: &Line) -> Result<BitRow, InputError> {
    let unspaced = || pack(line.text.replace(' ', "").as_bytes());
    pack(line.text.as_bytes()).or_else(unspaced).ok_or_else(|| {
        let mut characters = line.text.char_indices();
        let stray = characters.find(|&(_, character)| !"TEte ".contains(character));
        let (at, character) = stray.unwrap_or_default();
        let cause = format!("{:?} in {} is neither T nor E", character, quote(line.text));
        line.error_at(at, cause)
    })
}

/// The row of these cells, unless one of them is neither `T` nor `E`.
fn pack(cells: &[u8]) -> Option<BitRow> {
    let whole = cells.chunks_exact(64);
    let mut last = [EMPTY; 64];
    last[..whole.remainder().len()].copy_from_slice(whole.remainder());
    let mut words = vec![0; whole.len() + 1];
    for (word, cells) in words.iter_mut().zip(whole.chain([&last[..]])) {
        let tiles = positions(cells, TILE);
        if tiles | positions(cells, EMPTY) != !0 {
            return None;
        }
        *word = tiles;
    }
    Some(BitRow::from_words(words, cells.len()))
}
