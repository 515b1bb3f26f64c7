//! Runs the prover in step with the beam searches.
//!
//! A proof raises the lower bound by iterations of IDA*, each several times longer than the last.
//! If the beams have a shortest answer already, the longest iteration, which would find it, is
//! spared. So before each iteration the beams get a small share of the time that it will take.

use super::puzzle::Puzzle;
use crate::prove::{Grid, Library, MAX_CELLS, MAX_EASY_CELLS, Position, Search, TableSet};

/// A proof that may be long starts from the answer that this much work of the beams gives.
const FIRST_WORK: u64 = 2_000_000;

/// An iteration of fewer nodes takes too little time for a beam to save any.
const SHORT_ITERATION: f64 = 200e3;

/// The beams' work for each node of the next iteration: about a twentieth of its time.
const WORK_PER_NODE: f64 = 0.25;

impl Puzzle {
    /// The same puzzle for the prover, if it is small enough.
    pub(super) fn position(&self) -> Option<Position> {
        let grid = || Grid::new(self.size.width, self.size.height);
        let position = || Position::new(grid(), self.blank, |cell| self.home(cell));
        (self.size.cells() <= MAX_CELLS).then(position)
    }

    /// Internal: the tables that prove it, if any can.
    #[doc(hidden)]
    pub fn library(&self, set: TableSet) -> Option<Library> {
        (self.position()).map(|position| Library::new(set, position.grid, position.blank_home()))
    }
}

/// Whether beams that have done `work` have had their share before the next iteration of `proof`.
pub fn is_due(proof: &Search, work: u64) -> bool {
    let nodes = proof.expected_nodes(proof.bound + 2);
    (proof.cells() <= MAX_EASY_CELLS || work >= FIRST_WORK)
        && (nodes < SHORT_ITERATION || nodes * WORK_PER_NODE <= work as f64)
}
