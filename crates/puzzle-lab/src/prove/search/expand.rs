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

/// A look-up's second step follows its first after so many others have started, which hides the wait
/// for the first's data, and spreads out the requests to memory.
const LAG: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Candidate {
    slack: Slack,
    parent: u8,
    /// Where the tile comes from and the blank goes.
    heading: Heading,
    /// Where the tile goes.
    target: u8,
    tile: u8,
    /// Its place in each row of [`Expander::states`].
    column: u8,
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
    /// After the first step the blank's cell, and after the second where the entry is.
    place: usize,
}

/// Working space for expansions.
pub struct Expander<'a> {
    successors: &'a Successors,
    heuristic: &'a Heuristic<'a>,
    /// The first `count` are still within the bound.
    candidates: [Candidate; 256],
    count: u8,
    pending: [Pending<'a>; 256],
    /// For each pass, the states that it looked up.
    states: Vec<[State; 256]>,
}

impl<'a> Expander<'a> {
    pub fn new(successors: &'a Successors, heuristic: &'a Heuristic) -> Expander<'a> {
        let (lookup, place) = (Lookup::NONE, 0);
        Expander {
            successors,
            heuristic,
            candidates: [Candidate::default(); _],
            count: 0,
            pending: [Pending { lookup, place }; _],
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
                self.filter(pass, terms);
            }
            for candidate in &self.candidates[..self.count.into()] {
                let (parent, heading) = (parents[usize::from(candidate.parent)], candidate.heading);
                let (tile, target) = (candidate.tile(), usize::from(candidate.target) % 32);
                let board = (self.successors).slide(parent.board, tile, heading.blank(), target);
                // Unlike `push`, this copies the node just once.
                let list = &mut lists[route(board)];
                list.extend_from_slice(std::slice::from_ref(parent));
                let child = list.last_mut().expect("it was just added");
                child.board = board;
                child.path = parent.path.then(heading.direction());
                child.slack = candidate.slack;
                child.heading = heading;
                child.left = parent.left - 1;
                for (terms, states) in self.heuristic.passes.iter().zip(&self.states) {
                    child.states[terms[tile].slot] = states[usize::from(candidate.column)];
                }
            }
        }
    }

    #[inline(always)]
    fn list_moves<const N: usize>(&mut self, parents: &[&Node<N>]) {
        let (mut headings, mut owners, mut count) = ([Heading::default(); 260], [0u8; 260], 0u8);
        for (index, parent) in (0..).zip(parents) {
            let exits = self.successors.exits(parent.heading);
            // Always four, to spare a branch: the next parent overwrites those too many.
            headings[count.into()..][..4].copy_from_slice(&exits.headings);
            owners[count.into()..][..4].fill(index);
            count += exits.count;
        }
        for column in 0..usize::from(count) {
            let (parent, heading) = (parents[usize::from(owners[column])], headings[column]);
            self.candidates[column] = Candidate {
                slack: parent.slack,
                parent: owners[column],
                heading,
                target: parent.heading.blank() as u8,
                tile: self.successors.tile(parent.board, heading.blank()) as u8,
                column: column as u8,
            };
        }
        self.count = count;
    }

    /// Finds each candidate's entry, and prefetches it.
    #[inline(always)]
    fn request<const N: usize>(
        &mut self,
        parents: &[&Node<N>],
        pass: usize,
        terms: &[Term<'a>; 32],
    ) {
        let (count, states, bytes) = (
            self.count.into(),
            &mut self.states[pass],
            self.heuristic.bytes,
        );
        let second_step = |pending: &mut Pending| {
            pending.place = pending.lookup.entry(pending.place);
            cpu::prefetch(bytes, pending.place / 8);
        };
        for (index, candidate) in self.candidates[..count].iter().enumerate() {
            let term = &terms[candidate.tile()];
            let source = term.symmetry.cell(candidate.heading.blank());
            let target = term.symmetry.cell(candidate.target.into());
            let state =
                parents[usize::from(candidate.parent)].states[term.slot].slide(source, target);
            states[usize::from(candidate.column)] = state;
            let (lookup, place) = (term.database.look_up(state), source);
            self.pending[index] = Pending { lookup, place };
            if let Some(earlier) = index.checked_sub(LAG) {
                second_step(&mut self.pending[earlier]);
            }
        }
        for pending in &mut self.pending[count.saturating_sub(LAG)..count] {
            second_step(pending);
        }
    }

    /// Reads the entries, and keeps the candidates that are still within the bound.
    #[inline(always)]
    fn filter(&mut self, pass: usize, terms: &[Term; 32]) {
        let (states, bytes, mut kept) = (&mut self.states[pass], self.heuristic.bytes, 0u8);
        for index in 0..self.count.into() {
            let candidate = self.candidates[index];
            let entry = bit(bytes, self.pending[index].place);
            let rises = states[usize::from(candidate.column)].correct(entry);
            let copy = &mut self.candidates[usize::from(kept)];
            *copy = candidate;
            kept = kept.wrapping_add(copy.slack.spend(terms[candidate.tile()].cost, rises).into());
        }
        self.count = kept;
    }
}
