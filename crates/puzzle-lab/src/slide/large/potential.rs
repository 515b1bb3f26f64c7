//! A potential for the blank that cancels the one-way gains of the drift: a Helmholtz decomposition.
//!
//! On a shuffled board most tiles want to go towards the centre, so the blank gains by going
//! outwards, and a greedy search ends in a corner. But the blank must come back, and pays on its way
//! in what it gained on its way out. Only the gains round closed loops are real.
//!
//! The costs of the blank's moves form a vector field. Its gradient part, which adds up to zero
//! round every loop, is found by solving a Poisson equation with successive over-relaxation.

use std::iter::zip;
use std::mem::replace;

use puzzle_core::direction::Direction;
use puzzle_core::size::Size;

use super::board::{Board, Point, Step};

/// An update starts from the previous solution, so a few sweeps over the board are enough.
const SWEEPS: usize = 8;

/// Its arithmetic is what IEEE 754 fixes to the last bit, so it is the same on every processor.
pub struct Potential {
    size: Size,
    /// In reading order.
    values: Vec<f32>,
    /// How many the next update makes. The first starts from nothing.
    sweeps: usize,
}

impl Potential {
    pub fn new(size: Size) -> Potential {
        Potential {
            size,
            values: vec![0.0; size.cells()],
            sweeps: 4 * size.width.max(size.height),
        }
    }

    #[inline(always)]
    pub fn at(&self, cell: Point) -> i32 {
        self.values[cell.y as usize * self.size.width + cell.x as usize] as i32
    }

    /// Fits the potential to a board on which moves have this `cost`.
    pub fn update(&mut self, board: &Board, cost: impl Fn(Step) -> i32) {
        let Size { width, height } = self.size;
        let cost = |from, to| {
            let home = board.homes[from];
            cost(Step { from, to, home })
        };
        let mut divergence = vec![0.0; self.size.cells()];
        for (direction, stride, columns, rows) in [
            (Direction::Right, 1, width - 1, height),
            (Direction::Down, width, width, height - 1),
        ] {
            // Half of what the blank pays more to cross an edge this way than to come back.
            let mut slopes = Vec::with_capacity(columns * rows);
            for y in 0..rows as i32 {
                slopes.extend((0..columns as i32).map(|x| {
                    let (near, far) = (Point { x, y }, Point { x, y }.towards(direction));
                    (cost(far, near) - cost(near, far)) as f32 / 2.0
                }));
            }
            blur(&mut slopes, columns);
            for (y, row) in slopes.chunks(columns).enumerate() {
                zip(&mut divergence[y * width..], row).for_each(|(sum, slope)| *sum += slope);
                zip(&mut divergence[y * width + stride..], row)
                    .for_each(|(sum, slope)| *sum -= slope);
            }
        }
        // A little below the optimal factor for a square.
        let factor = 2.0 / (1.0 + 2.25 / width.max(height) as f32);
        for _ in 0..replace(&mut self.sweeps, SWEEPS) {
            self.relax(&divergence, factor, 0);
            self.relax(&divergence, factor, 1);
        }
    }

    /// Updates the cells of one colour of a chessboard, which do not depend on each other.
    fn relax(&mut self, divergence: &[f32], factor: f32, colour: usize) {
        let (Size { width, height }, values) = (self.size, &mut self.values[..]);
        for y in 0..height {
            // Beyond an edge, a cell is its own neighbour.
            let [above, row, below] =
                [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| y * width);
            for x in ((y + colour) % 2..width).step_by(2) {
                let beside =
                    values[row + x.saturating_sub(1)] + values[row + (x + 1).min(width - 1)];
                let sum = beside + values[above + x] + values[below + x] + divergence[row + x];
                values[row + x] += factor * (sum / 4.0 - values[row + x]);
            }
        }
    }
}

/// Replaces each value of a grid by the mean of the 3×3 values around it. The search should still
/// see where a single tile wants to go, so only the trend of its neighbourhood is cancelled.
fn blur(values: &mut [f32], columns: usize) {
    let mut across = values.to_vec();
    for (row, blurred) in values.chunks(columns).zip(across.chunks_mut(columns)) {
        for (x, mean) in blurred.iter_mut().enumerate() {
            *mean = row[x.saturating_sub(1)] + row[x] + row[(x + 1).min(columns - 1)];
        }
    }
    for (at, mean) in values.iter_mut().enumerate() {
        let above = across[at.checked_sub(columns).unwrap_or(at)];
        let below = across.get(at + columns).unwrap_or(&across[at]);
        *mean = (above + across[at] + below) / 9.0;
    }
}
