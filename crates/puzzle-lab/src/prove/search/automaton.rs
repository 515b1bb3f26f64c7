//! Memoised look-ups: a finite automaton over the patterns' states, built lazily, as a regular
//! expression engine builds its DFA.
//!
//! Most nodes of an iteration are within 40 moves of the root, so a long one makes the same few
//! million pattern moves again and again. Each state that it reaches gets a row, with a transition
//! for each tile and direction. The first use of a transition asks the database, and every later
//! one is a single read.
//!
//! The shards share one automaton without locks. If two add the same state at once, it gets two
//! rows. That costs only memory, for either row leads to the same distances.

use std::collections::HashMap;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use puzzle_core::hash;

use super::batch::{Batch, Column};
use super::lookups::Lookups;
use crate::cpu;
use crate::prove::heuristic::{Heuristic, MAX_PATTERNS, Slack};
use crate::prove::memory;
use crate::prove::tables::pattern::{Lookup, State, bit};

/// A row has four transitions for each of up to seven tiles, and then the two words of its state.
const ROW_WORDS: usize = 32;
const STATE_WORD: usize = 28;

/// An entry of the index holds a row's number in so many bits, and its key in the others.
const ROW_BITS: u32 = 24;

/// So many rows take 1.2 GB, with their index.
const MAX_ROWS: usize = 1 << 23;

/// A state, named by the offset of its row. Row 0 is never used, so that 0 can mean "unknown".
/// A transition is the row that it leads to, plus 1 if the distance rises.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Row(u32);

impl Row {
    fn new(number: usize) -> Row {
        Row((number * ROW_WORDS) as u32)
    }
}

pub struct Automaton<'a> {
    heuristic: &'a Heuristic<'a>,
    words: Vec<AtomicU32>,
    /// How many rows are taken.
    rows: AtomicUsize,
    /// Finds a state's row, by linear probing. It has twice as many entries as there may be rows.
    index: Vec<AtomicU64>,
}

impl<'a> Automaton<'a> {
    /// One that starts afresh whenever it has `max_rows` rows, rounded up to a power of two. Returns
    /// `None` if there is no memory for those.
    pub fn new(heuristic: &'a Heuristic, max_rows: usize) -> Option<Automaton<'a>> {
        let max_key = 8 * heuristic.bytes.len() * MAX_PATTERNS;
        assert!(max_key as u64 <= 1 << (64 - ROW_BITS));
        assert!((heuristic.passes.iter().flatten()).all(|term| 4 * term.place < STATE_WORD));
        let max_rows = max_rows.min(MAX_ROWS).next_power_of_two();
        let (words, entries) = (max_rows * ROW_WORDS, 2 * max_rows);
        memory::require(words * size_of::<u32>() + entries * size_of::<u64>()).ok()?;
        let mut automaton = Automaton {
            heuristic,
            words: cpu::vec_on_huge_pages(words),
            rows: AtomicUsize::default(),
            index: cpu::vec_on_huge_pages(entries),
        };
        automaton.restart(max_rows, &heuristic.states);
        Some(automaton)
    }

    /// Forgets everything, and gives `states` the rows from 1 on. The index does not know those.
    fn restart(&mut self, max_rows: usize, states: &[State]) {
        assert!(max_rows <= 1 << ROW_BITS);
        self.index.clear();
        self.index.resize_with(2 * max_rows, AtomicU64::default);
        self.words.clear();
        self.rows = AtomicUsize::new(1 + states.len());
        self.reserve(0);
        for (number, &state) in (1..).zip(states) {
            self.set_state(Row::new(number), state);
        }
    }

    /// Zeroes `rows` more rows than are taken. Those beyond use no memory yet.
    fn reserve(&mut self, rows: usize) {
        let length = self
            .words
            .len()
            .max((*self.rows.get_mut() + rows) * ROW_WORDS);
        self.words.resize_with(length, AtomicU32::default);
    }

    #[inline(always)]
    fn state(&self, row: Row) -> State {
        let word = |at: usize| self.words[row.0 as usize + STATE_WORD + at].load(Relaxed);
        State::from_words([word(0), word(1)])
    }

    #[inline(always)]
    fn set_state(&self, row: Row, state: State) {
        for (at, word) in state.to_words().into_iter().enumerate() {
            self.words[row.0 as usize + STATE_WORD + at].store(word, Relaxed);
        }
    }

    #[inline(always)]
    fn first_probe(&self, key: u64) -> usize {
        hash::slot(hash::hash(&[key]), self.index.len().ilog2())
    }

    /// The row for `key`, or else the free entry of the index where it belongs.
    #[inline(always)]
    fn find(&self, key: u64) -> Result<Row, &AtomicU64> {
        let mut at = self.first_probe(key);
        loop {
            match self.index[at].load(Acquire) {
                0 => return Err(&self.index[at]),
                entry if entry >> ROW_BITS == key => {
                    return Ok(Row::new((entry % (1 << ROW_BITS)) as usize));
                }
                _ => at = (at + 1) & (self.index.len() - 1),
            }
        }
    }

    /// Asks the databases for the missing transitions, and takes their cost from the slacks. Each
    /// loop prefetches for the next.
    #[inline(always)]
    fn learn(&self, pending: &mut Pending<'a>, batch: &mut Batch, states: &mut [Column<Row>]) {
        let Pending {
            misses, targets, ..
        } = pending;
        let Heuristic { bytes, passes, .. } = self.heuristic;
        let term = |miss: &Miss| &passes[miss.pass][batch.candidates[miss.index].tile()];
        targets.clear();
        for miss in &*misses {
            let state = self.state(Row::new(miss.word / ROW_WORDS));
            let (state, lookup) = batch.candidates[miss.index].slide(term(miss), &state);
            let slot = term(miss).slot;
            targets.push(Target {
                state,
                lookup,
                slot,
                row: None,
            });
        }
        for target in &*targets {
            cpu::prefetch(bytes, target.lookup.entry() / 8);
            cpu::prefetch(&self.index, self.first_probe(target.key()));
        }
        for target in &mut *targets {
            target.row = self.find(target.key()).ok();
        }
        // An atomic addition is slow, so one takes the rows for all.
        let new = targets.iter().filter(|it| it.row.is_none()).count();
        let mut next = self.rows.fetch_add(new, Relaxed);
        for (miss, target) in misses.iter().zip(targets) {
            let rises = target.state.correct(bit(bytes, target.lookup.entry()));
            // An earlier miss may have added the same state.
            let row = match target.row.map_or_else(|| self.find(target.key()), Ok) {
                Ok(row) => row,
                Err(free) => {
                    self.set_state(Row::new(next), target.state);
                    free.store(target.key() << ROW_BITS | next as u64, Release);
                    next += 1;
                    Row::new(next - 1)
                }
            };
            self.words[miss.word].store(row.0 | u32::from(rises), Release);
            states[miss.pass][miss.index] = row;
            batch.slacks[miss.index].spend(term(miss).cost, rises);
        }
    }
}

/// A transition that is not known yet, at `word`, and the candidate that needs it.
struct Miss {
    pass: usize,
    index: usize,
    word: usize,
}

/// The state that a missing transition leads to.
struct Target<'a> {
    state: State,
    lookup: Lookup<'a>,
    slot: usize,
    row: Option<Row>,
}

