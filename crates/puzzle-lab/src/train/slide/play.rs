//! Makes training examples by a Bellman backup over the tree of a narrow beam search.
//!
//! When the beam has finished, its tree is valued from the last layer up. A board's value is two
//! moves more than that of its best child, and a child that was not kept has its heuristic value.
//! Each layer's values are then shifted to the level of its heuristic values. Without that, the
//! boards that were expanded would look worse than the others, as only their difficulties are known.
//!
//! That teaches only the ranking within a layer, and not the value of one move, which matters on
//! large boards. So the shifts are summed into a *drift*, the amount by which the heuristic fails to
//! fall by one for each move, and a layer's targets are corrected against it.

use itertools::{Itertools, izip};

use crate::slide::beam::Beam;
use crate::slide::network::{Network, ONE_MOVE};
use crate::slide::puzzle::Puzzle;
use crate::slide::simd::Instructions;
use crate::slide::traversal::{Child, GOAL};
use crate::train::optimiser::{exp, ln};
use crate::train::rng::Rng;

/// Several good children are better than one, so the backup is a soft minimum with this inverse
/// temperature.
const STEEPNESS: f32 = 2.0;
/// A board counts for less, by this exponent for each move that it is behind its layer's best.
const FOCUS: f32 = 0.25;
/// How many boards of a layer become examples. Those with large errors are the likeliest.
const EXAMPLES_PER_LAYER: f32 = 12.0;
/// How much of the later layers' drift counts for the one before.
const DRIFT_MEMORY: f32 = 0.85;
/// The error, in moves, at which the gradient is clipped.
const MAX_ERROR: f32 = 3.0;

pub struct Example {
    pub board: Puzzle,
    pub value: f32,
    pub weight: f32,
}

impl Example {
    /// The derivative of the LINEX loss. An overestimate drops the board from the beam, while an
    /// underestimate only wastes a slot, so the first costs far more.
    #[inline(always)]
    pub fn slope(&self, heuristic: f32) -> f32 {
        self.weight * slope(heuristic - self.value)
    }
}

#[inline(always)]
fn slope(error: f32) -> f32 {
    exp(error.min(MAX_ERROR)) - 1.0
}

/// The children of one of the tree's layers.
struct Layer {
    parents: Vec<usize>,
    /// In moves: heuristic values at first, then backed-up values for the children that were kept.
    values: Vec<f32>,
    /// The indices of the kept children, and their boards.
    kept: Vec<usize>,
    boards: Vec<Puzzle>,
}

impl Layer {
    /// The backed-up value of each of `count` parents.
    fn parent_values(&self, count: usize) -> Vec<f32> {
        let children = || self.parents.iter().zip(&self.values);
        let mut best = vec![f32::MAX; count];
        children().for_each(|(&parent, &value)| best[parent] = best[parent].min(value));
        let mut masses = vec![0.0; count];
        for (&parent, value) in children() {
            masses[parent] += exp(STEEPNESS * (best[parent] - value));
        }
        (izip!(best, masses).map(|(best, mass)| 2.0 + best - ln(mass) / STEEPNESS)).collect()
    }
}

/// The examples of each layer of a beam on `puzzle`.
pub fn examples(
    cpu: impl Instructions,
    network: &Network,
    puzzle: &Puzzle,
    width: usize,
    anchor: f32,
    rng: &mut Rng,
) -> Vec<Vec<Example>> {
    let mut tree_layers = play(cpu, network, puzzle, width);
    let (mut drift, mut layers) = (0.0, Vec::new());
    while let (Some(children), Some(layer)) = (tree_layers.pop(), tree_layers.last_mut()) {
        let heuristics = layer
            .kept
            .iter()
            .map(|&index| layer.values[index])
            .collect_vec();
        let best = heuristics.iter().copied().fold(f32::MAX, f32::min);
        let weights = heuristics
            .iter()
            .map(|heuristic| exp(FOCUS * (best - heuristic)))
            .collect_vec();
        let total: f32 = weights.iter().sum();
        let values = children.parent_values(heuristics.len());
        let errors = izip!(&weights, &heuristics, &values)
            .map(|(weight, heuristic, value)| weight * exp(heuristic - value));
        let shift = ln(errors.sum::<f32>() / total);

        drift = DRIFT_MEMORY * drift - shift;
        let pull = (anchor * drift).clamp(-1.0, 1.0);

        let mut examples = Vec::new();
        for (index, heuristic, value, weight) in izip!(0.., heuristics, values, weights) {
            let (value, weight) = (value + shift, EXAMPLES_PER_LAYER * weight / total);
            layer.values[layer.kept[index]] = value;
            let chance = (weight * (slope(heuristic - value).abs() + 0.3)).min(1.0);
            if (rng.below(1 << 16) as f32) < chance * 65536.0 {
                let board = layer.boards[index].clone();
                let (value, weight) = (value + pull, weight / chance);
                examples.push(Example {
                    board,
                    value,
                    weight,
                });
            }
        }
        layers.push(examples);
    }
    layers
}

fn play(cpu: impl Instructions, network: &Network, puzzle: &Puzzle, width: usize) -> Vec<Layer> {
    let in_moves = |child: &Child| match (child.heuristic, child.moves) {
        (GOAL, [middle, end]) if middle == end => -1.0,
        (GOAL, _) => 0.0,
        (heuristic, _) => heuristic as f32 / ONE_MOVE as f32,
    };
    let mut beam = Beam::new(network, puzzle, width);
    let roots = (beam.tree.nodes.iter().map(|root| puzzle.after(root.moves))).collect_vec();
    let (mut tree_layers, max_moves): (Vec<Layer>, _) =
        (Vec::new(), 2 * puzzle.manhattan_distance() + 24);
    while beam.tree.width > 0 && beam.depth() < max_moves && beam.answer().is_none() {
        beam.expand(cpu, usize::from(u16::MAX));
        let leaves = (beam.tree.nodes.iter()).positions(|node| node.layer == beam.tree.last_layer);
        let (leaves, children) = (leaves.collect_vec(), beam.children().copied().collect_vec());
        let parent = |child: &Child| leaves.partition_point(|&leaf| leaf < child.parent as usize);
        let (parents, mut kept) = (children.iter().map(parent).collect_vec(), Vec::new());
        if beam.answer().is_none() {
            beam.select(width, |index| kept.push(index));
        }
        let before = tree_layers.last().map_or(&roots, |layer| &layer.boards);
        let board = |&index: &usize| before[parents[index]].after(children[index].moves);
        tree_layers.push(Layer {
            boards: kept.iter().map(board).collect(),
            values: children.iter().map(in_moves).collect(),
            parents,
            kept,
        });
    }
    tree_layers
}
