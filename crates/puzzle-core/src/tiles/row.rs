//! Splits saved text into rows of fields, without comments, labels and the rules of tables.

use std::fmt::Display;
use std::io::Read;

use crate::size;
use crate::text::{quote, InputError, Lines};

/// Enough for the largest board on one line.
const MAX_LINE_LENGTH: usize = 1 << 18;
/// Enough for the largest board with one number a line.
pub const MAX_LINES_OF_A_BOARD: usize = 20_000;
const LINES_PER_MB: usize = 3900;

/// A line that holds a heading or tiles.
pub struct Row {
    pub line: usize,
    pub text: String,
    /// The number of fields.
    pub width: usize,
}

/// The rows of an input. Each is a heading, or else holds only numbers.
pub fn read(input: impl Read, max_lines: usize) -> Result<Vec<Row>, InputError> {
    let mut lines = Lines::new(input, MAX_LINE_LENGTH);
    let (mut rows, mut bytes) = (Vec::<Row>::new(), 0);
    let (mut is_json, mut continues) = (false, false);
    while let Some(line) = lines.next_line()? {
        bytes += line.text.len();
        let max_mb = max_lines / LINES_PER_MB;
        if line.number > max_lines || bytes > max_mb << 20 {
            return Err(line.error(format!("the limit is {} lines or {} MB", max_lines, max_mb)));
        }
        let text = content(line.text);
        let row = Row {
            line: line.number,
            text: text.to_string(),
            width: fields(text).count(),
        };
        if !row.is_heading() {
            row.require_numbers()?;
        }
        // Indented JSON has one number a line, and its row ends where no comma follows.
        is_json |= line.text.ends_with('[');
        let is_item = is_json && line.text.ends_with(',') && row.lone_number().is_some();
        match rows.last_mut() {
            Some(last) if continues => {
                last.text += text;
                last.width += row.width;
            }
            _ if row.width > 0 => rows.push(row),
            _ => {}
        }
        continues = is_item;
    }
    Ok(rows)
}

impl Row {
    pub fn error(&self, cause: impl Display) -> InputError {
        InputError::new(self.line, cause)
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> + '_ {
        numbers(&self.text)
    }

    /// An error that names the first field that is no number, if there is one.
    pub fn require_numbers(&self) -> Result<(), InputError> {
        let hint = " is not a tile: the blank is 0, x or _, and a comment starts with # or //";
        match fields(&self.text).find(|field| number(field).is_none()) {
            Some(word) => Err(self.error(quote(word) + hint)),
            None => Ok(()),
        }
    }

    /// An error if a cell of a spreadsheet's row is empty, other than at its end.
    pub fn require_no_empty_cell(&self) -> Result<(), InputError> {
        let text = self.text.trim_end_matches([',', ';', ' ']);
        match text.split([',', ';']).any(|cell| cell.trim().is_empty()) {
            true => Err(self.error("a cell is empty: the blank is written 0, x or _")),
            false => Ok(()),
        }
    }

    /// Whether the row looks like a title, a size, an index or a count.
    pub fn is_heading(&self) -> bool {
        self.is_title() || self.sides().is_some() || self.lone_number().is_some()
    }

    /// A title has words, and hardly any tiles.
    pub fn is_title(&self) -> bool {
        let is_word = |field: &str| number(field).is_none() && field.contains(char::is_alphabetic);
        fields(&self.text).any(is_word) && !has_tiles(&self.text)
    }

    /// The two numbers of a row such as `4 3`, `4x3` or `4 x 3`.
    pub fn sides(&self) -> Option<(usize, usize)> {
        match fields(&self.text).take(4).collect::<Vec<_>>()[..] {
            [first, second] if !self.text.contains(['x', 'X', '×']) => {
                first.parse().ok().zip(second.parse().ok())
            }
            ref parts if parts.len() <= 3 => size::sides(&parts.concat()),
            _ => None,
        }
    }

    pub fn lone_number(&self) -> Option<usize> {
        self.numbers().next().filter(|_| self.width == 1)
    }
}

/// What stands between spaces, commas, semicolons, slashes, bars, brackets, quotes and backticks.
pub fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit() && " ,;/|[](){}\"'`‘’“”".contains(c))
        .filter(|field| !field.is_empty())
}

/// What a field stands for: a whole number, or 0 for a mark of the blank.
pub fn number(field: &str) -> Option<usize> {
    if ["_", "__", "x", "X"].contains(&field) {
        return Some(0);
    }
    // Spreadsheets and NumPy write whole numbers as `7.0`, `7.` and `7.0e+00`.
    let value: f64 = field.parse().ok()?;
    Some(value as usize).filter(|&whole| whole as f64 == value)
}

fn numbers(text: &str) -> impl Iterator<Item = usize> + '_ {
    fields(text).filter_map(number)
}

/// Whether `text` has more small numbers than a title would. A typing mistake leaves most of them.
fn has_tiles(text: &str) -> bool {
    numbers(text).filter(|&n| n <= 16).count() >= 3
}

/// A line without its comment and without a label such as `board =`. A table's rule becomes empty.
fn content(line: &str) -> &str {
    let mut text = line;
    if let Some((before, after)) = line.split_once('#') {
        // A spreadsheet's `#REF!` or `#N/A` must not make tiles vanish.
        let word = fields(after).next().unwrap_or("");
        let is_capitals =
            after.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase);
        if !(is_capitals && has_tiles(after)) {
            text = before;
        }
    }
    // `//` starts a comment, unless a row follows it, as in `1 2 3 // 4 5 0`.
    let count = |text: &str| numbers(text.split("//").next().unwrap_or("")).count();
    if let Some((start, _)) = text.split_once("//") {
        let width = count(start);
        let is_comment = |&(at, _): &(usize, _)| width < 2 || 2 * count(&text[at + 2..]) <= width;
        text = text
            .match_indices("//")
            .find(is_comment)
            .map_or(text, |(at, _)| &text[..at]);
    }
    match text.split_once([':', '=']) {
        Some((label, rest)) if !has_tiles(label) && (has_tiles(rest) || rest.contains("[[")) => {
            rest
        }
        _ if text.contains(|c: char| c.is_alphanumeric() || c == '_') => text,
        _ => "",
    }
}
