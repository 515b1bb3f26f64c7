//! Reads one board in any form that the solver takes, or a file of boards, one a line.

use std::io::Read;

use anyhow::{Context, Result};
use puzzle_core::board::{Board, fields, is_title};
use puzzle_core::text::{InputError, Line, Lines, quote};

const LONGEST_LINE: usize = 4096;

/// More are taken for endless input.
const MOST_LINES: usize = 1_000_000;

/// How much of the input is looked at to tell its form.
const SAMPLE_BYTES: u64 = 1 << 16;

/// A board to prove.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Task {
    pub board: Board,
    /// The length that the file claims.
    pub expected: Option<usize>,
    pub line: usize,
}

/// At least one task.
pub fn read(mut input: impl Read) -> Result<Vec<Task>> {
    let mut sample = Vec::new();
    let sampled = input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample);
    // A terminal that has ended its input would be asked for more.
    let ended = sampled.context("cannot read")? < SAMPLE_BYTES as usize;
    let input = sample.chain(input.take(if ended { 0 } else { u64::MAX }));
    if has_board_on_one_line(&sample) {
        return Ok(read_lines(input)?);
    }
    Ok(vec![Task {
        board: Board::read(input)?,
        expected: None,
        line: 1,
    }])
}

fn has_board_on_one_line(sample: &[u8]) -> bool {
    let mut lines = Lines::new(sample, LONGEST_LINE);
    while let Ok(Some(line)) = lines.next_line() {
        let numbers = fields(line.text).filter(|field| field.parse::<u64>().is_ok());
        if numbers.count() >= 15 && !is_comment(&line) {
            return true;
        }
    }
    false
}

fn is_comment(line: &Line) -> bool {
    line.text.starts_with('#')
}

fn read_lines(input: impl Read) -> Result<Vec<Task>, InputError> {
    let mut lines = Lines::new(input, LONGEST_LINE);
    let mut tasks = Vec::new();
    while let Some(line) = lines.next_line()? {
        if line.number > MOST_LINES {
            return Err(line.error(format!("a file may have {MOST_LINES} lines: split it")));
        }
        let row: Vec<&str> = fields(line.text).collect();
        if !(row.is_empty() || is_comment(&line) || tasks.is_empty() && is_title(&row)) {
            tasks.push(task(&line, &row)?);
        }
    }
    Ok(tasks)
}

fn task(line: &Line, row: &[&str]) -> Result<Task, InputError> {
    let length = |field: &str| {
        let cause = format!("{} after the board is not a length", quote(field));
        field.parse().map_err(|_| line.error(cause))
    };
    if row.len() > 17 {
        let form = "a line has a board's 16 numbers, and perhaps its length";
        return Err(line.error(format!("{} fields, but {form}", row.len())));
    }
    Ok(Task {
        board: Board::from_fields(line, &row[..row.len().min(16)])?,
        expected: row.get(16).copied().map(length).transpose()?,
        line: line.number,
    })
}
