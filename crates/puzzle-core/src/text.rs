//! Reads UTF-8 text one line at a time, in bounded memory.
//!
//! A line ends with LF, CRLF or CR. A byte-order mark is skipped, every kind of whitespace becomes a
//! space, lines are trimmed, and empty lines are skipped.

use std::error::Error;
use std::fmt;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::mem;

const BUFFER_BYTES: usize = 1 << 16;

/// More whitespace than this in a row is taken for endless input.
const MAX_GAP: usize = 1 << 20;

/// What is wrong with an input, and where. It displays as one line.
#[derive(Clone, PartialEq, Eq)]
pub struct InputError(String);

impl InputError {
    /// An error on a line, counted from 1.
    pub fn new(line: usize, cause: impl fmt::Display) -> InputError {
        InputError(format!("line {}: {}", line, cause))
    }

    /// An error that belongs to no single line.
    pub fn without_line(cause: impl fmt::Display) -> InputError {
        InputError(cause.to_string())
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A `main` that returns the error prints this, so it is the plain message too.
impl fmt::Debug for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Error for InputError {}

/// Internal. A user's text as an error message shows it: in quotes, and cut short if it is long.
#[doc(hidden)]
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{}\"", text),
    }
}

/// A line that holds more than whitespace.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its number in the file, from 1.
    pub number: usize,
    /// Its text, without whitespace at either end.
    pub text: &'a str,
    indent: usize,
}

impl Line<'_> {
    /// An error in this line.
    pub fn error(&self, cause: impl fmt::Display) -> InputError {
        InputError::new(self.number, cause)
    }

    /// An error in the character that starts at byte `at` of the text.
    pub fn error_at(&self, at: usize, cause: impl fmt::Display) -> InputError {
        let column = self.indent + self.text[..at].chars().count() + 1;
        InputError(format!(
            "line {}, column {}: {}",
            self.number, column, cause
        ))
    }
}

/// The lines of an input.
pub struct Lines<R> {
    input: BufReader<R>,
    max_length: usize,
    limit_note: String,
    /// The number of the line in `text`.
    number: usize,
    after_carriage_return: bool,
    text: String,
}

impl<R: Read> Lines<R> {
    /// Reads `input`, which needs no buffer. A line of more than `max_length` bytes is an error.
    pub fn new(input: R, max_length: usize) -> Lines<R> {
        Lines {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            max_length,
            limit_note: String::new(),
            number: 0,
            after_carriage_return: false,
            text: String::new(),
        }
    }

    /// Adds to the error for an overlong line what the limit means for the puzzle.
    pub fn explain_limit(mut self, explanation: &str) -> Lines<R> {
        self.limit_note = format!(": {}", explanation);
        self
    }

    /// The next line that holds more than whitespace, or `None` at the end of the input.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        let mut gap = 0;
        loop {
            let has_line_end = self.read_line()?;
            if !self.text.trim_end().is_empty() {
                break;
            }
            gap += self.text.len() + 1;
            if gap > MAX_GAP {
                return Err(InputError::new(self.number, "endless blanks"));
            } else if !has_line_end {
                return Ok(None);
            }
        }
        let text = self.text.trim();
        if text.len() > self.max_length {
            return Err(self.too_long());
        }
        Ok(Some(Line {
            number: self.number,
            text,
            indent: self.text.len() - self.text.trim_start().len(),
        }))
    }

    /// Reads one line into `text`. Returns false if the input ended before the line did.
    fn read_line(&mut self) -> Result<bool, InputError> {
        self.number += 1;
        let number = self.number;
        let mut bytes = mem::take(&mut self.text).into_bytes();
        bytes.clear();
        let mut is_plain = true;
        let has_line_end = loop {
            let buffer = match self.input.fill_buf() {
                Ok([]) => break false,
                Ok(buffer) => buffer,
                Err(ref error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => {
                    return Err(InputError::new(number, format!("cannot read: {}", error)))
                }
            };
            let plain = printable_prefix(buffer);
            bytes.extend_from_slice(&buffer[..plain]);
            let next = buffer.get(plain).copied();
            self.input.consume(plain + usize::from(next.is_some()));
            let after_return = mem::replace(&mut self.after_carriage_return, next == Some(b'\r'));
            match next {
                None => {}
                Some(b'\n') if after_return && plain == 0 => {}
                Some(b'\n' | b'\r') => break true,
                // Whitespace, the end-of-file mark of DOS, and whatever is not ASCII.
                Some(byte @ (b'\t'..=0x0C | 0x1A | 0x80..=0xFF)) => {
                    bytes.push(byte);
                    is_plain = false;
                }
                Some(byte) => {
                    let cause = format!("binary data (code {:#04x}), not UTF-8 text", byte);
                    return Err(InputError::new(number, cause));
                }
            }
            // Whitespace at the ends does not count towards the limit.
            if bytes.len() > self.max_length + MAX_GAP {
                return Err(self.too_long());
            }
        };
        self.text = String::from_utf8(bytes)
            .map_err(|_| InputError::new(number, "the text is not UTF-8"))?;
        if !is_plain {
            self.text = self.text.chars().filter_map(visible).collect();
        }
        Ok(has_line_end)
    }

    fn too_long(&self) -> InputError {
        let cause = format!("the line is longer than {} characters", self.max_length);
        InputError::new(self.number, cause + &self.limit_note)
    }
}

/// The character as an editor shows it: a space for any whitespace, and nothing for a byte-order
/// mark, a zero-width space or the end-of-file mark of DOS.
fn visible(character: char) -> Option<char> {
    match character {
        '\u{FEFF}' | '\u{200B}' | '\x1A' => None,
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    }
}

/// How many printable ASCII characters `bytes` start with.
fn printable_prefix(bytes: &[u8]) -> usize {
    const CHUNK: usize = 128;
    let is_printable = |byte: &u8| (b' '..=b'~').contains(byte);
    // With no early exit inside a chunk, the test compiles to vector instructions.
    let all_printable = |chunk: &&[u8]| chunk.iter().fold(true, |all, b| all & is_printable(b));
    let done = bytes.chunks_exact(CHUNK).take_while(all_printable).count() * CHUNK;
    done + bytes[done..].iter().take_while(|b| is_printable(b)).count()
}
