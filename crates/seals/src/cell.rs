//! Cells, and the axes and ways that lead from one to another.

use std::ops::{Index, IndexMut};

use puzzle_core::direction::Direction;

/// Up and down, or left and right. It indexes a `[T; 2]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Vertical,
    Horizontal,
}

impl Axis {
    pub(crate) const BOTH: [Axis; 2] = [Axis::Vertical, Axis::Horizontal];

    /// The other axis.
    #[inline]
    pub(crate) fn across(self) -> Axis {
        match self {
            Axis::Vertical => Axis::Horizontal,
            Axis::Horizontal => Axis::Vertical,
        }
    }

    /// Its two ways, the one towards lower coordinates first.
    #[inline]
    pub(crate) fn ways(self) -> [Way; 2] {
        let back = Way::from_bits(self as usize * 2);
        [back, back.opposite()]
    }

    /// A value for each axis. Unlike `array::map`, this is sure to be inlined.
    #[inline(always)]
    pub(crate) fn each<T>(value: impl Fn(Axis) -> T) -> [T; 2] {
        [value(Axis::Vertical), value(Axis::Horizontal)]
    }
}

/// A direction in which a seal can slide. It indexes a `[T; 4]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Way(pub(crate) Direction);

impl Way {
    pub(crate) const ALL: [Way; 4] = [
        Way(Direction::Up),
        Way(Direction::Down),
        Way(Direction::Left),
        Way(Direction::Right),
    ];

    /// The way that the low two bits name.
    #[inline]
    pub(crate) fn from_bits(bits: usize) -> Way {
        Way(Direction::from_bits(bits))
    }

    #[inline]
    pub(crate) fn bits(self) -> usize {
        self.0.index()
    }

    #[inline]
    pub(crate) fn opposite(self) -> Way {
        Way(self.0.opposite())
    }

    #[inline]
    pub(crate) fn axis(self) -> Axis {
        match self.0.is_vertical() {
            true => Axis::Vertical,
            false => Axis::Horizontal,
        }
    }

    /// How a step this way changes the coordinate along its axis.
    #[inline]
    pub(crate) fn sign(self) -> i32 {
        (self.bits() & 1) as i32 * 2 - 1
    }

    /// A value for each way.
    #[inline(always)]
    pub(crate) fn each<T>(value: impl Fn(Way) -> T) -> [T; 4] {
        let [up, down, left, right] = Way::ALL;
        [value(up), value(down), value(left), value(right)]
    }
}

impl<T> Index<Axis> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, axis: Axis) -> &T {
        &self[axis as usize]
    }
}

impl<T> IndexMut<Axis> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        &mut self[axis as usize]
    }
}

impl<T> Index<Way> for [T; 4] {
    type Output = T;

    #[inline]
    fn index(&self, way: Way) -> &T {
        &self[way.bits()]
    }
}

impl<T> IndexMut<Way> for [T; 4] {
    #[inline]
    fn index_mut(&mut self, way: Way) -> &mut T {
        &mut self[way.bits()]
    }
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
    pub(crate) fn along(self, axis: Axis) -> i32 {
        (self.0 >> (16 * axis as u32) & 0xFFFF) as i32
    }

    /// The column (for the vertical axis) or row that runs through this cell along `axis`.
    #[inline]
    pub(crate) fn line(self, axis: Axis) -> usize {
        self.along(axis.across()) as usize
    }

    #[inline]
    pub(crate) fn x(self) -> usize {
        self.line(Axis::Vertical)
    }

    #[inline]
    pub(crate) fn y(self) -> usize {
        self.line(Axis::Horizontal)
    }

    /// The next cell. The sea border keeps every cell beside the ice on the map.
    #[inline]
    pub(crate) fn step(self, way: Way) -> Cell {
        const STEPS: [i32; 4] = [-1, 1, -1 << 16, 1 << 16];
        Cell(self.0.wrapping_add(STEPS[way] as u32))
    }

    /// The cell in line with this one along `axis`, at the coordinate `at`.
    #[inline]
    pub(crate) fn moved(self, axis: Axis, at: i32) -> Cell {
        let shift = 16 * axis as u32;
        Cell(self.0 & !(0xFFFF << shift) | (at as u32) << shift)
    }

    /// How far `other` lies ahead, going `way`; negative if it lies behind.
    #[inline]
    pub(crate) fn gap(self, other: Cell, way: Way) -> i32 {
        (other.along(way.axis()) - self.along(way.axis())) * way.sign()
    }

    /// The way along `axis` that leads towards `other`.
    #[inline]
    pub(crate) fn towards(self, other: Cell, axis: Axis) -> Way {
        Way::from_bits(axis as usize * 2 + usize::from(other.along(axis) > self.along(axis)))
    }

    /// The number of single steps to `other`.
    #[inline]
    pub(crate) fn distance(self, other: Cell) -> i32 {
        let apart = |axis| (self.along(axis) - other.along(axis)).abs();
        apart(Axis::Vertical) + apart(Axis::Horizontal)
    }
}
