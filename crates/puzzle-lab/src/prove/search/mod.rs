//! IDA* (iterative-deepening A*), which uses its short iterations to prepare for the long ones.
//!
//! Each iteration is several times larger than the one before, so nearly all the time goes to the
//! last. The earlier ones sample their nodes, and the samples choose the partitions for the next.
//! Where the tables allow, they also race a search from the board against one from the goal, whose
//! trees can differ tenfold, and only the smaller one goes on.
//!
//! The two directions do not meet. A bidirectional search in the manner of BAE* expanded more nodes
//! here than the smaller direction alone, for the databases are nearly exact close to the root.
//! Choosing the partitions or the direction anew for each subtree saved only a tenth of the nodes.

mod automaton;
mod batch;
mod expand;
mod iteration;
mod lookups;
mod node;
mod shard;
mod transposition;

use itertools::Itertools;
use puzzle_core::direction::Direction;

use self::iteration::{Iteration, Plan};
use self::node::{Path, Successors};
use self::transposition::Buckets;
use super::heuristic::{Catalogue, Heuristic, select};
use super::position::Position;
use super::tables::Tables;

/// An iteration is seldom more than this many times larger than the one before.
const MAX_GROWTH: u64 = 8;

/// Fewer samples than this choose worse partitions than the root alone does.
const MIN_SAMPLES: usize = 16;

/// The race between the two directions goes on while an iteration of the slower one is no more than
/// this share of the work that is left.
const RACE_SHARE: f64 = 0.03;

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The length now being tried. No shorter answer exists.
    pub bound: usize,
    /// The nodes expanded for this bound so far.
    pub nodes: u64,
    /// An estimate of the number of nodes needed to refute this bound.
    pub expected_nodes: u64,
}

/// How the search of one bound ended.
pub enum Outcome {
    /// These are a shortest answer.
    Found(Vec<Direction>),
    Refuted,
    Stopped,
}

/// A search that goes on by one bound at a time.
pub struct Search<'a> {
    tables: &'a Tables,
    /// The one with the smallest last iteration comes first.
    directions: Vec<OneWay<'a>>,
    /// The next length to try. No shorter answer exists.
    pub bound: usize,
    /// The nodes of all iterations that have ended.
    pub nodes: u64,
}

