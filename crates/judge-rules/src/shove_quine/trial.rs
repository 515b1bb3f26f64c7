//! The grids that an entry is tried on when only its blocks are given.

use super::check::TOUR;
use super::{Entry, Grid};
use crate::{Direction, Grade, Rng, text};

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

impl Entry {
    /// Tries the entry on small and random grids, telling `progress` how many of how many are done.
    /// A wrong entry's grade comes with the grid that it failed on.
    pub fn try_out(&self, seed: u64, progress: impl Fn(usize, usize)) -> (Grade, Option<Grid>) {
        let trials = Trial::all(seed);
        let first_failure = |entry: &Self| {
            let grades = trials
                .iter()
                .map(|trial| entry.follow(&trial.grid, &trial.shoves));
            let mut grades = grades
                .enumerate()
                .inspect(|(index, _)| progress(index + 1, trials.len()));
            grades.find(|(_, grade)| !grade.is_accepted())
        };
        let accepted = |ending| {
            let mut grade = self.accepted();
            let (area, grids) = (grade.score.unwrap_or(0), text::count(trials.len(), "grid"));
            let size = grade.message;
            grade.message =
                format!("area {area}, {size}: right on {grids}, {ending} a final newline");
            (grade, None)
        };
        let Some(with) = first_failure(self) else {
            return accepted("with");
        };
        // An entry may forbid the final newline. If it fails both ways, the later failure says more.
        let Some(without) = first_failure(&self.clone().with_final_newline(false)) else {
            return accepted("without");
        };
        let (index, grade) = if without.0 > with.0 { without } else { with };
        (grade, Some(trials[index].grid.clone()))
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
