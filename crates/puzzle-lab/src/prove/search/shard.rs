//! One share of an iteration: the boards that hash to it, and its stack of those still to expand.

use super::expand::Expander;
use super::node::{Node, Path};
use super::seen::Seen;
use crate::prove::tables::Tables;

/// The nodes that one shard made in a round, by the shard that each belongs to.
pub type Outbox = Vec<Vec<Node>>;

/// How many degrees of promise the sort tells apart.
const DEGREES: usize = 16;

pub struct Shard<'a> {
    index: usize,
    seen: Seen<'a>,
    stack: Vec<Node>,
    expander: Expander,
    arrivals: Vec<Node>,
    /// For each arrival: 0 if it is known, else 1 more than its slack in both views.
    degrees: Vec<usize>,
    pub expanded: u64,
    pub answer: Option<Path>,
}

impl<'a> Shard<'a> {
    pub fn new(index: usize, seen: Seen<'a>) -> Shard<'a> {
        Shard {
            index,
            seen,
            stack: Vec::new(),
            expander: Expander::new(),
            arrivals: Vec::new(),
            degrees: Vec::new(),
            expanded: 0,
            answer: None,
        }
    }

    /// Stacks what the last round sent here, then expands the top of the stack into `outbox`.
    pub fn round(&mut self, tables: &Tables, sent: &[Outbox], outbox: &mut Outbox) {
        self.arrivals.clear();
        for sender in sent {
            self.arrivals.extend_from_slice(&sender[self.index]);
        }
        self.stack_arrivals();
        outbox.iter_mut().for_each(Vec::clear);
        let rest = self.stack.len().saturating_sub(self.width());
        let parents = &self.stack[rest..];
        if let Some(goal) = parents.iter().find(|node| node.left == 0) {
            self.answer = Some(goal.path);
            return;
        }
        let addressing = self.seen.addressing;
        let send = |child| outbox[addressing.shard(&child)].push(child);
        self.expander.expand(tables, parents, send);
        self.expanded += parents.len() as u64;
        self.stack.truncate(rest);
    }

    /// How many nodes a round takes. Narrow rounds reach an answer for less; wide ones overlap more
    /// waits and meet less often. So they widen as an answer grows unlikely.
    fn width(&self) -> usize {
        (self.expanded / 400).clamp(32, 512) as usize
    }

    /// Pushes the arrivals that are new, by a counting sort that leaves the most slack on top.
    fn stack_arrivals(&mut self) {
        self.arrivals
            .iter()
            .for_each(|node| self.seen.prefetch(node));
        let mut counts = [0; DEGREES];
        self.degrees.clear();
        self.degrees.extend(self.arrivals.iter().map(|node| {
            let [plain, reflected] = node.slack();
            let degree = usize::from(plain + reflected + 1).min(DEGREES - 1);
            let degree = degree * usize::from(self.seen.admit(node));
            counts[degree] += 1;
            degree
        }));
        // The known ones are sorted too, to spare a branch: above all others, and then cut off.
        let mut starts = [0; DEGREES];
        let mut end = self.stack.len();
        for degree in 1..DEGREES {
            starts[degree] = end;
            end += counts[degree];
        }
        starts[0] = end;
        self.stack.resize(end + counts[0], Node::default());
        for (node, &degree) in self.arrivals.iter().zip(&self.degrees) {
            self.stack[starts[degree]] = *node;
            starts[degree] += 1;
        }
        self.stack.truncate(end);
    }
}
