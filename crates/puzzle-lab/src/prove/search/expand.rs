//! Batched node expansion with prefetching, so that the cache misses of many look-ups overlap.
//!
//! Every move of every node becomes a candidate. One pass prefetches all their table entries, and
//! the next reads them and prunes the candidates that exceed the bound. The survivors then go
//! through the same two passes for the reflected board. No pass branches on what it reads.

use super::node::{BlankState, Node};
use crate::cpu::{Gather, Portable};
use crate::prove::tables::{Heuristic, Lookup, Tables};

/// Few enough that the number of their moves fits in a byte.
const MAX_PARENTS: usize = 63;

#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Candidate {
    parent: u8,
    successor: u8,
    state: BlankState,
}

/// Working space for expansions.
pub struct Expander {
    count: u8,
    candidates: [Candidate; 256],
    lookups: [Lookup; 256],
    heuristics: [[Heuristic; 2]; 256],
}

impl Expander {
    pub fn new() -> Expander {
        Expander {
            count: 0,
            candidates: [Candidate::default(); 256],
            lookups: [Lookup::default(); 256],
            heuristics: [[Heuristic::default(); 2]; 256],
        }
    }

    /// Calls `emit` for every child of `parents` that is within the bound. Each parent must have a
    /// budget of at least one move.
    pub fn expand(&mut self, tables: &Tables, parents: &[Node], emit: impl FnMut(Node)) {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = crate::cpu::Bmi2::detect() {
            return cpu.enable(
                #[inline(always)]
                || self.expand_with(tables, parents, cpu, emit),
            );
        }
        self.expand_with(tables, parents, Portable, emit);
    }

    #[inline(always)]
    fn expand_with(
        &mut self,
        tables: &Tables,
        parents: &[Node],
        cpu: impl Gather,
        mut emit: impl FnMut(Node),
    ) {
        for parents in parents.chunks(MAX_PARENTS) {
            self.list_moves(parents);
            self.request::<0>(tables, parents, cpu);
            self.prune::<0>(tables, parents);
            self.request::<1>(tables, parents, cpu);
            self.prune::<1>(tables, parents);
            for index in 0..self.count.into() {
                emit(self.child(parents, index));
            }
        }
    }

    #[inline(always)]
    fn list_moves(&mut self, parents: &[Node]) {
        let mut count = 0;
        for (parent, node) in (0..).zip(parents) {
            let successors = node.state.successors();
            // Writing all four avoids a branch. The next parent overwrites the unused ones.
            for (successor, state) in (0..).zip(successors.states) {
                self.candidates[usize::from(count + successor)] = Candidate {
                    parent,
                    successor,
                    state,
                };
            }
            count += successors.count;
        }
        self.count = count;
    }

    #[inline(always)]
    fn request<const VIEW: usize>(&mut self, tables: &Tables, parents: &[Node], cpu: impl Gather) {
        let candidates = &self.candidates[..self.count.into()];
        for (candidate, lookup) in candidates.iter().zip(&mut self.lookups) {
            let parent = &parents[usize::from(candidate.parent)];
            let (board, moved) = parent.slide(VIEW, candidate.state);
            *lookup = tables.begin(board, candidate.state.blank(VIEW), moved, cpu);
        }
        for lookup in &mut self.lookups[..self.count.into()] {
            tables.request(lookup);
        }
    }

    #[inline(always)]
    fn prune<const VIEW: usize>(&mut self, tables: &Tables, parents: &[Node]) {
        let mut kept = 0;
        for index in 0..self.count.into() {
            let candidate = self.candidates[index];
            let parent = &parents[usize::from(candidate.parent)];
            let heuristic = tables.update(parent.heuristics[VIEW], self.lookups[index]);
            let slot = usize::from(kept);
            self.candidates[slot] = candidate;
            if VIEW == 1 {
                self.heuristics[slot][0] = self.heuristics[index][0];
            }
            self.heuristics[slot][VIEW] = heuristic;
            kept += u8::from(heuristic.total() < parent.budget);
        }
        self.count = kept;
    }

    #[inline(always)]
    fn child(&self, parents: &[Node], index: usize) -> Node {
        let candidate = self.candidates[index];
        let parent = &parents[usize::from(candidate.parent)];
        let view = |view| parent.slide(view, candidate.state).0;
        Node {
            views: [view(0), view(1)],
            heuristics: self.heuristics[index],
            path: parent.path.then(candidate.successor),
            state: candidate.state,
            budget: parent.budget - 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use puzzle_core::direction::Direction;

    use super::*;
    use crate::prove::tables::tests::{SMALL, random_boards};

    fn summary(node: &Node) -> ([u64; 2], [Heuristic; 2]) {
        (node.views, node.heuristics)
    }

    #[test]
    fn children_are_the_neighbours_within_the_bound_on_any_processor() {
        for (board, extra) in random_boards(600).zip([0, 2].into_iter().cycle()) {
            let mut root = Node::root(&SMALL, board);
            root.budget += extra;
            let expected: Vec<_> = (Direction::ALL.into_iter())
                .filter_map(|direction| Some(Node::root(&SMALL, board.slide(direction)?)))
                .filter(|neighbour| neighbour.budget < root.budget)
                .map(|neighbour| summary(&neighbour))
                .collect();
            let (mut native, mut portable) = (Vec::new(), Vec::new());
            let mut expander = Expander::new();
            expander.expand(&SMALL, &[root], |child| native.push(summary(&child)));
            expander.expand_with(&SMALL, &[root], Portable, |child| {
                portable.push(summary(&child));
            });
            assert_eq!(native, expected);
            assert_eq!(portable, expected);
        }
    }
}
