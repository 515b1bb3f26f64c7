//! The boards to learn from: shuffled, mirrored or walked away from the goal, and as often seen from the goal.

use puzzle_core::direction::Direction;

use crate::slide::puzzle::Puzzle;
use crate::slide::size::Size;
use crate::train::random::Random;

/// A puzzle that takes more than one move.
pub fn generate(size: Size, random: &mut Random) -> Puzzle {
    let (kind, inverse) = (random.below(8), random.below(2) == 1);
    // The larger a mirrored board, the less it is like any that chance makes.
    let is_mirrored = random.below(400) < size.cells();
    loop {
        let puzzle = match kind {
            _ if is_mirrored => mirrored(size, random),
            0..3 => shuffled(size, random),
            _ => walked(size, (size.cells().pow(2) << kind) / 32, random),
        };
        if puzzle.distance() > 1 {
            return if inverse { puzzle.inverse() } else { puzzle };
        }
    }
}

/// Any solvable board.
pub fn shuffled(size: Size, random: &mut Random) -> Puzzle {
    let mut puzzle = Puzzle::solved(size, size.cells() - 1);
    random.shuffle(&mut puzzle.homes);
    made_solvable(puzzle, random)
}

/// The goal in a mirror or turned about, with a few tiles swapped.
pub fn mirrored(size: Size, random: &mut Random) -> Puzzle {
    let (mut puzzle, mirrors) = (Puzzle::solved(size, size.cells() - 1), random.below(4));
    if mirrors != 0 {
        puzzle.homes.reverse();
    }
    if mirrors < 2 {
        puzzle.homes.chunks_mut(size.width).for_each(<[_]>::reverse);
    }
    for _ in 0..random.below(size.cells() / 8 + 1) {
        swap_any(&mut puzzle, random);
    }
    made_solvable(puzzle, random)
}

fn swap_any(puzzle: &mut Puzzle, random: &mut Random) {
    let [a, b] = [(); 2].map(|()| random.below(puzzle.homes.len()));
    puzzle.homes.swap(a, b);
}

fn made_solvable(mut puzzle: Puzzle, random: &mut Random) -> Puzzle {
    let size = puzzle.size;
    loop {
        let blank = (0..size.cells()).find(|&cell| puzzle.home(cell) == size.cells() - 1);
        puzzle.blank = blank.expect("the blank is somewhere");
        if puzzle.is_solvable() {
            return puzzle;
        }
        swap_any(&mut puzzle, random);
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
