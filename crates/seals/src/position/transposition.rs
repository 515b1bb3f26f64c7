//! The transposition table: the positions that a search has reached, each with one value.

use puzzle_core::hash::slot;

use super::cell::Cell;
use super::Position;

const FIRST_BITS: u32 = 10;

/// Where a position's record starts. Later ones start further on.
pub(crate) type Record = usize;

pub(crate) const FIRST_RECORD: Record = 1;

/// An open-addressed hash table that stores whole positions, so a hash collision cannot falsify a
/// proof. When it is full, it keeps its entries and accepts no new ones.
pub(crate) struct TranspositionTable {
    /// The high half of a position's hash, then its record; 0 if vacant.
    slots: Vec<u64>,
    bits: u32,
    used: usize,
    /// A record is a value, the number of seals, and their cells, Daddy's first.
    records: Vec<u32>,
    pub(crate) max_bytes: usize,
}

pub(crate) enum Entry<'a> {
    /// The position was there, with this value.
    Known(&'a mut u32),
    Added,
    Full,
}

impl TranspositionTable {
    pub(crate) fn new(max_bytes: usize) -> TranspositionTable {
        TranspositionTable {
            slots: vec![0; 1 << FIRST_BITS],
            bits: FIRST_BITS,
            used: 0,
            records: vec![0; FIRST_RECORD],
            max_bytes,
        }
    }

    /// Finds the position, or else adds it with `value`.
    pub(crate) fn find_or_insert(&mut self, position: &Position, value: u32) -> Entry<'_> {
        let tag = position.hash() >> 32 << 32;
        let mut at = slot(tag, self.bits);
        while self.slots[at] != 0 {
            let record = self.slots[at] as u32 as Record;
            if self.slots[at] >> 32 << 32 == tag && self.holds(record, position) {
                return Entry::Known(&mut self.records[record]);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        if !self.has_room() {
            return Entry::Full;
        }
        self.slots[at] = tag | self.records.len() as u64;
        self.records.extend([value, position.alive().size() as u32]);
        self.records
            .extend(position.alive().map(|seal| position.cell(seal).0));
        self.used += 1;
        if self.used * 2 > self.slots.len() {
            self.grow();
        }
        Entry::Added
    }

    pub(crate) fn value(&self, record: Record) -> u32 {
        self.records[record]
    }

    pub(crate) fn cells(&self, record: Record) -> impl ExactSizeIterator<Item = Cell> + '_ {
        let count = self.records[record + 1] as usize;
        self.records[record + 2..][..count]
            .iter()
            .map(|&cell| Cell(cell))
    }

    /// The record that was added after `record`, or [`TranspositionTable::end`].
    pub(crate) fn after(&self, record: Record) -> Record {
        record + 2 + self.cells(record).len()
    }

    /// Where the next record will start.
    pub(crate) fn end(&self) -> Record {
        self.records.len()
    }

    /// Small seals are interchangeable, so it is enough that the same cells are taken.
    pub(crate) fn holds(&self, record: Record, position: &Position) -> bool {
        let mut cells = self.cells(record);
        cells.len() == position.alive().size() as usize
            && cells.next() == Some(position.daddy())
            && cells.all(|cell| !position.on(cell).is_empty())
    }

    fn has_room(&self) -> bool {
        // Old and new slots exist side by side while the table grows.
        let about_to_grow = (self.used + 1) * 2 > self.slots.len();
        let slots = self.slots.len() * if about_to_grow { 3 } else { 1 };
        slots * 8 + self.records.len() * 4 < self.max_bytes && self.records.len() < 1 << 31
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
