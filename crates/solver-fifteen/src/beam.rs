//! One pass of beam search: breadth-first, keeping of each layer only the most promising boards.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::hash::{hash, slot};
use puzzle_core::moves::Moves;

use crate::bounds::Bounds;
use crate::network::{Network, ESTIMATES};
use crate::patterns::members;
use crate::vector::{Job, Vector};

/// For each cell of the blank, its moves as a bit set of directions.
const MOVES: [u8; 16] = [10, 14, 14, 6, 11, 15, 15, 7, 11, 15, 15, 7, 9, 13, 13, 5];
/// What each direction adds to the blank's cell, modulo 16.
const OFFSETS: [usize; 4] = [12, 4, 15, 1];

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    /// Four times the parent's index in the trail, plus the direction that led here.
    link: u32,
    estimate: u16,
    blank: u8,
    /// The directions worth trying: not off the board, and not straight back.
    onward: u8,
}

pub struct Beam<'a> {
    bounds: &'a Bounds,
    network: &'a Network,
    /// Only answers with fewer moves are of interest.
    to_beat: usize,
    depth: usize,
    layer: Vec<Node>,
    children: Vec<Node>,
    /// The link of every node that was ever in a layer.
    trail: Vec<u32>,
    /// Boards that were in a layer. A newcomer takes its slot: to forget costs only width.
    seen: Vec<Board>,
}

impl<'a> Beam<'a> {
    /// A beam that holds `start`.
    pub fn new(bounds: &'a Bounds, network: &'a Network, start: Board, to_beat: usize) -> Self {
        let blank = start.blank();
        let root = Node {
            board: start,
            link: 0,
            estimate: 0,
            blank: blank as u8,
            onward: MOVES[blank],
        };
        Beam {
            bounds,
            network,
            to_beat,
            depth: 0,
            layer: vec![root],
            children: Vec::new(),
            trail: vec![0],
            seen: vec![start; 1024],
        }
    }

    pub fn boards(&self) -> impl ExactSizeIterator<Item = Board> + '_ {
        self.layer.iter().map(|node| node.board)
    }

    /// How many more moves an answer through the newest boards may take. All answers to a board
    /// are even or all are odd, so a better one is shorter by two.
    pub fn moves_left(&self) -> usize {
        self.to_beat.saturating_sub(self.depth + 2)
    }

    /// Lists the layer's children that can still beat the record, or returns the moves to a child
    /// that is the goal.
    #[inline(always)]
    fn expand<V: Vector>(&mut self, zero: V) -> Option<Moves> {
        self.depth += 1;
        let (bounds, network) = (self.bounds, self.network);
        let room = self.to_beat.saturating_sub(self.depth);
        let first = self.trail.len() - self.layer.len();
        // Only the first board can have four children.
        self.children
            .resize(3 * self.layer.len() + 1, *self.layer.first()?);
        let (children, mut count) = (&mut self.children[..], 0);
        for (index, node) in self.layer.iter().enumerate() {
            let (keys, hidden) = (
                bounds.keying.keys(node.board),
                network.hidden(zero, node.board),
            );
            let blank = node.blank as usize % 16;
            for direction in members(node.onward.into()) {
                let cell = (blank + OFFSETS[direction % 4]) % 16;
                let tile = node.board.tile(cell) as usize;
                let both = bounds.look_up(bounds.keying.slide(keys, tile, cell, blank));
                let hidden = network.slide(hidden, tile, cell, blank);
                let estimate = network.estimate(zero, &hidden, both);
                let link = (4 * (first + index) + direction) as u32;
                if both[0] == 0 && room > 0 {
                    return Some(self.moves_to(link));
                }
                children[count] = Node {
                    board: node.board.swap(blank, cell),
                    link,
                    estimate: estimate as u16,
                    blank: cell as u8,
                    onward: MOVES[cell] & !(1 << (direction ^ 1)),
                };
                // As in `retain`, writing first and counting later spares a branch.
                count += usize::from(both[0].max(both[1]) < room);
            }
        }
        self.children.truncate(count);
        None
    }

    /// Makes a layer of at most `width` children: the lowest estimates, none above `ceiling`.
    pub fn select(&mut self, width: usize, ceiling: usize) {
        self.keep_lowest(width, ceiling.min(ESTIMATES - 1));
        self.drop_repeats();
        std::mem::swap(&mut self.layer, &mut self.children);
        self.trail.extend(self.layer.iter().map(|node| node.link));
    }

    /// Counts the children by estimate, to find the one at which the layer is full.
    fn keep_lowest(&mut self, width: usize, ceiling: usize) {
        let mut counts = [0u32; ESTIMATES];
        for child in &self.children {
            counts[child.estimate as usize % ESTIMATES] += 1;
        }
        let (mut cut, mut ties) = (0, width);
        while cut < ceiling && (counts[cut] as usize) < ties {
            ties -= counts[cut] as usize;
            cut += 1;
        }
        retain(&mut self.children, |child| {
            let estimate = child.estimate as usize;
            let tie = (estimate == cut) & (ties > 0);
            ties -= usize::from(tie);
            (estimate < cut) | tie
        });
    }

    fn drop_repeats(&mut self) {
        // Growing strands the old entries in the wrong slots, where they do no harm.
        let slots = (4 * self.children.len())
            .next_power_of_two()
            .max(self.seen.len());
        self.seen.resize(slots, self.seen[0]);
        let (seen, bits) = (&mut self.seen[..], slots.trailing_zeros());
        retain(&mut self.children, |child| {
            let slot = &mut seen[slot(hash(&[child.board.bits()]), bits)];
            std::mem::replace(slot, child.board) != child.board
        });
    }

    fn moves_to(&self, link: u32) -> Moves {
        let links = std::iter::successors(Some(link), |&link| Some(self.trail[link as usize / 4]));
        let links: Vec<u32> = links.take(self.depth).collect();
        links
            .iter()
            .rev()
            .map(|&link| Direction::from_bits(link as usize))
            .collect()
    }
}

/// [`Vec::retain`] without its branch, which the processor would often guess wrong.
fn retain(nodes: &mut Vec<Node>, mut keep: impl FnMut(Node) -> bool) {
    let (slice, mut kept) = (&mut nodes[..], 0);
    for at in 0..slice.len() {
        let node = slice[at];
        slice[kept] = node;
        kept += usize::from(keep(node));
    }
    nodes.truncate(kept);
}

/// As a job, a beam expands its layer.
impl Job for &mut Beam<'_> {
    type Output = Option<Moves>;

    #[inline(always)]
    fn run<V: Vector>(self, zero: V) -> Option<Moves> {
        self.expand(zero)
    }
}
