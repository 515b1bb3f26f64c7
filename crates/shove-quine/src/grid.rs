//! A whole grid, as `T` and `E` or as an entry's program.

use std::io::{self, BufWriter, Read, Write};

use puzzle_core::bits::BitRow;
use puzzle_core::text::{InputError, Line};

use crate::cells::{EMPTY, TILE};
use crate::{rows, Entry};

/// A rectangle of tiles and empty cells, at one bit a cell.
///
/// ```
/// use shove_quine::{Entry, Grid};
///
/// let grid = Grid::read("TE\nEE\n".as_bytes())?;
/// let mut program = Vec::new();
/// grid.write_program(Entry::PERL, &mut program)?;
/// assert_eq!(Grid::read_program(&program[..])?, (grid, Entry::PERL));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    rows: Vec<BitRow>,
}

impl Grid {
    /// Reads lines of `T` and `E`, in either case, with or without spaces between the cells.
    pub fn read(input: impl Read) -> Result<Grid, InputError> {
        let mut rows = Vec::new();
        rows::read_cells(input, |row| rows.push(row))?;
        Ok(Grid { rows })
    }

    /// Reads a program, and tells whose blocks it is made of.
    pub fn read_program(input: impl Read) -> Result<(Grid, Entry), InputError> {
        let widest = Entry::ALL.iter().map(|entry| entry.area()).max();
        let (mut rows, mut entry) = (Vec::new(), Entry::RUST);
        let mut is_first = true;
        let parse = |line: &Line| {
            if std::mem::take(&mut is_first) {
                entry = Entry::recognise(line)?;
            }
            entry.parse(line)
        };
        rows::read(input, widest.unwrap_or(0), parse, |row| rows.push(row))?;
        Ok((Grid { rows }, entry))
    }

    /// Writes a line of `T` and `E` for each row.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        self.lay_out(&[TILE], &[EMPTY], output)
    }

    /// Writes the entry's program for this grid.
    pub fn write_program(&self, entry: Entry, output: impl Write) -> io::Result<()> {
        self.lay_out(entry.tile().as_bytes(), entry.empty().as_bytes(), output)
    }

    fn lay_out(&self, tile: &[u8], empty: &[u8], output: impl Write) -> io::Result<()> {
        let mut output = BufWriter::with_capacity(1 << 16, output);
        for row in &self.rows {
            for x in 0..row.width() {
                output.write_all(if row.get(x) { tile } else { empty })?;
            }
            output.write_all(b"\n")?;
        }
        output.flush()
    }
}
