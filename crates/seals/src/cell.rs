//! Cells, axes and sets of seals: the small types that everything else is written in.

use puzzle_core::direction::Direction;

/// The axis of `Up` and `Down`.
pub(crate) const VERTICAL: usize = 0;
/// The axis of `Left` and `Right`.
pub(crate) const HORIZONTAL: usize = 1;

/// The axis along which `direction` runs.
#[inline]
pub(crate) fn axis(direction: Direction) -> usize {
    direction.index() / 2
}

/// The two directions along `axis`, the one towards lower coordinates first.
#[inline]
pub(crate) fn ways(axis: usize) -> [Direction; 2] {
    [
        Direction::from_bits(axis * 2),
        Direction::from_bits(axis * 2 + 1),
    ]
}

/// A value for each direction. Unlike `array::map`, this is sure to be inlined.
#[inline(always)]
pub(crate) fn by_direction<T>(value: impl Fn(Direction) -> T) -> [T; 4] {
    let [up, down, left, right] = Direction::ALL;
    [value(up), value(down), value(left), value(right)]
}

/// How a step in `direction` changes the coordinate along its axis.
#[inline]
pub(crate) fn sign(direction: Direction) -> i32 {
    (direction.index() & 1) as i32 * 2 - 1
}

/// A cell: its row in the low 16 bits, its column in the high 16. Row 3, column 5 is `0x0005_0003`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell(pub(crate) u32);

impl Cell {
    /// Where a drowned seal is kept: the corner, which is always sea.
    pub(crate) const GONE: Cell = Cell(0);

    #[inline]
    pub(crate) fn new(x: usize, y: usize) -> Cell {
        Cell((x << 16 | y) as u32)
    }

    /// The coordinate that changes along `axis`.
    #[inline]
    pub(crate) fn along(self, axis: usize) -> i32 {
        (self.0 >> (16 * axis) & 0xFFFF) as i32
    }

    /// The column (for the vertical axis) or row that runs through this cell along `axis`.
    #[inline]
    pub(crate) fn line(self, axis: usize) -> usize {
        self.along(axis ^ 1) as usize
    }

    #[inline]
    pub(crate) fn x(self) -> usize {
        self.line(VERTICAL)
    }

    #[inline]
    pub(crate) fn y(self) -> usize {
        self.line(HORIZONTAL)
    }

    /// The next cell. The sea border keeps every neighbour of the ice on the map.
    #[inline]
    pub(crate) fn step(self, direction: Direction) -> Cell {
        const STEPS: [i32; 4] = [-1, 1, -1 << 16, 1 << 16];
        Cell(self.0.wrapping_add(STEPS[direction.index()] as u32))
    }

    /// How far `other` lies ahead in `direction`; negative if it lies behind.
    #[inline]
    pub(crate) fn lead(self, other: Cell, direction: Direction) -> i32 {
        (other.along(axis(direction)) - self.along(axis(direction))) * sign(direction)
    }

    /// The number of single steps to `other`.
    #[inline]
    pub(crate) fn distance(self, other: Cell) -> i32 {
        let apart = |axis: usize| (self.along(axis) - other.along(axis)).abs();
        apart(VERTICAL) + apart(HORIZONTAL)
    }
}

/// A seal's number, below 32. Daddy is 0.
pub(crate) type Seal = usize;

pub(crate) const DADDY: Seal = 0;

/// A bitboard over the seals: bit `n` is seal `n`.
pub(crate) type SealSet = u32;

/// The set of one seal.
#[inline]
pub(crate) fn only(seal: Seal) -> SealSet {
    1 << (seal & 31)
}

/// The lowest seal of a set, as a set.
#[inline]
pub(crate) fn first(set: SealSet) -> SealSet {
    set & set.wrapping_neg()
}

/// The seals of a set, in rising order.
#[inline]
pub(crate) fn members(mut set: SealSet) -> impl Iterator<Item = Seal> {
    std::iter::from_fn(move || {
        let seal = (set != 0).then(|| set.trailing_zeros() as Seal);
        set &= set.wrapping_sub(1);
        seal
    })
}
