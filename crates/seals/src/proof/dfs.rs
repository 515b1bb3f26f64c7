//! Depth-first search with a transposition table: one thread's part of one iteration of IDA*.
//!
//! A position is pruned if it was reached in fewer moves, or in as many by a path that
//! comes earlier. Both paths have drowned the same number of seals, so have the same number of
//! slides, and the earlier one with the same continuation is preferred. That holds whatever was cut
//! below the earlier path. Positions are stored only after slides, so no block of drownings is split.
//! Each thread meets paths in order, so each has its own table.
//!
//! ```text
//! a # # b # c     a,R then b,R then a,R ends as b,R then a,R does, a move later. So it is cut.
//! ```

use super::chain::{self, Bound, UsefulMoves};
use super::debts::Debts;
use super::drowning::{Block, DrownedSeal};
use super::iteration::Iteration;
use super::sleep::SleepSet;
use crate::position::transposition::{Entry, TranspositionTable};
use crate::position::{Direction, Iceberg, Move, Position, Seal, Slide};
use crate::threads::SearchResult;
use crate::work::WorkCounter;

/// Threads share the tree out by its prefixes of this many moves.
const PREFIX_MOVES: usize = 3;

const WORK_PER_MOVE: u64 = 10;

/// What a position inherits from the path to it, and cannot be read off its cells.
///
/// ```text
/// # # a b     After a,R and c,R, the debtors are a and c. After c,R and a,R they would be too,
/// # # c d     but a,R sleeps there.
/// ```
#[derive(Clone, Copy, Default)]
struct PathState {
    debts: Debts,
    sleep_set: SleepSet,
    /// Whether this thread has claimed the path's prefix.
    claimed: bool,
}

pub(super) struct Dfs<'a, 'm> {
    position: Position<'a>,
    path: Vec<Move>,
    /// Whether anything was cut for lack of moves.
    was_cut_off: bool,
    table: &'a mut TranspositionTable,
    iteration: &'a Iteration,
    thread: usize,
    counter: WorkCounter<'m>,
    answer: Option<Vec<Move>>,
}

impl<'a, 'm> Dfs<'a, 'm> {
    pub(super) fn new(
        iceberg: &'a Iceberg,
        table: &'a mut TranspositionTable,
        iteration: &'a Iteration,
        thread: usize,
        counter: WorkCounter<'m>,
    ) -> Self {
        Dfs {
            position: Position::new(iceberg),
            path: Vec::new(),
            was_cut_off: false,
            table,
            iteration,
            thread,
            counter,
            answer: None,
        }
    }

