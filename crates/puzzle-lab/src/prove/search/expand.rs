//! Expands a batch of nodes, so that their look-ups wait for memory together.
//!
//! Every move of every node becomes a candidate. A pass makes one look-up for each candidate: all
//! their entries are prefetched, and only then read, to drop the candidates that break the bound.
//! The survivors go on to the next pass. No pass branches on what it reads.

use super::node::{Heading, Node, Successors};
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
    term: &'a Term<'a>,
    entry: usize,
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
    /// By pass and candidate, the state that was looked up.
    states: Vec<[State; 256]>,
}

impl<'a> Expander<'a> {
    pub fn new(successors: &'a Successors, heuristic: &'a Heuristic) -> Expander<'a> {
        let pending = Pending {
            lookup: Lookup::NONE,
            term: &heuristic.passes[0][0],
            entry: 0,
        };
        Expander {
            successors,
            heuristic,
            candidates: [Candidate::default(); _],
            slacks: [Slack::default(); _],
            survivors: [0; _],
            count: 0,
            pending: [pending; _],
            states: vec![[State::default(); _]; heuristic.passes.len()],
        }
    }

    /// Adds each child of `parents` that is within the bound to the list that `route` names for its
    /// board. Every parent has a move left.
    #[inline(always)]
    pub fn expand<const N: usize>(
        &mut self,
        parents: &[&Node<N>],
        lists: &mut [Vec<Node<N>>],
        route: impl Fn(u128) -> usize,
    ) {
        for parents in parents.chunks(MAX_PARENTS) {
            self.list_moves(parents);
            for (pass, terms) in self.heuristic.passes.iter().enumerate() {
                self.request(parents, pass, terms);
                self.filter(pass);
            }
            for index in self.survivors[..self.count.into()]
                .iter()
                .map(|&it| usize::from(it))
            {
                let candidate = self.candidates[index];
                let (parent, heading) = (parents[usize::from(candidate.parent)], candidate.heading);
                let (tile, target) = (candidate.tile(), usize::from(candidate.target) % 32);
                let board = (self.successors).slide(parent.board, tile, heading.blank(), target);
                // Unlike `push`, this copies the node just once.
                let list = &mut lists[route(board)];
                list.extend_from_slice(std::slice::from_ref(parent));
                let child = list.last_mut().expect("it was just added");
                child.board = board;
                child.path = parent.path.then(heading.direction());
                child.slack = self.slacks[index];
                child.heading = heading;
                child.left = parent.left - 1;
                for (terms, states) in self.heuristic.passes.iter().zip(&self.states) {
                    child.states[terms[tile].slot] = states[index];
                }
            }
        }
    }

    #[inline(always)]
    fn list_moves<const N: usize>(&mut self, parents: &[&Node<N>]) {
        let mut count = 0;
        for (index, parent) in (0..).zip(parents) {
            let exits = self.successors.exits(parent.heading);
            // Always four, to spare a branch: the next parent overwrites those too many.
            let first = usize::from(count).min(256 - 4);
            self.slacks[first..][..4].fill(parent.slack);
            self.candidates[first..][..4].copy_from_slice(&exits.headings.map(|heading| {
                Candidate {
                    parent: index,
                    heading,
                    target: parent.heading.blank() as u8,
                    tile: 0,
                }
            }));
            count += exits.count;
        }
        for candidate in &mut self.candidates[..count.into()] {
            let board = parents[usize::from(candidate.parent)].board;
            candidate.tile = self.successors.tile(board, candidate.heading.blank()) as u8;
        }
        self.survivors = std::array::from_fn(|index| index as u8);
        self.count = count;
    }

    /// Finds each candidate's entry, and prefetches it.
    #[inline(always)]
    fn request<const N: usize>(
        &mut self,
        parents: &[&Node<N>],
        pass: usize,
        terms: &'a [Term<'a>; 32],
    ) {
        let (states, pending) = (
            &mut self.states[pass],
            &mut self.pending[..self.count.into()],
        );
        for (pending, &index) in pending.iter_mut().zip(&self.survivors) {
            let candidate = &self.candidates[usize::from(index)];
            let term = &terms[candidate.tile()];
            let source = term.symmetry.cell(candidate.heading.blank());
            let target = term.symmetry.cell(candidate.target.into());
            let parent = parents[usize::from(candidate.parent)];
            (states[usize::from(index)], pending.lookup) =
                (term.database).begin(parent.states[term.slot], source, target);
            pending.term = term;
        }
        let bytes = self.heuristic.bytes;
        for (pending, &index) in pending.iter_mut().zip(&self.survivors) {
            let state = &mut states[usize::from(index)];
            pending.entry = pending.term.database.locate(state, &pending.lookup);
            cpu::prefetch(bytes, pending.entry / 8);
        }
    }

    /// Reads the entries, and keeps the candidates that are still within the bound.
    #[inline(always)]
    fn filter(&mut self, pass: usize) {
        let (states, bytes, mut kept) = (&mut self.states[pass], self.heuristic.bytes, 0u8);
        for survivor in 0..self.count.into() {
            let (pending, index) = (&self.pending[survivor], self.survivors[survivor]);
            let rises = states[usize::from(index)].correct(bit(bytes, pending.entry));
            self.survivors[usize::from(kept)] = index;
            kept += u8::from(self.slacks[usize::from(index)].spend(pending.term.cost, rises));
        }
        self.count = kept;
    }
}
