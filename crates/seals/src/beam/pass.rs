//! One beam search, of one width.

use puzzle_core::direction::Direction;

use super::pool::{self, kind, Candidate, Pool};
use super::rate::Rater;
use super::trail::{retrace, Link};
use crate::answer::Step;
use crate::cell::{members, only, Cell, SealSet, DADDY, HORIZONTAL, VERTICAL};
use crate::herd::{cell_hash, Herd, Slide};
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
            best_score: i32::MAX,
            positions_since_best: 0,
        }
    }

    /// Looks for an answer of at most `most_moves`.
    pub(super) fn run(mut self, most_moves: usize, mut meter: Meter) -> Findings {
        let mut last = None;
        while last.is_none() && self.trail.len() < most_moves && self.goes_on() && !meter.is_spent()
        {
            last = self.advance(&mut meter);
        }
        Findings {
            answer: last.map(|last| retrace(&self.trail, last)),
            saw_everything: !self.pool.overflowed && (self.cells.is_empty() || self.goes_on()),
            meter,
        }
    }

    pub(super) fn goes_on(&self) -> bool {
        !self.cells.is_empty() && self.positions_since_best < PATIENCE * self.width && self.room > 0
    }

    /// Makes the next layer, unless a move from this one wins: then it returns that.
    pub(super) fn advance(&mut self, meter: &mut Meter) -> Option<Link> {
        let seals = self.herd.cells().len();
        for parent in 0..self.cells.len() / seals {
            self.herd.arrange(&self.cells[parent * seals..][..seals]);
            let winner = self.expand(parent, meter);
            if winner.is_some() || meter.is_spent() {
                return winner;
            }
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
        None
    }

    /// Offers the moves of the herd's position to the pool, unless one of them wins.
    fn expand(&mut self, parent: usize, meter: &mut Meter) -> Option<Link> {
        meter.charge(WORK_PER_POSITION);
        let (herd, pool, salt) = (&self.herd, &mut self.pool, self.salt);
        let debtors = self.picked.get(parent).map_or(0, |picked| picked.debtors);
        let rater = Rater::new(herd, debtors)?;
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
                if seal == DADDY && slide.to == herd.iceberg.transmitter {
                    return Some(Link::new(parent, seal, direction));
                } else if slide.to != slide.from {
                    rater.slide(&slide, &mut score);
                    offer(
                        score,
                        (seal, direction),
                        slide.to,
                        debtors_after(debtors, &slide),
                    );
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
        None
    }
}

/// A small seal owes from its slide until it stops another.
#[inline]
pub(super) fn debtors_after(debtors: SealSet, slide: &Slide) -> SealSet {
    (debtors | only(slide.seal)) & !(only(slide.blocker) | only(DADDY))
}
