//! A board and its parity.

/// The numbers 0 to 8 in reading order, once each. The blank is 0.
pub type Tiles = [u8; 9];

/// The usual goal.
pub const GOAL: Tiles = [1, 2, 3, 4, 5, 6, 7, 8, 0];

pub fn cell(tiles: &Tiles, tile: u8) -> usize {
    tiles.iter().position(|&held| held == tile).expect("a tile")
}

/// A move keeps the parity of the inversions.
pub fn are_connected(board: &Tiles, goal: &Tiles) -> bool {
    let inversions = |tiles: Tiles| {
        let pairs = (0..9).flat_map(|i| (i..9).map(move |j| (tiles[i], tiles[j])));
        pairs.filter(|&(a, b)| a > b && b > 0).count()
    };
    inversions(*board) % 2 == inversions(*goal) % 2
}
