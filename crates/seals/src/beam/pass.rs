//! One beam search, of one width.

use puzzle_core::direction::Direction;

use super::pool::{self, kind, Candidate, Pool};
use super::rate::Rater;
use super::trail::{retrace, Link};
use crate::answer::Step;
use crate::cell::{members, only, Cell, SealSet, DADDY, HORIZONTAL, VERTICAL};
use crate::herd::{cell_hash, Herd};
use crate::iceberg::Iceberg;
use crate::meter::Meter;
use crate::threads::Findings;

/// A pass ends after this many full layers' worth of positions without a better score.
const PATIENCE: usize = 150;

/// The bytes that a pass takes for each unit of width, apart from its trail.
pub(super) const BYTES_PER_WIDTH: usize = pool::BYTES_PER_WIDTH + 2 * 27 * 4 + 32;

const WORK_PER_POSITION: u64 = 50;
const WORK_PER_MOVE: u64 = 2;
const WORK_PER_LAYER: u64 = 500;

pub(super) struct Pass<'a> {
    herd: Herd<'a>,
    pool: Pool,
    width: usize,
    /// Makes passes of one width differ.
    salt: u64,
    thrifty: bool,
    /// The positions of the last layer, end to end.
    cells: Vec<Cell>,
    /// The moves that led to them; none, for the first layer.
    pub(super) picked: Vec<Candidate>,
    pub(super) trail: Vec<Vec<Link>>,
    /// The bytes left for the trail.
    room: usize,
    most_moves: usize,
    pub(super) answer: Option<Vec<Step>>,
    best_score: i32,
    positions_since_best: usize,
}

