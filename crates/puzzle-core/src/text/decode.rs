//! Turns bytes into characters, telling the encoding from the first two.

use std::char::REPLACEMENT_CHARACTER;
use std::io::{self, Read};
use std::str;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Unknown,
    Utf8,
    Utf16Little,
    Utf16Big,
}

pub(super) struct Decoder<R> {
    input: R,
    encoding: Encoding,
    /// `buffer[start..end]` is read but not yet decoded.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
}

impl<R: Read> Decoder<R> {
    pub(super) fn new(input: R) -> Decoder<R> {
        Decoder {
            input,
            encoding: Encoding::Unknown,
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            exhausted: false,
        }
    }

    pub(super) fn next_character(&mut self) -> io::Result<Option<char>> {
        if self.encoding == Encoding::Unknown {
            self.encoding = match *self.peek(2)? {
                [0xFF, 0xFE] | [1..=0x7F, 0] => Encoding::Utf16Little,
                [0xFE, 0xFF] | [0, 1..=0x7F] => Encoding::Utf16Big,
                _ => Encoding::Utf8,
            };
        }
        let first = match self.peek(1)?.first() {
            Some(&byte) => byte,
            None => return Ok(None),
        };
        let (character, bytes) = match self.encoding {
            Encoding::Utf16Little => utf16(self.peek(2)?, u16::from_le_bytes),
            Encoding::Utf16Big => utf16(self.peek(2)?, u16::from_be_bytes),
            _ => utf8(self.peek((first.leading_ones() as usize).clamp(1, 4))?),
        };
        self.start += bytes;
        Ok(Some(character))
    }

    /// Moves the visible ASCII that comes next in the buffer to `text`: the bulk of any input.
    pub(super) fn take_printable(&mut self, text: &mut String) {
        if self.encoding == Encoding::Utf8 {
            let pending = &self.buffer[self.start..self.end];
            let run = printable_prefix(pending);
            text.push_str(str::from_utf8(&pending[..run]).expect("ASCII is UTF-8"));
            self.start += run;
        }
    }

    /// The next `count` bytes, or fewer at the end of the input.
    fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        while self.end - self.start < count && !self.exhausted {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(read) => self.end += read,
                Err(ref error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(&self.buffer[self.start..self.end.min(self.start + count)])
    }
}

/// How many visible ASCII characters `bytes` start with.
fn printable_prefix(bytes: &[u8]) -> usize {
    const CHUNK: usize = 128;
    // With no early exit inside a chunk, the test compiles to vector instructions.
    let printable = |chunk: &&[u8]| chunk.iter().fold(true, |all, b| all & b.is_ascii_graphic());
    let whole = match bytes.first() {
        Some(first) if first.is_ascii_graphic() => bytes.chunks_exact(CHUNK).take_while(printable),
        _ => return 0,
    };
    let done = whole.count() * CHUNK;
    let rest = bytes[done..].iter().take_while(|b| b.is_ascii_graphic());
    done + rest.count()
}

/// The character that `bytes` hold, and how many of them it takes.
fn utf8(bytes: &[u8]) -> (char, usize) {
    match str::from_utf8(bytes).ok().and_then(|s| s.chars().next()) {
        Some(character) => (character, bytes.len()),
        // The no-break space of the Windows code pages.
        None if bytes[0] == 0xA0 => (' ', 1),
        None => (REPLACEMENT_CHARACTER, 1),
    }
}

/// Surrogate pairs are not joined: no puzzle has a use for them.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (char, usize) {
    let character = match *bytes {
        [first, second] => char::from_u32(u32::from(unit([first, second]))),
        // A line end that a byte-minded tool appended.
        [b'\n'] => Some('\n'),
        _ => None,
    };
    (character.unwrap_or(REPLACEMENT_CHARACTER), bytes.len())
}
