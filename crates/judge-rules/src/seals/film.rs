//! An answer as a film of seals that slide and sink.

use itertools::Itertools;

use super::map::DADDY;
use super::{Map, Move, Slide};
use crate::film::{Film, Look, Motion, Scenery};
use crate::text;

pub(super) fn film(map: &Map, answer: Option<&[u8]>) -> Film {
    let look = |name| {
        if name == DADDY {
            Look::Daddy
        } else {
            Look::Seal(name)
        }
    };
    let scenery = Scenery::Iceberg {
        ice: map.ice.clone(),
        transmitter: map.transmitter,
    };
    let mut film = Film::new(
        map.size(),
        scenery,
        map.seals().map(|(name, place)| (look(name), place)),
    );
    let Some(answer) = answer else { return film };

    // Unlike the map, this keeps the drowned, where they sank.
    let mut last_seen = map.seals().collect_vec();
    let mut stopped_early = false;
    let grade = map.replay(answer, |line, slide| {
        let step = Move::parse(line);
        let piece = last_seen
            .iter()
            .position(|&(name, _)| step.is_some_and(|step| step.seal == name));
        let name = step.map_or_else(|| text::quote(line), |step| step.to_string());
        let motion = piece.zip(slide).map(|(piece, slide)| {
            let (Slide::Rests(column, row) | Slide::Drowns(column, row)) = slide;
            let from = std::mem::replace(&mut last_seen[piece].1, (column, row));
            Motion {
                piece,
                from,
                to: (column, row),
                sinks: matches!(slide, Slide::Drowns(..)),
            }
        });
        film.add_step(name, motion);
        stopped_early =
            motion.is_none_or(|motion| motion.sinks && last_seen[motion.piece].0 == DADDY);
        if stopped_early {
            film.marks.extend(piece.map(|piece| last_seen[piece].1));
            film.bad_direction = step.map(|step| step.direction);
        }
    });
    if !grade.is_accepted() && !stopped_early {
        film.marks = vec![last_seen[0].1, map.transmitter];
    }
    film.grade = Some(grade);
    film
}
