//! Proves the shortest answer to a 15-puzzle.
//!
//! The search is IDA* with additive pattern databases. Its admissible heuristic is the maximum of
//! two look-ups, for the board and for its reflection in the main diagonal. Building and searching
//! run on the current [`rayon`] pool, and their results do not depend on the number of threads.
//!
//! The module `tables` builds and stores the databases, and `search` is the batched, parallel IDA*.
//!
//! ```
//! use puzzle_core::board::Board;
//! use puzzle_lab::fifteen::{Prover, TableSet};
//!
//! let prover = Prover::build(TableSet::Small)?;
//! let board = Board::read("1 2 8 3 / 5 7 10 4 / 9 6 11 0 / 13 14 15 12".as_bytes())?;
//! assert_eq!(prover.prove(board).unwrap().moves.len(), 11);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod search;
mod tables;

use std::io;
use std::path::Path;

use puzzle_core::board::Board;
use puzzle_core::moves::Moves;

pub(crate) use self::search::subproblem::Subproblem;
pub use self::search::{Progress, Proof};
pub use self::tables::TableSet;
pub use self::tables::cache::TableEvent;
use self::tables::{Tables, cache};

/// An optimal solver with its pattern databases. Threads may share one.
pub struct Prover(Tables);

impl Prover {
    /// Maps the tables from the cache folder `folder`. If they are missing or damaged, it builds
    /// them and saves them there, and tells `listen` about that.
    ///
    /// # Errors
    ///
    /// If the tables' memory cannot be mapped; of the kind [`io::ErrorKind::InvalidInput`] if their
    /// path is no regular file. A folder that cannot be written is only a [`TableEvent::NotSaved`].
    pub fn open(set: TableSet, folder: &Path, listen: impl Fn(TableEvent)) -> io::Result<Prover> {
        cache::open(set, folder, &listen).map(Prover)
    }

    /// Maps the tables from the cache folder `folder`, checking every byte, and never writes.
    ///
    /// # Errors
    ///
    /// If they cannot be read; of the kind [`io::ErrorKind::InvalidData`] if they are damaged.
    pub fn load(set: TableSet, folder: &Path) -> io::Result<Prover> {
        cache::load(set, folder).map(Prover)
    }

    /// Builds the tables in memory, and touches no file.
    ///
    /// # Errors
    ///
    /// If the tables' memory cannot be mapped.
    pub fn build(set: TableSet) -> io::Result<Prover> {
        cache::build(set, &|_| {}).map(Prover)
    }

    /// A shortest answer for `board`, or `None` if it is unsolvable.
    pub fn prove(&self, board: Board) -> Option<Proof> {
        self.prove_watched(board, |_| {})
    }

    /// Like [`Prover::prove`], and calls `watch` after every batch of nodes.
    pub fn prove_watched(&self, board: Board, watch: impl FnMut(Progress)) -> Option<Proof> {
        (board.is_solvable()).then(|| search::prove(&self.0, board, watch))
    }

    pub(crate) fn prove_subproblem(
        &self,
        subproblem: Subproblem,
        stop: impl FnMut(usize) -> bool,
    ) -> Option<Moves> {
        search::subproblem::run(&self.0, subproblem, stop)
    }
}
