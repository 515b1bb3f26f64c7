//! One iteration of IDA*, a batch of boards at a time.
//!
//! It lists all moves from a batch, keeps those that the bounds allow, and follows their boards in
//! batches in turn. That meets the boards of each depth in the order of a depth-first search, and
//! needs little memory. But no branch depends on a table, so the processor overlaps the look-ups
//! and seldom mispredicts.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::hash::{hash, slot};
use puzzle_core::moves::Moves;

use crate::pdb::keys::Keys;
use crate::pdb::one_bit::OneBitDatabases;

/// An index in a batch fits in a byte.
const BATCH: usize = 256;
/// A larger transposition table saves less than its cache misses cost.
const MAX_SLOT_BITS: u32 = 14;
/// Stands for the last move of the first board, which has none.
const NO_MOVE: u8 = 4;

/// A byte for each bound: 128, plus how many more times it may grow and not exceed the moves left.
type Slack = u32;
const NO_SLACK: Slack = 0x8080_8080;

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    keys: [Keys; N],
    board: Board,
    /// The step that led here.
    step: Step,
}

/// A move of the blank on a board of a batch.
#[derive(Clone, Copy, Default)]
struct Step {
    /// That board's index in its batch.
    parent: u8,
    /// Where the blank goes.
    cell: u8,
    direction: u8,
    is_duplicate: bool,
    slack: Slack,
}

/// What the searches of all lengths share.
pub struct Search {
    start: Board,
    /// By the blank's cell and the last move: the steps that do not go straight back, and how many.
    successors: [[([Step; 4], usize); 5]; 16],
    /// The transposition table. A board with `n` moves left is kept `n` slots after its hash. If it
    /// is there already, it has been refuted with `n` moves, or comes earlier in the order.
    transpositions: Vec<Board>,
    /// How many steps have been tried.
    pub work: usize,
}

impl Search {
    /// A search that tries the directions in `order`. `None` if the board is unsolvable.
    pub fn new(start: Board, order: [Direction; 4]) -> Option<Search> {
        assert!(Direction::ALL
            .iter()
            .all(|direction| order.contains(direction)));
        let mut successors = [[([Step::default(); 4], 0); 5]; 16];
        for (blank, last_move) in (0..16 * 5).map(|index| (index / 5, index % 5)) {
            let (steps, count) = &mut successors[blank][last_move];
            for &direction in order
                .iter()
                .filter(|direction| direction.opposite().index() != last_move)
            {
                if let Some(cell) = Board::neighbour(blank, direction) {
                    steps[*count].cell = cell as u8;
                    steps[*count].direction = direction as u8;
                    *count += 1;
                }
            }
        }
        start.is_solvable().then(|| Search {
            start,
            successors,
            transpositions: Vec::new(),
            work: 0,
        })
    }

    /// The first answer of `length` moves, by the bounds of one or two partitions. There must be no
    /// shorter one, and `length` must have the parity of the answers.
    pub fn try_length<const N: usize>(
        &mut self,
        tables: [&OneBitDatabases; N],
        length: usize,
    ) -> Option<Moves> {
        let mut slack = NO_SLACK;
        let bounds = tables
            .iter()
            .flat_map(|databases| databases.bounds(self.start));
        for (bound, byte) in bounds.zip(0..4) {
            slack += (length.checked_sub(bound)? as Slack / 2) << (8 * byte);
        }
        // No shortest answer returns to the first board, so that may fill the empty slots. With
        // more slots than moves, an entry left behind by growth cannot pass for another.
        let slots = self.work.next_power_of_two();
        self.transpositions
            .resize(slots.clamp(256, 1 << MAX_SLOT_BITS), self.start);
        let root = Node {
            keys: tables.map(|databases| databases.key_table.keys(self.start)),
            board: self.start,
            step: Step {
                cell: self.start.blank() as u8,
                direction: NO_MOVE,
                slack,
                ..Step::default()
            },
        };
        let mut iteration = Iteration {
            search: self,
            tables,
            nodes: vec![root],
            steps: [Step::default(); 3 * BATCH + 4],
            path: Vec::new(),
        };
        iteration.follow(0, 1, length)?;
        let directions = iteration.path[..length].iter().rev();
        Some(
            directions
                .map(|&direction| Direction::from_bits(direction.into()))
                .collect(),
        )
    }
}

