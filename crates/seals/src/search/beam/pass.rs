//! One pass of beam search, at a fixed width.

use super::history::{retrace, Origin};
use super::selection::{self, kind, Candidate, Selection};
use crate::position::{zobrist_key, Cell, Direction, Iceberg, Move, Position, Seal, SealSet};
use crate::search::evaluator::network::{Hidden, Network};
use crate::search::evaluator::{debtors_after, Evaluator};
use crate::threads::SearchResult;
use crate::work::WorkCounter;

/// A pass ends after this many full layers' worth of positions without a better score.
const PATIENCE: usize = 150;

/// The bytes that a pass takes for each unit of width, apart from its history.
pub(super) const BYTES_PER_WIDTH: usize = selection::BYTES_PER_WIDTH + 2 * 27 * 4 + 32;

const WORK_PER_POSITION: u64 = 60;
const WORK_PER_MOVE: u64 = 2;
const WORK_PER_LAYER: u64 = 500;

/// What a pass is to do.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub(super) network: &'a Network,
    /// Points for each step between the transmitter and the farthest seal.
    pub(super) pull: i32,
    pub(super) width: usize,
    pub(super) bytes: usize,
    /// Makes passes of one width differ.
    pub(super) noise_seed: u64,
    /// The moves to the position from which it starts.
    pub(super) prefix: &'a [Move],
    /// The maximum length of an answer, after the prefix.
    pub(super) max_moves: usize,
}

pub(super) struct Pass<'a> {
    settings: Settings<'a>,
    position: Position<'a>,
    selection: Selection,
    /// The positions of the last layer, end to end.
    cells: Vec<Cell>,
    /// The moves that led to them; none, for the first layer.
    pub(super) picked: Vec<Candidate>,
    pub(super) history: Vec<Vec<Origin>>,
    /// The bytes left for the history.
    room: usize,
    pub(super) answer: Option<Vec<Move>>,
    pub(super) best_score: i32,
    /// The number of layers up to the position with that score, and its place in the last.
    best_place: (usize, usize),
    positions_since_best: usize,
}

