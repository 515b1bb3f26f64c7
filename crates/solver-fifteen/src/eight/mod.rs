//! The fewest moves for a 3×3 board, proven.

mod search;
mod sweep;

pub use self::search::fewest_moves;
pub use self::sweep::fewest_moves_each;

/// The numbers 0 to 8 in reading order, once each. The blank is 0.
pub type Tiles = [u8; 9];

/// The usual goal.
pub const GOAL: Tiles = [1, 2, 3, 4, 5, 6, 7, 8, 0];

/// The cell of `tile`. Panics if it is missing.
fn cell(tiles: &Tiles, tile: u8) -> usize {
    tiles
        .iter()
        .position(|&held| held == tile)
        .expect("a board has every tile")
}

/// Whether moves lead from one to the other. A move carries a tile past no others or past two, so
/// the number of pairs that are out of order stays even, or stays odd.
fn are_connected(board: &Tiles, goal: &Tiles) -> bool {
    let disorder = |tiles: &Tiles| {
        let passed = |high| {
            (1..high)
                .filter(|&low| cell(tiles, high) < cell(tiles, low))
                .count()
        };
        (2..9).map(passed).sum::<usize>()
    };
    disorder(board) % 2 == disorder(goal) % 2
}
