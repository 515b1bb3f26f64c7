//! The training boards: shuffled, mirrored, or a random walk from the goal. Half are inverted.
//!
//! People like to set mirror images of the goal, which a shuffle never makes.

use puzzle_core::direction::Direction;

use crate::slide::puzzle::Puzzle;
use crate::train::rng::Rng;
use puzzle_core::size::Size;

/// A puzzle that takes more than one move.
pub fn generate(size: Size, rng: &mut Rng) -> Puzzle {
    let (kind, inverse) = (rng.below(8), rng.below(2) == 1);
    // Large boards are mirrored more often, because there a mirror image is least like a shuffle.
    let is_mirrored = rng.below(400) < size.cells();
    loop {
        let puzzle = match kind {
            _ if is_mirrored => mirrored(size, rng),
            0..3 => shuffled(size, rng),
            _ => walked(size, (size.cells().pow(2) << kind) / 32, rng),
        };
        if puzzle.manhattan_distance() > 1 {
            return if inverse { puzzle.inverse() } else { puzzle };
        }
    }
}

/// Any solvable board.
pub fn shuffled(size: Size, rng: &mut Rng) -> Puzzle {
    let mut puzzle = Puzzle::solved(size, size.cells() - 1);
    rng.shuffle(&mut puzzle.homes);
    made_solvable(puzzle, rng)
}

/// The goal in a mirror or turned about, with a few tiles swapped.
pub fn mirrored(size: Size, rng: &mut Rng) -> Puzzle {
    let (mut puzzle, mirrors) = (Puzzle::solved(size, size.cells() - 1), rng.below(4));
    if mirrors != 0 {
        puzzle.homes.reverse();
    }
    if mirrors < 2 {
        puzzle.homes.chunks_mut(size.width).for_each(<[_]>::reverse);
    }
    for _ in 0..rng.below(size.cells() / 8 + 1) {
        swap_any(&mut puzzle, rng);
    }
    made_solvable(puzzle, rng)
}

fn swap_any(puzzle: &mut Puzzle, rng: &mut Rng) {
    let [a, b] = [(); 2].map(|()| rng.below(puzzle.homes.len()));
    puzzle.homes.swap(a, b);
}

fn made_solvable(mut puzzle: Puzzle, rng: &mut Rng) -> Puzzle {
    let size = puzzle.size;
    loop {
        let blank = (0..size.cells()).find(|&cell| puzzle.home(cell) == size.cells() - 1);
        puzzle.blank = blank.expect("the blank is somewhere");
        if puzzle.is_solvable() {
            return puzzle;
        }
        swap_any(&mut puzzle, rng);
    }
}

/// The goal after so many random moves, less those that would leave the board.
pub fn walked(size: Size, moves: usize, rng: &mut Rng) -> Puzzle {
    let mut puzzle = Puzzle::solved(size, size.cells() - 1);
    for _ in 0..moves {
        let direction = Direction::from_bits(rng.below(4));
        if size.neighbour(puzzle.blank, direction).is_some() {
            puzzle.slide(direction);
        }
    }
    puzzle
}
