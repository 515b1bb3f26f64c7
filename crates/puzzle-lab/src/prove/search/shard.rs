//! One share of an iteration: the boards that hash to it, and its stack of those still to expand.

use super::expand::Expander;
use super::lookups::Lookups;
use super::node::{Node, Path};
use super::transposition::{Key, TranspositionTable};
use crate::cpu;

/// The nodes that one shard made in a round, by the shard that each belongs to.
pub type Outbox<B, S, const N: usize> = Vec<Vec<Node<B, S, N>>>;

/// How many priorities the sort tells apart.
const PRIORITIES: usize = 16;

pub struct Shard<'a, B: Key, L: Lookups<'a>, const N: usize> {
    index: usize,
    table: TranspositionTable<'a, B>,
    expander: Expander<'a, L>,
    pub stack: Vec<Node<B, L::State, N>>,
    /// For each arrival its bucket, and then its priority, or 0 if it is a transposition.
    keys: Vec<usize>,
    /// One in so many expanded nodes is sampled.
    sample_interval: u64,
    next_sample: u64,
    pub samples: Vec<Path>,
    pub expanded: u64,
    pub answer: Option<Path>,
}

impl<'a, B: Key, L: Lookups<'a>, const N: usize> Shard<'a, B, L, N> {
    pub fn new(
        index: usize,
        table: TranspositionTable<'a, B>,
        expander: Expander<'a, L>,
        sample_interval: u64,
    ) -> Self {
        Shard {
            index,
            table,
            expander,
            stack: Vec::new(),
            keys: Vec::new(),
            sample_interval,
            next_sample: sample_interval / 2,
            samples: Vec::new(),
            expanded: 0,
            answer: None,
        }
    }

    /// Stacks what the last round sent here, then expands the top of the stack into `outbox`.
    pub fn round(
        &mut self,
        lookups: &L,
        sent: &[Outbox<B, L::State, N>],
        outbox: &mut Outbox<B, L::State, N>,
    ) {
        outbox.iter_mut().for_each(Vec::clear);
        cpu::with_bit_instructions(
            #[inline(always)]
            || self.advance(lookups, sent, outbox),
        );
    }

    #[inline(always)]
    fn advance(
        &mut self,
        lookups: &L,
        sent: &[Outbox<B, L::State, N>],
        outbox: &mut Outbox<B, L::State, N>,
    ) {
        let width = self.width();
        let mut arrivals = Vec::with_capacity(2 * width);
        sent.iter()
            .for_each(|outbox| arrivals.extend(&outbox[self.index]));
        let sorted = self.sort_new(&arrivals);
        // Nodes are large, so those that would be popped at once are never pushed.
        let (waiting, top) = sorted.split_at(sorted.len().saturating_sub(width));
        let rest = self.stack.len().saturating_sub(width - top.len());
        let mut parents = arrivals;
        parents.clear();
        parents.extend(&self.stack[rest..]);
        parents.extend(top);
        if let Some(goal) = parents.iter().find(|node| node.left == 0) {
            self.answer = Some(goal.path);
            return;
        }
        let addressing = self.table.addressing;
        (self.expander).expand(lookups, &parents, outbox, |board| addressing.shard(board));
        while let Some(node) = parents.get((self.next_sample - self.expanded) as usize) {
            self.samples.push(node.path);
            self.next_sample += self.sample_interval;
        }
        self.expanded += parents.len() as u64;
        self.stack.truncate(rest);
        self.stack.extend(waiting.iter().map(|&&node| node));
    }

    /// How many nodes a round takes. Narrow rounds reach an answer for less; wide ones overlap more
    /// waits and synchronise less often. So they widen as an answer grows unlikely.
    pub fn width(&self) -> usize {
        (self.expanded / 1000).clamp(32, 512) as usize
    }

    /// The arrivals that are no transpositions, by a counting sort that puts the most slack last.
    #[inline(always)]
    fn sort_new<'b>(
        &mut self,
        arrivals: &[&'b Node<B, L::State, N>],
    ) -> Vec<&'b Node<B, L::State, N>> {
        // A local copy stays in registers.
        let mut table = TranspositionTable {
            addressing: self.table.addressing,
            buckets: &mut *self.table.buckets,
        };
        self.keys.clear();
        (self.keys).extend(arrivals.iter().map(|node| table.locate(node.board)));
        let mut counts = [0; PRIORITIES];
        for (key, node) in self.keys.iter_mut().zip(arrivals) {
            let priority = (node.slack.promise() + 1).min(PRIORITIES - 1);
            let is_new = table.admit(*key, node.board, node.left, priority);
            *key = std::hint::select_unpredictable(is_new, priority, 0);
            counts[*key] += 1;
        }
        // Transpositions are sorted too, to spare a branch: after all others, and then cut off.
        let (mut starts, mut end) = ([0; PRIORITIES], 0);
        for priority in 1..PRIORITIES {
            starts[priority] = end;
            end += counts[priority];
        }
        starts[0] = end;
        let mut sorted = arrivals.to_vec();
        for (&priority, &node) in self.keys.iter().zip(arrivals) {
            sorted[starts[priority]] = node;
            starts[priority] += 1;
        }
        sorted.truncate(end);
        sorted
    }
}
