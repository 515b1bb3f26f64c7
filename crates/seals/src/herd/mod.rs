//! The seals' position, kept so that moves are read off rather than searched for.
//!
//! Every row and column has a bitboard of the seals in it, and every seal knows whom it *faces*:
//! the next seal each way, unless the sea comes first.
//!
//! ```text
//! # # c # # # #     b faces a, c and d, and is *sandwiched* between a and d.
//! a # b # d . e     d faces nobody to its right: it would drown before it came to e.
//! # # # # # # #     With a seal below it too, b would be *boxed in*, and could not drown.
//! ```
//!
//! A slide passes nobody, so it changes only the lane that it leaves and the one that it enters.
//! Nothing here takes longer on a larger map.

mod quadrants;
#[cfg(test)]
mod tests;

use puzzle_core::hash::hash;

use self::quadrants::Quadrants;
use crate::cell::{Axis, Cell, Way};
use crate::iceberg::{Iceberg, Lane, UNREACHABLE};
use crate::seal::{Move, Seal, SealSet};

/// More than any coordinate.
const LINES: usize = 1024;

/// A move that drowns nobody, and with it the state that it changes.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub(crate) seal: Seal,
    pub(crate) way: Way,
    pub(crate) blocker: Seal,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
}

pub(crate) struct Herd<'a> {
    pub(crate) iceberg: &'a Iceberg,
    cells: [Cell; 32],
    lanes: [[Lane; 2]; 32],
    /// By axis and line: the seals in each column, and in each row.
    lines: [[SealSet; LINES]; 2],
    /// By seal and way.
    faced: [[Seal; 4]; 32],
    /// By way: the seals that face another.
    facing: [SealSet; 4],
    afloat: SealSet,
    /// By distance from the transmitter.
    rings: [SealSet; 2 * LINES],
    quadrants: Quadrants,
    fingerprint: u64,
}

impl<'a> Herd<'a> {
    /// The seals where the map has them.
    pub(crate) fn new(iceberg: &'a Iceberg) -> Herd<'a> {
        let mut herd = Herd {
            iceberg,
            cells: [Cell::GONE; 32],
            lanes: [[0; 2]; 32],
            lines: [[SealSet::NONE; LINES]; 2],
            faced: [[Seal::NOBODY; 4]; 32],
            facing: [SealSet::NONE; 4],
            afloat: SealSet::NONE,
            rings: [SealSet::NONE; 2 * LINES],
            quadrants: Quadrants::default(),
            fingerprint: 0,
        };
        for (seal, &(_, cell)) in SealSet::ALL.zip(&iceberg.seals) {
            herd.put(seal, cell);
        }
        herd
    }

    /// Every seal's cell, or [`Cell::GONE`].
    #[inline]
    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells[..self.iceberg.seals.len()]
    }

    /// The same without Daddy, padded to a length that suits vector instructions.
    #[inline]
    pub(crate) fn small_cells(&self) -> &[Cell] {
        &self.cells[1..29]
    }

    /// The distance from `cell` to the nearest small seal.
    #[inline]
    pub(crate) fn nearest_to(&self, cell: Cell) -> i32 {
        let distance = |&other: &Cell| match other {
            Cell::GONE => 2 * LINES as i16,
            _ => other.distance(cell) as i16,
        };
        let distances = self.small_cells().iter().map(distance);
        distances.fold(i16::MAX, i16::min).into()
    }

    #[inline]
    pub(crate) fn cell(&self, seal: Seal) -> Cell {
        self.cells[seal]
    }

    #[inline]
    pub(crate) fn daddy(&self) -> Cell {
        self.cell(Seal::DADDY)
    }

    /// The seals that have not drowned.
    #[inline]
    pub(crate) fn afloat(&self) -> SealSet {
        self.afloat
    }

    /// The seal on `cell`, as a set.
    #[inline]
    pub(crate) fn on(&self, cell: Cell) -> SealSet {
        self.in_line(cell, Axis::Vertical) & self.in_line(cell, Axis::Horizontal)
    }

    /// The seals in the column or the row of `cell`, whatever holes part them.
    #[inline]
    pub(crate) fn in_line(&self, cell: Cell, axis: Axis) -> SealSet {
        self.lines[axis][cell.line(axis) % LINES]
    }

