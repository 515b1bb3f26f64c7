//! The kinds of generated board, and the shrinking of a board.

use itertools::Itertools;

use super::board::{Board, SIDE};
use crate::Rng;
use crate::rules::Kind;

pub(super) const KINDS: &[Kind<Board>] = &[
    Kind::new(
        "random",
        "any solvable board, each as likely as any other",
        Board::random,
    ),
    Kind::new("near", "0 to 12 moves from the goal", |rng| {
        walk(rng, 0, 12)
    }),
    Kind::new("scrambled", "20 to 60 random moves from the goal", |rng| {
        walk(rng, 20, 60)
    }),
    Kind::new(
        "last-rows",
        "the top half is solved, which leaves the awkward end",
        last_rows,
    ),
    Kind::new(
        "swaps",
        "two pairs of tiles swapped: it looks near the goal, and is not",
        swaps,
    ),
    Kind::new("far", "nearly every tile far from home", far),
];

fn walk(rng: &mut Rng, min: usize, max: usize) -> Board {
    let moves = rng.within(min..=max);
    Board::scrambled(rng, moves)
}

fn last_rows(rng: &mut Rng) -> Board {
    let mut tiles = Board::GOAL.tiles();
    loop {
        rng.shuffle(&mut tiles[8..]);
        if let Some(board) = Board::new(tiles).filter(Board::is_solvable) {
            return board;
        }
    }
}

fn swaps(rng: &mut Rng) -> Board {
    let mut tiles = (1..16).collect_vec();
    rng.shuffle(&mut tiles);
    rotate(rotate(Board::GOAL, &tiles[..2]), &tiles[2..4])
}

fn far(rng: &mut Rng) -> Board {
    let mut board = Board::random(rng);
    let mut tiles = (1..16).collect_vec();
    for _ in 0..300 {
        rng.shuffle(&mut tiles);
        board = std::cmp::max_by_key(board, rotate(board, &tiles[..3]), manhattan);
    }
    board
}

/// Solvable boards that are nearer to the goal, the nearest first.
pub(super) fn shrink(board: Board) -> impl Iterator<Item = Board> {
    let near_goal = Board::GOAL
        .neighbours()
        .flat_map(|next| next.neighbours().chain([next]));
    let home = move |tile| {
        let (column, row) = Board::GOAL.place_of(tile);
        board.tiles()[row * SIDE + column]
    };
    // A rotation of three tiles keeps the parity. Each of these takes its first tile home.
    let rotations = board
        .misplaced()
        .cartesian_product(1..16)
        .map(|(tile, third)| [tile, home(tile), third]);
    let rotated = rotations
        .filter(|tiles| tiles.iter().all_unique() && tiles[1] != 0)
        .map(|tiles| rotate(board, &tiles));
    let candidates = near_goal.chain(board.neighbours()).chain(rotated).unique();
    candidates
        .filter(|next| manhattan(next) < manhattan(&board))
        .sorted_by_key(manhattan)
}

/// Puts each of `tiles` where the next one was, and the last where the first was.
fn rotate(board: Board, tiles: &[u8]) -> Board {
    let replacement = |held| match tiles.iter().position(|&tile| tile == held) {
        Some(index) => tiles[(index + tiles.len() - 1) % tiles.len()],
        None => held,
    };
    Board::new(board.tiles().map(replacement)).expect("a rotation loses no tile")
}

/// The Manhattan distance from the goal.
fn manhattan(board: &Board) -> usize {
    let places = (1..16).map(|tile| (board.place_of(tile), Board::GOAL.place_of(tile)));
    places
        .map(|(at, home)| at.0.abs_diff(home.0) + at.1.abs_diff(home.1))
        .sum()
}