    pub(super) fn run(mut self) -> SearchResult<'m> {
        let root = PathState::default();
        if let Some(useful) = self.useful_moves(&root) {
            self.record_visit();
            self.expand(root, &useful);
        }
        SearchResult {
            answer: self.answer,
            is_exhaustive: !self.was_cut_off,
            counter: self.counter,
        }
    }

    fn moves_left(&self) -> i32 {
        self.iteration.limit() - self.path.len() as i32
    }

    /// Which moves are worth trying here, unless the lower bound rules the position out.
    #[inline]
    fn useful_moves(&mut self, state: &PathState) -> Option<UsefulMoves> {
        self.counter.charge(WORK_PER_MOVE);
        let left = self.moves_left();
        match chain::bound(&self.position, state.debts, left, &mut self.counter) {
            Bound::Within(useful) => return Some(useful),
            Bound::Exceeded => self.was_cut_off = true,
            Bound::DeadEnd => {}
        }
        None
    }

    fn expand(&mut self, mut state: PathState, useful: &UsefulMoves) {
        self.counter.charge(WORK_PER_MOVE);
        if self.counter.must_stop() {
            return;
        }
        for direction in Direction::ALL {
            for seal in state.sleep_set.awake(&self.position, direction) {
                self.try_slide(&self.position.slide(seal, direction), &state, useful);
                state.sleep_set.add(seal, direction);
            }
        }
        self.extend_block(
            Block::new(&self.position, state.debts.debtors),
            &state,
            useful,
        );
    }

    /// Tries each seal that may drown next in the block.
    fn extend_block(&mut self, block: Block, state: &PathState, useful: &UsefulMoves) {
        // A drowning helps no chain.
        if useful.max_idle_debts < state.debts.count {
            self.was_cut_off = true;
            return;
        }
        for seal in block.candidates {
            if let Some(drowning) = self.position.drowning(seal) {
                self.drown(drowning, block.after(seal), *state);
            }
        }
    }

    /// Drowns a seal, and tries each slide that needs it gone, and then the rest of the block.
    fn drown(&mut self, drowning: Move, rest: Block, mut state: PathState) {
        let drowned = DrownedSeal::new(&self.position, drowning);
        state
            .sleep_set
            .wake_before_drowning(&self.position, drowning);
        self.position.remove(drowning.seal);
        self.path.push(drowning);
        if let Some(useful) = self.useful_moves(&state) {
            let axis = drowning.direction.axis();
            for direction in axis.across().directions() {
                if let Some(mover) = drowned.mover_over(direction) {
                    self.try_slide(&self.position.slide(mover, direction), &state, &useful);
                }
            }
            // A sleep set stays valid past one drowning on a slide's path, and past no other kind.
            state.sleep_set = SleepSet::default();
            if drowned.had_one_way_to_sea() {
                for direction in axis.across().directions() {
                    for blocker in self.position.in_line(drowned.cell.step(direction), axis) {
                        if let Some(mover) =
                            drowned.mover_that_boxes_in(&self.position, blocker, direction)
                        {
                            self.try_slide(&self.position.slide(mover, direction), &state, &useful);
                        }
                    }
                }
            }
            self.extend_block(rest, &state, &useful);
        }
        self.path.pop();
        self.position.put(drowning.seal, drowned.cell);
    }

    #[inline]
    fn try_slide(&mut self, slide: &Slide, state: &PathState, useful: &UsefulMoves) {
        if slide.from == slide.to {
            return;
        }
        let debts = state.debts.after(slide, &self.position);
        let may_help = debts.count <= useful.max_idle_debts || useful.include(slide);
        if may_help && debts.count < self.moves_left() {
            self.path.push(Move::new(slide.seal, slide.direction));
            self.follow(slide, PathState { debts, ..*state });
            self.path.pop();
        } else {
            self.was_cut_off = true;
        }
    }

    fn follow(&mut self, slide: &Slide, mut state: PathState) {
        if slide.seal == Seal::DADDY && slide.to == self.position.iceberg.transmitter {
            self.iteration.record_answer(self.path.len() as i32);
            self.counter.record_answer(self.path.len());
            self.answer = Some(self.path.clone());
            return;
        }
        if !state.claimed && self.path.len() >= PREFIX_MOVES {
            state.claimed = self.iteration.claim(&self.path, self.thread);
            if !state.claimed {
                return;
            }
        }
        state
            .sleep_set
            .wake_around(&self.position, slide.seal, slide.direction.axis().across());
        self.position.make(slide);
        if let Some(useful) = self.useful_moves(&state) {
            if self.is_new(&useful) {
                state.sleep_set.wake_after(&self.position, slide);
                self.expand(state, &useful);
            }
        }
        self.position.unmake(slide);
    }

    /// With no move to spare, searching again is cheaper than looking up.
    fn is_new(&mut self, useful: &UsefulMoves) -> bool {
        useful.max_idle_debts < 0 || {
            self.counter.charge(WORK_PER_MOVE);
            self.record_visit()
        }
    }

    /// False if the position has been reached in fewer moves, or in as many earlier in this iteration.
    fn record_visit(&mut self) -> bool {
        // Fewer moves, and among equals a later iteration, make a smaller value.
        let value = (self.path.len() as u32) << 16 | u32::from(!self.iteration.number);
        match self.table.find_or_insert(&self.position, value) {
            Entry::Known(min) => value < std::mem::replace(min, value.min(*min)),
            Entry::Added | Entry::Full => true,
        }
    }
}