    /// The seals in the lane of `cell`.
    #[inline]
    pub(crate) fn in_lane(&self, cell: Cell, axis: Axis) -> SealSet {
        let lane = self.iceberg.lanes(cell)[axis];
        let add = |set, seal: Seal| set | seal.alone_if(self.lanes[seal][axis] == lane);
        self.in_line(cell, axis).fold(SealSet::NONE, add)
    }

    /// The seals that would pass over `cell` by sliding `way`, were there no holes and no others.
    #[inline]
    pub(crate) fn behind(&self, cell: Cell, way: Way) -> SealSet {
        let add = |set, seal: Seal| set | seal.alone_if(self.cell(seal).gap(cell, way) > 0);
        self.in_line(cell, way.axis()).fold(SealSet::NONE, add)
    }

    /// The seals `distance` steps from the transmitter.
    #[inline]
    pub(crate) fn ring(&self, distance: i32) -> SealSet {
        self.rings[distance as usize % (2 * LINES)]
    }

    /// Whom `seal` faces, or [`Seal::NOBODY`].
    #[inline]
    pub(crate) fn ahead(&self, seal: Seal, way: Way) -> Seal {
        self.faced[seal][way]
    }

    /// The seals that would not drown by sliding `way`.
    #[inline]
    pub(crate) fn facing(&self, way: Way) -> SealSet {
        self.facing[way] & self.afloat
    }

    /// The seals that face another on both sides, along some axis.
    #[inline]
    pub(crate) fn sandwiched(&self) -> SealSet {
        let [up, down, left, right] = self.facing;
        (up & down | left & right) & self.afloat
    }

    /// The seals that cannot drown.
    #[inline]
    pub(crate) fn boxed_in(&self) -> SealSet {
        let [up, down, left, right] = self.facing;
        up & down & left & right & self.afloat
    }

    /// A move that drowns `seal`, if there is one.
    pub(crate) fn drowning(&self, seal: Seal) -> Option<Move> {
        let is_open = |&&way: &&Way| self.ahead(seal, way) == Seal::NOBODY;
        Some(Move::new(seal, *Way::ALL.iter().find(is_open)?))
    }

    /// The fewest slides that Daddy could need, by the way of the last; [`UNREACHABLE`] for one that
    /// is ruled out, and `None` if all are.
    #[inline]
    pub(crate) fn daddys_rook_distances(&self) -> Option<[u32; 4]> {
        let rooks = Way::each(|last| match self.quadrants.surround(last.axis()) {
            true => self.iceberg.rook_by(self.daddy(), last),
            false => UNREACHABLE,
        });
        (rooks != [UNREACHABLE; 4]).then_some(rooks)
    }

    #[inline]
    pub(crate) fn quadrants(&self) -> Quadrants {
        self.quadrants
    }

    /// A hash of the position that does not tell small seals apart.
    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The slide of a seal that faces another.
    #[inline]
    pub(crate) fn plan(&self, seal: Seal, way: Way) -> Slide {
        let blocker = self.ahead(seal, way);
        Slide {
            seal,
            way,
            blocker,
            from: self.cell(seal),
            to: self.cell(blocker).step(way.opposite()),
        }
    }

    /// Makes a slide from [`Herd::plan`].
    #[inline]
    pub(crate) fn make(&mut self, slide: &Slide) {
        self.shift(slide.seal, slide.to, slide.way.axis().across());
    }

    /// Takes back the last slide made.
    #[inline]
    pub(crate) fn unmake(&mut self, slide: &Slide) {
        self.shift(slide.seal, slide.from, slide.way.axis().across());
    }

    /// Makes any move of a seal that is afloat, and returns where it ends.
    pub(crate) fn play(&mut self, Move { seal, way }: Move) -> Cell {
        match self.ahead(seal, way) {
            Seal::NOBODY => self.remove(seal),
            _ => self.make(&self.plan(seal, way)),
        }
        self.cell(seal)
    }

    /// Sets up another position, as [`Herd::cells`] gave it. It is quick if few seals differ.
    pub(crate) fn arrange(&mut self, cells: &[Cell]) {
        let differing = SealSet::from_flags(cells.iter().zip(&self.cells).map(|(a, b)| a != b));
        (differing & self.afloat).for_each(|seal| self.remove(seal));
        for seal in differing.filter(|seal| cells[seal.number()] != Cell::GONE) {
            self.put(seal, cells[seal.number()]);
        }
    }

