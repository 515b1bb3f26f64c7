//! The grids that an entry is tried on when only its blocks are given.

use super::check::ALL_SHOVES;
use super::entry::Entry;
use super::grid::Grid;
use crate::{Direction, Judgement, Rng, text};

/// The sizes of the random grids. Single rows and columns are where entries most often fail.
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

impl Entry {
    /// Tries the entry on small and random grids, and calls `progress` with the number done and the total.
    /// A wrong entry's judgement comes with the grid that it failed on.
    pub fn test(&self, seed: u64, progress: impl Fn(usize, usize)) -> (Judgement, Option<Grid>) {
        let trials = Trial::all(seed);
        let first_failure = |entry: &Self| {
            let judgements = trials
                .iter()
                .map(|trial| entry.follow(&trial.grid, &trial.shoves));
            let mut judgements = judgements
                .enumerate()
                .inspect(|(index, _)| progress(index + 1, trials.len()));
            judgements.find(|(_, judgement)| !judgement.is_accepted())
        };
        let accepted = |ending| {
            let mut judgement = self.accepted();
            let (area, grids) = (
                judgement.score.unwrap_or(0),
                text::count(trials.len(), "grid"),
            );
            let size = judgement.message;
            judgement.message =
                format!("area {area}, {size}: right on {grids}, {ending} a final newline");
            (judgement, None)
        };
        let Some(with) = first_failure(self) else {
            return accepted("with");
        };
        // An entry may forbid the final newline. If it fails both ways, the later failure says more.
        let Some(without) = first_failure(&self.clone().with_final_newline(false)) else {
            return accepted("without");
        };
        let (index, judgement) = if without.0 > with.0 { without } else { with };
        (judgement, Some(trials[index].grid.clone()))
    }
}

/// A grid, and the shoves along which its generations are followed.
struct Trial {
    grid: Grid,
    shoves: Vec<Direction>,
}

impl Trial {
    /// Every grid up to 2×2, some random ones, and one long chain: the simplest first.
    fn all(seed: u64) -> Vec<Self> {
        let rng = &mut Rng::new(seed);
        let small = Grid::all_up_to(2, 2).map(|grid| Self {
            grid,
            shoves: ALL_SHOVES.into(),
        });
        let random = SIZES.map(|size| Self {
            grid: unsettled(rng, size),
            shoves: ALL_SHOVES[..2].into(),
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

/// A grid that every shove changes, except those across a single row or column.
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
