//! An answer as a film of sliding tiles.

use itertools::Itertools;

use super::answer::Move;
use super::tray::Tray;
use crate::Grade;
use crate::film::{Film, Look, Motion, Scenery};

/// A board alone. Its tiles take their colours from the rows of the usual goal.
pub(crate) fn still(tray: &Tray) -> Film {
    opening(tray, &Tray::in_order(tray.size))
}

fn opening(tray: &Tray, goal: &Tray) -> Film {
    let by_tile = |tray: &Tray| tray.cells().sorted_by_key(|cell| cell.1).skip(1);
    let pieces = by_tile(tray).zip(by_tile(goal));
    let pieces =
        pieces.map(|((place, tile), ((_, home_row), _))| (Look::Number { tile, home_row }, place));
    Film::new(tray.size, Scenery::Tray, pieces)
}

pub(crate) fn film(start: &Tray, moves: &[Move], goal: &Tray, grade: Grade) -> Film {
    let (mut film, mut tray) = (opening(start, goal), start.clone());
    let outcome = start.replay(moves, goal, |step, blank, next| {
        let Some(next) = next else {
            film.add_step(step, []);
            film.marks.push(blank);
            film.bad_direction = step.direction();
            return;
        };
        let tile = std::mem::take(tray.at(next));
        *tray.at(blank) = tile;
        let motion = Motion {
            piece: usize::from(tile - 1),
            from: next,
            to: blank,
            sinks: false,
        };
        film.add_step(step, [motion]);
    });
    if outcome.is_err() && film.marks.is_empty() {
        film.marks.extend(tray.misplaced(goal));
    }
    film.grade = Some(grade);
    film
}
