//! Beam search: a breadth-first search that keeps only the boards of each layer with the lowest
//! heuristic values.
//!
//! The beam stores no boards. It keeps the moves that lead to its last layer as a
//! [tree](super::tree), and a [traversal](super::traversal) of that tree recreates them.

use itertools::Itertools;
use puzzle_core::direction::Direction;
use rayon::prelude::*;

use super::network::Network;
use super::puzzle::Puzzle;
use super::selector::Selector;
use super::simd::Instructions;
use super::traversal::{Child, GOAL, Traversal};
use super::tree::Tree;

/// A layer is shared between threads in parts of at least so many boards.
const MIN_PART: usize = 128;

/// An upper bound on the memory for one board of the last layer: its nodes, children and hash
/// slots.
pub const BYTES_PER_STATE: usize = 400;

pub struct Beam<'a> {
    puzzle: &'a Puzzle,
    /// In all its boards the blank is on a dark cell.
    pub tree: Tree,
    /// Each covers one branch of the tree. Where the branches are cut has no effect on the result.
    traversals: Vec<Traversal<'a>>,
    selector: Selector,
    /// Whether every board that could lead to a shorter answer was kept, apart from duplicates.
    pub is_exhaustive: bool,
}

impl<'a> Beam<'a> {
    /// A beam for a puzzle that takes more than one move, with room for layers of `width` boards.
    pub fn new(network: &'a Network, puzzle: &'a Puzzle, width: usize) -> Beam<'a> {
        let blank = puzzle.blank as u8;
        let tree = match puzzle.size.is_dark(puzzle.blank) {
            true => Tree::new([[blank; 2]].into_iter()),
            false => Tree::new(network.neighbours(blank).map(|cell| [blank, cell])),
        };
        let parts = (width / MIN_PART).clamp(1, 4 * rayon::current_num_threads() - 3);
        Beam {
            puzzle,
            tree,
            traversals: (0..parts)
                .map(|_| Traversal::new(network, puzzle))
                .collect(),
            selector: Selector::new(width),
            is_exhaustive: true,
        }
    }

    /// Turns duplicate detection off. It compares only hashes, which a proof must not trust.
    pub fn keep_duplicates(&mut self) {
        self.selector.keep_duplicates();
    }

    /// How many moves lead to the last layer.
    pub fn depth(&self) -> usize {
        usize::from(!self.puzzle.size.is_dark(self.puzzle.blank))
            + 2 * usize::from(self.tree.last_layer)
    }

    pub fn children(&self) -> impl Iterator<Item = &Child> {
        self.traversals
            .iter()
            .flat_map(|traversal| &traversal.children)
    }

    /// Lists the last layer's children that might lead to an answer of under `to_beat` moves.
    pub fn expand(&mut self, cpu: impl Instructions, to_beat: usize) {
        let budget = to_beat as i32 - self.depth() as i32 - 2;
        let (tree, branches) = (&self.tree, self.tree.branches(self.traversals.len()));
        self.traversals
            .iter_mut()
            .for_each(|traversal| traversal.children.clear());
        (self.traversals.par_iter_mut().zip(branches)).for_each(|(traversal, branch)| {
            cpu.enable(
                #[inline(always)]
                || traversal.run(cpu, tree, &branch, budget),
            );
        });
    }

    /// The moves to a child that is the goal.
    pub fn answer(&self) -> Option<Vec<Direction>> {
        let goal = self.children().find(|child| child.heuristic == GOAL)?;
        let path = self.tree.moves_to(goal.parent as usize);
        let cells = path.concat().into_iter().chain(goal.moves).map(usize::from);
        let direction = |(from, to)| {
            Some(
                self.puzzle
                    .size
                    .neighbours(from)
                    .find(|neighbour| neighbour.1 == to)?
                    .0,
            )
        };
        let cells = [self.puzzle.blank].into_iter().chain(cells);
        Some(cells.tuple_windows().filter_map(direction).collect())
    }

    /// Makes a layer of the `width` children with the lowest heuristic values, without duplicates.
    /// Calls `kept` with the index of each in [`Beam::children`].
    pub fn select(&mut self, width: usize, mut kept: impl FnMut(usize)) {
        let count = self
            .traversals
            .iter()
            .map(|it| it.children.len())
            .sum::<usize>();
        self.is_exhaustive &= count <= width;
        let mut layer = Vec::with_capacity(count.min(width));
        let children = self.traversals.iter().flat_map(|it| &it.children);
        let key = |child: &Child| (child.heuristic, child.hash);
        self.selector.select(children, key, width, |index, child| {
            layer.push((child.parent, child.moves));
            kept(index);
        });
        self.tree.grow(&layer);
    }
}
