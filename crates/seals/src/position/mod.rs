//! The position of the seals, updated incrementally so that moves are looked up and need no scan.
//!
//! Every row and column has a bitboard of the seals in it, and every seal knows whom it *faces*:
//! the next seal in each direction, unless the sea comes first.
//!
//! ```text
//! # # c # # # #     b faces a, c and d, and is *sandwiched* between a and d.
//! a # b # d . e     d faces nobody to its right: it would drown before it came to e.
//! # # # # # # #     With a seal below it too, b would be *boxed in*, and could not drown.
//! ```
//!
//! A slide passes nobody, so it changes only the lane that it leaves and the one that it enters.
//! Nothing here takes longer on a larger map.

mod cell;
mod iceberg;
mod map;
mod quadrants;
mod seal;
#[cfg(test)]
mod tests;
pub(crate) mod transposition;

use puzzle_core::hash::hash;

pub(crate) use self::cell::{Axis, Cell, Direction};
use self::iceberg::Lane;
pub(crate) use self::iceberg::{Iceberg, UNREACHABLE};
pub use self::map::Map;
use self::quadrants::Quadrants;
pub(crate) use self::seal::{Move, Seal, SealSet};

/// More than any coordinate.
const LINES: usize = 1024;

/// A move that drowns nobody, and with it the state that it changes.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub(crate) seal: Seal,
    pub(crate) direction: Direction,
    pub(crate) blocker: Seal,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
}

pub(crate) struct Position<'a> {
    pub(crate) iceberg: &'a Iceberg,
    cells: [Cell; 32],
    lanes: [[Lane; 2]; 32],
    /// By axis and line: the seals in each column, and in each row.
    lines: [[SealSet; LINES]; 2],
    /// By seal and direction.
    faced: [[Seal; 4]; 32],
    /// By direction: the seals that face another.
    facing: [SealSet; 4],
    alive: SealSet,
    /// By distance from the transmitter.
    rings: [SealSet; 2 * LINES],
    quadrants: Quadrants,
    hash: u64,
}

impl<'a> Position<'a> {
    /// The seals where the map has them.
    pub(crate) fn new(iceberg: &'a Iceberg) -> Position<'a> {
        let mut position = Position {
            iceberg,
            cells: [Cell::DROWNED; 32],
            lanes: [[0; 2]; 32],
            lines: [[SealSet::NONE; LINES]; 2],
            faced: [[Seal::NOBODY; 4]; 32],
            facing: [SealSet::NONE; 4],
            alive: SealSet::NONE,
            rings: [SealSet::NONE; 2 * LINES],
            quadrants: Quadrants::default(),
            hash: 0,
        };
        for (seal, &(_, cell)) in SealSet::ALL.zip(&iceberg.seals) {
            position.put(seal, cell);
        }
        position
    }

    /// Every seal's cell, or [`Cell::DROWNED`].
    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells[..self.iceberg.seals.len()]
    }

    /// The same without Daddy, padded to a length that suits vector instructions.
    pub(crate) fn small_cells(&self) -> &[Cell] {
        &self.cells[1..29]
    }

    /// The distance from `cell` to the nearest small seal.
    #[inline]
    pub(crate) fn nearest_to(&self, cell: Cell) -> i32 {
        let distance = |&other: &Cell| match other {
            Cell::DROWNED => 2 * LINES as i16,
            _ => other.distance(cell) as i16,
        };
        let distances = self.small_cells().iter().map(distance);
        distances.fold(i16::MAX, i16::min).into()
    }

    pub(crate) fn cell(&self, seal: Seal) -> Cell {
        self.cells[seal]
    }

    pub(crate) fn daddy(&self) -> Cell {
        self.cell(Seal::DADDY)
    }

    /// The seals that have not drowned.
    pub(crate) fn alive(&self) -> SealSet {
        self.alive
    }

    /// The seal on `cell`, as a set.
    pub(crate) fn on(&self, cell: Cell) -> SealSet {
        self.in_line(cell, Axis::Vertical) & self.in_line(cell, Axis::Horizontal)
    }

