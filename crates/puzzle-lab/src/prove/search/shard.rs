//! One shard of an IDA* iteration: the boards that hash to it, and its stack of nodes to expand.

use super::expand::Expander;
use super::node::{Node, Path};
use super::transposition::TranspositionTable;
use crate::prove::tables::Tables;

/// The nodes that one shard made in a round, by the shard that each belongs to.
pub type Outbox = Vec<Vec<Node>>;

/// The number of buckets in the counting sort.
const PRIORITIES: usize = 16;

pub struct Shard<'a> {
    index: usize,
    transpositions: TranspositionTable<'a>,
    stack: Vec<Node>,
    expander: Expander,
    inbox: Vec<Node>,
    /// For each node of the inbox: 0 for a duplicate, else 1 plus its slack in both views.
    priorities: Vec<usize>,
    pub expanded: u64,
    pub answer: Option<Path>,
}

impl<'a> Shard<'a> {
    pub fn new(index: usize, transpositions: TranspositionTable<'a>) -> Shard<'a> {
        Shard {
            index,
            transpositions,
            stack: Vec::new(),
            expander: Expander::new(),
            inbox: Vec::new(),
            priorities: Vec::new(),
            expanded: 0,
            answer: None,
        }
    }

    /// Stacks what the last round sent here, then expands the top of the stack into `outbox`.
    pub fn round(&mut self, tables: &Tables, sent: &[Outbox], outbox: &mut Outbox) {
        self.inbox.clear();
        for sender in sent {
            self.inbox.extend_from_slice(&sender[self.index]);
        }
        self.push_inbox();
        outbox.iter_mut().for_each(Vec::clear);
        let rest = self.stack.len().saturating_sub(self.width());
        let parents = &self.stack[rest..];
        if let Some(goal) = parents.iter().find(|node| node.budget == 0) {
            self.answer = Some(goal.path);
            return;
        }
        let addressing = self.transpositions.addressing;
        let send = |child| outbox[addressing.shard(&child)].push(child);
        self.expander.expand(tables, parents, send);
        self.expanded += parents.len() as u64;
        self.stack.truncate(rest);
    }

    /// How many nodes a round expands. Narrow rounds reach an answer with fewer nodes, while wide
    /// ones overlap more cache misses and synchronise less often. So rounds widen as an answer
    /// becomes unlikely.
    fn width(&self) -> usize {
        (self.expanded / 400).clamp(32, 512) as usize
    }

    /// Pushes the new nodes of the inbox, with a counting sort that leaves the most slack on top.
    fn push_inbox(&mut self) {
        self.inbox
            .iter()
            .for_each(|node| self.transpositions.prefetch(node));
        let mut counts = [0; PRIORITIES];
        self.priorities.clear();
        self.priorities.extend(self.inbox.iter().map(|node| {
            let [plain, reflected] = node.slack();
            let priority = usize::from(plain + reflected + 1).min(PRIORITIES - 1);
            let priority = priority * usize::from(self.transpositions.insert(node));
            counts[priority] += 1;
            priority
        }));
        // Duplicates are sorted too, to avoid a branch: they go on top, and are then truncated.
        let mut starts = [0; PRIORITIES];
        let mut end = self.stack.len();
        for priority in 1..PRIORITIES {
            starts[priority] = end;
            end += counts[priority];
        }
        starts[0] = end;
        self.stack.resize(end + counts[0], Node::default());
        for (node, &priority) in self.inbox.iter().zip(&self.priorities) {
            self.stack[starts[priority]] = *node;
            starts[priority] += 1;
        }
        self.stack.truncate(end);
    }
}
