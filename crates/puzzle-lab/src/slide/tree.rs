//! The boards of a beam, kept as the moves that lead to them: four bytes each, on any size.
//!
//! All answers to a board are even, or all are odd, so the tree's layers are two moves apart. Each
//! layer is in the order of its ancestors. A [`Cursor`] thus gets from a board to the next by a few
//! steps up and down, and the network's state follows along instead of being stored.

use puzzle_core::direction::Direction;

use super::network::{Network, State};
use super::puzzle::Puzzle;

/// A board's parent in the layer before, and the two moves from there.
#[derive(Clone, Copy)]
pub struct Link(u32);

impl Link {
    pub fn new(parent: usize, moves: [Direction; 2]) -> Link {
        Link((parent << 4 | moves[0].index() << 2 | moves[1].index()) as u32)
    }

    pub fn parent(self) -> usize {
        self.0 as usize >> 4
    }

    fn moves(self) -> [Direction; 2] {
        [self.0 >> 2, self.0].map(|bits| Direction::from_bits(bits as usize))
    }
}

pub struct Tree<'a> {
    pub network: &'a Network,
    puzzle: &'a Puzzle,
    /// Layer 0: the puzzle itself, or if its answers are odd, each of its first moves.
    roots: Vec<Option<Direction>>,
    /// The layers from 1 on.
    pub links: Vec<Vec<Link>>,
}

impl<'a> Tree<'a> {
    pub fn new(network: &'a Network, puzzle: &'a Puzzle) -> Tree<'a> {
        let roots = match puzzle.is_odd() {
            true => puzzle
                .size
                .exits(puzzle.blank)
                .map(|exit| Some(exit.0))
                .collect(),
            false => vec![None],
        };
        let links = Vec::new();
        Tree {
            network,
            puzzle,
            roots,
            links,
        }
    }

    /// How many boards the last layer has.
    pub fn width(&self) -> usize {
        self.links.last().map_or(self.roots.len(), Vec::len)
    }

    /// How many moves lead to the last layer.
    pub fn depth(&self) -> usize {
        usize::from(self.roots[0].is_some()) + 2 * self.links.len()
    }

    /// The moves to a child of the last layer.
    pub fn moves_to(&self, mut link: Link) -> Vec<Direction> {
        let mut moves = Vec::from_iter(link.moves().into_iter().rev());
        for links in self.links.iter().rev() {
            link = links[link.parent()];
            moves.extend(link.moves().iter().rev());
        }
        moves.extend(self.roots[link.parent()]);
        moves.reverse();
        moves
    }
}

/// A board on the way from a root to the cursor.
#[derive(Clone)]
pub struct Stop {
    /// Its place in its layer.
    place: usize,
    blank: usize,
    /// The cell that the blank came from.
    pub back: usize,
    pub state: State,
}

/// One board of a tree, with all its ancestors.
pub struct Cursor {
    pub puzzle: Puzzle,
    /// By layer. Those from `depth` on are only kept for their memory.
    stops: Vec<Stop>,
    depth: usize,
    /// The places on the way down, the last first.
    descent: Vec<usize>,
}

impl Cursor {
    pub fn new(tree: &Tree) -> Cursor {
        Cursor {
            puzzle: tree.puzzle.clone(),
            stops: Vec::new(),
            depth: 0,
            descent: Vec::new(),
        }
    }

    pub fn stop(&self) -> &Stop {
        &self.stops[self.depth - 1]
    }

    /// Goes to the board at some place in some layer.
    #[inline(always)]
    pub fn seek(&mut self, tree: &Tree, mut layer: usize, mut place: usize) {
        while layer >= self.depth || self.stops[layer].place != place {
            if layer == 0 {
                self.restart(tree, place);
                break;
            }
            self.descent.push(place);
            layer -= 1;
            place = tree.links[layer][place].parent();
        }
        while self.depth > layer + 1 {
            self.depth -= 1;
            let (stop, before) = (&self.stops[self.depth], &self.stops[self.depth - 1]);
            self.puzzle.homes.swap(stop.blank, stop.back);
            self.puzzle.homes.swap(stop.back, before.blank);
            self.puzzle.blank = before.blank;
        }
        while let Some(place) = self.descent.pop() {
            self.descend(tree, place);
        }
    }

    fn restart(&mut self, tree: &Tree, place: usize) {
        self.puzzle.clone_from(tree.puzzle);
        let back = self.puzzle.blank;
        tree.roots[place]
            .into_iter()
            .for_each(|way| self.puzzle.slide(way));
        let (blank, state) = (self.puzzle.blank, tree.network.state(&self.puzzle));
        self.stops.splice(
            ..self.stops.len().min(1),
            [Stop {
                place,
                blank,
                back,
                state,
            }],
        );
        self.depth = 1;
    }

    #[inline(always)]
    fn descend(&mut self, tree: &Tree, place: usize) {
        if self.stops.len() == self.depth {
            self.stops.push(self.stop().clone());
        }
        let [first, second] = tree.links[self.depth - 1][place].moves();
        let Puzzle { size, homes, blank } = &mut self.puzzle;
        let back = size.beside(*blank, first);
        let end = size.beside(back, second);
        let steps = [
            tree.network.step(*blank, first, homes[back]),
            tree.network.step(back, second, homes[end]),
        ];
        homes.swap(*blank, back);
        homes.swap(back, end);
        *blank = end;
        let (above, below) = self.stops.split_at_mut(self.depth);
        let stop = &mut below[0];
        (stop.place, stop.blank, stop.back) = (place, end, back);
        stop.state.follow(&above[self.depth - 1].state, steps);
        self.depth += 1;
    }
}
