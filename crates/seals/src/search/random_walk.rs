//! Random walks from the start, which no heuristic can mislead. The redundant moves of an answer are
//! removed afterwards.

use crate::position::cell::Direction;
use crate::position::iceberg::Iceberg;
use crate::position::seal::{Move, Seal};
use crate::position::Position;
use crate::search::rng::Rng;
use crate::threads::SearchResult;
use crate::work::WorkCounter;

const WORK_PER_TURN: u64 = 500_000;
const WORK_PER_TRY: u64 = 2;

/// A walk ends after this many tries, some of which move nobody.
const TRIES: usize = 400;
/// A seal that stands in the way of a slide drowns instead once in this many times.
const DROWNING_ODDS: usize = 16;

pub(crate) fn random_walk<'m>(
    iceberg: &Iceberg,
    rng: &mut Rng,
    mut counter: WorkCounter<'m>,
) -> SearchResult<'m> {
    let mut position = Position::new(iceberg);
    let (start, mut answer) = (position.cells().to_vec(), None);
    while answer.is_none() && counter.spent() < WORK_PER_TURN && !counter.must_stop() {
        counter.charge(TRIES as u64 * WORK_PER_TRY);
        position.set_cells(&start);
        let mut steps = Vec::new();
        for _ in 0..TRIES {
            if let Some(step) = random_move(&position, rng) {
                steps.push(step);
                if position.play(step) == iceberg.transmitter && step.seal == Seal::DADDY {
                    answer = Some(steps);
                    break;
                }
            }
        }
    }
    SearchResult {
        answer,
        is_exhaustive: false,
        counter,
    }
}

fn random_move(position: &Position, rng: &mut Rng) -> Option<Move> {
    let direction = Direction::from_bits(rng.below(4));
    let mut movers = position.facing(direction);
    let slide = position.slide(movers.nth(rng.below(movers.size() as usize))?, direction);
    let is_in_the_way =
        slide.blocker != Seal::DADDY && position.facing(direction).has(slide.blocker);
    if is_in_the_way && rng.below(DROWNING_ODDS) == 0 {
        return position.drowning(slide.blocker);
    }
    (slide.from != slide.to).then(|| Move::new(slide.seal, direction))
}
