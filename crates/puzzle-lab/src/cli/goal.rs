//! The goals of sliding puzzles: those that have names, and one from a file.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use puzzle_core::size::Size;
use puzzle_core::tiles::{SavedBoard, read_one};
use puzzle_lab::slide::Puzzle;

use super::input;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum NamedGoal {
    BlankLast,
    BlankFirst,
    Spiral,
}

impl NamedGoal {
    /// The first named goal for which `entry` is solvable.
    pub fn reachable_from(entry: &SavedBoard) -> Option<NamedGoal> {
        let mut goals = NamedGoal::value_variants().iter().copied();
        goals.find(|goal| puzzle(entry, &goal.tiles(entry.size)).is_solvable())
    }

    /// In reading order, with 0 for the blank.
    fn tiles(self, size: Size) -> Vec<u16> {
        let cells = size.cells() as u16;
        match self {
            NamedGoal::BlankLast => (1..cells).chain([0]).collect(),
            NamedGoal::BlankFirst => (0..cells).collect(),
            NamedGoal::Spiral => spiral(size),
        }
    }
}

impl fmt::Display for NamedGoal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let value = self.to_possible_value().expect("every goal has a name");
        formatter.write_str(value.get_name())
    }
}

pub enum Goal {
    Named(NamedGoal),
    Board(SavedBoard),
}

impl Goal {
    /// The goal with this name, or in this file. A file that does not show its size has `default`.
    pub fn find(name: &Path, default: Size) -> Result<Goal> {
        let shown = name.display();
        if let Ok(goal) = NamedGoal::from_str(&shown.to_string(), false) {
            return Ok(Goal::Named(goal));
        }
        ensure!(
            name.exists(),
            "the goal {shown} is not blank-last, blank-first, spiral or a file"
        );
        let board = input::read(Some(name), |text| read_one(text, Some(default)));
        board.map(Goal::Board).context("cannot read the goal")
    }

    /// The puzzle of getting from `entry` to this goal.
    pub fn puzzle(&self, entry: &SavedBoard) -> Result<Puzzle> {
        let (line, size) = (entry.line, entry.size);
        match self {
            Goal::Named(goal) => Ok(puzzle(entry, &goal.tiles(size))),
            Goal::Board(goal) if goal.size == size => Ok(puzzle(entry, &goal.tiles)),
            Goal::Board(goal) => {
                bail!(
                    "line {line}: the board is {size}, but the goal is {}",
                    goal.size
                )
            }
        }
    }
}

fn puzzle(entry: &SavedBoard, goal: &[u16]) -> Puzzle {
    Puzzle::new(entry.size, &entry.tiles, goal).expect("an entry has every tile")
}

/// Clockwise from the top left corner, with the blank at the inner end.
fn spiral(size: Size) -> Vec<u16> {
    let Size { width, height } = size;
    let along = |&cell: &usize| {
        let (x, y) = (cell % width, cell / width);
        // How far the cell is from each side, and how far along that side, clockwise.
        let (right, below) = (width - 1 - x, height - 1 - y);
        let sides = [(y, x), (right, y), (below, right), (x, below)];
        (0..4)
            .map(|side| (sides[side].0, side, sides[side].1))
            .min()
    };
    let mut tiles = vec![0; size.cells()];
    for (tile, cell) in (1..size.cells() as u16).zip((0..size.cells()).sorted_by_key(along)) {
        tiles[cell] = tile;
    }
    tiles
}
