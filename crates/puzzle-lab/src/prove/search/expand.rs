//! Expands a batch of nodes, so that their look-ups wait for memory together.
//!
//! Every move of every node becomes a candidate. A pass makes one look-up for each candidate: all
//! their entries are prefetched, and only then read, to drop the candidates that break the bound.
//! The survivors go on to the next pass. No pass branches on what it reads.

use super::node::{Heading, Node, Packed, Successors};
use crate::cpu;
use crate::prove::heuristic::{Heuristic, Slack, Term};
use crate::prove::tables::pattern::{Lookup, State, bit};

/// So few that a byte can count their moves.
const MAX_PARENTS: usize = 63;

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Candidate {
    parent: u8,
    /// Where the tile comes from and the blank goes.
    heading: Heading,
    /// Where the tile goes.
    target: u8,
    tile: u8,
}

impl Candidate {
    #[inline(always)]
    fn tile(self) -> usize {
        usize::from(self.tile) % 32
    }
}

/// A look-up under way.
#[derive(Clone, Copy)]
struct Pending<'a> {
    lookup: Lookup<'a>,
    cost: Slack,
}

/// Working space for expansions.
pub struct Expander<'a> {
    successors: &'a Successors,
    heuristic: &'a Heuristic<'a>,
    candidates: [Candidate; 256],
    slacks: [Slack; 256],
    /// The first `count` are the candidates that are still within the bound.
    survivors: [u8; 256],
    count: u8,
    /// By survivor.
    pending: [Pending<'a>; 256],
    entries: [usize; 256],
    /// By pass and candidate, the state that was looked up.
    states: Vec<[State; 256]>,
}

impl<'a> Expander<'a> {
    pub fn new(successors: &'a Successors, heuristic: &'a Heuristic) -> Expander<'a> {
        let pending = Pending {
            lookup: Lookup::NONE,
            cost: Slack::default(),
        };
        Expander {
            successors,
            heuristic,
            candidates: [Candidate::default(); _],
            slacks: [Slack::default(); _],
            survivors: [0; _],
            count: 0,
            pending: [pending; _],
            entries: [0; _],
            states: vec![[State::default(); _]; heuristic.passes.len()],
        }
    }

    /// Adds each child of `parents` that is within the bound to the list that `route` names for its
    /// board. Every parent has a move left.
    #[inline(always)]
    pub fn expand<B: Packed, const N: usize>(
        &mut self,
        parents: &[&Node<B, N>],
        lists: &mut [Vec<Node<B, N>>],
        route: impl Fn(B) -> usize,
    ) {
        for parents in parents.chunks(MAX_PARENTS) {
            self.list_moves(parents);
            for (pass, terms) in self.heuristic.passes.iter().enumerate() {
                self.request(parents, pass, terms);
                self.filter(pass);
            }
            self.add_children(parents, lists, &route);
        }
    }

    #[inline(always)]
    fn list_moves<B: Packed, const N: usize>(&mut self, parents: &[&Node<B, N>]) {
        let (successors, mut count) = (self.successors, 0);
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
            let board = parents[usize::from(candidate.parent)].board;
            candidate.tile = successors.tile(board, candidate.heading.blank()) as u8;
        }
        self.survivors = std::array::from_fn(|index| index as u8);
        self.count = count;
    }

    /// Finds each candidate's entry, and prefetches it.
    #[inline(always)]
    fn request<B: Packed, const N: usize>(
        &mut self,
        parents: &[&Node<B, N>],
        pass: usize,
        terms: &'a [Term<'a>; 32],
    ) {
        let (states, bytes) = (&mut self.states[pass], self.heuristic.bytes);
        let pending = &mut self.pending[..self.count.into()];
        for (pending, &index) in pending.iter_mut().zip(&self.survivors) {
            let candidate = &self.candidates[usize::from(index)];
            let term = &terms[candidate.tile()];
            let source = term.symmetry.cell(candidate.heading.blank());
            let target = term.symmetry.cell(candidate.target.into());
            let state = &parents[usize::from(candidate.parent)].states[term.slot];
            (states[usize::from(index)], pending.lookup) =
                term.database.slide(state, source, target);
            pending.cost = term.cost;
        }
        for (entry, pending) in self.entries.iter_mut().zip(pending) {
            *entry = pending.lookup.entry();
            cpu::prefetch(bytes, *entry / 8);
        }
    }

    /// Reads the entries, and keeps the candidates that are still within the bound.
    #[inline(always)]
    fn filter(&mut self, pass: usize) {
        let (states, bytes, mut kept) = (&mut self.states[pass], self.heuristic.bytes, 0u8);
        for survivor in 0..self.count.into() {
            let (pending, index) = (&self.pending[survivor], self.survivors[survivor]);
            let rises = states[usize::from(index)].correct(bit(bytes, self.entries[survivor]));
            self.survivors[usize::from(kept)] = index;
            kept += u8::from(self.slacks[usize::from(index)].spend(pending.cost, rises));
        }
        self.count = kept;
    }

    #[inline(always)]
    fn add_children<B: Packed, const N: usize>(
        &self,
        parents: &[&Node<B, N>],
        lists: &mut [Vec<Node<B, N>>],
        route: impl Fn(B) -> usize,
    ) {
        let (successors, passes) = (self.successors, &self.heuristic.passes[..]);
        let states = &self.states[..passes.len()];
        for &index in &self.survivors[..self.count.into()] {
            let index = usize::from(index);
            let candidate = self.candidates[index];
            let (parent, heading) = (parents[usize::from(candidate.parent)], candidate.heading);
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
            child.slack = self.slacks[index];
            child.heading = heading;
            child.left = parent.left - 1;
            for (terms, states) in passes.iter().zip(states) {
                child.states[terms[tile].slot] = states[index];
            }
        }
    }
}
