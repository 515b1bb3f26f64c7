//! Reads one sliding puzzle of any size, as people type and save it.

use itertools::Itertools;

use crate::text::{self, InputError, Line};

const LONGEST_SIDE: usize = 100;

/// A width and a height.
pub(crate) type Size = (usize, usize);

/// A line that holds more than a comment.
struct Row<'a> {
    line: Line<'a>,
    text: &'a str,
    words: Vec<&'a str>,
}

/// A board's size, and its tiles in reading order with 0 for the blank.
///
/// With `required` the numbers may be laid out in any way. Without it the size is the grid's, or
/// that of the rows marked in one line, or a size line's, or else a square.
pub(super) fn read(input: &[u8], required: Option<Size>) -> Result<(Size, Vec<u16>), InputError> {
    // A zero-width space, and the byte-order mark of a file that was joined to another.
    let input = text::decode(input).replace(['\u{200b}', '\u{feff}'], "");
    let rows = rows(&input);
    let headings = (0..rows.len()).take_while(|&at| is_heading(&rows[at..]));
    let (headings, rows) = rows.split_at(headings.count());
    let size @ (width, height) = required.map_or_else(|| shown_size(headings, rows), Ok)?;

    let mut seen = vec![false; width * height];
    let mut tiles = Vec::new();
    for row in rows {
        for word in &row.words {
            if tiles.len() == seen.len() {
                return Err(row.line.error(format!("more than {} numbers", seen.len())));
            }
            tiles.push(next_tile(word, &mut seen).map_err(|cause| row.line.error(cause))?);
        }
    }
    if let Some(row) = rows.iter().find(|row| row.words.len() != width)
        && rows.len() == height
    {
        let found = text::count(row.words.len(), "number");
        return Err(row.line.error(format!("{found}, but a row has {width}")));
    }
    if tiles.len() < seen.len() {
        let found = text::count(tiles.len(), "number");
        return Err(InputError::new(format!(
            "{found}, but a board has {}",
            seen.len()
        )));
    }
    for row in headings {
        // A lone 1 counts the boards.
        if row
            .sides()
            .is_some_and(|sides| ![size, (height, width), (1, 1)].contains(&sides))
        {
            let cause = format!(
                "{} is not the size of a {width}x{height} board",
                text::quote(row.text)
            );
            return Err(row.line.error(cause));
        }
    }
    Ok((size, tiles))
}

/// JSON with indentation has one number a line after a `[`, and a row ends where no comma follows.
fn rows(input: &str) -> Vec<Row<'_>> {
    let (mut rows, mut is_json, mut goes_on) = (Vec::<Row>::new(), false, false);
    for line in text::lines(input) {
        let row = Row::new(line);
        let is_number = |row: &Row| matches!(row.words[..], [word] if number(word).is_some());
        let is_item = row.as_ref().is_some_and(is_number) && line.text.ends_with(',');
        match (rows.last_mut(), row) {
            (Some(last), Some(row)) if goes_on => last.words.extend(row.words),
            (_, row) => rows.extend(row),
        }
        is_json |= line.text.ends_with('[');
        goes_on = is_json && is_item;
    }
    rows
}

impl<'a> Row<'a> {
    fn new(line: Line<'a>) -> Option<Self> {
        let is_cell_error = |rest: &str| {
            let shouts = words(rest)
                .next()
                .is_some_and(|word| word == word.to_uppercase());
            rest.starts_with(char::is_uppercase) && shouts && has_tiles(rest)
        };
        // A spreadsheet's `#REF!` is no comment.
        let text = match line.text.split_once('#') {
            Some((text, rest)) if !is_cell_error(rest) => text,
            _ => line.text,
        };
        let text = match text.split_once([':', '=']) {
            Some((label, rest)) if !has_tiles(label) && has_tiles(rest) => rest,
            _ => text,
        };
        let is_rule = text.chars().all(|c| !c.is_alphanumeric() && c != '_');
        (!is_rule).then(|| Row {
            line,
            text,
            words: words(text).collect(),
        })
    }

    fn is_title(&self) -> bool {
        let is_word = |word: &&str| number(word).is_none() && word.contains(char::is_alphabetic);
        self.words.iter().any(is_word) && !has_tiles(self.text)
    }

    /// The sides, if this is a size line: `4`, `4 3` or `4x3`.
    fn sides(&self) -> Option<Size> {
        let joined = self.words.concat();
        let (first, second) = match self.words[..] {
            [first, second] => (first, second),
            [side] if side.contains('.') => return number(side).map(|side| (side, side)),
            [side] => side.split_once(['x', 'X', '×']).unwrap_or((side, side)),
            [_, _, _] => joined.split_once(['x', 'X', '×'])?,
            _ => return None,
        };
        first.parse().ok().zip(second.parse().ok())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| c.is_whitespace() || ",;/|[](){}\"'`‘’“”".contains(c));
    parts.filter(|word| !word.is_empty())
}

