//! The seals' position, kept so that moves are read off rather than searched for.
//!
//! Every row and column has a bitboard of the seals in it, and every seal a link to the next one in
//! each direction of its lanes. A slide changes the links of one lane that it leaves and one that
//! it enters, so nothing here takes longer on a larger map.

use puzzle_core::direction::Direction;
use puzzle_core::hash::hash;

use crate::cell::{
    axis, by_direction, members, only, ways, Cell, Seal, SealSet, DADDY, HORIZONTAL, VERTICAL,
};
use crate::iceberg::{Iceberg, Lane};

/// The link of a seal that faces the sea. It is a spare number, so writing to it does no harm.
pub(crate) const NOBODY: Seal = 31;

/// More than any coordinate.
const LINES: usize = 1024;

/// A move, and with it the state that it changes.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub(crate) seal: Seal,
    pub(crate) direction: Direction,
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
    /// By seal and direction.
    links: [[u8; 4]; 32],
    /// By direction: the seals that have a link that way.
    facing: [SealSet; 4],
    afloat: SealSet,
    /// By distance from the transmitter.
    rings: [SealSet; 2 * LINES],
    /// Eight counts of a byte each: see [`quadrant_counts`].
    quadrants: u64,
    fingerprint: u64,
}

impl<'a> Herd<'a> {
    /// The seals where the map has them.
    pub(crate) fn new(iceberg: &'a Iceberg) -> Herd<'a> {
        let mut herd = Herd {
            iceberg,
            cells: [Cell::GONE; 32],
            lanes: [[0; 2]; 32],
            lines: [[0; LINES]; 2],
            links: [[NOBODY as u8; 4]; 32],
            facing: [0; 4],
            afloat: 0,
            rings: [0; 2 * LINES],
            quadrants: 0,
            fingerprint: 0,
        };
        for (seal, &(_, cell)) in iceberg.seals.iter().enumerate() {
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
        self.small_cells()
            .iter()
            .map(distance)
            .fold(i16::MAX, i16::min)
            .into()
    }

    #[inline]
    pub(crate) fn cell(&self, seal: Seal) -> Cell {
        self.cells[seal & 31]
    }

    /// The seals that have not drowned.
    #[inline]
    pub(crate) fn afloat(&self) -> SealSet {
        self.afloat
    }

    /// The seal on `cell`, as a set.
    #[inline]
    pub(crate) fn on(&self, cell: Cell) -> SealSet {
        self.line(VERTICAL, cell.x()) & self.line(HORIZONTAL, cell.y())
    }

    /// The seals in a column or a row, whatever holes part them.
    #[inline]
    pub(crate) fn line(&self, axis: usize, line: usize) -> SealSet {
        self.lines[axis & 1][line % LINES]
    }

    /// The seals in line with `cell` that would pass over it by sliding in `direction`, were there
    /// no holes and no other seals.
    #[inline]
    pub(crate) fn behind(&self, cell: Cell, direction: Direction) -> SealSet {
        let in_line = self.line(axis(direction), cell.line(axis(direction)));
        let is_behind = |seal: Seal| self.cell(seal).lead(cell, direction) > 0;
        members(in_line).fold(0, |set, seal| set | SealSet::from(is_behind(seal)) << seal)
    }

    /// The seals `distance` steps from the transmitter.
    #[inline]
    pub(crate) fn ring(&self, distance: i32) -> SealSet {
        self.rings[distance as usize % (2 * LINES)]
    }

    /// The next seal in `direction`, or [`NOBODY`] if the sea comes first.
    #[inline]
    pub(crate) fn ahead(&self, seal: Seal, direction: Direction) -> Seal {
        usize::from(self.links[seal & 31][direction.index()])
    }

    /// The seals that would not drown by sliding in `direction`.
    #[inline]
    pub(crate) fn facing(&self, direction: Direction) -> SealSet {
        self.facing[direction.index()] & self.afloat
    }

    /// The seals that have another on both sides along `axis`.
    #[inline]
    pub(crate) fn sandwiched(&self, axis: usize) -> SealSet {
        self.facing(ways(axis)[0]) & self.facing(ways(axis)[1])
    }

    /// The seals that cannot drown.
    #[inline]
    pub(crate) fn boxed_in(&self) -> SealSet {
        self.sandwiched(VERTICAL) & self.sandwiched(HORIZONTAL)
    }

    /// A direction in which `seal` drowns, if there is one.
    pub(crate) fn way_to_sea(&self, seal: Seal) -> Option<Direction> {
        let is_open = |&direction: &Direction| self.ahead(seal, direction) == NOBODY;
        Direction::ALL.iter().copied().find(is_open)
    }

    /// Whether a slide along `axis` can ever end on the transmitter.
    ///
    /// A seal lands between its own cell and its blocker's, so a quadrant that is empty stays empty.
    /// The last slide needs a mover on one side of the transmitter and a blocker on the other, and
    /// each of them lies in two of the quadrants that are counted for this axis.
    #[inline]
    pub(crate) fn surrounds(&self, axis: usize) -> bool {
        let counts = (self.quadrants >> (32 * axis)) as u32;
        counts.wrapping_add(0x7F7F_7F7F) & 0x8080_8080 == 0x8080_8080
    }

    /// The fewest slides that Daddy could need, by the direction of the last; `u32::MAX` for one that
    /// is ruled out, and `None` if all are.
    #[inline]
    pub(crate) fn daddys_rook_distances(&self) -> Option<[u32; 4]> {
        let rooks = by_direction(|last_slide| match self.surrounds(axis(last_slide)) {
            true => self.iceberg.rook_by(self.cell(DADDY), last_slide),
            false => u32::MAX,
        });
        (rooks != [u32::MAX; 4]).then_some(rooks)
    }

    /// The counts behind [`Herd::surrounds`].
    #[inline]
    pub(crate) fn quadrants(&self) -> [u8; 8] {
        self.quadrants.to_le_bytes()
    }

    /// A hash of the position that does not tell small seals apart.
    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The move of a seal that faces another in `direction`.
    #[inline]
    pub(crate) fn plan(&self, seal: Seal, direction: Direction) -> Slide {
        let blocker = self.ahead(seal, direction);
        Slide {
            seal,
            direction,
            blocker,
            from: self.cell(seal),
            to: self.cell(blocker).step(direction.opposite()),
        }
    }

    /// Makes a move from [`Herd::plan`].
    #[inline]
    pub(crate) fn make(&mut self, slide: &Slide) {
        self.shift(slide.seal, slide.to, axis(slide.direction) ^ 1);
    }

    /// Takes back the last move made.
    #[inline]
    pub(crate) fn unmake(&mut self, slide: &Slide) {
        self.shift(slide.seal, slide.from, axis(slide.direction) ^ 1);
    }

    /// Sets up another position, as [`Herd::cells`] gave it. It is quick if few seals differ.
    pub(crate) fn arrange(&mut self, cells: &[Cell]) {
        let pairs = cells.iter().zip(&self.cells).rev();
        let differing = pairs.fold(0, |set, (new, old)| set << 1 | SealSet::from(new != old));
        members(differing & self.afloat).for_each(|seal| self.remove(seal));
        for seal in members(differing).filter(|&seal| cells[seal] != Cell::GONE) {
            self.put(seal, cells[seal]);
        }
    }

    /// Takes a seal off the ice.
    pub(crate) fn remove(&mut self, seal: Seal) {
        self.unlink(seal, VERTICAL);
        self.unlink(seal, HORIZONTAL);
        self.leave(seal);
        self.cells[seal & 31] = Cell::GONE;
        self.afloat ^= only(seal);
    }

    /// Puts a seal that is off the ice on a free cell.
    pub(crate) fn put(&mut self, seal: Seal, cell: Cell) {
        self.afloat ^= only(seal);
        self.enter(seal, cell);
        self.link(seal, VERTICAL);
        self.link(seal, HORIZONTAL);
    }

    /// Moves a seal without passing another, so that only its links along `across` change.
    #[inline]
    fn shift(&mut self, seal: Seal, to: Cell, across: usize) {
        self.unlink(seal, across);
        self.leave(seal);
        self.enter(seal, to);
        self.link(seal, across);
    }

    #[inline]
    fn enter(&mut self, seal: Seal, cell: Cell) {
        self.cells[seal & 31] = cell;
        self.lanes[seal & 31] = self.iceberg.lanes(cell);
        self.quadrants += quadrant_counts(cell, self.iceberg.transmitter);
        self.toggle(seal, cell);
    }

    #[inline]
    fn leave(&mut self, seal: Seal) {
        self.quadrants -= quadrant_counts(self.cell(seal), self.iceberg.transmitter);
        self.toggle(seal, self.cell(seal));
    }

    #[inline]
    fn toggle(&mut self, seal: Seal, cell: Cell) {
        self.lines[VERTICAL][cell.x() % LINES] ^= only(seal);
        self.lines[HORIZONTAL][cell.y() % LINES] ^= only(seal);
        self.rings[cell.distance(self.iceberg.transmitter) as usize % (2 * LINES)] ^= only(seal);
        self.fingerprint ^= cell_hash(seal, cell);
    }

    #[inline]
    fn join(&mut self, first: Seal, second: Seal, axis: usize) {
        let (back, onward) = (ways(axis)[0].index(), ways(axis)[1].index());
        self.links[first & 31][onward] = second as u8;
        self.links[second & 31][back] = first as u8;
        let linked = SealSet::from(first != NOBODY && second != NOBODY).wrapping_neg();
        self.facing[onward] = self.facing[onward] & !only(first) | only(first) & linked;
        self.facing[back] = self.facing[back] & !only(second) | only(second) & linked;
    }

    /// Closes the gap that `seal` leaves. Its own links go stale.
    #[inline]
    fn unlink(&mut self, seal: Seal, axis: usize) {
        let [back, onward] = ways(axis);
        self.join(self.ahead(seal, back), self.ahead(seal, onward), axis);
    }

    #[inline]
    fn link(&mut self, seal: Seal, axis: usize) {
        let cell = self.cell(seal);
        // The least gap on each side, with the seal's number in the low bits. A gap on the other
        // side wraps round to more than `NO_GAP`.
        const NO_GAP: u32 = (LINES << 5 | NOBODY) as u32;
        let (mut before, mut after) = (NO_GAP, NO_GAP);
        for other in members(self.line(axis, cell.line(axis)) ^ only(seal)) {
            if self.lanes[other & 31][axis] == self.lanes[seal & 31][axis] {
                let gap = self.cell(other).along(axis) - cell.along(axis);
                before = before.min((-gap << 5) as u32 | other as u32);
                after = after.min((gap << 5) as u32 | other as u32);
            }
        }
        self.join(before as Seal & 31, seal, axis);
        self.join(seal, after as Seal & 31, axis);
    }
}

/// One seal's share of the fingerprint: none, once drowned. fxhash is linear, so one round would not do.
#[inline]
pub(crate) fn cell_hash(seal: Seal, cell: Cell) -> u64 {
    let first = hash(&[u64::from(cell.0) << 1 | u64::from(seal == DADDY)]);
    hash(&[first ^ first >> 32]) * u64::from(cell != Cell::GONE)
}

/// A 1 in the byte of each quadrant that holds `cell`. The low four bytes serve a vertical last
/// slide: above the transmitter's row and not right of its column, above and not left, below and not
/// right, below and not left. The high four are the same for a horizontal one.
#[inline]
fn quadrant_counts(cell: Cell, transmitter: Cell) -> u64 {
    const BY_SIDE: [[u64; 3]; 3] = [
        [
            0x0000_0001_0000_0001,
            0x0000_0000_0000_0101,
            0x0001_0000_0000_0100,
        ],
        [0x0000_0101_0000_0000, 0, 0x0101_0000_0000_0000],
        [
            0x0000_0100_0001_0000,
            0x0000_0000_0101_0000,
            0x0100_0000_0100_0000,
        ],
    ];
    let side = |axis: usize| ((cell.along(axis) - transmitter.along(axis)).signum() + 1) as usize;
    BY_SIDE[side(VERTICAL)][side(HORIZONTAL)]
}
