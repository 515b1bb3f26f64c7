//! Reads text a line at a time, however it was saved, in bounded memory.
//!
//! UTF-8 and UTF-16, with or without a byte-order mark, and LF, CRLF and CR all read alike. Every
//! kind of blank becomes a space, lines are trimmed, and empty ones are skipped.

mod decode;

use std::error::Error;
use std::fmt;
use std::io::Read;

use self::decode::Decoder;

/// More blanks and line ends than this in a row are taken for endless input.
const LONGEST_GAP: usize = 1 << 20;

/// What is wrong with an input, and where. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(String);

impl InputError {
    /// A fault on a line, counted from 1.
    pub fn new(line: usize, cause: impl fmt::Display) -> InputError {
        InputError(format!("line {}: {}", line, cause))
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Error for InputError {}

/// A user's text as an error message shows it: in quotes, and cut short if it is long.
#[doc(hidden)]
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{}\"", text),
    }
}

/// A line that holds more than blanks.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its number in the file, from 1.
    pub number: usize,
    /// Its text, without blanks at either end.
    pub text: &'a str,
    indent: usize,
}

impl Line<'_> {
    /// A fault in this line.
    pub fn error(&self, cause: impl fmt::Display) -> InputError {
        InputError::new(self.number, cause)
    }

    /// A fault in the character that starts at byte `at` of the text.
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
    decoder: Decoder<R>,
    longest: usize,
    limit_note: String,
    /// Line ends passed so far.
    ended: usize,
    after_carriage_return: bool,
    text: String,
}

impl<R: Read> Lines<R> {
    /// Reads `input`, which needs no buffer. A line of more than `longest` bytes is an error.
    pub fn new(input: R, longest: usize) -> Lines<R> {
        Lines {
            decoder: Decoder::new(input),
            longest,
            limit_note: String::new(),
            ended: 0,
            after_carriage_return: false,
            text: String::new(),
        }
    }

    /// Adds to the error for an overlong line what the limit means for the puzzle.
    pub fn explain_limit(mut self, explanation: &str) -> Lines<R> {
        self.limit_note = format!(": {}", explanation);
        self
    }

    /// The next line that holds more than blanks, or `None` at the end of the input.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        self.text.clear();
        let (mut indent, mut gap) = (0, 0);
        let mut number = self.ended + 1;
        while let Some(character) = self.next_character()? {
            if character == '\n' {
                if !self.text.is_empty() {
                    break;
                }
                indent = 0;
                number += 1;
            } else if character > ' ' {
                self.text.push(character);
                self.decoder.take_printable(&mut self.text);
                gap = 0;
            } else if character == ' ' {
                match self.text.is_empty() {
                    true => indent += 1,
                    false => self.text.push(' '),
                }
            }
            gap += 1;
            if gap > LONGEST_GAP {
                return Err(InputError::new(number, "endless blanks"));
            }
            if self.text.len() > self.longest {
                let cause = format!("the line is longer than {} characters", self.longest);
                return Err(InputError::new(number, cause + &self.limit_note));
            }
        }
        let text = self.text.trim_end();
        Ok((!text.is_empty()).then_some(Line {
            number,
            text,
            indent,
        }))
    }

    /// The next character, with a line end as `\n`, a blank as a space, and what does not show as
    /// `\0`.
    fn next_character(&mut self) -> Result<Option<char>, InputError> {
        let number = self.ended + 1;
        let character = match self.decoder.next_character() {
            Ok(Some(character)) => character,
            Ok(None) => return Ok(None),
            Err(error) => return Err(InputError::new(number, format!("cannot read: {}", error))),
        };
        let after_return = std::mem::replace(&mut self.after_carriage_return, character == '\r');
        Ok(Some(match character {
            '\n' if after_return => '\0',
            '\n' | '\r' | '\u{2028}' => {
                self.ended += 1;
                '\n'
            }
            // A byte-order mark, a zero-width space, and the end-of-file mark of DOS.
            '\u{FEFF}' | '\u{200B}' | '\x1A' => '\0',
            _ if character.is_whitespace() => ' ',
            _ if character.is_control() => {
                let cause = format!("binary data (code {:#04x}), not text", character as u32);
                return Err(InputError::new(number, cause));
            }
            _ => character,
        }))
    }
}
