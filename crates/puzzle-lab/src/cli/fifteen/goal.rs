//! The two usual goals. Half a turn, with tile `t` renamed `16 - t`, makes either into the other.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;
use puzzle_core::moves::Moves;

use crate::cli::boards::Entry;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Goal {
    /// 1 to 15, then the blank
    #[default]
    BlankLast,
    /// The blank, then 1 to 15, as in Korf's paper
    BlankFirst,
}

impl Goal {
    /// The board that stands to the prover's goal as the 4×4 `entry` does to this one.
    pub fn turn(self, entry: &Entry) -> Board {
        let tiles = std::array::from_fn(|cell| match self {
            Goal::BlankLast => entry.tiles[cell] as u8,
            Goal::BlankFirst => (16 - entry.tiles[15 - cell] as u8) % 16,
        });
        Board::from_tiles(tiles).expect("an entry has every tile")
    }

    /// The moves for an entry, from those for its turned board.
    pub fn turn_back(self, moves: &Moves) -> Moves {
        match self {
            Goal::BlankLast => moves.clone(),
            Goal::BlankFirst => moves.iter().map(Direction::opposite).collect(),
        }
    }

    /// The goals differ in parity, so a board that cannot reach one can reach the other.
    pub fn alternative(self) -> &'static str {
        match self {
            Goal::BlankLast => "it is solvable with --goal blank-first",
            Goal::BlankFirst => "it is solvable with --goal blank-last",
        }
    }
}
