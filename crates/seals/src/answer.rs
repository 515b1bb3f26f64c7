//! Answers: how they are checked and printed, and how idle moves are cut out of them.

use std::fmt;

use puzzle_core::direction::Spelling;
use puzzle_core::moves::Moves;

use crate::cell::{Cell, Way};
use crate::herd::Herd;
use crate::iceberg::Iceberg;
use crate::map::Map;
use crate::seal::Move;

/// Moves that leave Daddy on the transmitter. It displays as the statement asks: `seal,direction`,
/// one a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    movers: String,
    directions: Moves,
}

impl Answer {
    /// `None` unless the moves solve the map as it was read.
    pub(crate) fn replayed(map: &Map, iceberg: &Iceberg, steps: &[Move]) -> Option<Answer> {
        let name = |step: &Move| iceberg.seals[step.seal.number()].0;
        let mut seals = map.seals.clone();
        for step in steps {
            let mover = seals.iter().position(|seal| seal.0 == name(step))?;
            match landing(map, &seals, seals[mover].1, step.way) {
                Some(cell) => seals[mover].1 = cell,
                None => drop(seals.remove(mover)),
            }
        }
        seals.contains(&('D', map.transmitter)).then(|| Answer {
            movers: steps.iter().map(name).collect(),
            directions: steps.iter().map(|step| step.way.0).collect(),
        })
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.directions.len()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (mover, way) in self.movers.chars().zip(self.directions.iter()) {
            writeln!(formatter, "{},{}", mover, Spelling::INITIALS.spell(way))?;
        }
        Ok(())
    }
}

/// Where a slide ends, unless in the sea. It trusts none of the searches' tables.
fn landing(map: &Map, seals: &[(char, Cell)], from: Cell, way: Way) -> Option<Cell> {
    let axis = way.axis();
    let shore = map.sea.ray(from.x(), from.y(), way.0)? as i32;
    let run = 1..(shore - from.along(axis)).abs();
    let cells = seals.iter().map(|seal| seal.1);
    let ahead = cells
        .filter(|&cell| cell.line(axis) == from.line(axis) && run.contains(&from.gap(cell, way)));
    Some(
        ahead
            .min_by_key(|&cell| from.gap(cell, way))?
            .step(way.opposite()),
    )
}

/// Drops every move without which the later ones still end where they did. Going backwards, a move
/// that only served a dropped one is dropped in the same pass.
pub(crate) fn without_idle_moves(iceberg: &Iceberg, steps: &[Move]) -> Vec<Move> {
    let mut herd = Herd::new(iceberg);
    let mut history = Vec::new();
    for &step in steps {
        history.push((herd.cells().to_vec(), step, herd.play(step)));
    }
    let mut kept: Vec<(Move, Cell)> = Vec::new();
    for (before, step, end) in history.into_iter().rev() {
        herd.arrange(&before);
        let works = |&(later, end): &(Move, Cell)| {
            herd.cell(later.seal) != Cell::GONE && herd.play(later) == end
        };
        if kept.is_empty() || !kept.iter().rev().all(works) {
            kept.push((step, end));
        }
    }
    kept.iter().rev().map(|kept| kept.0).collect()
}
