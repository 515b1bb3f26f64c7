//! Proves the shortest answer to a sliding puzzle of up to 25 cells, for any goal.
//!
//! The search is IDA* with a transposition table (`search`). Its admissible heuristic is the maximum
//! over a few partitions of the tiles, chosen for each board (`heuristic`), of additive pattern
//! databases (`tables`). Building and searching run on the current [`rayon`] pool.

mod grid;
mod heuristic;
mod memory;
mod position;
mod search;
mod tables;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use puzzle_core::board::Board;
use puzzle_core::moves::Moves;

pub(crate) use self::grid::Grid;
pub use self::grid::MAX_CELLS;
pub(crate) use self::position::Position;
pub use self::search::Progress;
pub(crate) use self::search::{Outcome, Search};
pub(crate) use self::tables::Tables;
pub use self::tables::{Library, TableEvent, TableSet};

/// The small tables of boards up to this size take a few megabytes, and their proofs seconds at most.
pub const MAX_EASY_CELLS: usize = 16;

/// A shortest answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The blank's moves.
    pub moves: Moves,
    /// How many nodes were expanded to find them and to rule out fewer.
    pub nodes: u64,
}

/// An optimal solver with its pattern databases. Threads may share one.
///
/// ```
/// use puzzle_core::board::Board;
/// use puzzle_lab::fifteen::{Prover, TableSet};
///
/// let prover = Prover::build(TableSet::Small)?;
/// let board = Board::read("1 2 8 3 / 5 7 10 4 / 9 6 11 0 / 13 14 15 12".as_bytes())?;
/// assert_eq!(prover.prove(board).unwrap().moves.len(), 11);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It starts with the tables of the 15-puzzle. A [`Solver`](crate::slide::Solver) has it add those
/// of other sizes and goals, up to 16 cells, when they are first needed.
pub struct Prover {
    set: TableSet,
    /// Where further tables are saved, if anywhere.
    folder: Option<PathBuf>,
    tables: RwLock<Vec<Arc<Tables>>>,
}

const UNPOISONED: &str = "nothing panics under the lock";

impl Prover {
    /// Maps the tables from the cache folder `folder`. If they are missing or damaged, it builds
    /// them and saves them there, and tells `listen` about that.
    ///
    /// # Errors
    ///
    /// If there is too little memory; of the kind [`io::ErrorKind::InvalidInput`] if the tables'
    /// path is no regular file. A folder that cannot be written is only a [`TableEvent::NotSaved`].
    pub fn open(set: TableSet, folder: &Path, listen: impl Fn(TableEvent)) -> io::Result<Prover> {
        let prover = Prover::empty(set, Some(folder));
        prover.prepare(Library::fifteen(set), &listen)?;
        Ok(prover)
    }

    /// Maps the tables from the cache folder `folder`, checking every byte, and never writes.
    ///
    /// # Errors
    ///
    /// If they cannot be read; of the kind [`io::ErrorKind::InvalidData`] if they are damaged.
    pub fn load(set: TableSet, folder: &Path) -> io::Result<Prover> {
        let prover = Prover::empty(set, None);
        prover.add(Tables::load(Library::fifteen(set), folder)?);
        Ok(prover)
    }

    /// Builds the tables in memory, and touches no file.
    ///
    /// # Errors
    ///
    /// If there is too little memory.
    pub fn build(set: TableSet) -> io::Result<Prover> {
        let prover = Prover::empty(set, None);
        prover.prepare(Library::fifteen(set), &|_| {})?;
        Ok(prover)
    }

    /// A shortest answer for `board`, or `None` if it is unsolvable. Neither the answer nor the
    /// count of nodes depends on the number of threads.
    pub fn prove(&self, board: Board) -> Option<Proof> {
        self.prove_watched(board, |_| {})
    }

    /// Like [`Prover::prove`], and calls `watch` after every batch of nodes.
    pub fn prove_watched(&self, board: Board, watch: impl FnMut(Progress)) -> Option<Proof> {
        board.is_solvable().then(|| {
            let tiles = board.tiles();
            let home = |cell: usize| (usize::from(tiles[cell]) + 15) % 16;
            let position = Position::new(Grid::new(4, 4), board.blank(), home);
            let tables = self.tables(&position).expect("the tables were prepared");
            let mut search = Search::new(&tables, position);
            let moves = search.finish(watch).into_iter().collect();
            let nodes = search.nodes;
            Proof { moves, nodes }
        })
    }

    /// Internal: a prover that has no tables until [`Prover::prepare`] adds them.
    #[doc(hidden)]
    pub fn empty(set: TableSet, folder: Option<&Path>) -> Prover {
        Prover {
            set,
            folder: folder.map(Path::to_path_buf),
            tables: RwLock::default(),
        }
    }

    /// Internal: opens or builds the tables of `library`, unless it has them.
    #[doc(hidden)]
    pub fn prepare(&self, library: Library, listen: &dyn Fn(TableEvent)) -> io::Result<()> {
        if self.find(library).is_none() {
            self.add(match &self.folder {
                _ if library.is_tiny() => Tables::build(library, &|_| {})?,
                Some(folder) => Tables::open(library, folder, listen)?,
                None => Tables::build(library, listen)?,
            });
        }
        Ok(())
    }

    /// The tables for `position`. Those of a board that is not easy must have been prepared.
    pub(crate) fn tables(&self, position: &Position) -> Option<Arc<Tables>> {
        let library = Library::new(self.set, position.grid, position.blank_home());
        if position.grid.cells() <= MAX_EASY_CELLS {
            self.prepare(library, &|_| {}).ok()?;
        }
        self.find(library)
    }

    fn find(&self, library: Library) -> Option<Arc<Tables>> {
        let tables = self.tables.read().expect(UNPOISONED);
        tables.iter().find(|it| it.library == library).cloned()
    }

    fn add(&self, tables: Tables) {
        (self.tables.write().expect(UNPOISONED)).push(Arc::new(tables));
    }
}
