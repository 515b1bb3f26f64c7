//! Beam search: breadth-first, keeping of each layer only the most promising boards.

use puzzle_core::direction::Direction;
use puzzle_core::hash::slot;
use rayon::prelude::*;

use super::network::{Network, ONE_MOVE, State};
use super::puzzle::Puzzle;
use super::tree::{Cursor, Link, Tree};
use super::vector::Instructions;

/// A layer is shared between threads in parts of at least so many boards.
const SMALLEST_PART: usize = 128;

/// What a place in the last layer takes: its children, their ranks, and its slots for hashes.
const BYTES_PER_PLACE: usize = 400;

/// A first move that does not get this far below the last layer's cut seldom leads into the next.
const EXPECTED_GAIN: i32 = 3 * ONE_MOVE / 8;

/// The goal's estimate: below every other.
pub const GOAL: i32 = i32::MIN;

#[derive(Clone, Copy)]
pub struct Child {
    pub link: Link,
    pub estimate: i32,
    hash: u64,
}

/// Expands a run of a layer's boards. Where the runs end has no effect on the result.
struct Part {
    cursor: Cursor,
    children: Vec<Child>,
}

pub struct Beam<'a> {
    pub tree: Tree<'a>,
    /// For each cell, the ways out and where they lead.
    exits: Vec<Vec<(Direction, usize)>>,
    parts: Vec<Part>,
    /// Hashes of boards that were in a layer. To forget or mistake one costs only width.
    seen: Vec<u64>,
    /// Whether every board that could beat the record is still there, or seemed a repeat.
    pub is_whole: bool,
    /// The estimate at which the last layer was full, if it was.
    cut: Option<i32>,
}

impl<'a> Beam<'a> {
    /// A beam for a puzzle that takes more than one move, with room for layers of `width` boards.
    pub fn new(network: &'a Network, puzzle: &'a Puzzle, width: usize) -> Beam<'a> {
        let (tree, size) = (Tree::new(network, puzzle), puzzle.size);
        let threads = rayon::current_num_threads();
        let parts = (width / SMALLEST_PART).clamp(1, 4 * threads - 3);
        let part = |_| Part {
            cursor: Cursor::new(&tree),
            children: Vec::new(),
        };
        Beam {
            exits: (0..size.cells())
                .map(|cell| size.exits(cell).collect())
                .collect(),
            parts: (0..parts).map(part).collect(),
            seen: vec![0; (4 * width).next_power_of_two().max(1 << 12)],
            is_whole: true,
            cut: None,
            tree,
        }
    }

    /// About the most memory that a beam takes to go so many moves.
    pub fn bytes(width: usize, moves: usize) -> usize {
        width * (size_of::<Link>() * moves / 2 + BYTES_PER_PLACE)
    }

    /// Keeps repeats from now on. They are told by hashes, which a proof must not trust.
    pub fn keep_repeats(&mut self) {
        self.seen.clear();
    }

    pub fn children(&self) -> impl Iterator<Item = &Child> {
        self.parts.iter().flat_map(|part| &part.children)
    }

    /// Lists the last layer's children that might lead to an answer of under `to_beat` moves.
    ///
    /// If it `is_choosy` it rates the first move too, and tries no second after a poor one.
    pub fn expand(&mut self, cpu: impl Instructions, to_beat: usize, is_choosy: bool) {
        let ceiling = self
            .cut
            .filter(|_| is_choosy)
            .map(|cut| cut - EXPECTED_GAIN);
        let (tree, exits) = (&self.tree, &self.exits[..]);
        let room = to_beat.saturating_sub(tree.depth() + 2) as i32;
        let share = tree.width().div_ceil(self.parts.len());
        self.parts
            .par_iter_mut()
            .enumerate()
            .for_each(|(index, part)| {
                part.children.clear();
                cpu.enable(
                    #[inline(always)]
                    || {
                        for place in index * share..tree.width().min((index + 1) * share) {
                            part.expand(cpu, tree, exits, place, room, ceiling);
                        }
                    },
                );
            });
    }

    /// The moves to a child that is the goal.
    pub fn answer(&self) -> Option<Vec<Direction>> {
        let goal = self.children().find(|child| child.estimate == GOAL)?;
        Some(self.tree.moves_to(goal.link))
    }

    /// Makes a layer of the `width` children with the lowest estimates, less the repeats. `kept`
    /// hears of each one's place among the [`Beam::children`].
    pub fn select(&mut self, width: usize, mut kept: impl FnMut(usize)) {
        // The place breaks ties, so that no layer is ever too wide.
        let rank = |(place, child): (usize, &Child)| i64::from(child.estimate) << 32 | place as i64;
        let mut ranks = Vec::new();
        self.children()
            .enumerate()
            .for_each(|child| ranks.push(rank(child)));
        let cut = match ranks.len() > width {
            true => *ranks.select_nth_unstable(width).1,
            false => i64::MAX,
        };
        self.cut = (ranks.len() > width).then_some((cut >> 32) as i32);
        self.is_whole &= self.cut.is_none();
        let (bits, seen) = (self.seen.len().max(1).ilog2(), &mut self.seen[..]);
        let mut links = Vec::with_capacity(ranks.len().min(width));
        let children = self
            .parts
            .iter()
            .flat_map(|part| &part.children)
            .enumerate();
        children
            .filter(|&child| rank(child) < cut)
            .for_each(|(place, child)| {
                if seen.is_empty()
                    || std::mem::replace(&mut seen[slot(child.hash, bits)], child.hash)
                        != child.hash
                {
                    links.push(child.link);
                    kept(place);
                }
            });
        self.tree.links.push(links);
    }
}

impl Part {
    #[inline(always)]
    fn expand(
        &mut self,
        cpu: impl Instructions,
        tree: &Tree,
        exits: &[Vec<(Direction, usize)>],
        place: usize,
        room: i32,
        ceiling: Option<i32>,
    ) {
        self.cursor.seek(tree, tree.links.len(), place);
        let (Puzzle { homes, blank, .. }, stop) = (&self.cursor.puzzle, self.cursor.stop());
        for &(way, middle) in exits[*blank].iter().filter(|exit| exit.1 != stop.back) {
            let first = tree.network.step(*blank, way, homes[middle]);
            let halfway = stop.state.sums.plus(first.sums);
            if halfway.distance > room {
                continue;
            }
            if let Some(ceiling) = ceiling
                && stop.state.estimate(cpu, first) > ceiling
            {
                continue;
            }
            let (mut seconds, mut count) = ([first; 3], 0);
            for &(onward, end) in exits[middle].iter().filter(|exit| exit.1 != *blank) {
                let second: &State = tree.network.step(middle, onward, homes[end]);
                let sums = halfway.plus(second.sums);
                if sums.distance < room {
                    seconds[count] = second;
                    count += 1;
                    self.children.push(Child {
                        link: Link::new(place, [way, onward]),
                        estimate: if sums.distance == 0 { GOAL } else { 0 },
                        hash: sums.hash,
                    });
                }
            }
            let [a, b, c] = seconds;
            let estimates: &[i32] = match count {
                0 => &[],
                1 => &stop.state.estimates(cpu, first, [a]),
                2 => &stop.state.estimates(cpu, first, [a, b]),
                _ => &stop.state.estimates(cpu, first, [a, b, c]),
            };
            for (child, &estimate) in self.children.iter_mut().rev().zip(estimates.iter().rev()) {
                if child.estimate != GOAL {
                    child.estimate = estimate;
                }
            }
        }
    }
}
