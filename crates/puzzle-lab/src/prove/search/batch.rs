//! The moves of a batch of nodes, which are checked together so that they wait for memory together.
//!
//! Every move of every node is a candidate. A pass makes one look-up for each candidate: all their
//! entries are prefetched, and only then read, to drop the candidates that break the bound. The
//! survivors go on to the next pass.

use super::node::{Heading, Node, Packed, Successors};
use crate::prove::heuristic::{Slack, Term};
use crate::prove::tables::pattern::{Lookup, State};

/// So few that a byte can count their moves.
pub const MAX_PARENTS: usize = 63;

/// An item for each candidate, or for each survivor.
pub type Column<T> = [T; 256];

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub struct Candidate {
    parent: u8,
    /// Where the tile comes from and the blank goes.
    pub heading: Heading,
    /// Where the tile goes.
    pub target: u8,
    tile: u8,
}

impl Candidate {
    #[inline(always)]
    pub fn parent(self) -> usize {
        usize::from(self.parent)
    }

    #[inline(always)]
    pub fn tile(self) -> usize {
        usize::from(self.tile) % 32
    }

    /// Starts this move's look-up in the database of `term`.
    #[inline(always)]
    pub fn slide<'a>(&self, term: &Term<'a>, state: &State) -> (State, Lookup<'a>) {
        let source = term.symmetry.cell(self.heading.blank());
        let target = term.symmetry.cell(self.target.into());
        term.database.slide(state, source, target)
    }
}

pub struct Batch {
    pub candidates: Column<Candidate>,
    pub slacks: Column<Slack>,
    /// The first `count` are the candidates that are still within the bound.
    survivors: Column<u8>,
    count: u8,
}

impl Batch {
    pub fn new() -> Batch {
        Batch {
            candidates: [Candidate::default(); _],
            slacks: [Slack::default(); _],
            survivors: [0; _],
            count: 0,
        }
    }

    /// Starts again, with every move of `parents`.
    #[inline(always)]
    pub fn list_moves<B: Packed, S, const N: usize>(
        &mut self,
        successors: &Successors,
        parents: &[&Node<B, S, N>],
    ) {
        let mut count = 0;
        for (index, parent) in (0..).zip(parents) {
            let exits = successors.exits(parent.heading);
            // Always four, to spare a branch: the next parent overwrites those too many.
            let first = usize::from(count).min(256 - 4);
            let target = parent.heading.blank() as u8;
            self.slacks[first..][..4].fill(parent.slack);
            self.candidates[first..][..4].copy_from_slice(&exits.headings.map(|heading| {
                Candidate {
                    parent: index,
                    heading,
                    target,
                    tile: 0,
                }
            }));
            count += exits.count;
        }
        for candidate in &mut self.candidates[..count.into()] {
            let board = parents[candidate.parent()].board;
            candidate.tile = successors.tile(board, candidate.heading.blank()) as u8;
        }
        self.survivors = std::array::from_fn(|index| index as u8);
        self.count = count;
    }

    /// The indices of the candidates that are left.
    #[inline(always)]
    pub fn survivors(&self) -> impl ExactSizeIterator<Item = usize> {
        let survivors = &self.survivors[..self.count.into()];
        survivors.iter().map(|&index| usize::from(index))
    }

    /// Drops, without a branch, the survivors for which `keep` is false. It is given a survivor's
    /// number, its index among the candidates, and its slack.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(usize, usize, &mut Slack) -> bool) {
        let mut kept = 0u8;
        for survivor in 0..self.count.into() {
            let index = usize::from(self.survivors[survivor]);
            self.survivors[usize::from(kept)] = index as u8;
            kept += u8::from(keep(survivor, index, &mut self.slacks[index]));
        }
        self.count = kept;
    }
}
