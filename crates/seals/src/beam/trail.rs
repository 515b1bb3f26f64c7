//! How each position of each layer was reached.

use puzzle_core::direction::Direction;

use crate::answer::Step;
use crate::cell::Seal;

/// The widest layer whose positions a link can name.
pub(super) const WIDEST: usize = 1 << 25;

/// A move and the position that it starts from: `parent << 7 | seal << 2 | direction`.
#[derive(Clone, Copy)]
pub(super) struct Link(u32);

impl Link {
    #[inline]
    pub(super) fn new(parent: usize, seal: Seal, direction: Direction) -> Link {
        Link((parent << 7 | seal << 2 | direction.index()) as u32)
    }

    /// An index into the layer before.
    #[inline]
    pub(super) fn parent(self) -> usize {
        self.0 as usize >> 7
    }

    #[inline]
    pub(super) fn step(self) -> Step {
        (
            self.0 as Seal >> 2 & 31,
            Direction::from_bits(self.0 as usize),
        )
    }
}

/// The moves from the start to a position of the last of `layers`.
pub(super) fn retrace(layers: &[Vec<Link>], mut position: usize) -> Vec<Step> {
    let mut steps = Vec::new();
    for layer in layers.iter().rev() {
        steps.push(layer[position].step());
        position = layer[position].parent();
    }
    steps.reverse();
    steps
}