impl<'a> Pass<'a> {
    pub(super) fn new(iceberg: &'a Iceberg, settings: Settings<'a>) -> Pass<'a> {
        let mut position = Position::new(iceberg);
        for &step in settings.prefix {
            position.play(step);
        }
        Pass {
            settings,
            cells: position.cells().to_vec(),
            position,
            selection: Selection::new(settings.width),
            picked: Vec::new(),
            history: Vec::new(),
            room: settings
                .bytes
                .saturating_sub(settings.width * BYTES_PER_WIDTH),
            answer: None,
            best_score: i32::MAX,
            best_place: (0, 0),
            positions_since_best: 0,
        }
    }

    pub(super) fn run<'m>(&mut self, mut counter: WorkCounter<'m>) -> SearchResult<'m> {
        while self.history.len() < self.settings.max_moves
            && self.can_continue()
            && !counter.must_stop()
        {
            self.advance(&mut counter);
        }
        SearchResult {
            is_exhaustive: !self.selection.overflowed
                && (self.cells.is_empty() || self.can_continue()),
            answer: self.answer.take(),
            counter,
        }
    }

    /// The moves from the map's own position to the one with the best score.
    pub(super) fn path_to_best(&self) -> Vec<Move> {
        let (layers, place) = self.best_place;
        [
            self.settings.prefix,
            &retrace(&self.history[..layers], place),
        ]
        .concat()
    }

    pub(super) fn can_continue(&self) -> bool {
        !self.cells.is_empty()
            && self.positions_since_best < PATIENCE * self.settings.width
            && self.room > 0
    }

    /// Looks for answers in the last layer, and makes the next.
    pub(super) fn advance(&mut self, counter: &mut WorkCounter) {
        let (seals, depth) = (self.position.cells().len(), self.history.len());
        for parent in 0..self.cells.len() / seals {
            self.position
                .set_cells(&self.cells[parent * seals..][..seals]);
            for last_slide in Direction::ALL {
                let fits = |ending: &Vec<Move>| depth + ending.len() <= self.settings.max_moves;
                if let Some(ending) = winning_moves(&self.position, last_slide).filter(fits) {
                    self.settings.max_moves = depth + ending.len() - 1;
                    let answer = [
                        self.settings.prefix,
                        &retrace(&self.history, parent),
                        &ending,
                    ]
                    .concat();
                    counter.record_answer(answer.len());
                    self.answer = Some(answer);
                }
            }
            if depth >= self.settings.max_moves || counter.must_stop() {
                return;
            }
            self.expand(parent, counter);
        }
        counter.charge(WORK_PER_LAYER);
        self.selection.pick(&mut self.picked);
        let mut cells = Vec::with_capacity(self.picked.len() * seals);
        for (place, candidate) in self.picked.iter().enumerate() {
            let mover = cells.len() + candidate.origin.step().seal.number();
            cells.extend_from_slice(&self.cells[candidate.origin.parent() * seals..][..seals]);
            cells[mover] = candidate.to;
            self.positions_since_best += 1;
            if candidate.score < self.best_score {
                self.best_score = candidate.score;
                self.best_place = (depth + 1, place);
                self.positions_since_best = 0;
            }
        }
        self.cells = cells;
        self.history.push(
            self.picked
                .iter()
                .map(|candidate| candidate.origin)
                .collect(),
        );
        self.room = self.room.saturating_sub(self.picked.len() * 4 + 64);
    }

    /// Offers the moves of the position to the selection. Returns `None` at a dead end.
    fn expand(&mut self, parent: usize, counter: &mut WorkCounter) -> Option<()> {
        counter.charge(WORK_PER_POSITION);
        let (position, selection, noise_seed) = (
            &self.position,
            &mut self.selection,
            self.settings.noise_seed | 1,
        );
        let debtors = self
            .picked
            .get(parent)
            .map_or(SealSet::NONE, |picked| picked.debtors);
        let evaluator = Evaluator::new(position, debtors, Hidden::new(self.settings.network))?;
        // A drowned seal counts as in the corner, so drowning does not pass for gathering.
        let distances = position
            .cells()
            .iter()
            .map(|cell| cell.distance(position.iceberg.transmitter));
        let pull = self.settings.pull * distances.fold(0, i32::max);

        let mut offer = |hidden: Hidden, step: Move, to: Cell, debtors: SealSet| {
            counter.charge(WORK_PER_MOVE);
            let score = hidden.score() + pull;
            if selection.wants(score) {
                let seal = step.seal;
                let (left, reached) = (
                    zobrist_key(seal, position.cell(seal)),
                    zobrist_key(seal, to),
                );
                let effect = if to == Cell::DROWNED { !left } else { reached };
                selection.add(Candidate {
                    score: score
                        + (((position.hash() ^ effect).wrapping_mul(noise_seed)) >> 61) as i32,
                    origin: Origin::new(parent, step),
                    to,
                    debtors,
                    hash: position.hash() ^ left ^ reached,
                    kind: kind(effect),
                });
            }
        };
        for direction in Direction::ALL {
            for seal in position.facing(direction) {
                let slide = position.slide(seal, direction);
                if slide.to != slide.from {
                    let owing = debtors_after(debtors, &slide);
                    offer(
                        evaluator.slide(&slide),
                        Move::new(seal, direction),
                        slide.to,
                        owing,
                    );
                }
            }
        }
        // Only a seal between two others can be in the way.
        for seal in position.sandwiched() - debtors - SealSet::DADDY {
            if let Some(drowning) = position.drowning(seal) {
                offer(evaluator.drowning(seal), drowning, Cell::DROWNED, debtors);
            }
        }
        Some(())
    }
}

/// The moves that win if Daddy is in line, his blocker is in place, and all between them can drown.
/// Scores would never lead there through a long row of seals, for each drowning looks like a loss.
fn winning_moves(position: &Position, last_slide: Direction) -> Option<Vec<Move>> {
    let blocker = position.on(position.iceberg.transmitter.step(last_slide));
    if blocker.is_empty() || position.iceberg.rook_distance(position.daddy(), last_slide) != 1 {
        return None;
    }
    let (mut steps, mut seal) = (Vec::new(), position.ahead(Seal::DADDY, last_slide));
    while seal.as_set() != blocker {
        steps.push(position.drowning(seal)?);
        seal = position.ahead(seal, last_slide);
    }
    steps.push(Move::new(Seal::DADDY, last_slide));
    Some(steps)
}
