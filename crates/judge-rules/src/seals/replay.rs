//! The replay of an answer, with seals that slide and sink.

use itertools::Itertools;

use super::check::Move;
use super::map::{DADDY, Map, Slide};
use crate::replay::{Background, Motion, Replay, Sprite};
use crate::text;

pub(super) fn replay(map: &Map, answer: Option<&[u8]>) -> Replay {
    let sprite = |name| {
        if name == DADDY {
            Sprite::Daddy
        } else {
            Sprite::Seal(name)
        }
    };
    let background = Background::Iceberg {
        ice: map.ice.clone(),
        transmitter: map.transmitter,
    };
    let mut replay = Replay::new(
        map.size(),
        background,
        map.seals().map(|(name, place)| (sprite(name), place)),
    );
    let Some(answer) = answer else { return replay };

    // Unlike the map, this keeps drowned seals, at the cells where they sank.
    let mut last_seen = map.seals().collect_vec();
    let mut stopped_early = false;
    let judgement = map.play(answer, |line, slide| {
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
        replay.add_step(name, motion);
        stopped_early =
            motion.is_none_or(|motion| motion.sinks && last_seen[motion.piece].0 == DADDY);
        if stopped_early {
            replay.marks.extend(piece.map(|piece| last_seen[piece].1));
            replay.bad_direction = step.map(|step| step.direction);
        }
    });
    if !judgement.is_accepted() && !stopped_early {
        replay.marks = vec![last_seen[0].1, map.transmitter];
    }
    replay.judgement = Some(judgement);
    replay
}
