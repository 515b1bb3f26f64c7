//! The boards of a beam, kept as the moves that lead to them.
//!
//! The tree is stored as a list in pre-order. Only nodes that lead to the last layer stay:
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

#[derive(Clone, Copy)]
pub struct Node<M = Moves> {
    pub layer: u16,
    /// What leads here from the parent.
    pub moves: M,
}

/// A run of the list, and the ancestors of its first node.
pub struct Branch<M = Moves> {
    pub ancestors: Vec<Node<M>>,
    pub indices: Range<usize>,
}

pub struct Tree<M = Moves> {
    pub nodes: Vec<Node<M>>,
    pub last_layer: u16,
    /// How many boards the last layer has.
    pub width: usize,
}

impl<M: Copy> Tree<M> {
    pub fn new(roots: impl Iterator<Item = M>) -> Tree<M> {
        let nodes = Vec::from_iter(roots.map(|moves| Node { layer: 0, moves }));
        Tree {
            last_layer: 0,
            width: nodes.len(),
            nodes,
        }
    }

    /// Cuts the list into at most `count` runs.
    pub fn branches(&self, count: usize) -> Vec<Branch<M>> {
        let mut latest =
            self.nodes[..self.nodes.len().min(usize::from(self.last_layer) + 1)].to_vec();
        let mut indices = 0..0;
        let branch = |run: &[Node<M>]| {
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
    pub fn moves_to(&self, index: usize) -> Vec<M> {
        let mut path = Vec::new();
        for node in &self.nodes[..=index] {
            path.truncate(node.layer.into());
            path.push(node.moves);
        }
        path
    }

    /// Adds a layer. Each of its nodes comes with its parent's index, in ascending order.
    pub fn grow(&mut self, children: &[(u32, M)]) {
        let layer = self.last_layer + 1;
        let mut nodes = Vec::with_capacity(self.nodes.len() + children.len());
        let mut passed = 0;
        for &(parent, moves) in children {
            let start = nodes.len();
            for &node in &self.nodes[passed..=parent as usize] {
                // A node has no child in the new layer if the list leaves it on the way to one.
                while (nodes[start..].last()).is_some_and(|last: &Node<M>| last.layer >= node.layer)
                {
                    nodes.pop();
                }
                nodes.push(node);
            }
            passed = parent as usize + 1;
            nodes.push(Node { layer, moves });
        }
        (self.nodes, self.last_layer, self.width) = (nodes, layer, children.len());
    }

    /// In a tree with one root, makes the last common ancestor of all leaves the root. Returns the
    /// moves from the old root to the new one.
    pub fn cut_trunk(&mut self) -> Vec<M> {
        // Only on the path to the first leaf does a node's index equal its layer.
        let nodes = self.nodes.iter().enumerate();
        let off_path = nodes.filter(|(index, node)| *index != usize::from(node.layer));
        let root = (off_path.map(|(_, node)| node.layer - 1).min()).unwrap_or(self.last_layer);
        let trunk = self.moves_to(root.into()).split_off(1);
        self.nodes.drain(..usize::from(root));
        self.nodes.iter_mut().for_each(|node| node.layer -= root);
        self.last_layer -= root;
        trunk
    }
}
