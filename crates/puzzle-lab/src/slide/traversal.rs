//! Depth-first traversal of one branch of a beam's tree, which evaluates the children of its leaves.

use super::network::{Network, Sums, Units, apply_moves, outputs};
use super::puzzle::Puzzle;
use super::simd::{Block, Instructions};
use super::tree::{Branch, Moves, Node, Tree};

/// The maximum number of cells that a beam can search.
pub const MAX_CELLS: usize = 100;

/// The heuristic value of the goal, which is below every other.
pub const GOAL: i32 = i32::MIN;

#[derive(Clone, Copy)]
pub struct Child {
    /// An index into the tree's nodes.
    pub parent: u32,
    pub moves: Moves,
    pub heuristic: i32,
    pub hash: u64,
}

#[derive(Clone)]
struct Board {
    homes: [u8; MAX_CELLS],
    blank: u8,
    sums: Sums,
    units: Vec<Block>,
}

pub struct Traversal<'a> {
    network: &'a Network,
    /// The start, and then the latest board of each layer.
    boards: Vec<Board>,
    pub children: Vec<Child>,
}

impl<'a> Traversal<'a> {
    pub fn new(network: &'a Network, puzzle: &Puzzle) -> Traversal<'a> {
        let start = Board {
            homes: std::array::from_fn(|cell| puzzle.homes.get(cell).map_or(0, |&home| home as u8)),
            blank: puzzle.blank as u8,
            sums: network.sums(puzzle),
            units: network.units(puzzle),
        };
        Traversal {
            network,
            boards: vec![start],
            children: Vec::new(),
        }
    }

    /// Lists the children that might be fewer than `budget` moves from the goal.
    #[inline(always)]
    pub fn run(&mut self, cpu: impl Instructions, tree: &Tree, branch: &Branch, budget: i32) {
        self.boards
            .resize(usize::from(tree.last_layer) + 2, self.boards[0].clone());
        for &node in &branch.ancestors {
            self.enter(node);
        }
        for index in branch.indices.clone() {
            let node = tree.nodes[index];
            self.enter(node);
            if node.layer == tree.last_layer {
                self.expand(cpu, index as u32, node.moves[0], budget);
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
        apply_moves(&mut after.units, &before.units, [first, second]);
    }

    #[inline(always)]
    fn expand(&mut self, cpu: impl Instructions, parent: u32, back: u8, budget: i32) {
        let (network, board) = (self.network, self.boards.last().expect("there is a start"));
        let moved = |sums, from, to| network.moved(sums, from, to, board.homes[usize::from(to)]);
        let child = |moves, sums: Sums| Child {
            parent,
            moves,
            heuristic: if sums.distance == 0 {
                GOAL
            } else {
                sums.heuristic
            },
            hash: sums.hash,
        };
        for middle in network.neighbours(board.blank).filter(|&cell| cell != back) {
            let (halfway, first) = moved(board.sums, board.blank, middle);
            if halfway.distance > budget {
                continue;
            }
            if halfway.distance == 0 {
                self.children.push(child([middle; 2], halfway));
                continue;
            }
            let (mut seconds, start): ([&Units; 3], _) = ([first; 3], self.children.len());
            for end in network
                .neighbours(middle)
                .filter(|&cell| cell != board.blank)
            {
                let (sums, second) = moved(halfway, middle, end);
                if sums.distance < budget {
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
                if child.heuristic != GOAL {
                    child.heuristic += output;
                }
            }
        }
    }
}
