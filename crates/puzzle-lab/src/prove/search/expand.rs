//! Expands nodes in [batches](super::batch), and makes the children that are within the bound.

use super::batch::{Batch, Column, MAX_PARENTS};
use super::lookups::Lookups;
use super::node::{Node, Packed, Successors};
use crate::prove::heuristic::Heuristic;

/// Working space for expansions.
pub struct Expander<'a, L: Lookups<'a>> {
    successors: &'a Successors,
    heuristic: &'a Heuristic<'a>,
    batch: Batch,
    scratch: L::Scratch,
    /// By pass and candidate, the state that was looked up.
    states: Vec<Column<L::State>>,
}

impl<'a, L: Lookups<'a>> Expander<'a, L> {
    pub fn new(successors: &'a Successors, heuristic: &'a Heuristic) -> Self {
        Expander {
            successors,
            heuristic,
            batch: Batch::new(),
            scratch: L::Scratch::default(),
            states: vec![[L::State::default(); _]; heuristic.passes.len()],
        }
    }

    /// Adds each child of `parents` that is within the bound to the list that `route` names for its
    /// board. Every parent has a move left.
    #[inline(always)]
    pub fn expand<B: Packed, const N: usize>(
        &mut self,
        lookups: &L,
        parents: &[&Node<B, L::State, N>],
        lists: &mut [Vec<Node<B, L::State, N>>],
        route: impl Fn(B) -> usize,
    ) {
        for parents in parents.chunks(MAX_PARENTS) {
            self.batch.list_moves(self.successors, parents);
            let state = |parent: usize, slot: usize| parents[parent].states[slot];
            lookups.filter(&mut self.batch, state, &mut self.states, &mut self.scratch);
            self.add_children(parents, lists, &route);
        }
    }

    #[inline(always)]
    fn add_children<B: Packed, const N: usize>(
        &self,
        parents: &[&Node<B, L::State, N>],
        lists: &mut [Vec<Node<B, L::State, N>>],
        route: impl Fn(B) -> usize,
    ) {
        let (successors, passes) = (self.successors, &self.heuristic.passes[..]);
        let states = &self.states[..passes.len()];
        for index in self.batch.survivors() {
            let candidate = self.batch.candidates[index];
            let (parent, heading) = (parents[candidate.parent()], candidate.heading);
            let (tile, target) = (candidate.tile(), usize::from(candidate.target));
            let board = successors.slide(parent.board, tile, heading.blank(), target);
            let list = match &mut *lists {
                [only] => only,
                many => &mut many[route(board)],
            };
            // Unlike `push`, this copies the node just once.
            list.extend(std::iter::once(parent).copied());
            let child = list.last_mut().expect("it was just added");
            child.board = board;
            child.path = parent.path.then(heading);
            child.slack = self.batch.slacks[index];
            child.heading = heading;
            child.left = parent.left - 1;
            for (terms, states) in passes.iter().zip(states) {
                child.states[terms[tile].slot] = states[index];
            }
        }
    }
}