/// A whole number, also as `7.0`, or 0 for a mark of the blank.
fn number(word: &str) -> Option<usize> {
    if ["_", "__", "x", "X"].contains(&word) {
        return Some(0);
    }
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    whole
        .parse()
        .ok()
        .filter(|_| fraction.trim_matches('0').is_empty())
}

/// Whether `text` has more small numbers than a title would.
fn has_tiles(text: &str) -> bool {
    words(text).filter_map(number).filter(|&n| n <= 16).count() >= 3
}

/// Whether the first of `rows` is a title, a size or a count.
fn is_heading(rows: &[Row]) -> bool {
    let (row, below) = (&rows[0], &rows[1..]);
    let Some((first, second)) = row.sides() else {
        return row.is_title();
    };
    // A row of a narrow board looks like a size too, but a size's numbers come again as tiles.
    let below = below.iter().flat_map(|row| &row.words);
    let is_tile = |side| below.clone().any(|word| number(word) == Some(side));
    let is_unlike_next = rows.get(1).is_some_and(|next| next.words.len() > 3);
    row.is_title() || is_unlike_next || first.min(second) > 0 && is_tile(first) && is_tile(second)
}

fn shown_size(headings: &[Row], rows: &[Row]) -> Result<Size, InputError> {
    let [first, ..] = rows else {
        return Err(InputError::new("there is no board"));
    };
    let numbers: usize = rows.iter().map(|row| row.words.len()).sum();
    let marked = first.text.split(['/', ';', '|', ']', ')', '}']);
    let marked = marked
        .map(|part| words(part).count())
        .filter(|&length| length > 1)
        .collect_vec();
    let stated = headings
        .iter()
        .rev()
        .filter(|row| row.words.len() != 2)
        .find_map(Row::sides);
    let (width, height) = match stated {
        _ if rows.len() > 1 && first.words.len() > 1 => (first.words.len(), rows.len()),
        _ if marked.len() > 1 && marked.iter().all_equal() => (marked[0], marked.len()),
        Some((width, height)) if width != height => (width, height),
        _ if numbers.isqrt().pow(2) == numbers => (numbers.isqrt(), numbers.isqrt()),
        _ => {
            let found = text::count(numbers, "number");
            let cause =
                format!("{found} make no square: write them in rows, or under a line WIDTHxHEIGHT");
            return Err(first.line.error(cause));
        }
    };
    if width.min(height) < 2 || width.max(height) > LONGEST_SIDE {
        let cause = format!("the board is {width}x{height}, but a side is 2 to {LONGEST_SIDE}");
        return Err(first.line.error(cause));
    }
    Ok((width, height))
}

fn next_tile(word: &str, seen: &mut [bool]) -> Result<u16, String> {
    let cells = seen.len();
    let Some(number) = number(word).filter(|&number| number <= cells) else {
        return Err(format!(
            "{} is not a number from 0 to {}",
            text::quote(word),
            cells - 1
        ));
    };
    let tile = number % cells;
    match (std::mem::replace(&mut seen[tile], true), tile) {
        (false, _) => Ok(tile as u16),
        (true, 0) => Err("a second blank".into()),
        (true, _) => Err(format!("tile {tile} appears twice")),
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::Rng;

    #[test]
    fn every_layout_shows_its_size() {
        let mut rng = Rng::new(1);
        for size @ (width, height) in iproduct!(2..=5, 2..=5).cycle().take(320) {
            let mut tiles = (0..(width * height) as u16).collect_vec();
            rng.shuffle(&mut tiles);
            let rows = |between| {
                tiles
                    .chunks(width)
                    .map(|row| row.iter().join(" "))
                    .join(between)
            };
            for saved in [
                rows("\n"),
                rows(" / "),
                format!("[[{}]]", rows("], [")),
                format!("[\n[\n{}\n]\n]", rows("\n],\n[\n").replace(' ', ",\n")),
                format!("1.\n\u{feff}{}", rows("\u{200b}\n")),
                format!("{height} {width}\n{}", rows("\n")),
                format!("Level 3\n{width} x {height}\n{}", rows(" ")),
            ] {
                assert_eq!(
                    read(saved.as_bytes(), None),
                    Ok((size, tiles.clone())),
                    "{saved}"
                );
            }
        }
    }
}
