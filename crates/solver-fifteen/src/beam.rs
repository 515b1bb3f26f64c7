//! Beam search: a breadth-first search that keeps only the most promising boards of each layer.
//!
//! The pattern databases prune the boards that cannot beat the best answer so far, and the learned
//! heuristic ranks the rest.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::hash::{hash, slot};
use puzzle_core::moves::Moves;

use crate::network::{Network, HEURISTIC_VALUES};
use crate::pdb::keys::members;
use crate::pdb::rows::RowDatabases;
use crate::vector::{Job, Vector};

/// For each cell of the blank, its moves as a bit set of directions.
const MOVES: [u8; 16] = [10, 14, 14, 6, 11, 15, 15, 7, 11, 15, 15, 7, 9, 13, 13, 5];
/// What each direction adds to the blank's cell, modulo 16.
const OFFSETS: [usize; 4] = [12, 4, 15, 1];

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    /// Four times the parent's index in `links`, plus the direction that led here.
    link: u32,
    heuristic: u16,
    blank: u8,
    /// The directions worth trying: not off the board, and not straight back.
    successors: u8,
}

pub struct Beam<'a> {
    databases: &'a RowDatabases,
    network: &'a Network,
    /// Only answers with fewer moves are of interest.
    upper_bound: usize,
    depth: usize,
    layer: Vec<Node>,
    children: Vec<Node>,
    /// The link of every node that was ever in a layer, to reconstruct the path.
    links: Vec<u32>,
    /// A transposition table of the boards of all layers. A collision evicts the older board.
    transpositions: Vec<Board>,
}

impl<'a> Beam<'a> {
    /// A beam that holds `start`.
    pub fn new(
        databases: &'a RowDatabases,
        network: &'a Network,
        start: Board,
        upper_bound: usize,
    ) -> Self {
        let blank = start.blank();
        let root = Node {
            board: start,
            link: 0,
            heuristic: 0,
            blank: blank as u8,
            successors: MOVES[blank],
        };
        Beam {
            databases,
            network,
            upper_bound,
            depth: 0,
            layer: vec![root],
            children: Vec::new(),
            links: vec![0],
            transpositions: vec![start; 1024],
        }
    }

    pub fn boards(&self) -> impl ExactSizeIterator<Item = Board> + '_ {
        self.layer.iter().map(|node| node.board)
    }

    /// How many more moves an answer through the newest boards may take. All answers to a board
    /// are even or all are odd, so a better one is shorter by two.
    pub fn moves_left(&self) -> usize {
        self.upper_bound.saturating_sub(self.depth + 2)
    }

    /// Lists the layer's children that can still beat the upper bound, or returns the moves to a child
    /// that is the goal.
    #[inline(always)]
    fn expand<V: Vector>(&mut self, zero: V) -> Option<Moves> {
        self.depth += 1;
        let (databases, network) = (self.databases, self.network);
        let remaining = self.upper_bound.saturating_sub(self.depth);
        let first = self.links.len() - self.layer.len();
        // Only the first board can have four children.
        self.children
            .resize(3 * self.layer.len() + 1, *self.layer.first()?);
        let (children, mut count) = (&mut self.children[..], 0);
        for (index, node) in self.layer.iter().enumerate() {
            let (keys, hidden) = (
                databases.key_table.keys(node.board),
                network.hidden(zero, node.board),
            );
            let blank = node.blank as usize % 16;
            for direction in members(node.successors.into()) {
                let cell = (blank + OFFSETS[direction % 4]) % 16;
                let tile = node.board.tile(cell) as usize;
                let bounds = databases.look_up(databases.key_table.slide(keys, tile, cell, blank));
                let hidden = network.slide(hidden, tile, cell, blank);
                let heuristic = network.heuristic(zero, &hidden, bounds);
                let link = (4 * (first + index) + direction) as u32;
                if bounds[0] == 0 && remaining > 0 {
                    return Some(self.moves_to(link));
                }
                children[count] = Node {
                    board: node.board.swap(blank, cell),
                    link,
                    heuristic: heuristic as u16,
                    blank: cell as u8,
                    successors: MOVES[cell] & !(1 << (direction ^ 1)),
                };
                // As in `retain`, writing first and counting later saves a branch.
                count += usize::from(bounds[0].max(bounds[1]) < remaining);
            }
        }
        self.children.truncate(count);
        None
    }

    /// Makes a layer of at most `width` children: the lowest in heuristic, none above `ceiling`.
    pub fn select(&mut self, width: usize, ceiling: usize) {
        self.keep_lowest(width, ceiling.min(HEURISTIC_VALUES - 1));
        self.drop_duplicates();
        std::mem::swap(&mut self.layer, &mut self.children);
        self.links.extend(self.layer.iter().map(|node| node.link));
    }

    /// Counts the children by heuristic value, to find the value at which the layer is full.
    fn keep_lowest(&mut self, width: usize, ceiling: usize) {
        let mut counts = [0u32; HEURISTIC_VALUES];
        for child in &self.children {
            counts[child.heuristic as usize % HEURISTIC_VALUES] += 1;
        }
        let (mut cut, mut ties) = (0, width);
        while cut < ceiling && (counts[cut] as usize) < ties {
            ties -= counts[cut] as usize;
            cut += 1;
        }
        retain(&mut self.children, |child| {
            let heuristic = child.heuristic as usize;
            let tie = (heuristic == cut) & (ties > 0);
            ties -= usize::from(tie);
            (heuristic < cut) | tie
        });
    }

    fn drop_duplicates(&mut self) {
        // Growing leaves the old entries in the wrong slots, where they do no harm.
        let slots = (4 * self.children.len())
            .next_power_of_two()
            .max(self.transpositions.len());
        self.transpositions.resize(slots, self.transpositions[0]);
        let (transpositions, bits) = (&mut self.transpositions[..], slots.trailing_zeros());
        retain(&mut self.children, |child| {
            let slot = &mut transpositions[slot(hash(&[child.board.bits()]), bits)];
            std::mem::replace(slot, child.board) != child.board
        });
    }

    fn moves_to(&self, link: u32) -> Moves {
        let links = std::iter::successors(Some(link), |&link| Some(self.links[link as usize / 4]));
        let links: Vec<u32> = links.take(self.depth).collect();
        links
            .iter()
            .rev()
            .map(|&link| Direction::from_bits(link as usize))
            .collect()
    }
}

/// [`Vec::retain`] without its branch, which the processor would often mispredict.
fn retain(nodes: &mut Vec<Node>, mut keep: impl FnMut(Node) -> bool) {
    let (slice, mut kept) = (&mut nodes[..], 0);
    for at in 0..slice.len() {
        let node = slice[at];
        slice[kept] = node;
        kept += usize::from(keep(node));
    }
    nodes.truncate(kept);
}

/// Lets a beam expand its layer with any kind of vector.
impl Job for &mut Beam<'_> {
    type Output = Option<Moves>;

    #[inline(always)]
    fn run<V: Vector>(self, zero: V) -> Option<Moves> {
        self.expand(zero)
    }
}
