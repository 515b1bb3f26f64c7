//! The goals that have names, and one from a file.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::cli::boards::{self, Entry, Size};

pub enum Goal {
    BlankLast,
    BlankFirst,
    Spiral,
    Board(Entry),
}

impl Goal {
    pub const NAMED: [(&str, Goal); 3] = [
        ("blank-last", Goal::BlankLast),
        ("blank-first", Goal::BlankFirst),
        ("spiral", Goal::Spiral),
    ];

    /// The goal of this name, or in this file. One that does not show its size has `usual`.
    pub fn find(name: &Path, usual: Size) -> Result<Goal> {
        if let Some((_, goal)) = Goal::NAMED.into_iter().find(|goal| name == goal.0) {
            return Ok(goal);
        }
        let shown = name.display();
        ensure!(
            name.exists(),
            "the goal {shown} is not blank-last, blank-first, spiral or a file"
        );
        let entries = boards::read_likely(name, usual).context("cannot read the goal")?;
        match entries.into_iter().exactly_one() {
            Ok(entry) => Ok(Goal::Board(entry)),
            Err(entries) => bail!("the goal {shown} has {} boards, not one", entries.count()),
        }
    }

    /// In reading order, with 0 for the blank.
    pub fn tiles(&self, size: Size) -> Result<Vec<u16>> {
        let cells = size.cells() as u16;
        Ok(match self {
            Goal::BlankLast => (1..cells).chain([0]).collect(),
            Goal::BlankFirst => (0..cells).collect(),
            Goal::Spiral => spiral(size),
            Goal::Board(goal) if goal.size == size => goal.tiles.clone(),
            Goal::Board(goal) => bail!("the board is {size}, but the goal is {}", goal.size),
        })
    }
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
