//! Turns a line of `T` and `E` into a row of bits, eight cells at a time.

use puzzle_core::bits::BitRow;
use puzzle_core::text::{quote, InputError, Line};

pub(crate) const TILE: u8 = b'T';
pub(crate) const EMPTY: u8 = b'E';

/// The bit that tells lower case from upper.
const CASE: u8 = 0x20;

/// The row that a line spells, with a bit set for each tile. Case and spaces do not matter.
pub(crate) fn parse(line: &Line) -> Result<BitRow, InputError> {
    let text = line.text.as_bytes();
    // With no early exit, the test compiles to vector instructions.
    if text.iter().fold(true, |all, &byte| all & is_cell(byte)) {
        return Ok(pack(text));
    }
    let mut cells = Vec::with_capacity(text.len());
    for (at, character) in line.text.char_indices() {
        if is_cell(text[at]) {
            cells.push(text[at]);
        } else if character != ' ' {
            let cause = format!("{:?} in {} is neither T nor E", character, quote(line.text));
            return Err(line.error_at(at, cause));
        }
    }
    Ok(pack(&cells))
}

fn is_cell(byte: u8) -> bool {
    (byte & !CASE == TILE) | (byte & !CASE == EMPTY)
}

fn pack(cells: &[u8]) -> BitRow {
    let whole = cells.chunks_exact(64);
    let mut last = [EMPTY; 64];
    last[..whole.remainder().len()].copy_from_slice(whole.remainder());
    let mut words = Vec::with_capacity(whole.len() + 1);
    words.extend(whole.map(pack_word));
    words.push(pack_word(&last));
    BitRow::from_words(words, cells.len())
}

/// One bit for each of 64 cells.
///
/// Bit 4 is set in `T` and `t`, and clear in `E` and `e`. Of eight cells read as one number, those
/// are bits 4, 12 … 60, and one multiplication lines them up in the top byte.
#[inline]
fn pack_word(cells: &[u8]) -> u64 {
    const TILE_BITS: u64 = 0x1010_1010_1010_1010;
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut word = 0;
    for index in 0..8 {
        let mut eight = [0; 8];
        eight.copy_from_slice(&cells[8 * index..][..8]);
        let tiles = (u64::from_le_bytes(eight) & TILE_BITS) >> 4;
        word |= tiles.wrapping_mul(GATHER) >> 56 << (8 * index);
    }
    word
}
