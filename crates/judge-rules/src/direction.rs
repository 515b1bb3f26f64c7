//! The four directions, and steps on a grid.

/// A column and a row, from 0.
pub(crate) type Place = (usize, usize);

/// A direction on a grid whose first row is the top one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// All four, in the order in which the shove quine numbers them from 1.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction of `letter`, given the `letters` for up, down, left and right.
    pub(crate) fn from_letter(letter: char, letters: [char; 4]) -> Option<Self> {
        let index = letters.iter().position(|&known| known == letter)?;
        Some(Self::ALL[index])
    }

    pub(crate) fn opposite(self) -> Self {
        [Self::Down, Self::Up, Self::Right, Self::Left][self as usize]
    }

    /// The change of column and of row in one step.
    pub(crate) fn offset(self) -> (isize, isize) {
        [(0, -1), (0, 1), (-1, 0), (1, 0)][self as usize]
    }

    /// The neighbour of the cell at `(column, row)`, if a grid of that size has one.
    pub(crate) fn step(
        self,
        (column, row): Place,
        (width, height): (usize, usize),
    ) -> Option<Place> {
        let (across, down) = self.offset();
        let column = column.checked_add_signed(across)?;
        let row = row.checked_add_signed(down)?;
        (column < width && row < height).then_some((column, row))
    }
}

impl std::fmt::Display for Direction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["up", "down", "left", "right"][*self as usize])
    }
}
