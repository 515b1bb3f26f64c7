//! The kinds of generated grid, and the shrinking of a grid.

use itertools::Itertools;

use super::blocks::places;
use super::grid::Grid;
use crate::rules::{Difficulty, Kind};
use crate::{Direction, Rng};

pub(super) const KINDS: &[Kind<Grid>] = &[
    Kind::new("random", "sides of 2 to 6", |rng| {
        random(rng, (2, 6), (2, 6))
    }),
    Kind::new("row", "a single row", |rng| random(rng, (1, 12), (1, 1))),
    Kind::new("column", "a single column", |rng| {
        random(rng, (1, 1), (1, 12))
    }),
    Kind::new("uniform", "all tiles or no tiles", |rng| {
        with_exceptions(rng, 0)
    }),
    Kind::new("lone", "a single tile, or a single empty cell", |rng| {
        with_exceptions(rng, 1)
    }),
    Kind::new(
        "settled",
        "already shoved, so that in one direction nothing moves",
        |rng| random(rng, (2, 6), (2, 6)).shove(rng.pick(&Direction::ALL)),
    ),
    Kind::new("large", "sides of 12 to 24", |rng| {
        random(rng, (12, 24), (12, 24))
    })
    .with_difficulty(Difficulty::Hard),
];

fn random(rng: &mut Rng, widths: (usize, usize), heights: (usize, usize)) -> Grid {
    let (width, height) = (
        rng.within(widths.0..=widths.1),
        rng.within(heights.0..=heights.1),
    );
    Grid::random(rng, width, height)
}

fn with_exceptions(rng: &mut Rng, exceptions: usize) -> Grid {
    let (width, height, usual) = (rng.within(1..=6), rng.within(1..=6), rng.below(2) == 0);
    let odd = (0..exceptions)
        .map(|_| (rng.below(width), rng.below(height)))
        .collect_vec();
    Grid::from_fn(width, height, |column, row| {
        usual != odd.contains(&(column, row))
    })
}

/// Grids with half or one of the columns or rows gone, then grids with one tile fewer.
pub(super) fn shrink(grid: Grid) -> impl Iterator<Item = Grid> {
    let (width, height) = (grid.width(), grid.height());
    let gaps = |side: usize| {
        let halves = [0..side / 2, side / 2..side].into_iter();
        halves
            .chain((0..side).map(|lane| lane..lane + 1))
            .filter(move |gap| (1..side).contains(&gap.len()))
    };
    let cuts = gaps(width)
        .map(|gap| (gap, 0..0))
        .interleave(gaps(height).map(|gap| (0..0, gap)));
    let cropped = cuts.map(|(columns, rows)| {
        let skip = |lane, gap: &std::ops::Range<usize>| {
            if lane < gap.start {
                lane
            } else {
                lane + gap.len()
            }
        };
        let is_tile = |column, row| grid.is_tile(skip(column, &columns), skip(row, &rows));
        Grid::from_fn(width - columns.len(), height - rows.len(), is_tile)
    });
    let tiles = places(&grid).filter(|&(column, row)| grid.is_tile(column, row));
    let thinned = tiles.map(|gone| {
        Grid::from_fn(width, height, |column, row| {
            grid.is_tile(column, row) && (column, row) != gone
        })
    });
    cropped.chain(thinned).unique().collect_vec().into_iter()
}
