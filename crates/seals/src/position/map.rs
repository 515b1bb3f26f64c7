//! A map as the statement gives it, and how it is read from text.

use std::io::Read;

use puzzle_core::bits::{BitGrid, BitRow};
use puzzle_core::text::{quote, InputError, Line, Lines};

use super::cell::Cell;

/// The maximum number of columns or rows.
const MAX_SIDE: usize = 1000;
const MAX_LINE_BYTES: usize = 4 * MAX_SIDE;

/// A column and a row.
type Xy = [usize; 2];

/// An iceberg with its seals and its transmitter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    /// Set where there is sea. Exactly one line of it surrounds the ice, whatever the input had,
    /// so that the same iceberg always gets the same answer.
    pub(crate) sea: BitGrid,
    /// Each seal's letter and cell: Daddy, then the others in reading order.
    pub(crate) seals: Vec<(char, Cell)>,
    pub(crate) transmitter: Cell,
}

impl Map {
    /// Reads a whole input that holds one map, perhaps under a title.
    ///
    /// The header may be written `9,7`, `9 7`, `9;7` or `9x7`, and the sea border may be missing.
    pub fn read(input: impl Read) -> Result<Map, InputError> {
        read_rows(input)?.finish()
    }

    /// Internal, for `puzzle-lab`. Like `read`, but a seal on the centre of the ice may hide the `*`.
    #[doc(hidden)]
    pub fn read_card(input: impl Read) -> Result<Map, InputError> {
        let mut partial = read_rows(input)?;
        let ice = &partial.ice;
        let rows = span(ice.len(), |y| ice[y].count() > 0);
        let columns = span(partial.width, |x| ice.iter().any(|row| row.get(x)));
        let is_centre = |mark: &&Mark| {
            2 * mark.x + 1 == columns.start + columns.end && 2 * mark.y + 1 == rows.start + rows.end
        };
        let centre = partial.marks.iter().find(is_centre);
        if let (Err(_), Some(seal)) = (partial.find('*'), centre) {
            let character = '*';
            partial.marks.push(Mark { character, ..*seal });
        }
        partial.finish()
    }

    /// Internal, for `puzzle-lab`: the sea, the seals with Daddy first, and the transmitter.
    #[doc(hidden)]
    pub fn parts(&self) -> (&BitGrid, Vec<(char, Xy)>, Xy) {
        let xy = |cell: Cell| [cell.x(), cell.y()];
        let seals = self.seals.iter().map(|seal| (seal.0, xy(seal.1)));
        (&self.sea, seals.collect(), xy(self.transmitter))
    }
}

fn read_rows(input: impl Read) -> Result<PartialMap, InputError> {
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    let mut partial = read_header(&mut lines)?;
    while let Some(line) = lines.next_line()? {
        partial.add_row(&line)?;
    }
    Ok(partial)
}

fn read_header(lines: &mut Lines<impl Read>) -> Result<PartialMap, InputError> {
    let mut title = None;
    while let Some(line) = lines.next_line()? {
        if let Some((width, height)) = parse_header(line.text) {
            return PartialMap::new(&line, width, height);
        }
        if title.is_some() {
            break;
        }
        let cause = format!("{} is not the map's size, such as 9,7", quote(line.text));
        title = Some(line.error(cause));
    }
    Err(title.unwrap_or_else(|| InputError::new(1, "there is no map")))
}

/// A number that overflows counts as the maximum, so that it is reported as out of range.
fn parse_header(text: &str) -> Option<(usize, usize)> {
    let mut numbers = text
        .split(|c| " ,;xX\u{D7}\"".contains(c))
        .filter(|field| !field.is_empty())
        .map(|field| {
            let is_number = field.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| field.parse().unwrap_or(usize::MAX))
        });
    let size = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(size)
}

fn describe(mark: char) -> String {
    match mark {
        'D' => "Daddy (D)".to_string(),
        '*' => "transmitter (*)".to_string(),
        _ => format!("seal {}", mark),
    }
}

/// A seal or the transmitter.
struct Mark {
    character: char,
    x: usize,
    y: usize,
    line: usize,
}

