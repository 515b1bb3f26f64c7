//! Visits every position once, breadth-first. It guesses nothing, and has no limit of depth.
//!
//! Its one economy is that only a sandwiched seal drowns, and that may even be boxed in. Any answer
//! of the real game gives one of this game that is no longer: let each seal that drowned stay where
//! it was, until it lies on the path of a slide, between the mover and the blocker.
//!
//! ```text
//! D # a * b # c     a may drown. Whether c has drowned makes no difference to any slide.
//! ```
//!
//! So a map with no answer here has none at all, and the first answer here is a shortest one,
//! unless it drowns a seal that is boxed in.

use std::iter::successors;

use crate::cell::{Cell, Way};
use crate::herd::Herd;
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::seal::{Move, Seal, SealSet};
use crate::table::{Entry, Record, Table, FIRST_RECORD};

const WORK_PER_TURN: u64 = 500_000;
const WORK_PER_POSITION: u64 = 10;
const WORK_PER_MOVE: u64 = 5;

/// With more seals than this, a census seldom ends.
const FEW_SEALS: usize = 12;

pub(crate) enum Verdict {
    NotYet,
    Shortest(Vec<Move>),
    Unsolvable,
    /// It ran out of room, or its answer does not work in the real game.
    GaveUp,
}

pub(crate) struct Census<'a> {
    herd: Herd<'a>,
    /// Each position's note is the record of the one that it was first reached from.
    table: Table,
    /// The first position whose moves have not been tried.
    next: Record,
}

impl<'a> Census<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, bytes: usize) -> Census<'a> {
        let (herd, mut table) = (Herd::new(iceberg), Table::new(usize::MAX));
        table.enter(&herd, 0);
        table.most_bytes = bytes;
        Census {
            herd,
            table,
            next: FIRST_RECORD,
        }
    }

    /// Whether the seals are few, and the layers have stopped tripling.
    pub(crate) fn may_end(&self) -> bool {
        self.herd.cells().len() <= FEW_SEALS && self.next * 3 > self.table.end()
    }

    pub(crate) fn go_on(&mut self, meter: &mut Meter) -> Verdict {
        let mut cells = self.herd.cells().to_vec();
        while meter.spent() < WORK_PER_TURN && !meter.is_spent() {
            let record = self.next;
            if record == self.table.end() {
                return Verdict::Unsolvable;
            }
            self.next = self.table.after(record);
            let mut stored = self.table.cells(record);
            cells.fill_with(|| stored.next().unwrap_or(Cell::GONE));
            drop(stored);
            self.herd.arrange(&cells);
            meter.charge(WORK_PER_POSITION);

            let (table, mut is_solved) = (&mut self.table, false);
            let stop = find_move(&mut self.herd, |herd| {
                meter.charge(WORK_PER_MOVE);
                is_solved = herd.daddy() == herd.iceberg.transmitter;
                let is_alive = herd.daddys_rook_distances().is_some();
                is_solved || is_alive && matches!(table.enter(herd, record as u32), Entry::NoRoom)
            });
            if stop.is_some() {
                let answer = is_solved.then(|| self.answer_by(record)).flatten();
                return answer.map_or(Verdict::GaveUp, Verdict::Shortest);
            }
        }
        Verdict::NotYet
    }

    /// The moves to `record`, and the one that wins from there.
    fn answer_by(&self, record: Record) -> Option<Vec<Move>> {
        let parent =
            |&record: &Record| Some(self.table.note(record) as Record).filter(|&at| at != 0);
        let records: Vec<Record> = successors(Some(record), parent).collect();
        let mut herd = Herd::new(self.herd.iceberg);
        let mut steps = Vec::new();
        for &record in records.iter().rev().skip(1) {
            let step = find_move(&mut herd, |herd| self.table.holds(record, herd))??;
            herd.play(step);
            steps.push(step);
        }
        steps.push(find_move(&mut herd, |herd| {
            herd.daddy() == herd.iceberg.transmitter
        })??);
        Some(steps)
    }
}

/// The first move that leads to a position that is `wanted`; `Some(None)` if that is the drowning
/// of a seal that is boxed in.
#[inline]
fn find_move(herd: &mut Herd, mut wanted: impl FnMut(&Herd) -> bool) -> Option<Option<Move>> {
    for way in Way::ALL {
        for seal in herd.facing(way) {
            let slide = herd.plan(seal, way);
            if slide.from != slide.to {
                herd.make(&slide);
                let is_wanted = wanted(herd);
                herd.unmake(&slide);
                if is_wanted {
                    return Some(Some(Move::new(seal, way)));
                }
            }
        }
    }
    let mut victims = herd.sandwiched() - SealSet::DADDY;
    let is_wanted = |&seal: &Seal| {
        let cell = herd.cell(seal);
        herd.remove(seal);
        let is_wanted = wanted(herd);
        herd.put(seal, cell);
        is_wanted
    };
    let victim = victims.find(is_wanted)?;
    Some(herd.drowning(victim))
}

#[cfg(test)]
mod tests {
    use judge_rules::seals::{random, Search};
    use judge_rules::Rng;

    use super::*;
    use crate::answer::Answer;
    use crate::map::Map;
    use crate::meter::Budget;

    fn verdict(iceberg: &Iceberg, bytes: usize) -> Verdict {
        let mut census = Census::new(iceberg, bytes);
        loop {
            match census.go_on(&mut Meter::new(Budget::UNLIMITED, &|_| false)) {
                Verdict::NotYet => {}
                verdict => return verdict,
            }
        }
    }

    #[test]
    fn it_agrees_with_the_oracle() {
        let (mut answered, mut refuted) = (0, 0);
        for seed in 0..600 {
            let plain = random::small(&mut Rng::new(seed));
            let map = Map::read(plain.to_string().as_bytes()).unwrap();
            let iceberg = Iceberg::new(&map);
            match (verdict(&iceberg, 1 << 24), plain.search(5000)) {
                (Verdict::Shortest(steps), Search::Shortest(moves))
                    if steps.len() == moves.len() =>
                {
                    assert!(Answer::replayed(&map, &iceberg, &steps).is_some());
                    answered += 1;
                }
                (Verdict::Unsolvable, Search::Unsolvable) => refuted += 1,
                (Verdict::GaveUp, _) | (_, Search::TooLarge) => {}
                (_, expected) => panic!("{expected:?}\n{plain}"),
            }
        }
        assert!(answered > 30 && refuted > 400, "{answered}, {refuted}");
    }

    #[test]
    fn out_of_room_it_claims_nothing() {
        let iceberg = Iceberg::new(&Map::read("7,1\nl*#v#D#".as_bytes()).unwrap());
        assert!(matches!(verdict(&iceberg, 0), Verdict::GaveUp));
        assert!(matches!(verdict(&iceberg, 1 << 20), Verdict::Shortest(_)));
    }
}
