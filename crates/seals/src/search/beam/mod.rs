//! Beam search with iterative widening, which finds answers and then shorter ones.
//!
//! Each pass keeps the most promising positions after each number of moves, and is three times as wide
//! as the one before. It ranks positions by a linear heuristic ([`features`]) over the best chain to the
//! transmitter ([`best_chain`]), what the position has left to work with, and novelty. The heuristic
//! is not admissible, so the beam supplies answers and never a proof.

mod best_chain;
mod evaluate;
mod features;
mod history;
mod hole_aware;
mod pass;
mod reachable;
mod restarts;
mod selection;
pub mod training;

use puzzle_core::hash::hash;

use self::features::{Profile, HOLE_AWARE, OPEN_ICE, SHORT};
use self::pass::{Pass, Settings};
pub(crate) use self::restarts::RestartingBeam;
use crate::position::iceberg::Iceberg;
use crate::threads::{self, SearchResult};
use crate::work::WorkCounter;

const MIN_WIDTH: usize = 40;
const GROWTH: usize = 3;

/// Until there is an answer shorter than this, passes use the profile for any answer.
const LONG_ANSWER: usize = 50;

pub(crate) struct WideningBeam<'a> {
    iceberg: &'a Iceberg,
    is_hole_aware: bool,
    /// For each thread, how many passes it has made.
    passes: Vec<u64>,
    /// The width and the work of the last pass.
    width: usize,
    work: u64,
}

impl<'a> WideningBeam<'a> {
    pub(crate) fn new(
        iceberg: &'a Iceberg,
        threads: usize,
        is_hole_aware: bool,
    ) -> WideningBeam<'a> {
        WideningBeam {
            iceberg,
            is_hole_aware,
            passes: vec![0; threads],
            width: 0,
            work: 0,
        }
    }

    /// Makes a wider pass on each thread, for an answer of at most `max_moves`.
    pub(crate) fn widen<'m>(
        &mut self,
        max_moves: usize,
        bytes: usize,
        counter: &WorkCounter<'m>,
    ) -> SearchResult<'m> {
        let (iceberg, bytes) = (self.iceberg, bytes / self.passes.len());
        // A pass that is cut short finds nothing, and its history needs about half the memory.
        let affordable = counter.limit() / (self.work / self.width.max(1) as u64 + 1);
        let widest = (bytes / 2 / pass::BYTES_PER_WIDTH).min(history::MAX_WIDTH);
        let width = ((self.width * GROWTH).min(widest) as u64).min(affordable) as usize;
        let width = width.max(MIN_WIDTH);
        let profile = &Profile::of(match self.is_hole_aware {
            true => HOLE_AWARE,
            false if max_moves >= LONG_ANSWER => OPEN_ICE,
            false => SHORT,
        });
        let result = threads::each(&mut self.passes, |thread, passes| {
            *passes += 1;
            let settings = Settings {
                profile,
                width,
                bytes,
                noise_seed: hash(&[*passes, thread as u64]) | 1,
                prefix: &[],
                max_moves,
            };
            Pass::new(iceberg, settings).run(counter.clone())
        });
        self.width = width;
        self.work = result.counter.spent();
        result
    }
}