/// The search for an answer of one length.
struct Iteration<'a, const N: usize> {
    search: &'a mut Search,
    tables: [&'a OneBitDatabases; N],
    /// The first board, then the children of each batch that is being searched, then spare nodes.
    nodes: Vec<Node<N>>,
    /// The steps from one batch.
    steps: [Step; 3 * BATCH + 4],
    /// The answer's directions, last to first.
    path: Vec<u8>,
}

impl<const N: usize> Iteration<'_, N> {
    /// Finds the first of `nodes[start..end]` that reaches the goal in `left` moves. Adds those to
    /// the path, then the move that led to the node, and returns its parent.
    fn follow(&mut self, start: usize, end: usize, left: usize) -> Option<usize> {
        let found = match left {
            // Only the goal has a bound of zero.
            0 => (start..end).next(),
            _ => (start..end).step_by(BATCH).find_map(|first| {
                let tried = self.list_steps(first, end.min(first + BATCH));
                let kept = self.keep_allowed(first, tried);
                self.make_children(first, kept, end, left - 1);
                Some(first + self.follow(end, end + kept, left - 1)?)
            }),
        };
        let step = self.nodes[found?].step;
        self.path.push(step.direction);
        Some(step.parent.into())
    }

    /// Lists the steps from the batch `nodes[first..last]`, and counts them. Here and below,
    /// writing first and counting later saves a branch.
    fn list_steps(&mut self, first: usize, last: usize) -> usize {
        let mut count = 0;
        for (parent, node) in self.nodes[first..last].iter().enumerate() {
            let (parent, last) = (parent as u8, node.step);
            let (steps, legal) =
                &self.search.successors[last.cell as usize % 16][last.direction as usize];
            let listed = &mut self.steps[count..count + 4];
            listed.copy_from_slice(steps);
            listed.iter_mut().for_each(|step| step.parent = parent);
            count += legal * usize::from(!last.is_duplicate);
        }
        self.search.work += count;
        count
    }

    /// Keeps those of `count` steps after which no bound exceeds the moves left, and counts them.
    fn keep_allowed(&mut self, first: usize, count: usize) -> usize {
        let (batch, tables, steps) = (&self.nodes[first..], self.tables, &mut self.steps[..count]);
        for step in steps.iter_mut() {
            let node = &batch[step.parent as usize];
            let tile = node.board.tile(step.cell as usize % 16).into();
            let mut slack = node.step.slack;
            for at in 0..N {
                let [own, mirrored] =
                    tables[at].look_up(&node.keys[at], tile, step.direction.into());
                slack -= (Slack::from(own) | Slack::from(mirrored) << 8) << (16 * at);
            }
            step.slack = slack;
        }
        let mut kept = 0;
        for at in 0..count {
            let step = steps[at];
            steps[kept] = step;
            kept += usize::from(step.slack & NO_SLACK == NO_SLACK);
        }
        kept
    }

    /// Takes `count` steps, and writes the boards from `nodes[free]` on.
    fn make_children(&mut self, first: usize, count: usize, free: usize, left: usize) {
        self.nodes
            .resize(self.nodes.len().max(free + count), self.nodes[0]);
        let (batch, children) = self.nodes[first..].split_at_mut(free - first);
        let (transpositions, tables) = (&mut self.search.transpositions[..], self.tables);
        for (&step, child) in self.steps[..count].iter().zip(children) {
            let node = &batch[step.parent as usize];
            let (blank, cell) = (node.step.cell as usize % 16, step.cell as usize % 16);
            let (board, tile) = (node.board.swap(blank, cell), node.board.tile(cell).into());
            for at in 0..N {
                child.keys[at] = tables[at].key_table.slide(node.keys[at], tile, cell, blank);
            }
            let index =
                (slot(hash(&[board.bits()]), MAX_SLOT_BITS) + left) & (transpositions.len() - 1);
            child.board = board;
            child.step = step;
            child.step.is_duplicate = std::mem::replace(&mut transpositions[index], board) == board;
        }
    }
}