impl Target<'_> {
    /// It identifies the state exactly, so no hash collision can confuse two.
    #[inline(always)]
    fn key(&self) -> u64 {
        (self.lookup.entry() * MAX_PATTERNS + self.slot) as u64
    }
}

/// The look-ups under way.
pub struct Pending<'a> {
    /// By survivor: where its transition is, and what a rise costs.
    transitions: Column<(usize, Slack)>,
    misses: Vec<Miss>,
    targets: Vec<Target<'a>>,
}

impl Default for Pending<'_> {
    fn default() -> Self {
        Pending {
            transitions: [Default::default(); _],
            misses: Vec::new(),
            targets: Vec::new(),
        }
    }
}

impl<'a> Lookups<'a> for Automaton<'a> {
    type State = Row;
    type Scratch = Pending<'a>;

    fn root(&self, slot: usize) -> Row {
        Row::new(1 + slot)
    }

    /// Makes room for every look-up to add a row. A full automaton keeps only the live states.
    fn prepare<'s>(&mut self, moves: usize, live: impl Iterator<Item = &'s mut Row>) {
        let (needed, max_rows) = (moves * self.heuristic.passes.len(), self.index.len() / 2);
        if *self.rows.get_mut() + needed > max_rows {
            let (mut states, mut renamed) = (Vec::new(), HashMap::new());
            for row in live {
                *row = *renamed.entry(*row).or_insert_with(|| {
                    states.push(self.state(*row));
                    Row::new(states.len())
                });
            }
            // It grows only if the live states would fill half of it, as in a test with a tiny one.
            let min_rows = (2 * (states.len() + needed)).next_power_of_two();
            self.restart(max_rows.max(min_rows), &states);
        }
        self.reserve(needed);
    }

    /// A missing transition counts as no rise until the last pass is over. Then only those of the
    /// survivors are learned, and they wait for memory together.
    #[inline(always)]
    fn filter(
        &self,
        batch: &mut Batch,
        parent_state: impl Fn(usize, usize) -> Row,
        states: &mut [Column<Row>],
        pending: &mut Pending<'a>,
    ) {
        let Pending {
            transitions,
            misses,
            ..
        } = pending;
        let words = &self.words[..];
        misses.clear();
        for (pass, (terms, states)) in self.heuristic.passes.iter().zip(&mut *states).enumerate() {
            for ((word, cost), index) in transitions.iter_mut().zip(batch.survivors()) {
                let candidate = &batch.candidates[index];
                let term = &terms[candidate.tile()];
                let Row(row) = parent_state(candidate.parent(), term.slot);
                *word = row as usize + 4 * term.place + candidate.heading.direction();
                *cost = term.cost;
                cpu::prefetch(words, *word);
            }
            batch.retain(|survivor, index, slack| {
                let (word, cost) = transitions[survivor];
                let transition = words[word].load(Acquire);
                if transition == 0 {
                    cpu::prefetch(words, word / ROW_WORDS * ROW_WORDS + STATE_WORD);
                    misses.push(Miss { pass, index, word });
                }
                states[index] = Row(transition & !1);
                slack.spend(cost, transition & 1 == 1)
            });
        }
        misses.retain(|miss| batch.slacks[miss.index].holds());
        if !misses.is_empty() {
            self.learn(pending, batch, states);
            batch.retain(|_, _, slack| slack.holds());
        }
    }
}
