//! Searches boards of any size with a [rolling beam](rolling), in time and memory in proportion to
//! the answer.
//!
//! A pass has two stages. The [drift] moves all tiles at once until they are a few steps from home,
//! with a heuristic that takes a few additions. The [finish] then uses the network, which is fifteen
//! times as slow but knows how tiles get in each other's way. A lightly scrambled board needs only
//! the finish, which leaves solved areas alone unless it must cross them.
//!
//! A pass runs on one thread, because its layers are too small to share.

mod board;
mod budget;
mod drift;
mod finish;
mod local;
mod potential;
mod rolling;
#[cfg(test)]
mod tests;

use puzzle_core::direction::Direction;

pub use self::budget::Budget;
use self::finish::Finisher;
pub use self::local::Tables;
use super::puzzle::Puzzle;
use super::simd::Instructions;

/// The drift's beam is so many times as wide as the network's.
const DRIFT_FACTOR: usize = 4;

/// An upper bound on a pass's memory for each unit of its width.
pub const BYTES_PER_STATE: usize = DRIFT_FACTOR * super::beam::BYTES_PER_STATE;

/// An answer to a solvable puzzle, if beams of this `width` find one within the budget.
pub fn pass(
    cpu: impl Instructions,
    tables: &Tables,
    puzzle: &Puzzle,
    width: usize,
    budget: &mut Budget,
) -> Option<Vec<Direction>> {
    let opening = drift::drift(puzzle, DRIFT_FACTOR * width, budget)?;
    Finisher {
        cpu,
        tables,
        width,
        budget,
    }
    .finish(puzzle, &opening)
}
