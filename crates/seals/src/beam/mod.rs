//! Finds answers, and then shorter ones, by ever wider beam searches.
//!
//! A beam keeps the most promising positions after each number of moves. It ranks them by a linear
//! score ([`features`]) of the best chain to the transmitter ([`front`]), of what the position has
//! left to work with, and of novelty. None of this is proved, and none of it needs to be: the beam
//! only ever supplies answers.

mod climb;
mod features;
pub mod fitting;
mod front;
mod hull;
mod pass;
mod pool;
mod rate;
mod trail;
mod wary;
mod weights;

use puzzle_core::hash::hash;

pub(crate) use self::climb::Climber;
use self::pass::{Pass, Plan, Temper};
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::threads::{self, Findings};

const NARROWEST: usize = 40;
const GROWTH: usize = 3;

/// Until there is an answer shorter than this, passes are thrifty.
const LONG_ANSWER: usize = 50;

const SWIFT: Temper = Temper {
    weights: weights::SWIFT,
    is_wary: false,
};
const THRIFTY: Temper = Temper {
    weights: weights::THRIFTY,
    is_wary: false,
};
const PATIENT: Temper = Temper {
    weights: weights::PATIENT,
    is_wary: false,
};
const WARY: Temper = Temper {
    weights: weights::WARY,
    is_wary: true,
};

pub(crate) struct Beams<'a> {
    iceberg: &'a Iceberg,
    is_wary: bool,
    /// For each thread, how many passes it has made.
    passes: Vec<u64>,
    /// The width and the work of the last pass.
    width: usize,
    work: u64,
}

impl<'a> Beams<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, threads: usize, is_wary: bool) -> Beams<'a> {
        Beams {
            iceberg,
            is_wary,
            passes: vec![0; threads],
            width: 0,
            work: 0,
        }
    }

    /// Makes a wider pass on each thread, for an answer of at most `most_moves`.
    pub(crate) fn widen<'m>(
        &mut self,
        most_moves: usize,
        bytes: usize,
        meter: &Meter<'m>,
    ) -> Findings<'m> {
        let (iceberg, bytes) = (self.iceberg, bytes / self.passes.len());
        // A pass that is cut short finds nothing, and its trail needs about half the memory.
        let affordable = meter.allowance() / (self.work / self.width.max(1) as u64 + 1);
        let widest = (bytes / 2 / pass::BYTES_PER_WIDTH).min(trail::WIDEST);
        let width = ((self.width * GROWTH).min(widest) as u64).min(affordable) as usize;
        let width = width.max(NARROWEST);
        let temper = match self.is_wary {
            true => &WARY,
            false if most_moves >= LONG_ANSWER => &THRIFTY,
            false => &SWIFT,
        };
        let findings = threads::each(&mut self.passes, |thread, passes| {
            *passes += 1;
            let plan = Plan {
                temper,
                width,
                bytes,
                salt: hash(&[*passes, thread as u64]) | 1,
                opening: &[],
                most_moves,
            };
            Pass::new(iceberg, plan).run(meter.clone())
        });
        self.width = width;
        self.work = findings.meter.spent();
        findings
    }
}
