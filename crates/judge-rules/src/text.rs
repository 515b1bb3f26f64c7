//! Decodes saved text, and makes a user's text safe to print.

use encoding_rs::UTF_8;
use puzzle_core::text::InputError;

/// A line that is not empty, without the whitespace around it.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

impl Line<'_> {
    pub(crate) fn error(self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(self.number, cause)
    }
}

/// The text of a file, with `\n` for every line ending. It is UTF-8 unless a byte-order mark says
/// otherwise, and invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = UTF_8.decode(bytes);
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    }
}

/// The text of a test case, in which invalid bytes are an error.
pub(crate) fn decode_input(bytes: &[u8]) -> Result<String, InputError> {
    let text = decode(bytes);
    let is_invalid = |line: &Line| line.text.contains([char::REPLACEMENT_CHARACTER, '\0']);
    if let Some(line) = lines(&text).find(is_invalid) {
        return Err(line.error("the text is not UTF-8, nor UTF-16 with a byte-order mark"));
    }
    Ok(text)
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

/// A user's text on one line, with no control characters, which a terminal would obey and XML forbids.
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

/// A user's text with its line ends, and no other control characters.
pub fn printable(text: &str) -> String {
    let line = |line: &str| one_line(line.strip_suffix('\r').unwrap_or(line));
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}
