//! Answers: how they are printed, and how idle moves are cut out of them.

use std::fmt;

use puzzle_core::direction::{Direction, Spelling};
use puzzle_core::moves::Moves;

use crate::cell::{Cell, Seal};
use crate::herd::{Herd, NOBODY};
use crate::iceberg::Iceberg;

/// A move as the searches note it.
pub(crate) type Step = (Seal, Direction);

/// Moves that leave Daddy on the transmitter. It displays as the statement asks: `seal,direction`,
/// one a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    movers: String,
    directions: Moves,
}

impl Answer {
    pub(crate) fn new(iceberg: &Iceberg, steps: &[Step]) -> Answer {
        Answer {
            movers: steps.iter().map(|step| iceberg.seals[step.0].0).collect(),
            directions: steps.iter().map(|step| step.1).collect(),
        }
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.directions.len()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (mover, direction) in self.movers.chars().zip(self.directions.iter()) {
            writeln!(
                formatter,
                "{},{}",
                mover,
                Spelling::INITIALS.spell(direction)
            )?;
        }
        Ok(())
    }
}

/// Drops every move without which the later ones still end where they did. Going backwards, a move
/// that only served a dropped one is dropped in the same pass.
pub(crate) fn without_idle_moves(iceberg: &Iceberg, steps: &[Step]) -> Vec<Step> {
    let mut herd = Herd::new(iceberg);
    let mut history = Vec::new();
    for &step in steps {
        history.push((herd.cells().to_vec(), step, play(&mut herd, step)));
    }
    let mut kept: Vec<(Step, Cell)> = Vec::new();
    for (before, step, end) in history.into_iter().rev() {
        herd.arrange(&before);
        let works = |&(later, end): &(Step, Cell)| {
            herd.cell(later.0) != Cell::GONE && play(&mut herd, later) == end
        };
        if kept.is_empty() || !kept.iter().rev().all(works) {
            kept.push((step, end));
        }
    }
    kept.iter().rev().map(|kept| kept.0).collect()
}

/// Makes any move of a seal that is afloat, and returns where it ends.
pub(crate) fn play(herd: &mut Herd, (seal, direction): Step) -> Cell {
    match herd.ahead(seal, direction) {
        NOBODY => herd.remove(seal),
        _ => herd.make(&herd.plan(seal, direction)),
    }
    herd.cell(seal)
}
