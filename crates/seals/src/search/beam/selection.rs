//! Selection: collects a layer's candidates, drops duplicates, and keeps the best with a penalty for
//! repeating a move.

use std::mem::replace;

use puzzle_core::hash::slot;

use super::history::Origin;
use crate::position::{Cell, SealSet};
use crate::search::evaluator::log2_times_4;

/// Only this many times the width, by score, are looked at for novelty.
const SHORTLIST: usize = 5;
/// Candidates are thinned to the shortlist when there are this many times the width.
const CAPACITY: usize = 8;
/// Slots for positions already seen, for each unit of width.
const MEMORY: usize = 32;
/// The bytes that a selection takes for each unit of width, at most.
pub(super) const BYTES_PER_WIDTH: usize = CAPACITY * (32 + 4) + SHORTLIST * 8 + MEMORY * 2 * 4;

/// A candidate pays for the better ones of its layer that land on the same cell, and for those that
/// earlier layers kept, by the logarithms of their numbers. That keeps one idea from filling the beam.
const LAYER_REPEAT_POINTS: i32 = 8;
const EARLIER_REPEAT_POINTS: i32 = 4;

const KIND_BITS: u32 = 14;

/// A move from a position of the last layer.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) score: i32,
    pub(super) origin: Origin,
    pub(super) to: Cell,
    pub(super) debtors: SealSet,
    /// The hash of the position after it.
    pub(super) hash: u64,
    /// Candidates of one kind do the same thing: see [`kind`].
    pub(super) kind: u16,
}

/// The kind of a move, from a hash of what it does.
pub(super) fn kind(hash: u64) -> u16 {
    slot(hash, KIND_BITS) as u16
}

pub(super) struct Selection {
    width: usize,
    candidates: Vec<Candidate>,
    /// A candidate that scores this much is not worth adding.
    cutoff: i32,
    /// Hashes, forgotten when they collide. A mistake here can lose an answer, but no proof
    /// rests on it.
    seen: Vec<u32>,
    /// By kind: how many candidates were picked in earlier layers.
    earlier_repeats: Vec<i32>,
    /// Whether any candidate was left out for lack of width.
    pub(super) overflowed: bool,
}

impl Selection {
    pub(super) fn new(width: usize) -> Selection {
        Selection {
            width,
            candidates: Vec::with_capacity(width * CAPACITY),
            cutoff: i32::MAX,
            seen: vec![0; (width * MEMORY).next_power_of_two()],
            earlier_repeats: vec![0; 1 << KIND_BITS],
            overflowed: false,
        }
    }

    pub(super) fn wants(&self, score: i32) -> bool {
        score < self.cutoff
    }

    #[inline]
    pub(super) fn add(&mut self, mut candidate: Candidate) {
        candidate.score += EARLIER_REPEAT_POINTS
            * (log2_times_4(self.earlier_repeats[usize::from(candidate.kind)]) / 4);
        self.candidates.push(candidate);
        if self.candidates.len() == self.width * CAPACITY {
            self.keep_best(self.width * SHORTLIST);
        }
    }

    /// Empties the selection into `picked`: the best distinct candidates, in the order they came.
    pub(super) fn pick(&mut self, picked: &mut Vec<Candidate>) {
        self.keep_best(self.width * SHORTLIST);
        self.penalise_repeats();
        self.candidates
            .retain(|candidate| candidate.score != i32::MAX);
        self.keep_best(self.width);
        picked.clear();
        picked.append(&mut self.candidates);
        for candidate in picked {
            self.earlier_repeats[usize::from(candidate.kind)] += 1;
        }
        self.cutoff = i32::MAX;
    }

    /// From the best candidate on, makes each pay for the better ones of its kind. A position that has
    /// been seen before gets the worst score.
    fn penalise_repeats(&mut self) {
        let key = |(candidate, index): (&Candidate, i64)| i64::from(candidate.score) << 32 | index;
        let mut order: Vec<i64> = self.candidates.iter().zip(0..).map(key).collect();
        order.sort_unstable();
        let bits = self.seen.len().trailing_zeros();
        let mut repeats = vec![0; 1 << KIND_BITS];
        for key in order {
            let candidate = &mut self.candidates[key as u32 as usize];
            let tag = candidate.hash as u32;
            if replace(&mut self.seen[slot(candidate.hash, bits)], tag) == tag {
                candidate.score = i32::MAX;
            } else {
                let better = &mut repeats[usize::from(candidate.kind)];
                candidate.score += LAYER_REPEAT_POINTS * (log2_times_4(*better) / 2);
                *better += 1;
            }
        }
    }

    /// Keeps at most `count` candidates, in their order.
    fn keep_best(&mut self, count: usize) {
        if self.candidates.len() > count {
            let mut scores: Vec<i32> = self.candidates.iter().map(|each| each.score).collect();
            let (better, &mut cutoff, _) = scores.select_nth_unstable(count);
            let mut ties = better.iter().filter(|&&score| score == cutoff).count();
            self.candidates.retain(|candidate| {
                let is_kept_tie = candidate.score == cutoff && ties > 0;
                ties -= usize::from(is_kept_tie);
                candidate.score < cutoff || is_kept_tie
            });
            (self.cutoff, self.overflowed) = (cutoff, true);
        }
    }
}
