//! One beam search, of one width.

use super::features::{Score, Weights};
use super::hull::Hull;
use super::pool::{self, kind, Candidate, Pool};
use super::rate::Rater;
use super::trail::{retrace, Origin};
use crate::cell::{Cell, Way};
use crate::herd::{cell_hash, Herd};
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::seal::Move;
use crate::seal::{Seal, SealSet};
use crate::threads::Findings;

/// A pass ends after this many full layers' worth of positions without a better score.
const PATIENCE: usize = 150;

/// The bytes that a pass takes for each unit of width, apart from its trail.
pub(super) const BYTES_PER_WIDTH: usize = pool::BYTES_PER_WIDTH + 2 * 27 * 4 + 32;

const WORK_PER_POSITION: u64 = 50;
const WORK_PER_MOVE: u64 = 2;
const WORK_PER_LAYER: u64 = 500;

/// How a pass ranks positions.
#[derive(Clone, Copy)]
pub struct Temper {
    /// What each feature weighs.
    pub weights: Weights,
    /// Whether it works out each position's `Hull`, which takes several times as long.
    pub is_wary: bool,
}

/// What a pass is to do.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) temper: &'a Temper,
    pub(super) width: usize,
    pub(super) bytes: usize,
    /// Makes passes of one width differ.
    pub(super) salt: u64,
    /// The moves to the position from which it starts.
    pub(super) opening: &'a [Move],
    /// The most moves of an answer, after the opening.
    pub(super) most_moves: usize,
}

pub(super) struct Pass<'a> {
    plan: Plan<'a>,
    herd: Herd<'a>,
    hull: Option<Hull<'a>>,
    pool: Pool,
    /// The positions of the last layer, end to end.
    cells: Vec<Cell>,
    /// The moves that led to them; none, for the first layer.
    pub(super) picked: Vec<Candidate>,
    pub(super) trail: Vec<Vec<Origin>>,
    /// The bytes left for the trail.
    room: usize,
    pub(super) answer: Option<Vec<Move>>,
    pub(super) best_score: i32,
    /// The number of layers up to the position with that score, and its place in the last.
    best_place: (usize, usize),
    positions_since_best: usize,
}