    /// Takes a seal off the ice.
    pub(crate) fn remove(&mut self, seal: Seal) {
        self.step_out(seal, Axis::Vertical);
        self.step_out(seal, Axis::Horizontal);
        self.leave(seal);
        self.cells[seal] = Cell::GONE;
        self.afloat = self.afloat ^ seal.alone();
    }

    /// Puts a seal that is off the ice on a free cell.
    pub(crate) fn put(&mut self, seal: Seal, cell: Cell) {
        self.afloat = self.afloat ^ seal.alone();
        self.enter(seal, cell);
        self.step_in(seal, Axis::Vertical);
        self.step_in(seal, Axis::Horizontal);
    }

    /// Moves a seal without passing another, so that only whom it faces along `across` changes.
    #[inline]
    fn shift(&mut self, seal: Seal, to: Cell, across: Axis) {
        self.step_out(seal, across);
        self.leave(seal);
        self.enter(seal, to);
        self.step_in(seal, across);
    }

    #[inline]
    fn enter(&mut self, seal: Seal, cell: Cell) {
        self.cells[seal] = cell;
        self.lanes[seal] = self.iceberg.lanes(cell);
        self.quadrants.add(cell, self.iceberg.transmitter);
        self.toggle(seal, cell);
    }

    #[inline]
    fn leave(&mut self, seal: Seal) {
        let cell = self.cell(seal);
        self.quadrants.subtract(cell, self.iceberg.transmitter);
        self.toggle(seal, cell);
    }

    #[inline]
    fn toggle(&mut self, seal: Seal, cell: Cell) {
        let flip = |set: &mut SealSet| *set = *set ^ seal.alone();
        flip(&mut self.lines[Axis::Vertical][cell.x() % LINES]);
        flip(&mut self.lines[Axis::Horizontal][cell.y() % LINES]);
        flip(&mut self.rings[cell.distance(self.iceberg.transmitter) as usize % (2 * LINES)]);
        self.fingerprint ^= cell_hash(seal, cell);
    }

    /// Makes two seals face each other. Either may be nobody.
    #[inline]
    fn join(&mut self, first: Seal, second: Seal, axis: Axis) {
        let [back, onward] = axis.ways();
        self.faced[first][onward] = second;
        self.faced[second][back] = first;
        let both = first != Seal::NOBODY && second != Seal::NOBODY;
        self.facing[onward] = (self.facing[onward] - first.alone()) | first.alone_if(both);
        self.facing[back] = (self.facing[back] - second.alone()) | second.alone_if(both);
    }

    /// Closes the gap that `seal` leaves in a lane. Its own entries go stale.
    #[inline]
    fn step_out(&mut self, seal: Seal, axis: Axis) {
        let [back, onward] = axis.ways();
        self.join(self.ahead(seal, back), self.ahead(seal, onward), axis);
    }

    #[inline]
    fn step_in(&mut self, seal: Seal, axis: Axis) {
        let cell = self.cell(seal);
        // The least gap on each side, with the seal's number in the low bits. A gap on the other
        // side wraps round to more than any other.
        let rank = |gap: i32, other: Seal| (gap << Seal::BITS) as u32 | other.number() as u32;
        let mut before = rank(LINES as i32, Seal::NOBODY);
        let mut after = before;
        for other in self.in_line(cell, axis) ^ seal.alone() {
            if self.lanes[other][axis] == self.lanes[seal][axis] {
                let gap = self.cell(other).along(axis) - cell.along(axis);
                before = before.min(rank(-gap, other));
                after = after.min(rank(gap, other));
            }
        }
        self.join(Seal::from_bits(before as usize), seal, axis);
        self.join(seal, Seal::from_bits(after as usize), axis);
    }
}

/// One seal's share of the fingerprint: none, once drowned. fxhash is linear, so one round would not do.
#[inline]
pub(crate) fn cell_hash(seal: Seal, cell: Cell) -> u64 {
    let first = hash(&[u64::from(cell.0) << 1 | u64::from(seal == Seal::DADDY)]);
    hash(&[first ^ first >> 32]) * u64::from(cell != Cell::GONE)
}
