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
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::threads::{self, Findings};

const NARROWEST: usize = 40;
const GROWTH: usize = 3;

/// Until there is an answer shorter than this, passes are thrifty: see [`Pass::new`].
const LONG_ANSWER: usize = 50;

pub(crate) struct Beams<'a> {
    iceberg: &'a Iceberg,
    /// For each thread, how many passes it has made.
    passes: Vec<u64>,
    /// The memory for each thread.
    bytes: usize,
    /// The width and the work of the last pass.
    width: usize,
    work: u64,
}

impl<'a> Beams<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, threads: usize, bytes: usize) -> Beams<'a> {
        Beams {
            iceberg,
            passes: vec![0; threads],
            bytes: bytes / threads,
            width: 0,
            work: 0,
        }
    }

    /// Makes a wider pass on each thread, for an answer of at most `most_moves`.
    pub(crate) fn widen<'m>(&mut self, most_moves: usize, meter: &Meter<'m>) -> Findings<'m> {
        // A pass that is cut short finds nothing, and its trail needs about half the memory.
        let affordable = meter.allowance() / (self.work / self.width.max(1) as u64 + 1);
        let widest = (self.bytes / 2 / pass::BYTES_PER_WIDTH).min(trail::WIDEST);
        let width = ((self.width * GROWTH).min(widest) as u64).min(affordable) as usize;
        let (iceberg, bytes, width) = (self.iceberg, self.bytes, width.max(NARROWEST));
        let findings = threads::each(&mut self.passes, |thread, passes| {
            *passes += 1;
            let salt = hash(&[*passes, thread as u64]) | 1;
            Pass::new(iceberg, width, bytes, salt, most_moves >= LONG_ANSWER)
                .run(most_moves, meter.clone())
        });
        self.width = width;
        self.work = findings.meter.spent();
        findings
    }
}
