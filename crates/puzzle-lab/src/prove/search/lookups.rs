//! How a batch is checked against the heuristic, and the direct way to do so.

use super::batch::{Batch, Column};
use crate::cpu;
use crate::prove::heuristic::{Heuristic, Slack};
use crate::prove::tables::pattern::{Lookup, State, bit};

/// A way to look up the heuristic, which all shards of an iteration share.
pub trait Lookups<'a>: Sync {
    /// What a node keeps for each pattern.
    type State: Copy + Default + Send + Sync + 'static;

    /// One shard's working space.
    type Scratch: Default + Send;

    /// The root's state for the pattern in `slot`, until the first round.
    fn root(&self, slot: usize) -> Self::State;

    /// Runs before each round, which has at most `moves` candidates. `live` yields every state that
    /// a node holds, for they may be renamed.
    fn prepare<'s>(&mut self, _moves: usize, _live: impl Iterator<Item = &'s mut Self::State>) {}

    /// Drops the candidates that break the bound, and writes the others' new `states`, by pass.
    /// `parent_state` is given a parent and a slot.
    fn filter(
        &self,
        batch: &mut Batch,
        parent_state: impl Fn(usize, usize) -> Self::State,
        states: &mut [Column<Self::State>],
        scratch: &mut Self::Scratch,
    );
}

/// Computes each entry's address in its database. No pass branches on what it reads.
pub struct Direct<'a>(pub &'a Heuristic<'a>);

/// The look-ups under way, by survivor.
pub struct Pending<'a> {
    lookups: Column<(Lookup<'a>, Slack)>,
    entries: Column<usize>,
}

impl Default for Pending<'_> {
    fn default() -> Self {
        Pending {
            lookups: [(Lookup::NONE, Slack::default()); _],
            entries: [0; _],
        }
    }
}

impl<'a> Lookups<'a> for Direct<'a> {
    type State = State;
    type Scratch = Pending<'a>;

    fn root(&self, slot: usize) -> State {
        self.0.states[slot]
    }

    #[inline(always)]
    fn filter(
        &self,
        batch: &mut Batch,
        parent_state: impl Fn(usize, usize) -> State,
        states: &mut [Column<State>],
        Pending { lookups, entries }: &mut Pending<'a>,
    ) {
        let bytes = self.0.bytes;
        for (terms, states) in self.0.passes.iter().zip(states) {
            let lookups = &mut lookups[..batch.survivors().len()];
            for ((lookup, cost), index) in lookups.iter_mut().zip(batch.survivors()) {
                let candidate = &batch.candidates[index];
                let term = &terms[candidate.tile()];
                let state = parent_state(candidate.parent(), term.slot);
                (states[index], *lookup) = candidate.slide(term, &state);
                *cost = term.cost;
            }
            for (entry, (lookup, _)) in entries.iter_mut().zip(&*lookups) {
                *entry = lookup.entry();
                cpu::prefetch(bytes, *entry / 8);
            }
            batch.retain(|survivor, index, slack| {
                let rises = states[index].correct(bit(bytes, entries[survivor]));
                slack.spend(lookups[survivor].1, rises)
            });
        }
    }
}
