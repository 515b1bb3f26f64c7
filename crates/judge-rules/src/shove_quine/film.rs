//! An entry's generations as a film of a grid being shoved.

use std::collections::HashMap;

use super::Grid;
use super::blocks::places;
use super::check::{TOUR, examine};
use crate::film::{Film, Look, Motion, Scenery};
use crate::{CheckOptions, Direction, text};

const MOST_CELLS: usize = 128 * 128;

/// The answer is a program, which is run, or else a list of directions to shove the grid by.
pub(super) fn film(
    grid: &Grid,
    answer: Option<&[u8]>,
    options: &CheckOptions,
) -> Result<Film, String> {
    if grid.width() * grid.height() > MOST_CELLS {
        return Err(format!(
            "the grid is too large to draw: it has more than {MOST_CELLS} cells"
        ));
    }
    let Some(answer) = answer else {
        return Ok(shoved(grid, &TOUR));
    };
    if let Some(shoves) = read_directions(&text::decode(answer)) {
        return Ok(shoved(grid, &shoves));
    }
    let (mut film, grade) = match examine(grid, answer, options) {
        Ok(grade) => (shoved(grid, &TOUR), grade),
        Err(mut fault) => {
            fault.history.extend(fault.direction);
            let mut film = shoved(grid, &fault.history);
            film.marks = fault.wrong_cells;
            (film, fault.grade)
        }
    };
    film.grade = Some(grade);
    film.score_unit = "character";
    Ok(film)
}

fn read_directions(text: &str) -> Option<Vec<Direction>> {
    let direction = |word: &str| {
        let names = |&(number, known): &(u8, Direction)| {
            word == number.to_string() || word == known.to_string()
        };
        (1..)
            .zip(Direction::ALL)
            .find(names)
            .map(|(_, direction)| direction)
    };
    let shoves: Vec<_> = text
        .split_whitespace()
        .map(direction)
        .collect::<Option<_>>()?;
    (!shoves.is_empty()).then_some(shoves)
}

fn shoved(start: &Grid, shoves: &[Direction]) -> Film {
    let tiles = places(start).filter(|&(column, row)| start.is_tile(column, row));
    let size = (start.width(), start.height());
    let mut film = Film::new(
        size,
        Scenery::Frame,
        tiles.clone().map(|place| (Look::Block, place)),
    );
    let mut piece_at: HashMap<_, _> = tiles.zip(0..).collect();
    let mut grid = start.clone();
    for &direction in shoves {
        let mut motions = Vec::new();
        grid.slide_tiles(direction, |from, to| {
            let [from, to] = [from, to].map(|cell| (cell % size.0, cell / size.0));
            motions.push(Motion {
                piece: piece_at[&from],
                from,
                to,
                sinks: false,
            });
        });
        piece_at = motions
            .iter()
            .map(|motion| (motion.to, motion.piece))
            .collect();
        film.add_step(direction, motions);
        grid = grid.shove(direction);
    }
    film
}
