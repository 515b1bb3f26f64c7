//! Goes through a branch of a beam's tree, and rates the children of its leaves.

use super::network::{Network, Sums, Units, follow, outputs};
use super::puzzle::Puzzle;
use super::tree::{Branch, Moves, Node, Tree};
use super::vector::{Block, Instructions};

/// The most that a beam can search.
pub const MOST_CELLS: usize = 100;

/// The goal's estimate: below every other.
pub const GOAL: i32 = i32::MIN;

#[derive(Clone, Copy)]
pub struct Child {
    /// A place in the tree.
    pub parent: u32,
    pub moves: Moves,
    pub estimate: i32,
    pub hash: u64,
}

#[derive(Clone)]
struct Board {
    homes: [u8; MOST_CELLS],
    blank: u8,
    sums: Sums,
    units: Vec<Block>,
}

pub struct Walk<'a> {
    network: &'a Network,
    /// The start, and then the latest board of each layer.
    boards: Vec<Board>,
    pub children: Vec<Child>,
}

impl<'a> Walk<'a> {
    pub fn new(network: &'a Network, puzzle: &Puzzle) -> Walk<'a> {
        let start = Board {
            homes: std::array::from_fn(|cell| puzzle.homes.get(cell).map_or(0, |&home| home as u8)),
            blank: puzzle.blank as u8,
            sums: network.sums(puzzle),
            units: network.units(puzzle),
        };
        Walk {
            network,
            boards: vec![start],
            children: Vec::new(),
        }
    }

    /// Lists the children that might be fewer than `room` moves from the goal.
    #[inline(always)]
    pub fn go(&mut self, cpu: impl Instructions, tree: &Tree, branch: &Branch, room: i32) {
        self.boards
            .resize(usize::from(tree.last_layer) + 2, self.boards[0].clone());
        for &node in &branch.ancestors {
            self.enter(node);
        }
        for place in branch.places.clone() {
            let node = tree.nodes[place];
            self.enter(node);
            if node.layer == tree.last_layer {
                self.expand(cpu, place as u32, node.moves[0], room);
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, Node { layer, moves }: Node) {
        let [before, after, ..] = &mut self.boards[usize::from(layer)..] else {
            unreachable!("each layer has a board")
        };
        let [middle, end] = moves;
        let homes = moves.map(|cell| before.homes[usize::from(cell)]);
        let (halfway, first) = (self.network).moved(before.sums, before.blank, middle, homes[0]);
        let (sums, second) = self.network.moved(halfway, middle, end, homes[1]);
        (after.homes, after.blank, after.sums) = (before.homes, end, sums);
        after.homes[usize::from(before.blank)] = homes[0];
        after.homes[usize::from(middle)] = homes[1];
        follow(&mut after.units, &before.units, [first, second]);
    }

    #[inline(always)]
    fn expand(&mut self, cpu: impl Instructions, parent: u32, back: u8, room: i32) {
        let (network, board) = (self.network, self.boards.last().expect("there is a start"));
        let moved = |sums, from, to| network.moved(sums, from, to, board.homes[usize::from(to)]);
        let child = |moves, sums: Sums| Child {
            parent,
            moves,
            estimate: if sums.distance == 0 {
                GOAL
            } else {
                sums.estimate
            },
            hash: sums.hash,
        };
        for middle in network.exits(board.blank).filter(|&cell| cell != back) {
            let (halfway, first) = moved(board.sums, board.blank, middle);
            if halfway.distance > room {
                continue;
            }
            if halfway.distance == 0 {
                self.children.push(child([middle; 2], halfway));
                continue;
            }
            let (mut seconds, start): ([&Units; 3], _) = ([first; 3], self.children.len());
            for end in network.exits(middle).filter(|&cell| cell != board.blank) {
                let (sums, second) = moved(halfway, middle, end);
                if sums.distance < room {
                    seconds[self.children.len() - start] = second;
                    self.children.push(child([middle, end], sums));
                }
            }
            let ([a, b, c], children) = (seconds, &mut self.children[start..]);
            let outputs: &[i32] = match children.len() {
                0 => &[],
                1 => &outputs(cpu, &board.units, first, [a]),
                2 => &outputs(cpu, &board.units, first, [a, b]),
                _ => &outputs(cpu, &board.units, first, [a, b, c]),
            };
            for (child, output) in children.iter_mut().zip(outputs) {
                if child.estimate != GOAL {
                    child.estimate += output;
                }
            }
        }
    }
}
