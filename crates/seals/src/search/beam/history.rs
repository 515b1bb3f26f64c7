//! Parent pointers: how each position of each layer was reached.

use crate::position::Move;

/// The widest layer whose positions an [`Origin`] can name.
pub(crate) const MAX_WIDTH: usize = 1 << (32 - Move::BITS);

/// A move, and the position that it starts from.
#[derive(Clone, Copy)]
pub(crate) struct Origin(u32);

impl Origin {
    pub(crate) fn new(parent: usize, step: Move) -> Origin {
        Origin((parent << Move::BITS | step.bits()) as u32)
    }

    /// An index into the layer before.
    pub(crate) fn parent(self) -> usize {
        self.0 as usize >> Move::BITS
    }

    pub(crate) fn step(self) -> Move {
        Move::from_bits(self.0 as usize)
    }
}

/// The moves from the start to a position of the last of `layers`.
pub(super) fn retrace(layers: &[Vec<Origin>], mut position: usize) -> Vec<Move> {
    let mut steps = Vec::new();
    for layer in layers.iter().rev() {
        steps.push(layer[position].step());
        position = layer[position].parent();
    }
    steps.reverse();
    steps
}
