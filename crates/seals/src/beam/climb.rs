//! Reaches long answers, of up to thousands of moves, which no pass survives in one go.
//!
//! Each pass is narrow, and starts part of the way to the best position that any has reached.
//!
//! ```text
//! start ------------+------x            the first pass ends in a trap
//!                   +---------+----x    the second backs out of it, and gets further
//!                             +-------- *
//! ```

use super::pass::{Pass, Plan};
use super::{PATIENT, WARY};
use crate::dice::Dice;
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::seal::Move;
use crate::threads::Findings;

const NARROWEST: usize = 100;
/// After this many passes without a better position, it begins again.
const PATIENCE: usize = 8;

pub(crate) struct Climber {
    is_wary: bool,
    dice: Dice,
    /// The best score so far, and the moves to its position.
    score: i32,
    way: Vec<Move>,
    failures: usize,
}

impl Climber {
    pub(crate) fn new(is_wary: bool, seed: u64) -> Climber {
        Climber {
            is_wary,
            dice: Dice::new(seed),
            score: i32::MAX,
            way: Vec::new(),
            failures: 0,
        }
    }

    pub(crate) fn climb<'m>(
        &mut self,
        iceberg: &Iceberg,
        bytes: usize,
        meter: Meter<'m>,
    ) -> Findings<'m> {
        // Each failure backs out further, and looks wider.
        let retreat = (10 + self.dice.below(10)) << self.failures;
        let plan = Plan {
            temper: if self.is_wary { &WARY } else { &PATIENT },
            width: NARROWEST * (1 + self.failures),
            bytes,
            salt: self.dice.roll() | 1,
            opening: &self.way[..self.way.len().saturating_sub(retreat)],
            most_moves: usize::MAX,
        };
        let mut pass = Pass::new(iceberg, plan);
        let findings = pass.run(meter);
        let (score, way) = (pass.best_score, pass.way_to_best());
        self.failures += 1;
        if score < self.score {
            self.score = score;
            self.way = way;
            self.failures = 0;
        } else if self.failures == PATIENCE {
            *self = Climber::new(self.is_wary, self.dice.roll());
        }
        Findings {
            saw_everything: false,
            ..findings
        }
    }
}
