//! Lets the prover and the beam take turns, until the bounds meet or the work is spent.

use crate::answer::{without_idle_moves, Answer, Step};
use crate::beam::Beams;
use crate::iceberg::Iceberg;
use crate::map::Map;
use crate::meter::Meter;
use crate::proof::Prover;
use crate::refute::{self, Refutation};

/// Small maps are proved within this much work, so the beam does not start before it.
const PROVERS_HEAD_START: u64 = 500_000;

/// What a search came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// No answer is shorter than this one.
    Shortest(Answer),
    /// The search stopped before a proof.
    Unfinished {
        /// The shortest answer found.
        best: Option<Answer>,
        /// No answer has fewer moves.
        lower_bound: usize,
    },
    /// There is no answer.
    Unsolvable(Refutation),
}

/// What is known so far about the length of a shortest answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// No answer has fewer moves.
    pub lower: usize,
    /// The moves of the best answer found.
    pub upper: Option<usize>,
}

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    /// How many threads; at least one is used.
    pub threads: usize,
    /// A cap on the bytes of the search's tables. The map needs up to 40 MB more, at 1,000×1,000.
    pub memory_bytes: usize,
}

/// Searches until there is a proof, or until `halt` returns true. It is told the bounds every few
/// milliseconds, from any of the threads.
pub fn search(map: &Map, resources: Resources, halt: impl Fn(Bounds) -> bool + Sync) -> Outcome {
    let unlimited = Budget {
        with_answer: u64::MAX / 8,
        without: u64::MAX / 8,
    };
    search_within(map, resources, unlimited, &halt)
}

/// The most work for each thread.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) with_answer: u64,
    pub(crate) without: u64,
}

pub(crate) fn search_within(
    map: &Map,
    resources: Resources,
    budget: Budget,
    halt: &(dyn Fn(Bounds) -> bool + Sync),
) -> Outcome {
    let iceberg = Iceberg::new(map);
    if let Some(refutation) = refute::at_a_glance(&iceberg) {
        return Outcome::Unsolvable(refutation);
    }
    let (threads, half) = (resources.threads.max(1), resources.memory_bytes / 2);
    let turns = Turns {
        iceberg: &iceberg,
        prover: Prover::new(&iceberg, threads, half),
        beams: Beams::new(&iceberg, threads, half),
        budget,
        best: None,
        proof_work: 0,
        beam_work: 0,
    };
    turns.play(halt)
}

enum Turn {
    Prover,
    Beam,
}

struct Turns<'a> {
    iceberg: &'a Iceberg,
    prover: Prover<'a>,
    beams: Beams<'a>,
    budget: Budget,
    best: Option<Vec<Step>>,
    proof_work: u64,
    beam_work: u64,
}

impl Turns<'_> {
    fn play(mut self, halt: &(dyn Fn(Bounds) -> bool + Sync)) -> Outcome {
        while let Some(turn) = self.next_turn() {
            let bounds = self.bounds();
            let halt = move || halt(bounds);
            let meter = Meter::new(self.work_left(), &halt);
            let most_moves = bounds.upper.map_or(usize::MAX, |upper| upper - 1);
            let (answer, halted) = match turn {
                Turn::Prover => {
                    let report = self.prover.deepen(most_moves, &meter);
                    if report.exhausted {
                        return Outcome::Unsolvable(Refutation::Exhausted);
                    }
                    self.proof_work += report.work;
                    (report.answer, report.halted)
                }
                Turn::Beam => {
                    let report = self.beams.widen(most_moves, &meter);
                    self.beam_work += report.work;
                    (report.answer, report.halted)
                }
            };
            if let Some(steps) = answer {
                self.best = Some(without_idle_moves(self.iceberg, &steps));
            }
            if halted {
                break;
            }
        }
        let lower_bound = self.prover.lower_bound();
        match self
            .best
            .as_ref()
            .map(|steps| Answer::new(self.iceberg, steps))
        {
            Some(answer) if answer.moves() == lower_bound => Outcome::Shortest(answer),
            best => Outcome::Unfinished { best, lower_bound },
        }
    }

    fn bounds(&self) -> Bounds {
        Bounds {
            lower: self.prover.lower_bound(),
            upper: self.best.as_ref().map(Vec::len),
        }
    }

    fn work_left(&self) -> u64 {
        let budget = match self.best {
            Some(_) => self.budget.with_answer,
            None => self.budget.without,
        };
        budget.saturating_sub(self.proof_work + self.beam_work)
    }

    fn next_turn(&self) -> Option<Turn> {
        let (bounds, left) = (self.bounds(), self.work_left());
        if left == 0 || bounds.upper == Some(bounds.lower) {
            return None;
        }
        let round = self.prover.next_work().filter(|&work| work < left);
        let provers_due = PROVERS_HEAD_START
            + match bounds.upper {
                Some(upper) if upper <= bounds.lower + 2 => self.beam_work * 8,
                _ => self.beam_work / 4,
            };
        match round {
            Some(work) if self.proof_work + work <= provers_due => Some(Turn::Prover),
            _ if self.beams.can_go_on() => Some(Turn::Beam),
            _ => round.map(|_| Turn::Prover),
        }
    }
}
