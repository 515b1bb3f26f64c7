//! The grids that an entry is tried on when only its blocks are given.

use super::Grid;
use super::check::TOUR;
use crate::{Direction, Rng};

/// The sizes of the random grids. Single rows and columns are where entries most often slip.
const SIZES: [(usize, usize); 10] = [
    (3, 1),
    (1, 3),
    (7, 1),
    (1, 7),
    (3, 2),
    (2, 3),
    (3, 3),
    (5, 4),
    (3, 6),
    (12, 11),
];
const GENERATIONS: usize = 20;

/// A grid, and the shoves along which its generations are followed.
pub(crate) struct Trial {
    pub(crate) grid: Grid,
    pub(crate) shoves: Vec<Direction>,
}

impl Trial {
    /// Every grid up to 2×2, some random ones, and one long chain: the simplest first.
    pub(crate) fn all(seed: u64) -> Vec<Self> {
        let rng = &mut Rng::new(seed);
        let small = Grid::all_up_to(2, 2).map(|grid| Self {
            grid,
            shoves: TOUR.into(),
        });
        let random = SIZES.map(|size| Self {
            grid: unsettled(rng, size),
            shoves: TOUR[..2].into(),
        });
        let shoves = (0..GENERATIONS)
            .map(|_| rng.pick(&Direction::ALL))
            .collect();
        small
            .chain(random)
            .chain([Self {
                grid: unsettled(rng, (5, 5)),
                shoves,
            }])
            .collect()
    }
}

/// A grid that every shove changes, but those across a single row or column.
fn unsettled(rng: &mut Rng, (width, height): (usize, usize)) -> Grid {
    let shoves_that_move = if width.min(height) == 1 { 2 } else { 4 };
    loop {
        let grid = Grid::random(rng, width, height);
        if Direction::ALL
            .iter()
            .filter(|&&direction| grid.shove(direction) != grid)
            .count()
            == shoves_that_move
        {
            return grid;
        }
    }
}
