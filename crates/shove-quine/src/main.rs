//! The `shove-quine` command.

mod arguments;
mod progress;

use std::io;

use puzzle_core::command::{self, Failure};
use puzzle_core::direction::Direction;
use shove_quine::{Entry, Grid, Shoved};

use self::arguments::Command;
use self::progress::Progress;

const HELP: &str = "\
Prints programs that shove their own source, and shoves grids natively.

Usage:
  shove-quine [--entry NAME] < grid                the program for a grid
  shove-quine blocks [--entry NAME]                the two blocks, their area and their limits
  shove-quine grid < program                       the grid that a program stands for
  shove-quine shove DIRECTION [--progress] < grid  the grid, shoved

A grid is lines of T (tile) and E (empty), up to 65536 by 65536.
DIRECTION is 1, 2, 3, 4, or up, down, left, right.

Options:
  --entry NAME  rust         linear time, for rustc 1.95 (the default)
                rust-short   the smallest in linear time; needs its source to run
                rust-golf    the smallest in Rust, for small grids
                rust-legacy  linear time, for older compilers
                perl         the smallest of all, for small grids
                perl-full    the one to post: only the disk limits its grid
  --progress    count the rows read and written, on standard error
  -h, --help    print this help

Exits with 0, or with 2 for bad input.
";

fn main() {
    command::run("shove-quine", HELP, |arguments| {
        match Command::parse(arguments).map_err(Failure::BadInput)? {
            Command::Program(entry) => print_program(entry),
            Command::Blocks(entry) => command::print(&entry.to_post()),
            Command::Grid(entry) => print_grid(entry),
            Command::Shove(direction, progress) => shove(direction, Progress::new(progress)),
        }
    })
}

fn print_program(entry: Entry) -> Result<(), Failure> {
    let grid = Grid::read(io::stdin())?;
    let written = grid.write_program(entry, io::stdout());
    written.map_err(Failure::Output)
}

fn print_grid(expected: Option<Entry>) -> Result<(), Failure> {
    let (grid, found) = Grid::read_program(io::stdin())?;
    match expected {
        Some(expected) if expected != found => Err(Failure::BadInput(format!(
            "the program is made of {} blocks, not {}",
            found.name(),
            expected.name()
        ))),
        _ => grid.write(io::stdout()).map_err(Failure::Output),
    }
}

fn shove(direction: Direction, mut progress: Progress) -> Result<(), Failure> {
    let shoved = Shoved::read(io::stdin(), direction, |rows| progress.read(rows))?;
    progress.end_line();
    let written = shoved.write(io::stdout(), |rows| progress.wrote(rows, shoved.height()));
    written.map_err(Failure::Output)
}
