//! Expands many nodes at once, so that their look-ups wait for memory together.
//!
//! Every move of every node becomes a candidate. All their entries are requested, and only then
//! read, to drop the candidates that break the bound. The survivors are tried on the reflected
//! board in the same way. No pass branches on what it reads.

use super::node::{Heading, Node};
use crate::cpu::{Gather, Portable};
use crate::prove::tables::{Estimate, Lookup, Tables};

/// So few that a byte can count their moves.
const MOST_PARENTS: usize = 63;

#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Candidate {
    parent: u8,
    exit: u8,
    heading: Heading,
}

/// Working space for expansions.
pub struct Expander {
    count: u8,
    candidates: [Candidate; 256],
    lookups: [Lookup; 256],
    estimates: [[Estimate; 2]; 256],
}

impl Expander {
    pub fn new() -> Expander {
        Expander {
            count: 0,
            candidates: [Candidate::default(); 256],
            lookups: [Lookup::default(); 256],
            estimates: [[Estimate::default(); 2]; 256],
        }
    }

    /// Hands `emit` every child of `parents` that is within the bound. Each has a move left.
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
        for parents in parents.chunks(MOST_PARENTS) {
            self.list_moves(parents);
            self.request::<0>(tables, parents, cpu);
            self.sift::<0>(tables, parents);
            self.request::<1>(tables, parents, cpu);
            self.sift::<1>(tables, parents);
            for index in 0..self.count.into() {
                emit(self.child(parents, index));
            }
        }
    }

    #[inline(always)]
    fn list_moves(&mut self, parents: &[Node]) {
        let mut count = 0;
        for (parent, node) in (0..).zip(parents) {
            let exits = node.heading.exits();
            // Always four, to spare a branch: the next parent overwrites those too many.
            for (exit, heading) in (0..).zip(exits.headings) {
                self.candidates[usize::from(count + exit)] = Candidate {
                    parent,
                    exit,
                    heading,
                };
            }
            count += exits.count;
        }
        self.count = count;
    }

    #[inline(always)]
    fn request<const VIEW: usize>(&mut self, tables: &Tables, parents: &[Node], cpu: impl Gather) {
        let candidates = &self.candidates[..self.count.into()];
        for (candidate, lookup) in candidates.iter().zip(&mut self.lookups) {
            let parent = &parents[usize::from(candidate.parent)];
            let (board, moved) = parent.slide(VIEW, candidate.heading);
            *lookup = tables.begin(board, candidate.heading.blank(VIEW), moved, cpu);
        }
        for lookup in &mut self.lookups[..self.count.into()] {
            tables.request(lookup);
        }
    }

    #[inline(always)]
    fn sift<const VIEW: usize>(&mut self, tables: &Tables, parents: &[Node]) {
        let mut kept = 0;
        for index in 0..self.count.into() {
            let candidate = self.candidates[index];
            let parent = &parents[usize::from(candidate.parent)];
            let estimate = tables.update(parent.estimates[VIEW], self.lookups[index]);
            let slot = usize::from(kept);
            self.candidates[slot] = candidate;
            if VIEW == 1 {
                self.estimates[slot][0] = self.estimates[index][0];
            }
            self.estimates[slot][VIEW] = estimate;
            kept += u8::from(estimate.total() < parent.left);
        }
        self.count = kept;
    }

    #[inline(always)]
    fn child(&self, parents: &[Node], index: usize) -> Node {
        let candidate = self.candidates[index];
        let parent = &parents[usize::from(candidate.parent)];
        let view = |view| parent.slide(view, candidate.heading).0;
        Node {
            views: [view(0), view(1)],
            estimates: self.estimates[index],
            path: parent.path.then(candidate.exit),
            heading: candidate.heading,
            left: parent.left - 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use puzzle_core::direction::Direction;

    use super::*;
    use crate::prove::tables::tests::{SMALL, random_boards};

    fn summary(node: &Node) -> ([u64; 2], [Estimate; 2]) {
        (node.views, node.estimates)
    }

    #[test]
    fn children_are_the_neighbours_within_the_bound_on_any_processor() {
        for (board, extra) in random_boards(600).zip([0, 2].into_iter().cycle()) {
            let mut root = Node::root(&SMALL, board);
            root.left += extra;
            let expected: Vec<_> = (Direction::ALL.into_iter())
                .filter_map(|direction| Some(Node::root(&SMALL, board.slide(direction)?)))
                .filter(|neighbour| neighbour.left < root.left)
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
