//! IDA*, a batch of boards at a time.
//!
//! It makes all children of a batch, keeps those that the bounds allow, and follows them in batches
//! in turn. That meets the boards of each depth in the order of a depth-first search, and needs
//! little memory. But no branch depends on a table, so the processor overlaps the look-ups and
//! seldom guesses wrong.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::hash::{hash, slot};
use puzzle_core::moves::Moves;

use crate::bounds::{Bounds, Keys};

const BATCH: usize = 256;
/// A larger table of repeats saves less than its cache misses cost.
const MOST_SLOT_BITS: u32 = 14;
/// In the place of the last move, at the start.
const NO_MOVE: u8 = 4;

#[derive(Clone, Copy)]
struct Node {
    keys: Keys,
    board: Board,
    /// The step that led here.
    step: Step,
    is_repeat: bool,
}

/// A move of the blank on a board of a batch.
#[derive(Clone, Copy, Default)]
struct Step {
    /// That board's index in its batch.
    parent: u16,
    /// Where the blank goes.
    cell: u8,
    direction: u8,
}

impl Step {
    #[inline(always)]
    fn take(self, batch: &[Node], bounds: &Bounds) -> (Board, Keys) {
        let node = &batch[self.parent as usize];
        let (blank, cell) = (node.step.cell as usize % 16, self.cell as usize % 16);
        let keys = bounds.slide(node.keys, node.board.tile(cell) as usize, cell, blank);
        (node.board.swap(blank, cell), keys)
    }
}

pub struct Search<'a> {
    bounds: &'a Bounds,
    /// By the blank's cell and the last move: the steps that do not go straight back, and how many.
    onward: [[([Step; 4], usize); 5]; 16],
    /// The first board, then the children of each batch under way, then room for more.
    nodes: Vec<Node>,
    /// A board with `n` moves left is kept `n` slots after its hash. If it is there already, it
    /// has been refuted with so many moves, or comes earlier in the order.
    seen: Vec<Board>,
    /// The steps from one batch, and whether the bounds allow each.
    steps: [Step; 3 * BATCH + 4],
    allowed: [bool; 3 * BATCH],
    /// How many steps have been tried.
    pub work: usize,
}

impl<'a> Search<'a> {
    /// A search that tries the directions in `order`. `None` if the board is unsolvable.
    pub fn new(bounds: &'a Bounds, board: Board, order: [Direction; 4]) -> Option<Self> {
        assert!(Direction::ALL.iter().all(|way| order.contains(way)));
        let step = |cell: usize, direction: u8| Step {
            parent: 0,
            cell: cell as u8,
            direction,
        };
        let mut onward = [[([Step::default(); 4], 0); 5]; 16];
        for (blank, last_move) in (0..16 * 5).map(|index| (index / 5, index % 5)) {
            let (steps, count) = &mut onward[blank][last_move];
            for &way in order
                .iter()
                .filter(|way| way.opposite().index() != last_move)
            {
                if let Some(cell) = Board::neighbour(blank, way) {
                    steps[*count] = step(cell, way as u8);
                    *count += 1;
                }
            }
        }
        let root = Node {
            keys: bounds.keys(board),
            board,
            step: step(board.blank(), NO_MOVE),
            is_repeat: false,
        };
        board.is_solvable().then(|| Search {
            bounds,
            onward,
            nodes: vec![root],
            seen: Vec::new(),
            steps: [Step::default(); 3 * BATCH + 4],
            allowed: [false; 3 * BATCH],
            work: 0,
        })
    }

    /// The lengths that the bounds allow. All answers to a board are even, or all are odd.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        let [own, mirrored] = self.bounds.look_up(self.nodes[0].keys);
        (own.max(mirrored)..).step_by(2)
    }

    /// The first answer of `length` moves. All earlier [`Search::lengths`] must have failed.
    pub fn try_length(&mut self, length: usize) -> Option<Moves> {
        // No shortest answer returns to the first board, so that may fill the empty slots. With
        // more slots than moves, an entry that growth strands cannot pass for another.
        let slots = self
            .work
            .next_power_of_two()
            .clamp(256, 1 << MOST_SLOT_BITS);
        self.seen.resize(slots, self.nodes[0].board);
        let mut path = Vec::new();
        self.follow(0, 1, length, &mut path)?;
        let ways = path[..length].iter().rev();
        Some(ways.map(|&way| Direction::from_bits(way.into())).collect())
    }

    /// Finds the first of `nodes[start..end]` that reaches the goal in `left` moves. Adds those to
    /// `path`, last to first, then the move that led to the node, and returns its parent.
    fn follow(
        &mut self,
        start: usize,
        end: usize,
        left: usize,
        path: &mut Vec<u8>,
    ) -> Option<usize> {
        let found = match left {
            // Only the goal has a bound of zero.
            0 => (start..end).next(),
            _ => (start..end).step_by(BATCH).find_map(|first| {
                let tried = self.list_steps(first, end.min(first + BATCH));
                let kept = self.keep_allowed(first, tried, left - 1);
                self.make_children(first, kept, end, left - 1);
                Some(first + self.follow(end, end + kept, left - 1, path)?)
            }),
        };
        let step = self.nodes[found?].step;
        path.push(step.direction);
        Some(step.parent.into())
    }

    /// Lists the steps from the batch `nodes[first..last]`, and counts them. Here and below, to
    /// write first and count later spares a branch.
    fn list_steps(&mut self, first: usize, last: usize) -> usize {
        let mut count = 0;
        for (node, parent) in self.nodes[first..last].iter().zip(0..) {
            let Step {
                cell, direction, ..
            } = node.step;
            let (steps, ways) = self.onward[cell as usize % 16][direction as usize];
            self.steps[count..count + 4]
                .copy_from_slice(&steps.map(|step| Step { parent, ..step }));
            count += ways * usize::from(!node.is_repeat);
        }
        self.work += count;
        count
    }

    /// Keeps those of `count` steps that may end within `left` moves of the goal, and counts them.
    fn keep_allowed(&mut self, first: usize, count: usize, left: usize) -> usize {
        let (batch, bounds) = (&self.nodes[first..], self.bounds);
        let (steps, allowed) = (&mut self.steps[..count], &mut self.allowed[..count]);
        for at in 0..count {
            let [own, mirrored] = bounds.look_up(steps[at].take(batch, bounds).1);
            allowed[at] = own.max(mirrored) <= left;
        }
        let mut kept = 0;
        for at in 0..count {
            steps[kept] = steps[at];
            kept += usize::from(allowed[at]);
        }
        kept
    }

    /// Takes `count` steps, and writes the boards from `nodes[free]` on.
    fn make_children(&mut self, first: usize, count: usize, free: usize, left: usize) {
        self.nodes
            .resize(self.nodes.len().max(free + count), self.nodes[0]);
        let (batch, children) = self.nodes[first..].split_at_mut(free - first);
        let (seen, bounds) = (&mut self.seen[..], self.bounds);
        for (&step, child) in self.steps[..count].iter().zip(children) {
            let (board, keys) = step.take(batch, bounds);
            let index = (slot(hash(&[board.bits()]), MOST_SLOT_BITS) + left) & (seen.len() - 1);
            let is_repeat = std::mem::replace(&mut seen[index], board) == board;
            *child = Node {
                keys,
                board,
                step,
                is_repeat,
            };
        }
    }
}
