//! Finds answers, and then shorter ones, by ever wider beam searches.
//!
//! A beam keeps the most promising positions after each number of moves. It ranks them by a linear
//! score ([`features`]) of the best chain to the transmitter ([`front`]), of what the position has
//! left to work with, and of novelty. None of this is proved, and none of it needs to be: the beam
//! only ever supplies answers.

mod features;
#[cfg(test)]
mod fit;
mod front;
mod pass;
mod pool;
mod rate;
mod trail;

use puzzle_core::hash::hash;

use self::pass::Pass;
use crate::answer::Step;
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::threads;

const FIRST_WIDTH: usize = 40;
const GROWTH: usize = 3;

pub(crate) struct Beams<'a> {
    iceberg: &'a Iceberg,
    /// For each thread, a number that no other pass has had.
    seeds: Vec<u64>,
    width: usize,
    /// The memory for each thread.
    bytes: usize,
    saw_everything: bool,
}

/// What a pass on each thread came to.
pub(crate) struct Report {
    pub(crate) answer: Option<Vec<Step>>,
    /// The work of the busiest thread.
    pub(crate) work: u64,
    pub(crate) halted: bool,
}

impl<'a> Beams<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, threads: usize, bytes: usize) -> Beams<'a> {
        Beams {
            iceberg,
            seeds: (1..=threads as u64).collect(),
            width: FIRST_WIDTH,
            bytes: bytes / threads,
            saw_everything: false,
        }
    }

    /// Whether another pass could find what the last did not.
    pub(crate) fn can_go_on(&self) -> bool {
        !self.saw_everything
    }

    /// Searches more widely than the last time, for an answer of at most `most_moves`.
    pub(crate) fn widen(&mut self, most_moves: usize, meter: &Meter) -> Report {
        let (iceberg, width, stride) = (self.iceberg, self.width, self.seeds.len() as u64);
        let bytes = self.bytes;
        let passes = threads::each(&mut self.seeds, |seed| {
            let (mut pass, mut meter) = (
                Pass::new(iceberg, width, bytes, hash(&[*seed]) | 1),
                meter.clone(),
            );
            *seed += stride;
            (
                pass.run(most_moves, &mut meter),
                pass.saw_everything(),
                meter,
            )
        });
        // The trail needs about as much as the rest.
        let widest = (bytes / 2 / pass::BYTES_PER_WIDTH).clamp(FIRST_WIDTH, trail::WIDEST);
        self.width = (width * GROWTH).min(widest);
        self.saw_everything = passes.iter().any(|pass| pass.1);
        Report {
            work: passes.iter().map(|pass| pass.2.spent()).fold(0, u64::max),
            halted: passes.iter().any(|pass| pass.2.halted()),
            answer: passes
                .into_iter()
                .filter_map(|pass| pass.0)
                .min_by_key(Vec::len),
        }
    }
}
