//! A neural network with one hidden layer, updated incrementally as in NNUE.
//!
//! A position's features are summed once, and each of its moves adds its own to a copy. The score is
//! the sum of the first half of the rectified units, less that of the second half. Lower is better:
//! 16 points make a move `e` times less likely to lead to an answer.

use std::array::from_fn;

use super::features::{Accumulator, FEATURES};

/// The committed network, which `puzzle-lab train seals` prints.
pub(crate) const WEIGHTS: &str = include_str!("weights.txt");

/// The number of hidden units.
pub const UNITS: usize = 16;

/// The character that stands for a weight of 0.
pub const ZERO: u8 = b'P';

/// A feature's amount is from -32 to 31.
const AMOUNTS: usize = 64;

/// What each amount of each feature adds to the hidden units, in halves of a point.
pub struct Network([[[i16; UNITS]; AMOUNTS]; FEATURES]);

impl Network {
    /// Reads a line for each feature, with a character for its weight in each unit.
    pub fn parse(text: &str) -> Network {
        let lines: Vec<&str> = text.lines().collect();
        let multiples = |feature: usize| {
            let weight = |unit: usize| i16::from(lines[feature].as_bytes()[unit]) - i16::from(ZERO);
            from_fn(|index| from_fn(|unit| weight(unit) * ((index as i16 ^ 32) - 32)))
        };
        Network(from_fn(multiples))
    }
}

/// The hidden layer, for the features that have been added so far.
#[derive(Clone, Copy)]
pub(crate) struct Hidden<'a>(&'a Network, [i16; UNITS]);

impl Hidden<'_> {
    pub(crate) fn new(network: &Network) -> Hidden<'_> {
        Hidden(network, [0; UNITS])
    }

    pub(crate) fn score(self) -> i32 {
        let (raising, lowering) = self.1.split_at(UNITS / 2);
        let pairs = raising.iter().zip(lowering);
        let add = |sum: i16, (&a, &b): (&i16, &i16)| sum.wrapping_add(a.max(0) - b.max(0));
        i32::from(pairs.fold(0, add) >> 1)
    }
}

impl Accumulator for Hidden<'_> {
    /// The amounts are too small for anything to wrap, but overflow checks would prevent vectorisation.
    #[inline(always)]
    fn add_input(&mut self, input: usize, amount: i32) {
        for (unit, term) in self
            .1
            .iter_mut()
            .zip(self.0 .0[input][amount as usize % AMOUNTS])
        {
            *unit = unit.wrapping_add(term);
        }
    }
}
