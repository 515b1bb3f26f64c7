//! Selection: collects a layer's candidates, drops duplicates, and keeps the best with a penalty for
//! repeating a move.

use std::mem::replace;

use puzzle_core::hash::slot;

use super::features::{log2_times_4, Feature, Weights};
use super::history::Origin;
use crate::position::cell::Cell;
use crate::position::seal::SealSet;

/// Only this many times the width, by score, are looked at for novelty.
const SHORTLIST: usize = 5;
/// Candidates are thinned to the shortlist when there are this many times the width.
const CAPACITY: usize = 8;
/// Slots for positions already seen, for each unit of width.
const MEMORY: usize = 32;
/// The bytes that a selection takes for each unit of width, at most.
pub(super) const BYTES_PER_WIDTH: usize = CAPACITY * (32 + 4) + SHORTLIST * 8 + MEMORY * 2 * 4;

const KIND_BITS: u32 = 14;
/// Scores further than this behind the best count as equal.
const SPREAD: usize = 512;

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
    /// The amounts of the two novelty features.
    pub(super) novelty: [u8; 2],
}

/// The kind of a move, from a hash of what it does.
#[inline]
pub(super) fn kind(hash: u64) -> u16 {
    slot(hash, KIND_BITS) as u16
}

pub(super) struct Selection {
    weights: Weights,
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
    pub(super) fn new(width: usize, weights: Weights) -> Selection {
        Selection {
            weights,
            width,
            candidates: Vec::with_capacity(width * CAPACITY),
            cutoff: i32::MAX,
            seen: vec![0; (width * MEMORY).next_power_of_two()],
            earlier_repeats: vec![0; 1 << KIND_BITS],
            overflowed: false,
        }
    }

    #[inline]
    pub(super) fn wants(&self, score: i32) -> bool {
        score < self.cutoff
    }

    #[inline]
    pub(super) fn add(&mut self, mut candidate: Candidate) {
        let earlier_repeats = log2_times_4(self.earlier_repeats[usize::from(candidate.kind)]) / 4;
        candidate.novelty[1] = earlier_repeats as u8;
        candidate.score += self.weights[Feature::EarlierRepeats as usize] * earlier_repeats;
        self.candidates.push(candidate);
        if self.candidates.len() == self.width * CAPACITY {
            self.cutoff = self.keep_best(self.width * SHORTLIST);
        }
    }

    /// Empties the selection into `picked`: the best distinct candidates, in the order they came.
    pub(super) fn pick(&mut self, picked: &mut Vec<Candidate>) {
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

    /// From the best candidate on, makes each pay for the better ones of its kind. Repeated
    /// positions get the worst score, and so does the rest once enough candidates are beyond reach.
    fn penalise_repeats(&mut self) {
        let scale = Scale::of(&self.candidates);
        let bits = self.seen.len().trailing_zeros();
        let mut repeats = vec![0; 1 << KIND_BITS];
        let (mut counts, mut level, mut settled) = ([0; SPREAD], 0, 0);
        for index in scale.sorted(&self.candidates) {
            let candidate = &mut self.candidates[index as usize];
            while level < scale.level(candidate) {
                settled += counts[level];
                level += 1;
            }
            let mark = candidate.hash as u32;
            if settled >= self.width
                || replace(&mut self.seen[slot(candidate.hash, bits)], mark) == mark
            {
                candidate.score = i32::MAX;
                continue;
            }
            let better = &mut repeats[usize::from(candidate.kind)];
            candidate.novelty[0] = (log2_times_4(*better) / 2) as u8;
            candidate.score +=
                self.weights[Feature::LayerRepeats as usize] * i32::from(candidate.novelty[0]);
            *better += 1;
            counts[scale.level(candidate)] += 1;
        }
        self.overflowed |= settled >= self.width;
    }

    /// Keeps at most `count` candidates, in their order. Returns the worst score kept.
    fn keep_best(&mut self, count: usize) -> i32 {
        if self.candidates.len() <= count {
            return i32::MAX;
        }
        self.overflowed = true;
        let scale = Scale::of(&self.candidates);
        let starts = scale.starts(&self.candidates);
        let last = starts.partition_point(|&start| start as usize <= count) - 1;
        let mut ties = count - starts[last] as usize;
        self.candidates.retain(|candidate| {
            let is_kept_tie = scale.level(candidate) == last && ties > 0;
            ties -= usize::from(is_kept_tie);
            scale.level(candidate) < last || is_kept_tie
        });
        scale.best + last as i32
    }
}

/// Scores as small numbers, for counting sorts.
struct Scale {
    best: i32,
}

impl Scale {
    fn of(candidates: &[Candidate]) -> Scale {
        let best = candidates.iter().map(|candidate| candidate.score).min();
        Scale {
            best: best.unwrap_or(0),
        }
    }

    #[inline]
    fn level(&self, candidate: &Candidate) -> usize {
        ((candidate.score - self.best) as usize).min(SPREAD - 1)
    }

    /// For each level, how many candidates are on better ones.
    fn starts(&self, candidates: &[Candidate]) -> [u32; SPREAD] {
        let mut starts = [0; SPREAD];
        for candidate in candidates {
            starts[self.level(candidate)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += replace(start, total);
        }
        starts
    }

    /// The candidates' indices, best first.
    fn sorted(&self, candidates: &[Candidate]) -> Vec<u32> {
        let mut next = self.starts(candidates);
        let mut order = vec![0; candidates.len()];
        for (index, candidate) in candidates.iter().enumerate() {
            let place = &mut next[self.level(candidate)];
            order[*place as usize] = index as u32;
            *place += 1;
        }
        order
    }
}
