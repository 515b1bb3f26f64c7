//! Answers: how they are checked and printed, and how redundant moves are cut out of them.

use std::fmt;

use puzzle_core::direction::Spelling;

use crate::position::{Cell, Direction, Iceberg, Map, Move, Position};

/// Moves that leave Daddy on the transmitter. It displays as the statement asks: `seal,direction`,
/// one a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer(Vec<(char, Direction)>);

impl Answer {
    /// Replays the moves on the map as it was read. Returns `None` unless they solve it.
    pub(crate) fn replayed(map: &Map, iceberg: &Iceberg, steps: &[Move]) -> Option<Answer> {
        let name = |step: &Move| iceberg.seals[step.seal.number()].0;
        let mut seals = map.seals.clone();
        for step in steps {
            let mover = seals.iter().position(|seal| seal.0 == name(step))?;
            match landing(map, &seals, seals[mover].1, step.direction) {
                Some(cell) => seals[mover].1 = cell,
                None => drop(seals.remove(mover)),
            }
        }
        let named = steps.iter().map(|step| (name(step), step.direction));
        seals
            .contains(&('D', map.transmitter))
            .then(|| Answer(named.collect()))
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.0.len()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (mover, direction) in &self.0 {
            writeln!(
                formatter,
                "{},{}",
                mover,
                Spelling::INITIALS.spell(direction.0)
            )?;
        }
        Ok(())
    }
}

/// Where a slide ends, or `None` if the seal drowns. It uses none of the searches' tables.
fn landing(map: &Map, seals: &[(char, Cell)], from: Cell, direction: Direction) -> Option<Cell> {
    let is_ice = |cell: &Cell| !map.sea.get(cell.x(), cell.y());
    let (axis, cells) = (direction.axis(), seals.iter().map(|seal| seal.1));
    let ahead =
        cells.filter(|&cell| cell.line(axis) == from.line(axis) && from.gap(cell, direction) > 0);
    let blocker = ahead.min_by_key(|&cell| from.distance(cell))?;
    let mut cell = from;
    while cell.step(direction) != blocker {
        cell = Some(cell.step(direction)).filter(is_ice)?;
    }
    Some(cell)
}

/// Drops every move without which the later ones still end where they did. Going backwards, a move
/// that only served a dropped one is dropped in the same pass.
pub(crate) fn without_redundant_moves(iceberg: &Iceberg, steps: &[Move]) -> Vec<Move> {
    let mut position = Position::new(iceberg);
    let mut history = Vec::new();
    for &step in steps {
        history.push((position.cells().to_vec(), step, position.play(step)));
    }
    let mut kept: Vec<(Move, Cell)> = Vec::new();
    for (before, step, end) in history.into_iter().rev() {
        position.set_cells(&before);
        let works = |&(later, end): &(Move, Cell)| {
            position.cell(later.seal) != Cell::DROWNED && position.play(later) == end
        };
        if kept.is_empty() || !kept.iter().rev().all(works) {
            kept.push((step, end));
        }
    }
    kept.iter().rev().map(|kept| kept.0).collect()
}
