//! One share of an iteration: the boards that hash to it, and its stack of those still to expand.

use super::expand::Expander;
use super::node::{Node, Path};
use super::seen::Seen;
use crate::fifteen::tables::Tables;

/// The nodes that one shard made in a round, by the shard that each belongs to.
pub type Outbox = Vec<Vec<Node>>;

/// How many degrees of promise the sort tells apart.
const DEGREES: usize = 16;

pub struct Shard<'a> {
    index: usize,
    seen: Seen<'a>,
    stack: Vec<Node>,
    expander: Expander,
    /// For each of this round's arrivals: 0 if it is known, else 1 more than its promise.
    degrees: Vec<u8>,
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
            degrees: Vec::new(),
            expanded: 0,
            answer: None,
        }
    }

    /// Stacks what the last round sent here, then expands the top `width` nodes into `outbox`.
    pub fn round(&mut self, tables: &Tables, sent: &[Outbox], width: usize, outbox: &mut Outbox) {
        let index = self.index;
        self.receive(sent.iter().map(|outbox| &outbox[index][..]));
        outbox.iter_mut().for_each(Vec::clear);
        let rest = self.stack.len().saturating_sub(width);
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

    /// Pushes the new ones among `parcels`, by a counting sort that leaves the most slack on top.
    fn receive<'n>(&mut self, parcels: impl Iterator<Item = &'n [Node]> + Clone) {
        let arrivals = || parcels.clone().flatten();
        arrivals().for_each(|node| self.seen.prefetch(node));
        let mut counts = [0; DEGREES];
        self.degrees.clear();
        for parcel in parcels.clone() {
            self.degrees.extend(parcel.iter().map(|node| {
                let [plain, reflected] = node.slack();
                let promise = (plain + reflected + 1).min(DEGREES as u8 - 1);
                let degree = promise * u8::from(self.seen.admit(node));
                counts[usize::from(degree) % DEGREES] += 1;
                degree
            }));
        }
        // The known ones are sorted too, to spare a branch: above all others, and then cut off.
        let mut starts = [0; DEGREES];
        starts[0] = self.stack.len();
        for degree in 1..DEGREES {
            starts[degree] = starts[0];
            starts[0] += counts[degree];
        }
        let end = starts[0];
        self.stack.resize(end + counts[0], Node::default());
        for (node, &degree) in arrivals().zip(&self.degrees) {
            let start = &mut starts[usize::from(degree) % DEGREES];
            self.stack[*start] = *node;
            *start += 1;
        }
        self.stack.truncate(end);
    }
}
