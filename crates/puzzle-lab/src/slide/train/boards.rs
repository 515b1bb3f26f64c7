//! The boards to learn from: shuffled or walked away from the goal, and as often seen from the goal.

use puzzle_core::direction::Direction;

use crate::learn::Random;
use crate::slide::puzzle::Puzzle;
use crate::slide::size::Size;

/// A puzzle that takes more than one move.
pub fn generate(size: Size, random: &mut Random) -> Puzzle {
    let (kind, inverse) = (random.below(8), random.below(2) == 1);
    loop {
        let puzzle = match kind {
            0..3 => shuffled(size, random),
            _ => walked(size, (size.cells().pow(2) << kind) / 32, random),
        };
        if puzzle.distance() > 1 {
            return if inverse { puzzle.inverse() } else { puzzle };
        }
    }
}

/// Any solvable board, each as likely as the next.
pub fn shuffled(size: Size, random: &mut Random) -> Puzzle {
    let mut puzzle = Puzzle::solved(size, size.cells() - 1);
    loop {
        random.shuffle(&mut puzzle.homes);
        let blank = (0..size.cells()).find(|&cell| puzzle.home(cell) == size.cells() - 1);
        puzzle.blank = blank.expect("the blank is somewhere");
        if puzzle.is_solvable() {
            return puzzle;
        }
    }
}

/// The goal after so many random moves, less those that would leave the board.
pub fn walked(size: Size, moves: usize, random: &mut Random) -> Puzzle {
    let mut puzzle = Puzzle::solved(size, size.cells() - 1);
    for _ in 0..moves {
        let way = Direction::from_bits(random.below(4));
        if size.neighbour(puzzle.blank, way).is_some() {
            puzzle.slide(way);
        }
    }
    puzzle
}
