//! The positions that a proof has reached, and in how few moves.

use puzzle_core::hash::slot;

use crate::cell::{members, only, Cell, DADDY};
use crate::herd::Herd;

const FIRST_BITS: u32 = 10;

/// An open-addressed table of whole positions. When it is full it forgets nothing and learns
/// nothing, which only costs time.
pub(super) struct Table {
    /// The high half of a position's fingerprint, then where its record starts; 0 if vacant.
    slots: Vec<u64>,
    bits: u32,
    used: usize,
    /// A record is a [`Visit`], the number of seals, and their cells, Daddy's first.
    records: Vec<u32>,
    most_bytes: usize,
}

/// The moves to a position in the high half, and the complement of the round in the low half: so
/// fewer moves, and among equals a later round, is less.
pub(super) type Visit = u32;

pub(super) fn visit(moves: i32, round: u16) -> Visit {
    (moves as u32) << 16 | u32::from(!round)
}

impl Table {
    pub(super) fn new(most_bytes: usize) -> Table {
        Table {
            slots: vec![0; 1 << FIRST_BITS],
            bits: FIRST_BITS,
            used: 0,
            records: vec![0],
            most_bytes,
        }
    }

    /// Notes a visit. False if the position has been reached in fewer moves, or in as many earlier
    /// in this round.
    pub(super) fn improves(&mut self, herd: &Herd, visit: Visit) -> bool {
        let tag = herd.fingerprint() >> 32 << 32;
        let mut at = slot(tag, self.bits);
        while self.slots[at] != 0 {
            let start = self.slots[at] as u32 as usize;
            if self.slots[at] >> 32 << 32 == tag && self.holds(start, herd) {
                let improves = visit < self.records[start];
                self.records[start] = self.records[start].min(visit);
                return improves;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        if self.has_room() {
            self.slots[at] = tag | self.records.len() as u64;
            self.records.extend([visit, herd.afloat().count_ones()]);
            self.records
                .extend(members(herd.afloat()).map(|seal| herd.cell(seal).0));
            self.used += 1;
            if self.used * 2 > self.slots.len() {
                self.grow();
            }
        }
        true
    }

    /// Small seals are interchangeable, so it is enough that the same cells are taken.
    fn holds(&self, start: usize, herd: &Herd) -> bool {
        let count = self.records[start + 1];
        let cells = &self.records[start + 2..][..count as usize];
        count == herd.afloat().count_ones()
            && herd.on(Cell(cells[0])) == only(DADDY)
            && cells.iter().all(|&cell| herd.on(Cell(cell)) != 0)
    }

    fn has_room(&self) -> bool {
        // Old and new slots exist side by side while the table grows.
        let about_to_grow = (self.used + 1) * 2 > self.slots.len();
        let slots = self.slots.len() * if about_to_grow { 3 } else { 1 };
        slots * 8 + self.records.len() * 4 < self.most_bytes && self.records.len() < 1 << 31
    }

    fn grow(&mut self) {
        self.bits += 1;
        let old = std::mem::replace(&mut self.slots, vec![0; 1 << self.bits]);
        for entry in old.into_iter().filter(|&entry| entry != 0) {
            let mut at = slot(entry, self.bits);
            while self.slots[at] != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = entry;
        }
    }
}
