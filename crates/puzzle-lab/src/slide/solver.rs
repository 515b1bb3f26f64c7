//! An anytime search: a construction, and then IDA* or beam search with iterative widening.
//!
//! Each beam is twice as wide as the previous one. The sequence is fixed and a limit only cuts it
//! short, so more time never gives a longer answer. A beam that never had to drop a board is a
//! breadth-first search, and proves its answer once it has been repeated without trusting hashes.

use std::sync::Arc;

use puzzle_core::direction::Direction;

use super::beam::{BYTES_PER_STATE, Beam};
use super::layout::Layout;
use super::network::Network;
use super::puzzle::{Puzzle, reversed};
use super::simd::{Instructions, with_fastest};
use super::traversal::MAX_CELLS;
use super::weights::Weights;
use super::{construct, exact, large};
use crate::prove::Prover;
use puzzle_core::size::Size;

/// On a board with a longer side, the network's view of the whole board is worse than a local one.
const MAX_SMALL_SIDE: usize = 12;

/// The work that an effort of 1 allows for any board, and on a large one for each step of its
/// Manhattan distance.
const WORK_PER_BOARD: u64 = 30_000_000;
const WORK_PER_STEP: u64 = 800;

const FIRST_WIDTH: usize = 16;
const FIRST_ROLLING_WIDTH: usize = 2;
/// The search ends where a beam would take more memory.
const MAX_BYTES: usize = 1 << 30;

/// The best answer that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The blank's moves.
    pub moves: Vec<Direction>,
    /// No answer is shorter. If `moves` are as many, they are proven shortest.
    pub lower_bound: usize,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// No answer is shorter.
    pub lower_bound: usize,
    /// The length of the best answer so far.
    pub length: usize,
    /// The beams' work so far, in units that take about the same time on any size of board.
    pub work: u64,
}

/// Solves one board after another, and keeps what boards of one size share.
pub struct Solver<'a> {
    prover: Option<&'a Prover>,
    network: Option<Network>,
    tables: Option<large::Tables>,
}

impl<'a> Solver<'a> {
    /// Without a `prover`, small boards are searched as large ones are.
    pub fn new(prover: Option<&'a Prover>) -> Solver<'a> {
        Solver {
            prover,
            network: None,
            tables: None,
        }
    }

    /// Whether boards of this size go to the prover.
    pub fn proves(size: Size) -> bool {
        exact::fits(size)
    }

    /// The [`Progress::work`] that `--effort 1` allows. It takes a core about a second, and longer
    /// in proportion to the answer on a large board.
    pub fn work_per_effort(puzzle: &Puzzle) -> u64 {
        match is_large(puzzle.size) {
            true => WORK_PER_BOARD + WORK_PER_STEP * puzzle.manhattan_distance() as u64,
            false => WORK_PER_BOARD,
        }
    }

    /// The best answer by the time that `stop` is true, or `None` for an unsolvable puzzle. `stop` is
    /// asked often. A proof ends the search too, and so does a beam that would outgrow a gigabyte.
    pub fn solve(&mut self, puzzle: &Puzzle, stop: impl FnMut(Progress) -> bool) -> Option<Answer> {
        (puzzle.is_solvable()).then(|| with_fastest!(|cpu| self.solve_with(cpu, puzzle, stop)))
    }

    pub(super) fn solve_with(
        &mut self,
        cpu: impl Instructions,
        puzzle: &Puzzle,
        stop: impl FnMut(Progress) -> bool,
    ) -> Answer {
        let mut search = Search {
            puzzle,
            best: construct::solve(puzzle),
            lower_bound: puzzle.lower_bound(),
            work: 0,
            stop,
        };
        if !search.is_over() {
            match self.prover.filter(|_| exact::fits(puzzle.size)) {
                Some(prover) => search.prove(prover),
                None if is_large(puzzle.size) => search.roll(cpu, self.tables()),
                None => search.widen(cpu, self.network(puzzle.size)),
            };
        }
        Answer {
            moves: search.best,
            lower_bound: search.lower_bound,
        }
    }

    fn tables(&mut self) -> &large::Tables {
        (self.tables).get_or_insert_with(|| large::Tables::new(&Weights::built_in()))
    }

    fn network(&mut self, size: Size) -> &Network {
        self.network.take_if(|network| network.size() != size);
        let new = || Network::new(&Weights::built_in(), Arc::new(Layout::new(size)));
        self.network.get_or_insert_with(new)
    }
}

/// Whether boards of this size are searched by [rolling beams](large).
fn is_large(size: Size) -> bool {
    size.cells() > MAX_CELLS || size.width.max(size.height) > MAX_SMALL_SIDE
}

/// A method that returns `None` was stopped.
struct Search<'a, S> {
    puzzle: &'a Puzzle,
    best: Vec<Direction>,
    lower_bound: usize,
    work: u64,
    stop: S,
}