/// The rows that have been read so far.
struct PartialMap {
    width: usize,
    height: usize,
    header_line: usize,
    last_line: usize,
    ice: Vec<BitRow>,
    marks: Vec<Mark>,
}

impl PartialMap {
    fn new(header: &Line, width: usize, height: usize) -> Result<PartialMap, InputError> {
        if width.min(height) == 0 || width.max(height) > MAX_SIDE {
            return Err(header.error(format!(
                "the size {} is out of range: a side is 1 to {} cells",
                quote(header.text),
                MAX_SIDE
            )));
        }
        Ok(PartialMap {
            width,
            height,
            header_line: header.number,
            last_line: header.number,
            ice: Vec::new(),
            marks: Vec::new(),
        })
    }

    fn add_row(&mut self, line: &Line) -> Result<(), InputError> {
        if self.ice.len() == self.height {
            let cause = format!("{} is one row too many", quote(line.text));
            return Err(line.error(self.against_header(cause)));
        }
        let mut row = BitRow::new(line.text.len());
        for (x, character) in line.text.char_indices() {
            match character {
                '.' => continue,
                '#' => {}
                'a'..='z' | 'D' | '*' => self.add_mark(line, x, character)?,
                _ => {
                    let cause = format!("{:?} is not one of . # * D a-z", character);
                    return Err(line.error_at(x, cause));
                }
            }
            row.set(x, true);
        }
        if row.width() != self.width {
            let cause = format!("the row is {} wide", row.width());
            return Err(line.error(self.against_header(cause)));
        }
        self.ice.push(row);
        self.last_line = line.number;
        Ok(())
    }

    fn add_mark(&mut self, line: &Line, x: usize, character: char) -> Result<(), InputError> {
        if let Some(first) = self.marks.iter().find(|mark| mark.character == character) {
            let name = describe(character);
            let cause = format!("a second {} (the first is on line {})", name, first.line);
            return Err(line.error_at(x, cause));
        }
        let (y, line) = (self.ice.len(), line.number);
        self.marks.push(Mark {
            character,
            x,
            y,
            line,
        });
        Ok(())
    }

    fn against_header(&self, cause: String) -> String {
        format!(
            "{}, but the header on line {} says {} wide and {} high",
            cause, self.header_line, self.width, self.height
        )
    }

    fn find(&self, character: char) -> Result<&Mark, InputError> {
        let found = self.marks.iter().find(|mark| mark.character == character);
        found.ok_or_else(|| {
            let cause = format!("the map ends with no {}", describe(character));
            InputError::new(self.last_line, cause)
        })
    }

    fn finish(self) -> Result<Map, InputError> {
        if self.ice.len() < self.height {
            let cause = format!("the map ends {} high", self.ice.len());
            return Err(InputError::new(self.last_line, self.against_header(cause)));
        }
        let (daddy, transmitter) = (self.find('D')?, self.find('*')?);
        let rows = span(self.height, |y| self.ice[y].count() > 0);
        let columns = span(self.width, |x| self.ice.iter().any(|row| row.get(x)));

        let is_ice = |x: usize, y: usize| {
            (1..=columns.len()).contains(&x)
                && (1..=rows.len()).contains(&y)
                && self.ice[rows.start + y - 1].get(columns.start + x - 1)
        };
        let mut sea = BitGrid::new(columns.len() + 2, rows.len() + 2);
        for y in 0..sea.height() {
            for x in (0..sea.width()).filter(|&x| !is_ice(x, y)) {
                sea.set(x, y, true);
            }
        }
        let cell = |mark: &Mark| Cell::new(mark.x - columns.start + 1, mark.y - rows.start + 1);
        let small = self
            .marks
            .iter()
            .filter(|m| m.character.is_ascii_lowercase());
        let seals = Some(daddy).into_iter().chain(small);
        Ok(Map {
            sea,
            seals: seals.map(|mark| (mark.character, cell(mark))).collect(),
            transmitter: cell(transmitter),
        })
    }
}

/// From the first to the last of `count` lines that has ice.
fn span(count: usize, has_ice: impl Fn(usize) -> bool) -> std::ops::Range<usize> {
    let first = (0..count).position(&has_ice).unwrap_or(0);
    first..(0..count).rposition(&has_ice).map_or(0, |last| last + 1)
}