impl<'a> Pass<'a> {
    /// A `thrifty` pass values reserves over progress, which makes answers longer but likelier.
    pub(super) fn new(
        iceberg: &'a Iceberg,
        width: usize,
        bytes: usize,
        salt: u64,
        thrifty: bool,
    ) -> Pass<'a> {
        let herd = Herd::new(iceberg);
        Pass {
            cells: herd.cells().to_vec(),
            herd,
            pool: Pool::new(width),
            width,
            salt,
            thrifty,
            picked: Vec::new(),
            trail: Vec::new(),
            room: bytes.saturating_sub(width * BYTES_PER_WIDTH),
            most_moves: usize::MAX,
            answer: None,
            best_score: i32::MAX,
            positions_since_best: 0,
        }
    }

    /// Looks for an answer of at most `most_moves`.
    pub(super) fn run(mut self, most_moves: usize, mut meter: Meter) -> Findings {
        self.most_moves = most_moves;
        while self.trail.len() < self.most_moves && self.goes_on() && !meter.is_spent() {
            self.advance(&mut meter);
        }
        Findings {
            saw_everything: !self.pool.overflowed && (self.cells.is_empty() || self.goes_on()),
            answer: self.answer,
            meter,
        }
    }

    pub(super) fn goes_on(&self) -> bool {
        !self.cells.is_empty() && self.positions_since_best < PATIENCE * self.width && self.room > 0
    }

    /// Looks for answers in the last layer, and makes the next.
    pub(super) fn advance(&mut self, meter: &mut Meter) {
        let (seals, depth) = (self.herd.cells().len(), self.trail.len());
        for parent in 0..self.cells.len() / seals {
            self.herd.arrange(&self.cells[parent * seals..][..seals]);
            for &last_slide in &Direction::ALL {
                let fits = |ending: &Vec<Step>| depth + ending.len() <= self.most_moves;
                if let Some(ending) = ending(&self.herd, last_slide).filter(fits) {
                    self.most_moves = depth + ending.len() - 1;
                    self.answer = Some([retrace(&self.trail, parent), ending].concat());
                }
            }
            if depth >= self.most_moves || meter.is_spent() {
                return;
            }
            self.expand(parent, meter);
        }
        meter.charge(WORK_PER_LAYER);
        self.pool.pick(&mut self.picked);
        let mut cells = Vec::with_capacity(self.picked.len() * seals);
        for candidate in &self.picked {
            let mover = cells.len() + candidate.link.step().0;
            cells.extend_from_slice(&self.cells[candidate.link.parent() * seals..][..seals]);
            cells[mover] = candidate.to;
            self.positions_since_best += 1;
            if candidate.score < self.best_score {
                self.best_score = candidate.score;
                self.positions_since_best = 0;
            }
        }
        self.cells = cells;
        self.trail
            .push(self.picked.iter().map(|candidate| candidate.link).collect());
        self.room = self.room.saturating_sub(self.picked.len() * 4 + 64);
    }

    /// Offers the moves of the herd's position to the pool.
    fn expand(&mut self, parent: usize, meter: &mut Meter) {
        meter.charge(WORK_PER_POSITION);
        let (herd, pool, salt) = (&self.herd, &mut self.pool, self.salt);
        let debtors = self.picked.get(parent).map_or(0, |picked| picked.debtors);
        let rater = match Rater::new(herd, debtors) {
            Some(rater) => rater,
            None => return,
        };
        let (mut progress, mut reserves, mut position) = (0, 0, 0);
        rater.progress(&mut progress);
        rater.reserves(&mut reserves);
        rater.debts(&mut position);
        position += match self.thrifty {
            true => progress * 5 / 8 + reserves * 5 / 2,
            false => progress + reserves,
        };

        let mut offer = |score: i32, (seal, direction): Step, to: Cell, debtors: SealSet| {
            meter.charge(WORK_PER_MOVE);
            if pool.wants(score) {
                let (left, reached) = (cell_hash(seal, herd.cell(seal)), cell_hash(seal, to));
                let deed = if to == Cell::GONE { !left } else { reached };
                pool.add(Candidate {
                    score: score + (((herd.fingerprint() ^ deed).wrapping_mul(salt)) >> 61) as i32,
                    link: Link::new(parent, seal, direction),
                    to,
                    debtors,
                    fingerprint: herd.fingerprint() ^ left ^ reached,
                    kind: kind(deed),
                    novelty: [0; 2],
                });
            }
        };
        for &direction in &Direction::ALL {
            for seal in members(herd.facing(direction)) {
                let (slide, mut score) = (herd.plan(seal, direction), position);
                if slide.to != slide.from {
                    rater.slide(&slide, &mut score);
                    // A small seal owes from its slide until it stops another.
                    let owing = (debtors | only(seal)) & !(only(slide.blocker) | only(DADDY));
                    offer(score, (seal, direction), slide.to, owing);
                }
            }
        }
        // Only a seal between two others can be in the way.
        let in_the_way = herd.sandwiched(VERTICAL) | herd.sandwiched(HORIZONTAL);
        for seal in members(in_the_way & !(debtors | only(DADDY))) {
            if let Some(direction) = herd.way_to_sea(seal) {
                let mut score = position;
                rater.drowning(seal, &mut score);
                offer(score, (seal, direction), Cell::GONE, debtors);
            }
        }
    }
}

/// The moves that win if Daddy is in line, his blocker is in place, and all between them can drown.
/// Scores would never lead there through a long row of seals, for each drowning looks like a loss.
#[inline]
fn ending(herd: &Herd, last_slide: Direction) -> Option<Vec<Step>> {
    let blocker = herd.on(herd.iceberg.transmitter.step(last_slide));
    if blocker == 0 || herd.iceberg.rook_by(herd.cell(DADDY), last_slide) != 1 {
        return None;
    }
    let (mut steps, mut seal) = (Vec::new(), herd.ahead(DADDY, last_slide));
    while only(seal) != blocker {
        steps.push((seal, herd.way_to_sea(seal)?));
        seal = herd.ahead(seal, last_slide);
    }
    steps.push((DADDY, last_slide));
    Some(steps)
}
