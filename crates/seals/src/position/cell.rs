//! Cells, axes and directions.

use std::ops::{Index, IndexMut};

use puzzle_core::direction;

/// Up and down, or left and right. It indexes a `[T; 2]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Vertical,
    Horizontal,
}

impl Axis {
    pub(crate) const BOTH: [Axis; 2] = [Axis::Vertical, Axis::Horizontal];

    /// The other axis.
    pub(crate) fn across(self) -> Axis {
        match self {
            Axis::Vertical => Axis::Horizontal,
            Axis::Horizontal => Axis::Vertical,
        }
    }

    /// Its two directions, the one towards lower coordinates first.
    pub(crate) fn directions(self) -> [Direction; 2] {
        let back = Direction::from_bits(self as usize * 2);
        [back, back.opposite()]
    }

    /// A value for each axis. Unlike `array::map`, this is sure to be inlined.
    #[inline(always)]
    pub(crate) fn each<T>(value: impl Fn(Axis) -> T) -> [T; 2] {
        [value(Axis::Vertical), value(Axis::Horizontal)]
    }
}

/// A direction in which a seal can slide. It wraps the shared type so that it can index a `[T; 4]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(pub(crate) direction::Direction);

impl Direction {
    pub(crate) const ALL: [Direction; 4] = [
        Direction(direction::Direction::Up),
        Direction(direction::Direction::Down),
        Direction(direction::Direction::Left),
        Direction(direction::Direction::Right),
    ];

    /// The direction that the low two bits name.
    pub(crate) fn from_bits(bits: usize) -> Direction {
        Direction(direction::Direction::from_bits(bits))
    }

    pub(crate) fn bits(self) -> usize {
        self.0.index()
    }

    pub(crate) fn opposite(self) -> Direction {
        Direction(self.0.opposite())
    }

    pub(crate) fn axis(self) -> Axis {
        match self.0.is_vertical() {
            true => Axis::Vertical,
            false => Axis::Horizontal,
        }
    }

    /// How a step in this direction changes the coordinate along its axis.
    pub(crate) fn sign(self) -> i32 {
        (self.bits() & 1) as i32 * 2 - 1
    }

    /// A value for each direction.
    #[inline(always)]
    pub(crate) fn each<T>(value: impl Fn(Direction) -> T) -> [T; 4] {
        let [up, down, left, right] = Direction::ALL;
        [value(up), value(down), value(left), value(right)]
    }
}

impl<T> Index<Axis> for [T; 2] {
    type Output = T;

    fn index(&self, axis: Axis) -> &T {
        &self[axis as usize]
    }
}

impl<T> IndexMut<Axis> for [T; 2] {
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        &mut self[axis as usize]
    }
}

impl<T> Index<Direction> for [T; 4] {
    type Output = T;

    fn index(&self, direction: Direction) -> &T {
        &self[direction.bits()]
    }
}

impl<T> IndexMut<Direction> for [T; 4] {
    fn index_mut(&mut self, direction: Direction) -> &mut T {
        &mut self[direction.bits()]
    }
}

/// A cell: its row in the low 16 bits, its column in the high 16. Row 3, column 5 is `0x0005_0003`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell(pub(crate) u32);

impl Cell {
    /// Where a drowned seal is kept: the corner, which is always sea.
    pub(crate) const DROWNED: Cell = Cell(0);

    pub(crate) fn new(x: usize, y: usize) -> Cell {
        Cell((x << 16 | y) as u32)
    }

    /// The coordinate that changes along `axis`.
    pub(crate) fn along(self, axis: Axis) -> i32 {
        (self.0 >> (16 * axis as u32) & 0xFFFF) as i32
    }

    /// The column (for the vertical axis) or row that runs through this cell along `axis`.
    pub(crate) fn line(self, axis: Axis) -> usize {
        self.along(axis.across()) as usize
    }

    pub(crate) fn x(self) -> usize {
        self.line(Axis::Vertical)
    }

    pub(crate) fn y(self) -> usize {
        self.line(Axis::Horizontal)
    }

    /// The next cell. The sea border keeps every cell beside the ice on the map.
    pub(crate) fn step(self, direction: Direction) -> Cell {
        const STEPS: [i32; 4] = [-1, 1, -1 << 16, 1 << 16];
        Cell(self.0.wrapping_add(STEPS[direction] as u32))
    }

    /// How far `other` lies ahead, in `direction`; negative if it lies behind.
    pub(crate) fn gap(self, other: Cell, direction: Direction) -> i32 {
        (other.along(direction.axis()) - self.along(direction.axis())) * direction.sign()
    }

    /// The direction along `axis` that leads towards `other`.
    pub(crate) fn towards(self, other: Cell, axis: Axis) -> Direction {
        Direction::from_bits(axis as usize * 2 + usize::from(other.along(axis) > self.along(axis)))
    }

    /// The Manhattan distance to `other`.
    pub(crate) fn distance(self, other: Cell) -> i32 {
        let apart = |axis| (self.along(axis) - other.along(axis)).abs();
        apart(Axis::Vertical) + apart(Axis::Horizontal)
    }
}
