//! The reader of maps.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::map::{DADDY, Map};
use crate::InputError;
use crate::text::{self, Line};

pub(super) const MAX_SIDE: usize = 1000;

impl Map {
    /// Reads `W,H` and the rows, perhaps under a title. A missing sea border is added, which shifts
    /// the cells by one.
    pub fn parse(input: impl AsRef<[u8]>) -> Result<Self, InputError> {
        let input = text::decode_input(input.as_ref())?;
        let mut lines = text::lines(&input);
        let (header, width, height) = read_header(&mut lines)?;
        let mut rows = Vec::new();
        let mut seen = Vec::new();
        for line in lines {
            if rows.len() == height {
                return Err(line.error(format!("more rows than the header's {height}")));
            }
            check_row(line, width, &mut seen)?;
            rows.push(line.text.as_bytes());
        }
        if rows.len() < height {
            let found = text::count(rows.len(), "row");
            return Err(header.error(format!(
                "the header says {height} rows, but the map has {found}"
            )));
        }
        Self::from_rows(&rows)
    }

    /// The map of rows that are equally long and name no seal twice.
    pub(super) fn from_rows(rows: &[impl AsRef<[u8]>]) -> Result<Self, InputError> {
        let (width, height) = (rows[0].as_ref().len(), rows.len());
        let land = iproduct!(0..height, 0..width)
            .map(|(row, column)| (column, row, char::from(rows[row].as_ref()[column])))
            .filter(|&(_, _, symbol)| symbol != '.');
        let on_border =
            |(column, row, _)| column == 0 || row == 0 || column == width - 1 || row == height - 1;
        let margin = usize::from(land.clone().any(on_border));
        let (width, height) = (width + 2 * margin, height + 2 * margin);

        let mut ice = vec![false; width * height];
        let mut seals = BTreeMap::new();
        for (column, row, symbol) in land {
            let (column, row) = (column + margin, row + margin);
            ice[row * width + column] = true;
            if symbol != '#' {
                seals.insert(symbol, (column, row));
            }
        }
        let transmitter = seals
            .remove(&'*')
            .ok_or_else(|| InputError::without_line("the map has no transmitter (*)"))?;
        if !seals.contains_key(&DADDY) {
            return Err(InputError::without_line("the map has no Daddy (D)"));
        }
        Ok(Self {
            width,
            height,
            ice,
            transmitter,
            seals,
        })
    }
}

/// The line with the size, and the width and height. One other line may stand above it.
fn read_header<'a>(
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<(Line<'a>, usize, usize), InputError> {
    let mut title = None;
    for line in lines.take(2) {
        let words = (line.text).split(|c: char| c.is_whitespace() || ",;xX×".contains(c));
        let numbers = words.filter(|word| !word.is_empty()).map(str::parse);
        match numbers.collect_tuple() {
            Some((Ok(width @ 1..=MAX_SIDE), Ok(height @ 1..=MAX_SIDE))) => {
                return Ok((line, width, height));
            }
            Some((Ok(width), Ok(height))) => {
                return Err(line.error(format!(
                    "the size is {width},{height}, but a side is 1 to {MAX_SIDE}"
                )));
            }
            _ => title = title.or(Some(line)),
        }
    }
    Err(match title {
        Some(line) => line.error(format!("{} is not the size, W,H", text::quote(line.text))),
        None => InputError::without_line("the map is empty"),
    })
}

fn check_row(line: Line, width: usize, seen: &mut Vec<char>) -> Result<(), InputError> {
    for symbol in line.text.chars() {
        let cause = match symbol {
            '.' | '#' => continue,
            '*' | DADDY | 'a'..='z' if !seen.contains(&symbol) => {
                seen.push(symbol);
                continue;
            }
            '*' => "a second transmitter".into(),
            DADDY => "a second Daddy".into(),
            'a'..='z' => format!("a second seal {symbol}"),
            _ => format!("{symbol:?} is none of . # * D a-z"),
        };
        return Err(line.error(cause));
    }
    if line.text.len() != width {
        let found = text::count(line.text.len(), "cell");
        return Err(line.error(format!("{found}, but the header says {width}")));
    }
    Ok(())
}