    /// The seals in the column or the row of `cell`, even if holes lie between them.
    pub(crate) fn in_line(&self, cell: Cell, axis: Axis) -> SealSet {
        self.lines[axis][cell.line(axis) % LINES]
    }

    /// The seals in the lane of `cell`.
    pub(crate) fn in_lane(&self, cell: Cell, axis: Axis) -> SealSet {
        let lane = self.iceberg.lanes(cell)[axis];
        let add = |set, seal: Seal| set | seal.as_set_if(self.lanes[seal][axis] == lane);
        self.in_line(cell, axis).fold(SealSet::NONE, add)
    }

    /// The seals that would pass over `cell` by sliding `direction`, were there no holes and no others.
    pub(crate) fn behind(&self, cell: Cell, direction: Direction) -> SealSet {
        let add = |set, seal: Seal| set | seal.as_set_if(self.cell(seal).gap(cell, direction) > 0);
        self.in_line(cell, direction.axis())
            .fold(SealSet::NONE, add)
    }

    /// The seals `distance` steps from the transmitter.
    pub(crate) fn ring(&self, distance: i32) -> SealSet {
        self.rings[distance as usize % (2 * LINES)]
    }

    /// Whom `seal` faces, or [`Seal::NOBODY`].
    pub(crate) fn ahead(&self, seal: Seal, direction: Direction) -> Seal {
        self.faced[seal][direction]
    }

    /// The seals that would not drown by sliding `direction`.
    pub(crate) fn facing(&self, direction: Direction) -> SealSet {
        self.facing[direction] & self.alive
    }

    /// The seals that face another on both sides, along some axis.
    pub(crate) fn sandwiched(&self) -> SealSet {
        let [up, down, left, right] = self.facing;
        (up & down | left & right) & self.alive
    }

    /// The seals that cannot drown.
    pub(crate) fn boxed_in(&self) -> SealSet {
        let [up, down, left, right] = self.facing;
        up & down & left & right & self.alive
    }

    /// A move that drowns `seal`, if there is one.
    pub(crate) fn drowning(&self, seal: Seal) -> Option<Move> {
        let is_open = |&&direction: &&Direction| self.ahead(seal, direction) == Seal::NOBODY;
        Some(Move::new(seal, *Direction::ALL.iter().find(is_open)?))
    }

    /// Daddy's rook distance for each direction of the last slide. It is [`UNREACHABLE`] for a
    /// direction that is ruled out, and the result is `None` if all four are.
    #[inline]
    pub(crate) fn rook_distances(&self) -> Option<[u32; 4]> {
        let rooks = Direction::each(|last| match self.quadrants.surround(last.axis()) {
            true => self.iceberg.rook_distance(self.daddy(), last),
            false => UNREACHABLE,
        });
        (rooks != [UNREACHABLE; 4]).then_some(rooks)
    }

    pub(crate) fn quadrants(&self) -> Quadrants {
        self.quadrants
    }

    /// The Zobrist hash of the position, which does not tell small seals apart.
    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    /// The slide of a seal that faces another.
    #[inline]
    pub(crate) fn slide(&self, seal: Seal, direction: Direction) -> Slide {
        let blocker = self.ahead(seal, direction);
        Slide {
            seal,
            direction,
            blocker,
            from: self.cell(seal),
            to: self.cell(blocker).step(direction.opposite()),
        }
    }

    /// Makes a slide from [`Position::slide`].
    pub(crate) fn make(&mut self, slide: &Slide) {
        self.shift(slide.seal, slide.to, slide.direction.axis().across());
    }

    /// Takes back the last slide made.
    pub(crate) fn unmake(&mut self, slide: &Slide) {
        self.shift(slide.seal, slide.from, slide.direction.axis().across());
    }

    /// Makes any move of a seal that is alive, and returns where it ends.
    pub(crate) fn play(&mut self, Move { seal, direction }: Move) -> Cell {
        match self.ahead(seal, direction) {
            Seal::NOBODY => self.remove(seal),
            _ => self.make(&self.slide(seal, direction)),
        }
        self.cell(seal)
    }

