//! Text as people save it: with a BOM, in UTF-16, with any line ending, indented.

use std::fmt;

/// Why an input breaks its problem's statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    line: Option<usize>,
    cause: String,
}

impl InputError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self {
            line: None,
            cause: cause.to_string(),
        }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for InputError {}

/// A line that is not blank, without the blanks around it.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

impl Line<'_> {
    pub(crate) fn error(self, cause: impl ToString) -> InputError {
        InputError {
            line: Some(self.number),
            cause: cause.to_string(),
        }
    }
}

/// The text of a file, with `\n` for every line ending. What is not text becomes U+FFFD, which
/// no format allows, so each reader reports it in its place.
pub fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    let text = text.trim_start_matches('\u{feff}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        match chunk.invalid() {
            [] => {}
            // The no-break space of Latin-1 and of the Windows code pages.
            [0xa0] => text.push('\u{a0}'),
            _ => text.push(char::REPLACEMENT_CHARACTER),
        }
    }
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd_byte) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect()
}

/// The lines of decoded text that are not blank.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..)
        .zip(text.lines())
        .map(|(number, text)| Line {
            number,
            text: text.trim(),
        })
        .filter(|line| !line.text.is_empty())
}

/// A user's text, made short and safe for a one-line message.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 24;
    let start: String = text.chars().take(SHOWN).collect();
    let more = if start.len() < text.len() { "..." } else { "" };
    format!("{start:?}{more}")
}

/// `1 move`, `2 moves`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A cell, given by its column and row from 0, as a person would name it.
pub(crate) fn describe((column, row): (usize, usize)) -> String {
    format!("row {} column {}", row + 1, column + 1)
}

/// A user's text on one line, with nothing that steers a terminal or is illegal in XML.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => line.push_str(" | "),
            '\t' => line.push(' '),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                line.extend(character.escape_debug());
            }
            _ => line.push(character),
        }
    }
    line
}

/// A user's text with its line ends, and nothing else that steers a terminal.
pub fn printable(text: &str) -> String {
    let line = |line: &str| one_line(line.strip_suffix('\r').unwrap_or(line));
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}
