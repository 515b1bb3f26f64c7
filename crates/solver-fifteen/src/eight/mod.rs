//! The fewest moves for a 3×3 board, proven.

mod bfs;
mod board;
mod ida_star;

pub use self::bfs::fewest_moves_each;
pub use self::board::{Tiles, GOAL};
pub use self::ida_star::fewest_moves;
