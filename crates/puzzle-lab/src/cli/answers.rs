//! Prints the answers of `fifteen` and `slide`: one line for each board, and remarks beside them.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use puzzle_core::direction::{Direction, Spelling};
use puzzle_core::slidy;
use puzzle_core::tiles::SavedBoard;

use super::goal::NamedGoal;
use super::progress::{Bars, note};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Notation {
    /// N, S, W or E for where the blank goes
    #[default]
    Compass,
    /// U, D, L or R for where the tile goes, with counts, as in R2D3
    Slidy,
}

impl Notation {
    /// `LENGTH MOVES`.
    pub fn spell(self, moves: &[Direction]) -> String {
        match self {
            Notation::Compass => spell_moves(moves.iter().copied()),
            Notation::Slidy => with_length(moves.len(), &slidy::write(moves.iter().copied())),
        }
    }
}

/// `LENGTH MOVES`, with the blank's moves as N, S, W and E.
pub fn spell_moves(moves: impl IntoIterator<Item = Direction>) -> String {
    let letters = moves.into_iter().map(|it| Spelling::COMPASS.spell(it));
    let letters: String = letters.collect();
    with_length(letters.len(), &letters)
}

/// `LENGTH TILES`, with the tile that each move pushes.
pub fn spell_tiles(entry: &SavedBoard, pushed_cells: impl Iterator<Item = usize>) -> String {
    let mut tiles = entry.tiles.clone();
    let mut blank = tiles.iter().take_while(|&&tile| tile != 0).count();
    let pushed = pushed_cells.map(|cell| {
        let tile = tiles[cell];
        tiles.swap(std::mem::replace(&mut blank, cell), cell);
        tile.to_string()
    });
    let pushed: Vec<String> = pushed.collect();
    with_length(pushed.len(), &pushed.join(" "))
}

fn with_length(length: usize, moves: &str) -> String {
    match length {
        0 => "0".into(),
        _ => format!("{length} {moves}"),
    }
}

pub struct Printer<'a> {
    bars: &'a Bars,
    is_terminal: bool,
    printed: usize,
}

impl Printer<'_> {
    pub fn new(bars: &Bars) -> Printer<'_> {
        Printer {
            bars,
            is_terminal: io::stdout().is_terminal(),
            printed: 0,
        }
    }

    /// Prints the answer to `entry`, and any remark about it on standard error.
    pub fn answer(
        &mut self,
        entry: &SavedBoard,
        answer: &str,
        remark: Option<String>,
    ) -> Result<()> {
        let print = || writeln!(io::stdout(), "{answer}");
        let printed = match self.is_terminal {
            true => self.bars.suspend(print),
            false => print(),
        };
        printed.context("cannot write the answers")?;
        if let Some(remark) = remark {
            (self.bars).suspend(|| note(format!("line {}: {remark}", entry.line)));
        }
        self.printed += 1;
        self.bars.count(self.printed);
        Ok(())
    }

    pub fn unsolvable(&mut self, entry: &SavedBoard) -> Result<()> {
        let hint = NamedGoal::reachable_from(entry).map_or_else(String::new, |goal| {
            format!(", but it is solvable with --goal {goal}")
        });
        let other_reading = entry.other_reading();
        let why = format!("the board is unsolvable: it has the wrong parity{hint}{other_reading}");
        self.answer(entry, "unsolvable", Some(why))
    }
}