    /// Sets up another position, as [`Position::cells`] gave it. It is quick if few seals differ.
    pub(crate) fn set_cells(&mut self, cells: &[Cell]) {
        let differing = SealSet::from_flags(cells.iter().zip(&self.cells).map(|(a, b)| a != b));
        (differing & self.alive).for_each(|seal| self.remove(seal));
        for seal in differing.filter(|seal| cells[seal.number()] != Cell::DROWNED) {
            self.put(seal, cells[seal.number()]);
        }
    }

    /// Takes a seal off the ice.
    pub(crate) fn remove(&mut self, seal: Seal) {
        self.unlink(seal, Axis::Vertical);
        self.unlink(seal, Axis::Horizontal);
        self.leave(seal);
        self.cells[seal] = Cell::DROWNED;
        self.alive = self.alive ^ seal.as_set();
    }

    /// Puts a seal that is off the ice on a free cell.
    pub(crate) fn put(&mut self, seal: Seal, cell: Cell) {
        self.alive = self.alive ^ seal.as_set();
        self.enter(seal, cell);
        self.link(seal, Axis::Vertical);
        self.link(seal, Axis::Horizontal);
    }

    /// Moves a seal without passing another, so that only whom it faces along `across` changes.
    fn shift(&mut self, seal: Seal, to: Cell, across: Axis) {
        self.unlink(seal, across);
        self.leave(seal);
        self.enter(seal, to);
        self.link(seal, across);
    }

    fn enter(&mut self, seal: Seal, cell: Cell) {
        self.cells[seal] = cell;
        self.lanes[seal] = self.iceberg.lanes(cell);
        self.quadrants.add(cell, self.iceberg.transmitter);
        self.toggle(seal, cell);
    }

    fn leave(&mut self, seal: Seal) {
        let cell = self.cell(seal);
        self.quadrants.subtract(cell, self.iceberg.transmitter);
        self.toggle(seal, cell);
    }

    #[inline]
    fn toggle(&mut self, seal: Seal, cell: Cell) {
        let flip = |set: &mut SealSet| *set = *set ^ seal.as_set();
        flip(&mut self.lines[Axis::Vertical][cell.x() % LINES]);
        flip(&mut self.lines[Axis::Horizontal][cell.y() % LINES]);
        flip(&mut self.rings[cell.distance(self.iceberg.transmitter) as usize % (2 * LINES)]);
        self.hash ^= zobrist_key(seal, cell);
    }

    /// Makes two seals face each other. Either may be nobody.
    #[inline]
    fn join(&mut self, first: Seal, second: Seal, axis: Axis) {
        let [back, onward] = axis.directions();
        self.faced[first][onward] = second;
        self.faced[second][back] = first;
        let both = first != Seal::NOBODY && second != Seal::NOBODY;
        self.facing[onward] = (self.facing[onward] - first.as_set()) | first.as_set_if(both);
        self.facing[back] = (self.facing[back] - second.as_set()) | second.as_set_if(both);
    }

    /// Closes the gap that `seal` leaves in a lane. Its own entries go stale.
    fn unlink(&mut self, seal: Seal, axis: Axis) {
        let [back, onward] = axis.directions();
        self.join(self.ahead(seal, back), self.ahead(seal, onward), axis);
    }

    #[inline]
    fn link(&mut self, seal: Seal, axis: Axis) {
        let cell = self.cell(seal);
        // The smallest gap on each side, with the seal's number in the low bits. A gap on the other
        // side wraps round to more than any other.
        let rank = |gap: i32, other: Seal| (gap << Seal::BITS) as u32 | other.number() as u32;
        let mut before = rank(LINES as i32, Seal::NOBODY);
        let mut after = before;
        for other in self.in_line(cell, axis) ^ seal.as_set() {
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

/// One seal's Zobrist key, or 0 once it has drowned. fxhash is linear, so it is applied twice.
pub(crate) fn zobrist_key(seal: Seal, cell: Cell) -> u64 {
    let first = hash(&[u64::from(cell.0) << 1 | u64::from(seal == Seal::DADDY)]);
    hash(&[first ^ first >> 32]) * u64::from(cell != Cell::DROWNED)
}
