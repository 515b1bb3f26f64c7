//! The four directions, and the characters that each problem writes for them.

/// A direction on a grid whose first row is at the top. It fits in two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

impl Direction {
    /// Every direction, in the order of [`Direction::index`].
    pub const ALL: [Direction; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction named by the low two bits of `bits`.
    #[inline]
    pub const fn from_bits(bits: usize) -> Direction {
        Self::ALL[bits & 3]
    }

    /// 0 to 3. The low bit tells opposites apart, the high bit the two axes.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The direction that undoes this one.
    #[inline]
    pub const fn opposite(self) -> Direction {
        Self::from_bits(self.index() ^ 1)
    }

    /// Whether this is `Up` or `Down`.
    #[inline]
    pub const fn is_vertical(self) -> bool {
        self.index() < 2
    }
}

/// One problem's characters for up, down, left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling([u8; 4]);

impl Spelling {
    /// The 15-puzzle's letters, which say where the blank goes.
    pub const COMPASS: Spelling = Spelling(*b"NSWE");
    /// The shove quine's digits.
    pub const DIGITS: Spelling = Spelling(*b"1234");
    /// The seals' letters.
    pub const INITIALS: Spelling = Spelling(*b"UDLR");

    /// The character for `direction`.
    pub const fn spell(self, direction: Direction) -> char {
        self.0[direction.index()] as char
    }

    /// The direction that `character` stands for, if any.
    pub fn parse(self, character: char) -> Option<Direction> {
        let index = self.0.iter().position(|&c| c as char == character)?;
        Some(Direction::from_bits(index))
    }
}
