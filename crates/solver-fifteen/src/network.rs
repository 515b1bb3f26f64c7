//! A learned heuristic: a small neural network, updated incrementally as NNUE is in chess. It is
//! not admissible, so it only ranks the beam's boards.
//!
//! There is one hidden layer of 128 units, a byte each: 64 look at the board, and the same 64 at
//! its mirror image. Each tile adds a row of weights that depends on its cell, so a move costs one
//! vector addition and one subtraction. A unit's output is its distance from 128, which x86 sums
//! for eight units in one instruction.

use puzzle_core::board::Board;

use crate::pdb::keys::mirror;
use crate::vector::Vector;
use crate::weights::{Weights, ONE_MOVE, UNITS};

/// The heuristic counts in sixteenths of a move.
pub const STEPS_PER_MOVE: usize = 16;
/// Every value of the heuristic is below this.
pub const HEURISTIC_VALUES: usize = 128 * STEPS_PER_MOVE;

const BYTES: usize = 2 * UNITS;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u8; BYTES]);

/// A board's hidden units. Wide vectors leave the end unused.
pub type Hidden<V> = [V; BYTES / 16];

pub struct Network {
    /// By tile, then cell. A tile's row takes away the blank's, so a move need not touch that.
    rows: [[Row; 16]; 16],
    /// The units of a board with a blank on every cell.
    empty: Row,
    scales: Row,
    bound_factor: i32,
    constant: i32,
}

impl Network {
    pub fn new(weights: &Weights) -> Network {
        let mut network = Network {
            rows: [[Row([0; BYTES]); 16]; 16],
            empty: Row([128; BYTES]),
            scales: Row([0; BYTES]),
            bound_factor: weights.bound_factor,
            constant: weights.constant,
        };
        for (group, scale) in weights.scales.iter().chain(&weights.scales).enumerate() {
            network.scales.0[8 * group..][..2].copy_from_slice(&scale.to_le_bytes());
        }
        let both_views = |tile: usize, cell: usize| {
            let views = [(tile, cell), mirror(tile, cell)];
            views.map(|(tile, cell)| weights.units[16 * tile + cell])
        };
        for cell in 0..16 {
            let blank = both_views(0, cell);
            for (unit, &weight) in network.empty.0.iter_mut().zip(blank.iter().flatten()) {
                *unit = unit.wrapping_add(weight as u8);
            }
            for tile in 1..16 {
                let (row, own) = (&mut network.rows[tile][cell].0, both_views(tile, cell));
                for i in 0..BYTES {
                    row[i] =
                        own[i / UNITS][i % UNITS].wrapping_sub(blank[i / UNITS][i % UNITS]) as u8;
                }
            }
        }
        network
    }

    #[inline(always)]
    pub fn hidden<V: Vector>(&self, zero: V, board: Board) -> Hidden<V> {
        let mut hidden = [zero; BYTES / 16];
        for i in 0..BYTES / V::BYTES {
            hidden[i] = zero.load(&self.empty.0, i);
        }
        for cell in 0..16 {
            let row = &self.rows[board.tile(cell) as usize][cell].0;
            for i in 0..BYTES / V::BYTES {
                hidden[i] = hidden[i].add(zero.load(row, i));
            }
        }
        hidden
    }

    /// The units after `tile` slides from one cell to another.
    #[inline(always)]
    pub fn slide<V: Vector>(
        &self,
        mut hidden: Hidden<V>,
        tile: usize,
        from: usize,
        to: usize,
    ) -> Hidden<V> {
        let (old, new) = (&self.rows[tile][from].0, &self.rows[tile][to].0);
        for i in 0..BYTES / V::BYTES {
            let units = hidden[i];
            hidden[i] = units.add(units.load(new, i)).sub(units.load(old, i));
        }
        hidden
    }

    /// The heuristic's value, from the hidden units and the two lower bounds.
    #[inline(always)]
    pub fn heuristic<V: Vector>(&self, zero: V, hidden: &Hidden<V>, bounds: [usize; 2]) -> usize {
        let mut outputs = zero;
        for i in 0..BYTES / V::BYTES {
            outputs = outputs.add_outputs(hidden[i], zero.load(&self.scales.0, i));
        }
        let linear = self.bound_factor * (bounds[0] + bounds[1]) as i32 + self.constant;
        let steps = (outputs.total() + linear).max(0) as usize / (ONE_MOVE / STEPS_PER_MOVE);
        steps.min(HEURISTIC_VALUES - 1)
    }
}

#[cfg(test)]
mod tests {
    use puzzle_core::direction::Direction;

    use super::*;
    use crate::pdb::rows::RowDatabases;
    use crate::vector::{Instructions, Job};

    /// The formula of [`Weights`], one number at a time.
    fn plain_heuristic(weights: &Weights, board: Board, bounds: [usize; 2]) -> usize {
        let mut total = weights.constant + weights.bound_factor * (bounds[0] + bounds[1]) as i32;
        for view in [|tile, cell| (tile, cell), mirror] {
            for unit in 0..UNITS {
                let inputs = (0..16).map(|cell| view(board.tile(cell) as usize, cell));
                let terms = inputs.map(|(tile, cell)| weights.units[16 * tile + cell][unit]);
                let sum = terms.fold(0, i8::wrapping_add);
                total += i32::from(sum).abs() * i32::from(weights.scales[unit / 8]);
            }
        }
        (total.max(0) as usize * STEPS_PER_MOVE / ONE_MOVE).min(HEURISTIC_VALUES - 1)
    }

    struct RandomPlay;

    impl Job for RandomPlay {
        type Output = ();

        fn run<V: Vector>(self, zero: V) {
            let (weights, databases) = (Weights::built_in(), RowDatabases::new());
            let (network, mut rng) = (Network::new(&weights), judge_rules::Rng::new(3));
            let mut board = Board::GOAL;
            let (mut keys, mut hidden) =
                (databases.key_table.keys(board), network.hidden(zero, board));
            for _ in 0..20_000 {
                if let Some(next) = board.slide(rng.pick(&Direction::ALL)) {
                    let (from, to) = (next.blank(), board.blank());
                    let tile = board.tile(from) as usize;
                    keys = databases.key_table.slide(keys, tile, from, to);
                    hidden = network.slide(hidden, tile, from, to);
                    board = next;
                }
                assert_eq!(keys, databases.key_table.keys(board));
                let bounds = databases.look_up(keys);
                let expected = plain_heuristic(&weights, board, bounds);
                assert_eq!(network.heuristic(zero, &hidden, bounds), expected);
                assert_eq!(
                    network.heuristic(zero, &network.hidden(zero, board), bounds),
                    expected
                );
            }
        }
    }

    #[test]
    fn updates_match_the_formula_with_every_kind_of_vector() {
        for (_, instructions) in Instructions::available() {
            instructions.run(RandomPlay);
        }
    }
}
