//! Turns a board into examples: boards that a narrow beam held, and what it then learnt of them.
//!
//! Once the beam is over, its tree is valued from the last layer up. A board is two moves farther
//! than its best child, and a child that was not kept is worth its estimate. Each layer's values are
//! then shifted to the level of its estimates. Without that the boards that were followed would look
//! worse than the others, for their troubles came to light.
//!
//! That teaches only the order within a layer, and not what a move is worth, which matters on large
//! boards. So the shifts add up to a *drift*, by which the estimates fail to fall by one a move, and
//! a layer's examples are pulled against it.

use itertools::{Itertools, izip};

use super::Stage;
use crate::slide::beam::Beam;
use crate::slide::network::{Network, ONE_MOVE};
use crate::slide::puzzle::Puzzle;
use crate::slide::vector::Instructions;
use crate::slide::walk::{Child, GOAL};
use crate::train::optimiser::{exp, ln};
use crate::train::random::Random;

/// Several good children are better than one: the best is taken softly, at this steepness a move.
const STEEPNESS: f32 = 2.0;
/// A board counts for less, by this exponent for each move that it is behind its layer's best.
const FOCUS: f32 = 0.25;
/// How much of a layer becomes examples. The surprising boards are the likeliest to.
const EXAMPLES_PER_LAYER: f32 = 12.0;
/// How much of the later layers' drift counts for the one before.
const DRIFT_MEMORY: f32 = 0.85;
/// The error in moves beyond which the slope grows no more.
const LARGEST_ERROR: f32 = 3.0;

pub struct Example {
    pub board: Puzzle,
    pub value: f32,
    pub weight: f32,
}

impl Example {
    /// The slope of the loss. To overrate a distance loses the board, and to underrate it only
    /// wastes a place, so the first costs far more.
    #[inline(always)]
    pub fn slope(&self, estimate: f32) -> f32 {
        self.weight * slope(estimate - self.value)
    }
}

#[inline(always)]
fn slope(error: f32) -> f32 {
    exp(error.min(LARGEST_ERROR)) - 1.0
}

/// The children of one of the tree's layers.
struct Brood {
    parents: Vec<usize>,
    /// In moves: estimates at first, and better ones for those that were kept.
    values: Vec<f32>,
    /// The places of those, and their boards.
    kept: Vec<usize>,
    boards: Vec<Puzzle>,
}

impl Brood {
    /// What the children say of each of so many parents.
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
    stage: &Stage,
    random: &mut Random,
) -> Vec<Vec<Example>> {
    let mut broods = play(cpu, network, puzzle, stage.width);
    let (mut drift, mut layers) = (0.0, Vec::new());
    while let (Some(children), Some(brood)) = (broods.pop(), broods.last_mut()) {
        let estimates = brood
            .kept
            .iter()
            .map(|&place| brood.values[place])
            .collect_vec();
        let best = estimates.iter().copied().fold(f32::MAX, f32::min);
        let weights = estimates
            .iter()
            .map(|estimate| exp(FOCUS * (best - estimate)))
            .collect_vec();
        let total: f32 = weights.iter().sum();
        let values = children.parent_values(estimates.len());
        let surprises = izip!(&weights, &estimates, &values)
            .map(|(weight, estimate, value)| weight * exp(estimate - value));
        let shift = ln(surprises.sum::<f32>() / total);

        drift = DRIFT_MEMORY * drift - shift;
        let pull = (stage.anchor * drift).clamp(-1.0, 1.0);

        let mut examples = Vec::new();
        for (place, estimate, value, weight) in izip!(0.., estimates, values, weights) {
            let (value, weight) = (value + shift, EXAMPLES_PER_LAYER * weight / total);
            brood.values[brood.kept[place]] = value;
            let chance = (weight * (slope(estimate - value).abs() + 0.3)).min(1.0);
            if (random.below(1 << 16) as f32) < chance * 65536.0 {
                let board = brood.boards[place].clone();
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

fn play(cpu: impl Instructions, network: &Network, puzzle: &Puzzle, width: usize) -> Vec<Brood> {
    let in_moves = |child: &Child| match (child.estimate, child.moves) {
        (GOAL, [middle, end]) if middle == end => -1.0,
        (GOAL, _) => 0.0,
        (estimate, _) => estimate as f32 / ONE_MOVE as f32,
    };
    let mut beam = Beam::new(network, puzzle, width);
    let roots = (beam.tree.nodes.iter().map(|root| puzzle.after(root.moves))).collect_vec();
    let (mut broods, most_moves): (Vec<Brood>, _) = (Vec::new(), 2 * puzzle.distance() + 24);
    while beam.tree.width > 0 && beam.depth() < most_moves && beam.answer().is_none() {
        beam.expand(cpu, usize::from(u16::MAX));
        let leaves = (beam.tree.nodes.iter()).positions(|node| node.layer == beam.tree.last_layer);
        let (leaves, children) = (leaves.collect_vec(), beam.children().copied().collect_vec());
        let parent = |child: &Child| leaves.partition_point(|&leaf| leaf < child.parent as usize);
        let (parents, mut kept) = (children.iter().map(parent).collect_vec(), Vec::new());
        if beam.answer().is_none() {
            beam.select(width, |place| kept.push(place));
        }
        let before = broods.last().map_or(&roots, |brood| &brood.boards);
        let board = |&place: &usize| before[parents[place]].after(children[place].moves);
        broods.push(Brood {
            boards: kept.iter().map(board).collect(),
            values: children.iter().map(in_moves).collect(),
            parents,
            kept,
        });
    }
    broods
}
