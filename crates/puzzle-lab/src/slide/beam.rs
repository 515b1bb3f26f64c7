//! Beam search: breadth-first, keeping of each layer only the most promising boards.

use itertools::Itertools;
use puzzle_core::direction::Direction;
use puzzle_core::hash::slot;
use rayon::prelude::*;

use super::network::Network;
use super::puzzle::Puzzle;
use super::tree::Tree;
use super::vector::Instructions;
use super::walk::{Child, GOAL, Walk};

/// A layer is shared between threads in parts of at least so many boards.
const SMALLEST_PART: usize = 128;

/// At most what a place in the last layer takes: its nodes, children, and slots for hashes.
pub const BYTES_PER_PLACE: usize = 400;

pub struct Beam<'a> {
    puzzle: &'a Puzzle,
    /// In all its boards the blank is on a dark cell.
    pub tree: Tree,
    /// Each takes a branch of the tree. Where those end has no effect on the result.
    walks: Vec<Walk<'a>>,
    /// Hashes of boards that were in a layer. To forget or mistake one costs only width.
    seen: Vec<u64>,
    /// Whether every board that could beat the record is still there, or seemed a repeat.
    pub is_whole: bool,
}

impl<'a> Beam<'a> {
    /// A beam for a puzzle that takes more than one move, with room for layers of `width` boards.
    pub fn new(network: &'a Network, puzzle: &'a Puzzle, width: usize) -> Beam<'a> {
        let blank = puzzle.blank as u8;
        let tree = match puzzle.size.is_dark(puzzle.blank) {
            true => Tree::new([[blank; 2]].into_iter()),
            false => Tree::new(network.exits(blank).map(|cell| [blank, cell])),
        };
        let parts = (width / SMALLEST_PART).clamp(1, 4 * rayon::current_num_threads() - 3);
        Beam {
            puzzle,
            tree,
            walks: (0..parts).map(|_| Walk::new(network, puzzle)).collect(),
            seen: vec![0; (4 * width).next_power_of_two().max(1 << 12)],
            is_whole: true,
        }
    }

    /// Keeps repeats from now on. They are told by hashes, which a proof must not trust.
    pub fn keep_repeats(&mut self) {
        self.seen.clear();
    }

    /// How many moves lead to the last layer.
    pub fn depth(&self) -> usize {
        usize::from(!self.puzzle.size.is_dark(self.puzzle.blank))
            + 2 * usize::from(self.tree.last_layer)
    }

    pub fn children(&self) -> impl Iterator<Item = &Child> {
        self.walks.iter().flat_map(|walk| &walk.children)
    }

    /// Lists the last layer's children that might lead to an answer of under `to_beat` moves.
    pub fn expand(&mut self, cpu: impl Instructions, to_beat: usize) {
        let room = to_beat as i32 - self.depth() as i32 - 2;
        let (tree, branches) = (&self.tree, self.tree.branches(self.walks.len()));
        self.walks.iter_mut().for_each(|walk| walk.children.clear());
        (self.walks.par_iter_mut().zip(branches)).for_each(|(walk, branch)| {
            cpu.enable(
                #[inline(always)]
                || walk.go(cpu, tree, &branch, room),
            );
        });
    }

    /// The moves to a child that is the goal.
    pub fn answer(&self) -> Option<Vec<Direction>> {
        let goal = self.children().find(|child| child.estimate == GOAL)?;
        let line = self.tree.moves_to(goal.parent as usize);
        let cells = line.concat().into_iter().chain(goal.moves).map(usize::from);
        let way = |(from, to)| Some(self.puzzle.size.exits(from).find(|exit| exit.1 == to)?.0);
        let cells = [self.puzzle.blank].into_iter().chain(cells);
        Some(cells.tuple_windows().filter_map(way).collect())
    }

    /// Makes a layer of the `width` children with the lowest estimates, less the repeats. `kept`
    /// hears of each one's place among the [`Beam::children`].
    pub fn select(&mut self, width: usize, mut kept: impl FnMut(usize)) {
        let mut estimates = Vec::new();
        for walk in &self.walks {
            estimates.extend(walk.children.iter().map(|child| child.estimate));
        }
        // Of those that tie at the cut the first are kept, so that no layer is ever too wide.
        let (mut cut, mut ties) = (i32::MAX, 0);
        if estimates.len() > width {
            let (better, &mut first_out, _) = estimates.select_nth_unstable(width);
            (cut, ties) = (
                first_out,
                better.iter().filter(|&&it| it == first_out).count(),
            );
            self.is_whole = false;
        }
        let (bits, seen) = (self.seen.len().max(1).ilog2(), &mut self.seen[..]);
        let mut layer = Vec::with_capacity(estimates.len().min(width));
        let children = self.walks.iter().flat_map(|walk| &walk.children);
        children.enumerate().for_each(|(place, child)| {
            if child.estimate > cut || child.estimate == cut && ties == 0 {
                return;
            }
            ties -= usize::from(child.estimate == cut);
            if seen.is_empty()
                || std::mem::replace(&mut seen[slot(child.hash, bits)], child.hash) != child.hash
            {
                layer.push((child.parent, child.moves));
                kept(place);
            }
        });
        self.tree.grow(&layer);
    }
}
