//! An answer as a film of sliding tiles.

use super::Board;
use super::board::SIDE;
use super::check::LETTERS;
use crate::Direction;
use crate::film::{Film, Look, Motion, Scenery};

pub(super) fn film(start: &Board, answer: Option<&[u8]>) -> Film {
    let tiles = (1..16).map(|tile| (Look::Number(tile), start.place_of(tile)));
    let mut film = Film::new((SIDE, SIDE), Scenery::Tray, tiles);
    let Some(answer) = answer else { return film };
    let mut board = *start;
    let grade = start.replay(answer, |letter, next| {
        let blank = board.place_of(0);
        let Some(next) = next else {
            film.add_step(letter.escape_debug(), []);
            film.marks.push(blank);
            film.bad_direction = Direction::spelled(letter, LETTERS);
            return;
        };
        let tile = next.tiles()[blank.1 * SIDE + blank.0];
        let piece = usize::from(tile - 1);
        film.add_step(
            letter,
            [Motion {
                piece,
                from: next.place_of(0),
                to: blank,
                sinks: false,
            }],
        );
        board = next;
    });
    if film.marks.is_empty() {
        film.marks
            .extend(board.misplaced().map(|tile| board.place_of(tile)));
    }
    film.grade = Some(grade);
    film
}
