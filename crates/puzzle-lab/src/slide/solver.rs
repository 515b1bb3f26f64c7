//! An anytime search: a construction, and then beam search with iterative widening, in step with IDA*.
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
use crate::prove::{self, Outcome, Prover};
use puzzle_core::size::Size;

/// On a board with a longer side, the network's view of the whole board is worse than a local one.
const MAX_SMALL_SIDE: usize = 12;

/// The work that an effort of 1 allows for any board. A large one gets more for each step of its
/// Manhattan distance, and for each cell that so many steps can disturb.
const WORK_PER_BOARD: u64 = 30_000_000;
const WORK_PER_STEP: u64 = 750;
const WORK_PER_CELL: u64 = 3_000;

const FIRST_WIDTH: usize = 16;
/// A narrower rolling beam stalls so often that it can be slower.
const FIRST_ROLLING_WIDTH: usize = 4;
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
    /// Why the search ended, if that was neither a proof nor the caller's wish.
    pub ended_early: Option<&'static str>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// No answer is shorter.
    pub lower_bound: usize,
    /// The length of the best answer so far.
    pub length: usize,
    /// The beams' work so far, in units that take about the same time on any size of board. It stays
    /// 0 on a board that is being proven, so a limit on it does not cut a proof short.
    pub work: u64,
    /// The nodes that the prover has expanded.
    pub nodes: u64,
    /// A rough estimate of the nodes that it still needs, if no shorter answer turns up.
    pub remaining_nodes: f64,
}

/// Solves one board after another, and keeps what boards of one size share.
pub struct Solver<'a> {
    prover: Option<&'a Prover>,
    network: Option<Network>,
    tables: Option<large::Tables>,
}

impl<'a> Solver<'a> {
    /// With a `prover`, boards of up to 16 cells are searched until they are proven.
    pub fn new(prover: Option<&'a Prover>) -> Solver<'a> {
        Solver {
            prover,
            network: None,
            tables: None,
        }
    }

    /// The [`Progress::work`] that `--effort 1` allows. It takes a core about a second, and longer
    /// in proportion to the answer on a large board.
    pub fn work_per_effort(puzzle: &Puzzle) -> u64 {
        let steps = puzzle.manhattan_distance() as u64;
        let cells = steps.min(puzzle.size.cells() as u64);
        match is_large(puzzle.size) {
            true => WORK_PER_BOARD + WORK_PER_STEP * steps + WORK_PER_CELL * cells,
            false => WORK_PER_BOARD,
        }
    }

    /// The best answer by the time that `stop` is true, or `None` for an unsolvable puzzle. `stop` is
    /// asked often. A proof ends the search too, and so does a beam that would outgrow a gigabyte.
    pub fn solve(
        &mut self,
        puzzle: &Puzzle,
        mut stop: impl FnMut(Progress) -> bool,
    ) -> Option<Answer> {
        self.solve_until(puzzle, &mut stop)
    }

    /// Without a type parameter, the searches are compiled once and not for every caller.
    fn solve_until(&mut self, puzzle: &Puzzle, stop: Stop) -> Option<Answer> {
        (puzzle.is_solvable()).then(|| with_fastest!(|cpu| self.solve_with(cpu, puzzle, stop)))
    }

    pub(super) fn solve_with(
        &mut self,
        cpu: impl Instructions,
        puzzle: &Puzzle,
        stop: Stop,
    ) -> Answer {
        let position = puzzle.position();
        let tables = position.and_then(|position| self.prover?.tables(&position));
        let proof = (tables.as_deref().zip(position))
            .map(|(tables, root)| prove::Search::new(tables, root));
        let mut search = Search {
            puzzle,
            best: construct::solve(puzzle),
            lower_bound: puzzle.lower_bound(),
            work: 0,
            nodes: 0,
            remaining_nodes: 0.0,
            has_prover: proof.is_some(),
            proof,
            stop,
        };
        // Easy proofs need no beam, and so no network.
        let beams_ran_out = !search.is_over()
            && search.prove(exact::is_due).is_some()
            && match is_large(puzzle.size) {
                true => search.roll(cpu, self.tables()).is_some(),
                false => search.widen(cpu, self.network(puzzle.size)).is_some(),
            }
            && search.prove(|_, _| true).is_some();
        Answer {
            moves: search.best,
            lower_bound: search.lower_bound,
            ended_early: beams_ran_out.then_some("a wider beam would take more than 1 GB"),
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

type Stop<'a> = &'a mut dyn FnMut(Progress) -> bool;

/// A method returns `None` once the search is over: it was stopped, or has a proof.
struct Search<'a> {
    puzzle: &'a Puzzle,
    best: Vec<Direction>,
    lower_bound: usize,
    work: u64,
    /// It is taken out while it runs.
    proof: Option<prove::Search<'a>>,
    has_prover: bool,
    nodes: u64,
    /// While the proof runs.
    remaining_nodes: f64,
    stop: Stop<'a>,
}

impl Search<'_> {
    fn progress(&self) -> Progress {
        Progress {
            lower_bound: self.lower_bound,
            length: self.best.len(),
            work: if self.has_prover { 0 } else { self.work },
            nodes: self.nodes,
            remaining_nodes: match &self.proof {
                Some(proof) => proof.expected_nodes(self.best.len()),
                None => self.remaining_nodes,
            },
        }
    }

    fn is_over(&mut self) -> bool {
        let progress = self.progress();
        (self.stop)(progress) || self.best.len() == self.lower_bound
    }

    /// Runs the prover's iterations, if there is a prover, while they are due after the beams' work.
    fn prove(&mut self, is_due: fn(&prove::Search, u64) -> bool) -> Option<()> {
        while let Some(mut proof) = self.proof.take_if(|proof| is_due(proof, self.work)) {
            let (before, expected) = (proof.nodes, proof.expected_nodes(self.best.len()));
            let outcome = proof.deepen(self.best.len(), &mut |progress| {
                let done = progress.nodes as f64;
                self.lower_bound = self.lower_bound.max(progress.bound);
                self.nodes = before + progress.nodes;
                // An iteration that has outrun its estimate is taken to be near its end.
                self.remaining_nodes = (expected - done).max(done / 10.0);
                self.is_over()
            });
            self.lower_bound = self.lower_bound.max(proof.bound);
            match outcome {
                Outcome::Found(moves) => self.best = moves,
                Outcome::Refuted => self.proof = Some(proof),
                Outcome::Stopped => return None,
            }
            (!self.is_over()).then_some(())?;
        }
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
            drop(beam);
            self.prove(exact::is_due)?;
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
