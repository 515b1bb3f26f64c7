//! Positions that a search has reached, each with a note.

use puzzle_core::hash::slot;

use crate::cell::Cell;
use crate::herd::Herd;

const FIRST_BITS: u32 = 10;

/// Where a position's record starts. Later ones start further on.
pub(crate) type Record = usize;

pub(crate) const FIRST_RECORD: Record = 1;

/// An open-addressed table of whole positions. When it is full it forgets nothing and learns
/// nothing.
pub(crate) struct Table {
    /// The high half of a position's fingerprint, then its record; 0 if vacant.
    slots: Vec<u64>,
    bits: u32,
    used: usize,
    /// A record is a note, the number of seals, and their cells, Daddy's first.
    records: Vec<u32>,
    pub(crate) most_bytes: usize,
}

pub(crate) enum Entry<'a> {
    /// The position was there, with this note.
    Known(&'a mut u32),
    Added,
    NoRoom,
}

impl Table {
    pub(crate) fn new(most_bytes: usize) -> Table {
        Table {
            slots: vec![0; 1 << FIRST_BITS],
            bits: FIRST_BITS,
            used: 0,
            records: vec![0; FIRST_RECORD],
            most_bytes,
        }
    }

    /// Finds the herd's position, or else adds it with `note`.
    pub(crate) fn enter(&mut self, herd: &Herd, note: u32) -> Entry<'_> {
        let tag = herd.fingerprint() >> 32 << 32;
        let mut at = slot(tag, self.bits);
        while self.slots[at] != 0 {
            let record = self.slots[at] as u32 as Record;
            if self.slots[at] >> 32 << 32 == tag && self.holds(record, herd) {
                return Entry::Known(&mut self.records[record]);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        if !self.has_room() {
            return Entry::NoRoom;
        }
        self.slots[at] = tag | self.records.len() as u64;
        self.records.extend([note, herd.afloat().size() as u32]);
        self.records
            .extend(herd.afloat().map(|seal| herd.cell(seal).0));
        self.used += 1;
        if self.used * 2 > self.slots.len() {
            self.grow();
        }
        Entry::Added
    }

    pub(crate) fn note(&self, record: Record) -> u32 {
        self.records[record]
    }

    #[inline]
    pub(crate) fn cells(&self, record: Record) -> impl ExactSizeIterator<Item = Cell> + '_ {
        let count = self.records[record + 1] as usize;
        self.records[record + 2..][..count]
            .iter()
            .map(|&cell| Cell(cell))
    }

    /// The record that was added after `record`, or [`Table::end`].
    pub(crate) fn after(&self, record: Record) -> Record {
        record + 2 + self.cells(record).len()
    }

    /// Where the next record will start.
    pub(crate) fn end(&self) -> Record {
        self.records.len()
    }

    /// Small seals are interchangeable, so it is enough that the same cells are taken.
    #[inline]
    pub(crate) fn holds(&self, record: Record, herd: &Herd) -> bool {
        let mut cells = self.cells(record);
        cells.len() == herd.afloat().size() as usize
            && cells.next() == Some(herd.daddy())
            && cells.all(|cell| !herd.on(cell).is_empty())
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
