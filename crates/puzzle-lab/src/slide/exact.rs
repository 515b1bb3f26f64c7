//! Optimal search for boards up to 4×4 and any goal, by embedding them in the 15-puzzle.
//!
//! The board is reflected until the blank's home is near the bottom right corner, and placed in that
//! corner of a solved 15-puzzle. Its tiles are renamed so that its goal differs from the standard
//! goal only by the blank's short path from the corner to its home.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;

use super::puzzle::{Puzzle, reversed};
use crate::prove::{Prover, Subproblem};
use puzzle_core::size::Size;

const SIDE: usize = 4;

pub fn fits(size: Size) -> bool {
    size.width.max(size.height) <= SIDE
}

/// A shortest answer to a solvable puzzle that [`fits`], or `None` as soon as `stop` is true.
/// `stop` gets the current lower bound.
pub fn prove(
    prover: &Prover,
    puzzle: &Puzzle,
    stop: impl FnMut(usize) -> bool,
) -> Option<Vec<Direction>> {
    let (size, home) = (puzzle.size, puzzle.blank_home());
    // Each move from the corner to the home lowers the heuristic by one.
    let detour = |cell| size.distance(Mirror::of(size, cell).cell(cell), size.cells() - 1);
    if detour(puzzle.blank) < detour(home) {
        return prove(prover, &puzzle.inverse(), stop).map(|moves| reversed(&moves));
    }
    let mirror = Mirror::of(size, home);
    let laid = |cell| {
        let (x, y) = size.coordinates(mirror.cell(cell));
        SIDE * (y + SIDE - size.height) + x + SIDE - size.width
    };
    let mut target = Board::GOAL;
    while target.blank() != laid(home) {
        let step = if target.blank() - laid(home) >= SIDE {
            SIDE
        } else {
            1
        };
        target = target.swap(target.blank(), target.blank() - step);
    }
    let (mut tiles, mut cells) = (target.tiles(), 0);
    for cell in 0..size.cells() {
        tiles[laid(cell)] = target.tile(laid(puzzle.home(cell)));
        cells |= 1 << laid(cell);
    }
    let subproblem = Subproblem {
        board: Board::from_tiles(tiles).expect("a puzzle has every tile"),
        target,
        detour: detour(home) as u8,
        cells,
    };
    let moves = prover.prove_subproblem(subproblem, stop)?;
    Some(
        moves
            .iter()
            .map(|direction| mirror.direction(direction))
            .collect(),
    )
}

/// A reflection, which is its own inverse.
#[derive(Clone, Copy)]
struct Mirror {
    size: Size,
    columns: bool,
    rows: bool,
}

impl Mirror {
    /// The one that takes `cell` to the bottom right quarter.
    fn of(size: Size, cell: usize) -> Mirror {
        let (x, y) = size.coordinates(cell);
        Mirror {
            size,
            columns: x < size.width / 2,
            rows: y < size.height / 2,
        }
    }

    fn cell(self, cell: usize) -> usize {
        let (Size { width, height }, (x, y)) = (self.size, self.size.coordinates(cell));
        let x = if self.columns { width - 1 - x } else { x };
        let y = if self.rows { height - 1 - y } else { y };
        y * width + x
    }

    fn direction(self, direction: Direction) -> Direction {
        let is_reflected = if direction.is_vertical() {
            self.rows
        } else {
            self.columns
        };
        if is_reflected {
            direction.opposite()
        } else {
            direction
        }
    }
}