impl<'a> Search<'a> {
    pub fn new(tables: &'a Tables, root: Position) -> Search<'a> {
        let mut directions = vec![OneWay::new(tables, root, false)];
        if tables.library.serves(root.grid, root.blank) {
            directions.push(OneWay::new(tables, root.inverse(), true));
        }
        let heuristics = directions
            .iter()
            .flat_map(|it| it.catalogue.heuristics(&[]));
        Search {
            tables,
            bound: heuristics.max().unwrap_or(0).into(),
            directions,
            nodes: 0,
        }
    }

    pub fn cells(&self) -> usize {
        self.tables.library.grid.cells()
    }

    /// About how many nodes it takes to refute every bound from the next up to below `length`.
    pub fn expected_nodes(&self, length: usize) -> f64 {
        let [earlier, _, last] = self.directions[0].sizes.map(|size| size.max(1) as f64);
        let growth = (last / earlier).sqrt().clamp(2.0, MAX_GROWTH as f64);
        let sizes = std::iter::successors(Some(last * growth), |size| Some(size * growth));
        sizes.take(length.saturating_sub(self.bound) / 2).sum()
    }

    /// Tries the next bound, unless `stop` is true first. `best` is the length of a known answer.
    pub fn deepen(&mut self, best: usize, stop: &mut dyn FnMut(Progress) -> bool) -> Outcome {
        let (bound, nodes_before) = (self.bound, self.nodes);
        if let [_, slower] = &self.directions[..]
            && slower.sizes[2] >= slower.telling_size()
            && (MAX_GROWTH * slower.sizes[2]) as f64 > RACE_SHARE * self.expected_nodes(best)
        {
            self.directions.truncate(1);
        }
        let expected_nodes = self.expected_nodes(bound + 2) as u64 * self.directions.len() as u64;
        for direction in &mut self.directions {
            let done = self.nodes - nodes_before;
            let mut stop = |nodes| {
                let nodes = done + nodes;
                stop(Progress {
                    bound,
                    nodes,
                    expected_nodes,
                })
            };
            let Some(answer) = direction.iterate(bound, &mut stop) else {
                return Outcome::Stopped;
            };
            self.nodes += direction.sizes[2];
            if let Some(path) = answer {
                let (root, is_backward) = (direction.catalogue.root, direction.is_backward);
                let moves = self.complete(root, path);
                return Outcome::Found(match is_backward {
                    true => moves.iter().rev().map(|it| it.opposite()).collect(),
                    false => moves,
                });
            }
        }
        self.directions.sort_by_key(|it| it.sizes[2]);
        // Every move changes the blank's colour on a chessboard, so lengths go in twos.
        self.bound += 2;
        Outcome::Refuted
    }

    /// Searches until it has a shortest answer.
    pub fn finish(&mut self, mut watch: impl FnMut(Progress)) -> Vec<Direction> {
        let mut never = |progress| {
            watch(progress);
            false
        };
        loop {
            if let Outcome::Found(moves) = self.deepen(self.bound, &mut never) {
                return moves;
            }
        }
    }

    /// The answer that starts with `path`. The moves that a path leaves out are found again.
    fn complete(&mut self, mut position: Position, path: Path) -> Vec<Direction> {
        let mut moves = path.moves();
        moves
            .iter()
            .for_each(|&direction| position.slide(direction));
        if moves.len() < self.bound {
            let mut rest = Search::new(self.tables, position);
            moves.extend(rest.finish(|_| {}));
            self.nodes += rest.nodes;
        }
        assert_eq!(moves.len(), self.bound, "the answer is a shortest one");
        moves
    }
}

/// The search in one direction, and what its iterations hand on to each other.
struct OneWay<'a> {
    is_backward: bool,
    catalogue: Catalogue<'a>,
    successors: Successors,
    /// The partitions of `heuristic`.
    chosen: Vec<usize>,
    heuristic: Heuristic<'a>,
    buckets: Buckets,
    samples: Vec<Path>,
    /// The nodes of the last three iterations, the latest last.
    sizes: [u64; 3],
}

impl<'a> OneWay<'a> {
    fn new(tables: &'a Tables, root: Position, is_backward: bool) -> OneWay<'a> {
        let catalogue = Catalogue::new(tables, root);
        let all = (0..catalogue.partitions.len()).collect_vec();
        let chosen = select(&catalogue, &all, &[Vec::new()]);
        OneWay {
            is_backward,
            successors: Successors::new(&root),
            heuristic: Heuristic::new(&catalogue, &chosen),
            catalogue,
            chosen,
            buckets: Buckets::new(root.grid),
            samples: Vec::new(),
            sizes: [0; 3],
        }
    }

    /// The size from which an iteration predicts the later ones. If there are partitions to choose
    /// from, that is only once samples have chosen them.
    fn telling_size(&self) -> u64 {
        match self.chosen.len() < self.catalogue.partitions.len() {
            true => 1 << 17,
            false => 30,
        }
    }

    /// The start of an answer, if `bound` allows one; or `None` if it was stopped.
    fn iterate(&mut self, bound: usize, stop: &mut dyn FnMut(u64) -> bool) -> Option<Option<Path>> {
        if self.samples.len() >= MIN_SAMPLES && self.chosen.len() < self.catalogue.partitions.len()
        {
            let samples = self.samples.iter().map(|path| path.moves()).collect_vec();
            self.chosen = select(&self.catalogue, &self.chosen, &samples);
            self.heuristic = Heuristic::new(&self.catalogue, &self.chosen);
        }
        let iteration = Iteration {
            root: &self.catalogue.root,
            successors: &self.successors,
            heuristic: &self.heuristic,
            bound,
            plan: Plan::new(self.catalogue.root.grid, MAX_GROWTH * self.sizes[2]),
        };
        let report = iteration.run(&mut self.buckets, stop)?;
        self.sizes = [self.sizes[1], self.sizes[2], report.nodes];
        self.samples = report.samples;
        Some(report.answer)
    }
}