impl<S: FnMut(Progress) -> bool> Search<'_, S> {
    fn progress(&self) -> Progress {
        Progress {
            lower_bound: self.lower_bound,
            length: self.best.len(),
            work: self.work,
        }
    }

    fn is_over(&mut self) -> bool {
        let progress = self.progress();
        (self.stop)(progress) || self.best.len() == self.lower_bound
    }

    fn prove(&mut self, prover: &Prover) -> Option<()> {
        self.best = exact::prove(prover, self.puzzle, |bound| {
            self.lower_bound = self.lower_bound.max(bound);
            self.is_over()
        })?;
        self.lower_bound = self.best.len();
        Some(())
    }

    /// A beam makes most of its mistakes far from its goal, so the beams start at each end in turn.
    fn widen(&mut self, cpu: impl Instructions, network: &Network) -> Option<()> {
        let ends = [self.puzzle.clone(), self.puzzle.inverse()];
        let (mut width, mut is_proving) = (FIRST_WIDTH, false);
        for (end, puzzle) in ends.iter().enumerate().cycle() {
            if width * BYTES_PER_STATE > MAX_BYTES {
                break;
            }
            let mut beam = Beam::new(network, puzzle, width);
            if is_proving {
                beam.keep_duplicates();
            }
            if let Some(moves) = self.pass(cpu, &mut beam, width)? {
                self.best = if end == 0 { moves } else { reversed(&moves) };
            }
            if beam.is_exhaustive && is_proving {
                self.lower_bound = self.best.len();
            }
            (!self.is_over()).then_some(())?;
            is_proving |= beam.is_exhaustive;
            width *= 2;
        }
        Some(())
    }

    /// The same for a large board, with rolling beams.
    fn roll(&mut self, cpu: impl Instructions, tables: &large::Tables) -> Option<()> {
        let ends = [self.puzzle.clone(), self.puzzle.inverse()];
        let mut width = FIRST_ROLLING_WIDTH;
        for (end, puzzle) in ends.iter().enumerate().cycle() {
            if width * large::BYTES_PER_STATE > MAX_BYTES {
                break;
            }
            let (to_beat, mut is_over) = (self.best.len(), false);
            let report = &mut |work| {
                self.work += work;
                is_over = self.is_over();
                is_over
            };
            let mut budget = large::Budget { to_beat, report };
            if let Some(moves) = large::pass(cpu, tables, puzzle, width, &mut budget) {
                self.best = if end == 0 { moves } else { reversed(&moves) };
            }
            (!is_over && !self.is_over()).then_some(())?;
            width *= 2;
        }
        Some(())
    }

    /// A better answer, if the beam finds one.
    fn pass(
        &mut self,
        cpu: impl Instructions,
        beam: &mut Beam,
        width: usize,
    ) -> Option<Option<Vec<Direction>>> {
        while beam.tree.width > 0 {
            beam.expand(cpu, self.best.len());
            self.work += (beam.tree.width * self.puzzle.size.cells()) as u64;
            if let Some(moves) = beam.answer() {
                return Some(Some(moves));
            }
            (!self.is_over()).then_some(())?;
            let left = self.best.len().saturating_sub(beam.depth());
            let width = match beam.is_exhaustive {
                true => width,
                false => tapered(width, left, self.best.len()),
            };
            beam.select(width, |_| {});
        }
        Some(None)
    }
}

/// The heuristic is more accurate near the goal, so a beam narrows over the last two thirds of its
/// depth.
fn tapered(width: usize, left: usize, length: usize) -> usize {
    let share = width as u64 * 3 * left as u64 / (2 * length as u64);
    (share as usize).clamp(FIRST_WIDTH, width)
}
