//! Go-Explore (Ecoffet and others, 2021) over causally sliced plans, for the maps that mislead the beam.
//!
//! On a sparse map, most moves have nothing to do with each other. A beam fills up with their
//! combinations, and has to guess early which of them it will need much later. This search keeps
//! no such moves. For each cell, an *archive* holds one plan that lands a small seal there, and one that
//! lands Daddy. A plan is *sliced*: it has only the slides on which its last one depends.
//!
//! ```text
//! a # # # b     After c,R and a,R and e,U, the plan for the cell on which e lands is a,R and e,U.
//! # # # # #     The slide c,R is left out, and stays possible in whatever follows.
//! # # # e #
//! c # d # #
//! ```
//!
//! Each *episode* has three steps:
//!
//! 1. Select a plan, preferring those near the transmitter and those that have seldom been selected.
//! 2. Replay it. The seals that the rest of the plan does not need make random slides in between,
//!    above all against a seal that is about to leave, since that chance does not come again.
//! 3. Go on with a random walk that the learned [`evaluator`](super::evaluator) biases, and store the
//!    sliced plan of each landing that is new or cheaper.

use super::evaluator::{
    debtors_after, log2_times_4,
    network::{Hidden, Network},
    Evaluator,
};
use super::rng::Rng;
use crate::position::{Cell, Direction, Iceberg, Move, Position, Seal, SealSet, Slide};
use crate::threads::SearchResult;
use crate::work::WorkCounter;

const WORK_PER_TURN: u64 = 500_000;
const WORK_PER_EPISODE: u64 = 70;
const WORK_PER_POSITION: u64 = 25;
const WORK_PER_MOVE: u64 = 3;

/// The archive is emptied after this many turns, and then after twice as many each time. The time to
/// an answer has a heavy tail, which restarts cut off.
const FIRST_RESTART: u32 = 10;

/// How many random entries compete to be selected.
const TOURNAMENT: usize = 20;
/// Each replay takes a random percentage of its chances of an extra slide, up to this.
const MAX_PERCENT_EXTRA: usize = 80;
/// A walk ends after this many slides without landing on a new cell.
const WALK_LENGTH: usize = 50;
/// The range of the random points that a walk adds to each slide's score.
const NOISE: usize = 80;
/// A seal that is in the way of a longer slide drowns once in this many times.
const DROWNING_ODDS: usize = 40;

/// An episode ends after this many slides, which bounds the memory of a plan.
const MAX_SLIDES: usize = 400;
const BYTES_PER_ENTRY: usize = 64 + 12 * MAX_SLIDES;

#[derive(Clone, Default)]
struct Entry {
    plan: Vec<Slide>,
    /// The plan's longest chain of dependent slides. It rises with each selection, so that a plan that
    /// leads nowhere gives way to another.
    cost: i32,
    selections: i32,
    /// How often a walk has landed here.
    visits: i32,
    /// How far the cell is from the transmitter, in steps and in slides, as a penalty.
    distance: i32,
}

pub(crate) struct GoExplore {
    rng: Rng,
    /// By cell and kind of seal. On a large map, several cells share an entry.
    archive: Vec<Entry>,
    /// The entries that have a plan. The first is the start, whose plan is empty.
    filled: Vec<usize>,
    turns: u32,
    /// The maximum length of a sliced plan that still counts as an answer.
    max_moves: usize,
}

impl GoExplore {
    pub(crate) fn new(seed: u64) -> GoExplore {
        GoExplore {
            rng: Rng::new(seed),
            archive: Vec::new(),
            filled: Vec::new(),
            turns: 0,
            max_moves: usize::MAX,
        }
    }

