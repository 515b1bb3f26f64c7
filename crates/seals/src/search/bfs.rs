//! Breadth-first search over every position. It has no heuristic and no depth limit.
//!
//! It plays a slightly different game, in which only a sandwiched seal drowns, even if it is boxed
//! in. Any answer of the real game gives one of this game that is no longer: let a drowned seal stay where
//! it was, until it lies on the path of a slide, between the mover and the blocker.
//!
//! ```text
//! D # a * b # c     a may drown. Whether c has drowned makes no difference to any slide.
//! ```
//!
//! So a map with no answer here has none at all, and the first answer here is a shortest one,
//! unless it drowns a seal that is boxed in.

use std::iter::successors;

use crate::position::transposition::{Entry, Record, TranspositionTable, FIRST_RECORD};
use crate::position::{Cell, Direction, Iceberg, Move, Position, Seal, SealSet};
use crate::work::WorkCounter;

const WORK_PER_TURN: u64 = 500_000;
const WORK_PER_POSITION: u64 = 25;
const WORK_PER_MOVE: u64 = 10;

/// With more seals than this, the search ends only if its layers hardly grow at all.
const FEW_SEALS: usize = 12;

pub(crate) enum Status {
    Running,
    Shortest(Vec<Move>),
    Unsolvable,
    /// It ran out of room, or its answer does not work in the real game.
    GaveUp,
}

pub(crate) struct Bfs<'a> {
    position: Position<'a>,
    /// Each position's value is the record of the one that it was first reached from.
    table: TranspositionTable,
    /// The first position whose moves have not been tried.
    next: Record,
}

impl<'a> Bfs<'a> {
    pub(crate) fn new(iceberg: &'a Iceberg, bytes: usize) -> Bfs<'a> {
        let (position, mut table) = (Position::new(iceberg), TranspositionTable::new(usize::MAX));
        table.find_or_insert(&position, 0);
        table.max_bytes = bytes;
        Bfs {
            position,
            table,
            next: FIRST_RECORD,
        }
    }

    /// Whether the layers grow so slowly that the search may come to an end.
    pub(crate) fn may_end(&self) -> bool {
        let thirds = if self.position.cells().len() <= FEW_SEALS {
            1
        } else {
            2
        };
        self.next * 3 > self.table.end() * thirds
    }

    pub(crate) fn resume(&mut self, counter: &mut WorkCounter) -> Status {
        let mut cells = self.position.cells().to_vec();
        while counter.spent() < WORK_PER_TURN && !counter.must_stop() {
            let record = self.next;
            if record == self.table.end() {
                return Status::Unsolvable;
            }
            self.next = self.table.after(record);
            let mut stored = self.table.cells(record);
            cells.fill_with(|| stored.next().unwrap_or(Cell::DROWNED));
            drop(stored);
            self.position.set_cells(&cells);
            counter.charge(WORK_PER_POSITION);

            let (table, mut is_solved) = (&mut self.table, false);
            let stop = find_move(&mut self.position, |position| {
                counter.charge(WORK_PER_MOVE);
                is_solved = position.daddy() == position.iceberg.transmitter;
                let is_alive = position.rook_distances().is_some();
                is_solved
                    || is_alive
                        && matches!(table.find_or_insert(position, record as u32), Entry::Full)
            });
            if stop.is_some() {
                let answer = is_solved.then(|| self.answer_by(record)).flatten();
                return answer.map_or(Status::GaveUp, Status::Shortest);
            }
        }
        Status::Running
    }

    /// The moves to `record`, and the one that wins from there.
    fn answer_by(&self, record: Record) -> Option<Vec<Move>> {
        let parent =
            |&record: &Record| Some(self.table.value(record) as Record).filter(|&at| at != 0);
        let records: Vec<Record> = successors(Some(record), parent).collect();
        let mut position = Position::new(self.position.iceberg);
        let mut steps = Vec::new();
        for &record in records.iter().rev().skip(1) {
            let step = find_move(&mut position, |position| self.table.holds(record, position))??;
            position.play(step);
            steps.push(step);
        }
        steps.push(find_move(&mut position, |position| {
            position.daddy() == position.iceberg.transmitter
        })??);
        Some(steps)
    }
}

/// The first move that leads to a position that is `wanted`; `Some(None)` if that is the drowning
/// of a seal that is boxed in.
fn find_move(
    position: &mut Position,
    mut wanted: impl FnMut(&Position) -> bool,
) -> Option<Option<Move>> {
    for direction in Direction::ALL {
        for seal in position.facing(direction) {
            let slide = position.slide(seal, direction);
            if slide.from != slide.to {
                position.make(&slide);
                let is_wanted = wanted(position);
                position.unmake(&slide);
                if is_wanted {
                    return Some(Some(Move::new(seal, direction)));
                }
            }
        }
    }
    let mut victims = position.sandwiched() - SealSet::DADDY;
    let is_wanted = |&seal: &Seal| {
        let cell = position.cell(seal);
        position.remove(seal);
        let is_wanted = wanted(position);
        position.put(seal, cell);
        is_wanted
    };
    let drowned = victims.find(is_wanted)?;
    Some(position.drowning(drowned))
}

#[cfg(test)]
mod tests {
    use judge_rules::seals::{random, Search};
    use judge_rules::Rng;

    use super::*;
    use crate::answer::Answer;
    use crate::position::Map;
    use crate::work::Budget;

    fn verdict(iceberg: &Iceberg, bytes: usize) -> Status {
        let mut bfs = Bfs::new(iceberg, bytes);
        loop {
            match bfs.resume(&mut WorkCounter::new(Budget::UNLIMITED, &|_| false)) {
                Status::Running => {}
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
                (Status::Shortest(steps), Search::Shortest(moves))
                    if steps.len() == moves.len() =>
                {
                    assert!(Answer::replayed(&map, &iceberg, &steps).is_some());
                    answered += 1;
                }
                (Status::Unsolvable, Search::Unsolvable) => refuted += 1,
                (Status::GaveUp, _) | (_, Search::TooLarge) => {}
                (_, expected) => panic!("{expected:?}\n{plain}"),
            }
        }
        assert!(answered > 30 && refuted > 400, "{answered}, {refuted}");
    }

    #[test]
    fn out_of_room_it_claims_nothing() {
        let iceberg = Iceberg::new(&Map::read("7,1\nl*#v#D#".as_bytes()).unwrap());
        assert!(matches!(verdict(&iceberg, 0), Status::GaveUp));
        assert!(matches!(verdict(&iceberg, 1 << 20), Status::Shortest(_)));
    }
}
