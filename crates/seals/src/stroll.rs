//! Random play, which no score can mislead. The ledger cuts the idle moves out of its answers.

use crate::cell::Way;
use crate::dice::Dice;
use crate::herd::Herd;
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::seal::{Move, Seal};
use crate::threads::Findings;

const WORK_PER_TURN: u64 = 500_000;
const WORK_PER_TRY: u64 = 2;

/// A stroll ends after this many tries, some of which move nobody.
const TRIES: usize = 400;
/// A seal that stands in the way of a slide drowns instead once in this many times.
const DROWNING_ODDS: usize = 16;

pub(crate) fn stroll<'m>(iceberg: &Iceberg, dice: &mut Dice, mut meter: Meter<'m>) -> Findings<'m> {
    let mut herd = Herd::new(iceberg);
    let (start, mut answer) = (herd.cells().to_vec(), None);
    while answer.is_none() && meter.spent() < WORK_PER_TURN && !meter.is_spent() {
        meter.charge(TRIES as u64 * WORK_PER_TRY);
        herd.arrange(&start);
        let mut steps = Vec::new();
        for _ in 0..TRIES {
            if let Some(step) = random_move(&herd, dice) {
                steps.push(step);
                if herd.play(step) == iceberg.transmitter && step.seal == Seal::DADDY {
                    answer = Some(steps);
                    break;
                }
            }
        }
    }
    Findings {
        answer,
        saw_everything: false,
        meter,
    }
}

fn random_move(herd: &Herd, dice: &mut Dice) -> Option<Move> {
    let way = Way::from_bits(dice.below(4));
    let mut movers = herd.facing(way);
    let slide = herd.plan(movers.nth(dice.below(movers.size() as usize))?, way);
    let is_in_the_way = slide.blocker != Seal::DADDY && herd.facing(way).has(slide.blocker);
    if is_in_the_way && dice.below(DROWNING_ODDS) == 0 {
        return herd.drowning(slide.blocker);
    }
    (slide.from != slide.to).then(|| Move::new(slide.seal, way))
}