    /// Runs episodes for one turn, or until one finds an answer of at most about `max_moves`.
    pub(crate) fn explore<'m>(
        &mut self,
        iceberg: &Iceberg,
        network: &Network,
        max_moves: usize,
        bytes: usize,
        mut counter: WorkCounter<'m>,
    ) -> SearchResult<'m> {
        if self.turns % FIRST_RESTART == 0 && (self.turns / FIRST_RESTART + 1).is_power_of_two() {
            let entries = (2 * iceberg.area()).min(bytes / BYTES_PER_ENTRY + 2);
            self.archive = vec![Entry::default(); entries];
            self.filled = vec![0];
        }
        self.turns += 1;
        self.max_moves = self.max_moves.min(max_moves);
        let (mut position, mut answer) = (Position::new(iceberg), None);
        let start = position.cells().to_vec();
        while answer.is_none() && counter.spent() < WORK_PER_TURN && !counter.must_stop() {
            position.set_cells(&start);
            let mut episode = Episode {
                position: &mut position,
                moves: Vec::with_capacity(MAX_SLIDES),
                slides: Vec::with_capacity(MAX_SLIDES),
                depths: [0; 32],
                debtors: SealSet::NONE,
            };
            let selected = self.select();
            self.replay(selected, &mut episode);
            answer = self
                .walk(&mut episode, network, &mut counter)
                .map(|_| episode.moves.clone());
            counter.charge(WORK_PER_EPISODE + episode.moves.len() as u64 * WORK_PER_MOVE);
        }
        SearchResult {
            answer,
            is_exhaustive: false,
            counter,
        }
    }

    /// Tournament selection.
    fn select(&mut self) -> usize {
        let mut best = (i32::MAX, 0);
        for _ in 0..TOURNAMENT {
            let index = self.filled[self.rng.below(self.filled.len())];
            let entry = &self.archive[index];
            let rank = entry.distance
                + 4 * log2_times_4(entry.selections)
                + 2 * log2_times_4(entry.visits);
            best = best.min((rank, index));
        }
        let selected = best.1;
        self.archive[selected].selections += 1;
        self.archive[selected].cost += 2;
        selected
    }

    /// Stops early if a seal in the way cannot drown.
    fn replay(&mut self, selected: usize, episode: &mut Episode) -> Option<()> {
        let (plan, rng) = (&self.archive[selected].plan, &mut self.rng);
        let mut needed = vec![SealSet::NONE; plan.len() + 1];
        for (at, slide) in plan.iter().enumerate().rev() {
            needed[at] = needed[at + 1] | slide.seal.as_set() | slide.blocker.as_set();
        }
        let percent = rng.below(MAX_PERCENT_EXTRA);
        for (slide, needed) in plan.iter().zip(needed) {
            if rng.below(100) < percent {
                let direction = Direction::from_bits(rng.below(4));
                let mut free = episode.position.facing(direction) - needed;
                if let Some(seal) = free.nth(rng.below(free.size() as usize)) {
                    episode.slide(seal, direction);
                }
            }
            for direction in Direction::ALL {
                let seal = episode.position.ahead(slide.seal, direction);
                if seal != Seal::NOBODY && !needed.has(seal) && rng.below(100) < percent {
                    episode.slide(seal, direction.opposite());
                }
            }
            while episode.position.ahead(slide.seal, slide.direction) != slide.blocker {
                episode.drown(episode.position.ahead(slide.seal, slide.direction), needed)?;
            }
            episode.slide(slide.seal, slide.direction);
        }
        Some(())
    }

    /// Returns `Some` as soon as Daddy lands on the transmitter by a plan that is short enough.
    fn walk(
        &mut self,
        episode: &mut Episode,
        network: &Network,
        counter: &mut WorkCounter,
    ) -> Option<()> {
        let iceberg = episode.position.iceberg;
        let mut left = WALK_LENGTH;
        while left > 0 && episode.slides.len() < MAX_SLIDES {
            left -= 1;
            let (seal, direction) = self.choose(episode, network, counter)?;
            let blocker = episode.position.ahead(seal, direction);
            if episode.position.facing(direction).has(blocker) && self.rng.below(DROWNING_ODDS) == 0
            {
                episode.drown(blocker, SealSet::NONE);
            }
            episode.slide(seal, direction);

            let to = episode.position.cell(seal);
            if seal == Seal::DADDY && to == iceberg.transmitter {
                let moves = episode.sliced().len();
                return (moves <= self.max_moves).then(|| self.max_moves = moves - 1);
            }
            let index = self.index(iceberg, seal, to);
            let (entry, cost) = (&mut self.archive[index], episode.depths[seal]);
            if entry.visits == 0 {
                self.filled.push(index);
                left = WALK_LENGTH;
            }
            if entry.visits == 0 || cost < entry.cost {
                let rook = Direction::ALL
                    .iter()
                    .fold(12, |rook, &last| iceberg.rook_distance(to, last).min(rook));
                entry.distance =
                    4 * log2_times_4(to.distance(iceberg.transmitter)) + 3 * rook as i32;
                entry.plan = episode.sliced();
                entry.cost = cost;
                counter.charge(5 + episode.slides.len() as u64 / 8);
            }
            entry.visits += 1;
        }
        None
    }

    /// A random slide, favouring those that the evaluator likes and those that land on a cell with few visits.
    fn choose(
        &mut self,
        episode: &Episode,
        network: &Network,
        counter: &mut WorkCounter,
    ) -> Option<(Seal, Direction)> {
        counter.charge(WORK_PER_POSITION);
        let (position, mut best) = (&*episode.position, (i32::MAX, None));
        let evaluator = Evaluator::new(position, episode.debtors, Hidden::new(network))?;
        for direction in Direction::ALL {
            for seal in position.facing(direction) {
                let slide = position.slide(seal, direction);
                counter.charge(1);
                if slide.from == slide.to {
                    continue;
                }
                if seal == Seal::DADDY && slide.to == position.iceberg.transmitter {
                    return Some((seal, direction));
                }
                let visits = self.archive[self.index(position.iceberg, seal, slide.to)].visits;
                let score = evaluator.slide(&slide).score()
                    + self.rng.below(NOISE) as i32
                    + 2 * log2_times_4(visits);
                if score < best.0 {
                    best = (score, Some((seal, direction)));
                }
            }
        }
        best.1
    }

    fn index(&self, iceberg: &Iceberg, seal: Seal, cell: Cell) -> usize {
        let key = 2 * iceberg.index(cell) + usize::from(seal == Seal::DADDY);
        // Entry 0 is the start.
        (key % self.archive.len()).max(1)
    }
}

