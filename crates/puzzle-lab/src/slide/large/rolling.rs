//! A rolling beam search: one that commits moves as it goes, and so can run for millions of them.
//!
//! All boards of a beam soon descend from one. The moves to that board leave the
//! [tree](crate::slide::tree) for the answer, so a layer costs the same at any depth. Only one board
//! is stored, because a copy would cost more than a layer: the traversal makes and undoes moves.

use puzzle_core::direction::Direction;
use puzzle_core::hash::hash;

use super::board::{Board, Point, Step};
use crate::slide::puzzle::Puzzle;
use crate::slide::selector::Selector;
use crate::slide::tree::Tree;

/// The trunk is cut after every so many layers.
const CUT_INTERVAL: usize = 8;
/// A tree this deep has branches that do not die out, and keeps only its best leaf.
const MAX_LAYERS: u16 = 1000;

/// Ranks the boards of a layer, by the costs of the moves to them.
pub trait Heuristic {
    /// What a move from the current board adds to the heuristic value.
    fn cost(&self, step: Step) -> i32;

    /// Follows a move that is made.
    fn apply(&mut self, _step: Step) {}

    /// A further term for the blank's cell. It may change between layers.
    fn blank_cost(&self, _blank: Point) -> i32 {
        0
    }
}

#[derive(Clone, Copy)]
struct Leaf {
    /// The sum of the moves' costs, less a constant for the layer.
    cost: i32,
    /// That plus the blank's cost, or the lowest number for the goal.
    heuristic: i32,
    distance: i32,
    hash: u64,
    /// An index in the tree, and the move from there.
    parent: u32,
    direction: Option<Direction>,
}

pub struct RollingBeam<H> {
    /// The committed moves, and the board after them, which is the tree's root.
    pub trunk: Vec<Direction>,
    pub board: Board,
    pub heuristic: H,
    tree: Tree<Direction>,
    /// In the tree's order.
    leaves: Vec<Leaf>,
    children: Vec<Leaf>,
    /// The moves from the root to the board in hand, during a traversal.
    path: Vec<Direction>,
    selector: Selector,
    width: usize,
}

impl<H: Heuristic> RollingBeam<H> {
    pub fn new(puzzle: &Puzzle, heuristic: H, width: usize) -> RollingBeam<H> {
        let root = Leaf {
            cost: 0,
            heuristic: 0,
            distance: puzzle.manhattan_distance() as i32,
            hash: 1,
            parent: 0,
            direction: None,
        };
        RollingBeam {
            trunk: Vec::new(),
            board: Board::new(puzzle),
            heuristic,
            // The root's move is never made.
            tree: Tree::new([Direction::Up].into_iter()),
            leaves: vec![root],
            children: Vec::new(),
            path: Vec::new(),
            selector: Selector::new(width),
            width,
        }
    }

    /// How many moves lead to the last layer.
    pub fn depth(&self) -> usize {
        self.trunk.len() + usize::from(self.tree.last_layer)
    }

    fn best(&self) -> &Leaf {
        let best = self.leaves.iter().min_by_key(|leaf| leaf.heuristic);
        best.expect("a layer is never empty")
    }

    /// The Manhattan distance of the best board of the last layer.
    pub fn distance(&self) -> usize {
        self.best().distance as usize
    }

    /// The moves from the end of the trunk to that board.
    pub fn branch(&self) -> Vec<Direction> {
        let best = self.leaves.iter().map(|leaf| leaf.heuristic).enumerate();
        let (rank, _) = best
            .min_by_key(|leaf| leaf.1)
            .expect("a layer is never empty");
        let nodes = self.tree.nodes.iter().enumerate();
        let mut leaves = nodes.filter(|(_, node)| node.layer == self.tree.last_layer);
        let (index, _) = leaves.nth(rank).expect("each leaf has a node");
        self.tree.moves_to(index).split_off(1)
    }

    /// Adds a layer, and returns how many boards it expanded.
    #[inline(always)]
    pub fn advance(&mut self) -> usize {
        let expanded = self.leaves.len();
        self.traverse();
        self.select();
        if self.depth().is_multiple_of(CUT_INTERVAL) {
            for direction in self.tree.cut_trunk() {
                self.slide(direction);
                self.trunk.push(direction);
            }
        }
        expanded
    }

    #[inline(always)]
    fn slide(&mut self, direction: Direction) {
        let step = self.board.step(direction);
        self.heuristic.apply(step);
        self.board.apply(step);
    }

    /// Undoes moves until the board in hand is in `layer`.
    #[inline(always)]
    fn climb(&mut self, layer: usize) {
        while self.path.len() > layer {
            let direction = self.path.pop().expect("the path is not empty");
            self.slide(direction.opposite());
        }
    }

    /// Lists the children of every leaf.
    #[inline(always)]
    fn traverse(&mut self) {
        self.children.clear();
        let (mut rank, base) = (0, self.leaves[0].cost);
        for index in 0..self.tree.nodes.len() {
            let node = self.tree.nodes[index];
            if index > 0 {
                self.climb(usize::from(node.layer) - 1);
                self.slide(node.moves);
                self.path.push(node.moves);
            }
            if node.layer == self.tree.last_layer {
                let mut leaf = self.leaves[rank];
                leaf.cost -= base;
                self.expand(leaf, index as u32);
                rank += 1;
            }
        }
        self.climb(0);
    }

    #[inline(always)]
    fn expand(&mut self, leaf: Leaf, parent: u32) {
        // Counting from the move that would undo the last one saves an unpredictable branch.
        let (undoing, count) = (leaf.direction).map_or((0, 4), |last| (last.opposite().index(), 3));
        for turn in 1..count + 1 {
            let direction = Direction::from_bits(undoing + turn);
            if !self.board.contains(self.board.blank.towards(direction)) {
                continue;
            }
            let step @ Step { from, to, home } = self.board.step(direction);
            let cost = leaf.cost + self.heuristic.cost(step);
            let distance = leaf.distance + to.distance(home) - from.distance(home);
            self.children.push(Leaf {
                cost,
                heuristic: match distance {
                    0 => i32::MIN,
                    _ => cost + self.heuristic.blank_cost(from),
                },
                distance,
                hash: leaf.hash ^ zobrist(from, home) ^ zobrist(to, home),
                parent,
                direction: Some(direction),
            });
        }
    }

    #[inline(always)]
    fn select(&mut self) {
        let width = match self.tree.last_layer {
            ..MAX_LAYERS => self.width,
            _ => 1,
        };
        let (children, leaves) = (self.children.iter(), &mut self.leaves);
        leaves.clear();
        let key = |child: &Leaf| (child.heuristic, child.hash);
        (self.selector).select(children.clone(), key, width, |_, &child| leaves.push(child));
        if leaves.is_empty() {
            leaves.extend(children.min_by_key(|child| child.heuristic));
        }
        let layer = leaves
            .iter()
            .filter_map(|leaf| Some((leaf.parent, leaf.direction?)));
        self.tree.grow(&layer.collect::<Vec<_>>());
    }
}

/// The Zobrist key of a tile on a cell. A table of them would not fit in the cache.
#[inline(always)]
fn zobrist(cell: Point, home: Point) -> u64 {
    let word = hash(&[(cell.index() << 16 | home.index()) as u64]);
    hash(&[word ^ word >> 32])
}