impl<'a> Pass<'a> {
    pub(super) fn new(iceberg: &'a Iceberg, plan: Plan<'a>) -> Pass<'a> {
        let mut herd = Herd::new(iceberg);
        for &step in plan.opening {
            herd.play(step);
        }
        Pass {
            plan,
            cells: herd.cells().to_vec(),
            herd,
            hull: plan.temper.is_wary.then(|| Hull::new(iceberg)),
            pool: Pool::new(plan.width, plan.temper.weights),
            picked: Vec::new(),
            trail: Vec::new(),
            room: plan.bytes.saturating_sub(plan.width * BYTES_PER_WIDTH),
            answer: None,
            best_score: i32::MAX,
            best_place: (0, 0),
            positions_since_best: 0,
        }
    }

    pub(super) fn run<'m>(&mut self, mut meter: Meter<'m>) -> Findings<'m> {
        while self.trail.len() < self.plan.most_moves && self.goes_on() && !meter.is_spent() {
            self.advance(&mut meter);
        }
        Findings {
            saw_everything: !self.pool.overflowed && (self.cells.is_empty() || self.goes_on()),
            answer: self.answer.take(),
            meter,
        }
    }

    /// The moves from the map's own position to the one with the best score.
    pub(super) fn way_to_best(&self) -> Vec<Move> {
        let (layers, place) = self.best_place;
        [self.plan.opening, &retrace(&self.trail[..layers], place)].concat()
    }

    pub(super) fn goes_on(&self) -> bool {
        !self.cells.is_empty()
            && self.positions_since_best < PATIENCE * self.plan.width
            && self.room > 0
    }

    /// Looks for answers in the last layer, and makes the next.
    pub(super) fn advance(&mut self, meter: &mut Meter) {
        let (seals, depth) = (self.herd.cells().len(), self.trail.len());
        for parent in 0..self.cells.len() / seals {
            self.herd.arrange(&self.cells[parent * seals..][..seals]);
            for last_slide in Way::ALL {
                let fits = |ending: &Vec<Move>| depth + ending.len() <= self.plan.most_moves;
                if let Some(ending) = ending(&self.herd, last_slide).filter(fits) {
                    self.plan.most_moves = depth + ending.len() - 1;
                    let answer =
                        [self.plan.opening, &retrace(&self.trail, parent), &ending].concat();
                    meter.note_answer(answer.len());
                    self.answer = Some(answer);
                }
            }
            if depth >= self.plan.most_moves || meter.is_spent() {
                return;
            }
            self.expand(parent, meter);
        }
        meter.charge(WORK_PER_LAYER);
        self.pool.pick(&mut self.picked);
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
        self.trail.push(
            self.picked
                .iter()
                .map(|candidate| candidate.origin)
                .collect(),
        );
        self.room = self.room.saturating_sub(self.picked.len() * 4 + 64);
    }

    /// Offers the moves of the herd's position to the pool.
    fn expand(&mut self, parent: usize, meter: &mut Meter) {
        meter.charge(WORK_PER_POSITION);
        let (herd, pool, salt) = (&self.herd, &mut self.pool, self.plan.salt);
        if self
            .hull
            .as_mut()
            .map_or(false, |hull| !hull.wrap(herd, meter))
        {
            return;
        }
        let debtors = self
            .picked
            .get(parent)
            .map_or(SealSet::NONE, |picked| picked.debtors);
        let rater = match Rater::new(herd, debtors, self.hull.as_ref()) {
            Some(rater) => rater,
            None => return,
        };
        let mut position = Score {
            weights: &self.plan.temper.weights,
            points: 0,
        };
        rater.position(&mut position);

        let mut offer = |score: i32, step: Move, to: Cell, debtors: SealSet| {
            meter.charge(WORK_PER_MOVE);
            if pool.wants(score) {
                let seal = step.seal;
                let (left, reached) = (cell_hash(seal, herd.cell(seal)), cell_hash(seal, to));
                let deed = if to == Cell::GONE { !left } else { reached };
                pool.add(Candidate {
                    score: score + (((herd.fingerprint() ^ deed).wrapping_mul(salt)) >> 61) as i32,
                    origin: Origin::new(parent, step),
                    to,
                    debtors,
                    fingerprint: herd.fingerprint() ^ left ^ reached,
                    kind: kind(deed),
                    novelty: [0; 2],
                });
            }
        };
        for way in Way::ALL {
            for seal in herd.facing(way) {
                let (slide, mut score) = (herd.plan(seal, way), position);
                if slide.to != slide.from {
                    rater.slide(&slide, &mut score);
                    // A small seal owes from its slide until it stops another.
                    let owing = (debtors | seal.alone()) - slide.blocker.alone() - SealSet::DADDY;
                    offer(score.points, Move::new(seal, way), slide.to, owing);
                }
            }
        }
        // Only a seal between two others can be in the way.
        for seal in herd.sandwiched() - debtors - SealSet::DADDY {
            if let Some(drowning) = herd.drowning(seal) {
                let mut score = position;
                rater.drowning(seal, &mut score);
                offer(score.points, drowning, Cell::GONE, debtors);
            }
        }
    }
}

/// The moves that win if Daddy is in line, his blocker is in place, and all between them can drown.
/// Scores would never lead there through a long row of seals, for each drowning looks like a loss.
#[inline]
fn ending(herd: &Herd, last_slide: Way) -> Option<Vec<Move>> {
    let blocker = herd.on(herd.iceberg.transmitter.step(last_slide));
    if blocker.is_empty() || herd.iceberg.rook_by(herd.daddy(), last_slide) != 1 {
        return None;
    }
    let (mut steps, mut seal) = (Vec::new(), herd.ahead(Seal::DADDY, last_slide));
    while seal.alone() != blocker {
        steps.push(herd.drowning(seal)?);
        seal = herd.ahead(seal, last_slide);
    }
    steps.push(Move::new(Seal::DADDY, last_slide));
    Some(steps)
}