/// The moves of one episode so far.
struct Episode<'a, 'i> {
    position: &'a mut Position<'i>,
    moves: Vec<Move>,
    /// The same moves without the drownings.
    slides: Vec<Slide>,
    /// By seal: the longest chain of dependent slides that ends with its last.
    depths: [i32; 32],
    debtors: SealSet,
}

impl Episode<'_, '_> {
    fn slide(&mut self, seal: Seal, direction: Direction) {
        let slide = self.position.slide(seal, direction);
        if slide.from != slide.to {
            self.position.make(&slide);
            self.moves.push(Move::new(seal, direction));
            self.slides.push(slide);
            self.debtors = debtors_after(self.debtors, &slide);
            self.depths[seal] = self.depths[seal].max(self.depths[slide.blocker]) + 1;
        }
    }

    /// Returns `None` if the seal is boxed in, or is Daddy, or is `needed` later.
    fn drown(&mut self, seal: Seal, needed: SealSet) -> Option<()> {
        let is_spare = !(needed | SealSet::DADDY).has(seal);
        self.moves
            .push(self.position.drowning(seal).filter(|_| is_spare)?);
        self.position.remove(seal);
        Some(())
    }

    /// The slides on which the last one depends, in their order.
    fn sliced(&self) -> Vec<Slide> {
        let (mut plan, mut needed) = (Vec::new(), SealSet::NONE);
        for &slide in self.slides.iter().rev() {
            if plan.is_empty() || needed.has(slide.seal) {
                needed = needed | slide.seal.as_set() | slide.blocker.as_set();
                plan.push(slide);
            }
        }
        plan.reverse();
        plan.shrink_to_fit();
        plan
    }
}

#[cfg(test)]
mod tests {
    use judge_rules::seals::{random, Search};

    use super::*;
    use crate::answer::Answer;
    use crate::position::Map;
    use crate::search::evaluator::network::WEIGHTS;
    use crate::work::Budget;

    #[test]
    fn one_turn_answers_nearly_every_small_map() {
        let (network, mut solvable, mut answered) = (Network::parse(WEIGHTS), 0, 0);
        for seed in 0..1000 {
            let plain = random::small(&mut judge_rules::Rng::new(seed));
            if let Search::Shortest(_) = plain.search(2000) {
                let map = Map::read(plain.to_string().as_bytes()).unwrap();
                let (iceberg, counter) = (
                    Iceberg::new(&map),
                    WorkCounter::new(Budget::UNLIMITED, &|_| false),
                );
                let result =
                    GoExplore::new(seed).explore(&iceberg, &network, usize::MAX, 1 << 24, counter);
                solvable += 1;
                if let Some(moves) = result.answer {
                    assert!(
                        Answer::replayed(&map, &iceberg, &moves).is_some(),
                        "{plain}"
                    );
                    answered += 1;
                }
            }
        }
        assert!(
            solvable > 50 && answered * 10 > solvable * 9,
            "{answered} of {solvable}"
        );
    }
}
