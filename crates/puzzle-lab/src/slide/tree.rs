//! The boards of a beam, kept as the moves that lead to them.
//!
//! The tree's layers are two moves apart, and it is stored as a list in pre-order.
//! Only nodes that lead to the last layer stay:
//!
//! ```text
//!         a              list    a b d e c f
//!       b   c            layer   0 1 2 2 1 2
//!      d e   f
//! ```
//!
//! A node's parent is thus the latest one of the layer before. A traversal of the list needs one
//! board for each layer, and passes about four nodes between one leaf and the next.

use std::ops::Range;

/// Two moves, as the cells that the blank enters. To enter its own cell is no move.
pub type Moves = [u8; 2];

#[derive(Clone, Copy, Default)]
pub struct Node {
    pub layer: u16,
    pub moves: Moves,
}

/// A run of the list, and the ancestors of its first node.
pub struct Branch {
    pub ancestors: Vec<Node>,
    pub indices: Range<usize>,
}

pub struct Tree {
    pub nodes: Vec<Node>,
    pub last_layer: u16,
    /// How many boards the last layer has.
    pub width: usize,
}

impl Tree {
    pub fn new(roots: impl Iterator<Item = Moves>) -> Tree {
        let nodes = Vec::from_iter(roots.map(|moves| Node { layer: 0, moves }));
        Tree {
            last_layer: 0,
            width: nodes.len(),
            nodes,
        }
    }

    /// Cuts the list into at most `count` runs.
    pub fn branches(&self, count: usize) -> Vec<Branch> {
        let mut latest = vec![Node::default(); usize::from(self.last_layer) + 1];
        let mut indices = 0..0;
        let branch = |run: &[Node]| {
            for &node in &self.nodes[indices.clone()] {
                latest[usize::from(node.layer)] = node;
            }
            indices = indices.end..indices.end + run.len();
            Branch {
                ancestors: latest[..usize::from(run[0].layer)].into(),
                indices: indices.clone(),
            }
        };
        let length = self.nodes.len().div_ceil(count).max(1);
        self.nodes.chunks(length).map(branch).collect()
    }

    /// The moves from the start to the node at `index`.
    pub fn moves_to(&self, index: usize) -> Vec<Moves> {
        let mut path = Vec::new();
        for node in &self.nodes[..=index] {
            path.truncate(node.layer.into());
            path.push(node.moves);
        }
        path
    }

    /// Adds a layer. Each of its nodes comes with its parent's index, in ascending order.
    pub fn grow(&mut self, children: &[(u32, Moves)]) {
        let layer = self.last_layer + 1;
        let mut nodes = Vec::with_capacity(self.nodes.len() + children.len());
        let mut passed = 0;
        for &(parent, moves) in children {
            let start = nodes.len();
            for &node in &self.nodes[passed..=parent as usize] {
                // A node has no child in the new layer if the list leaves it on the way to one.
                while (nodes[start..].last()).is_some_and(|last: &Node| last.layer >= node.layer) {
                    nodes.pop();
                }
                nodes.push(node);
            }
            passed = parent as usize + 1;
            nodes.push(Node { layer, moves });
        }
        (self.nodes, self.last_layer, self.width) = (nodes, layer, children.len());
    }
}
