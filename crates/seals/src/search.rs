//! Lets the prover and the beam take turns, until the bounds meet or the work is spent.

use crate::answer::{without_idle_moves, Answer};
use crate::beam::Beams;
use crate::iceberg::Iceberg;
use crate::map::Map;
use crate::meter::Meter;
use crate::proof::Prover;
use crate::refute::{self, Refutation};
use crate::threads::Findings;

/// Small maps are proved within this much work, so the beam does not start before it.
const PROVERS_HEAD_START: u64 = 3_000_000;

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

/// Searches until there is a proof, or until `halt` returns true. It is told the bounds about every
/// millisecond, from any of the threads.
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
    let mut turns = Turns {
        prover: Prover::new(&iceberg, threads, half),
        beams: Some(Beams::new(&iceberg, threads, half)),
        budget,
        best: None,
        proof_work: 0,
        beam_work: 0,
    };
    while let Some(allowance) = turns.allowance() {
        let bounds = turns.bounds();
        let halt = move || halt(bounds);
        let findings = match turns.take(&Meter::new(allowance, &halt)) {
            Ok(findings) => findings,
            Err(refutation) => return Outcome::Unsolvable(refutation),
        };
        if let Some(steps) = findings.answer {
            turns.best = Some(Answer::new(&iceberg, &without_idle_moves(&iceberg, &steps)));
        }
        if findings.meter.halted() {
            break;
        }
    }
    match (turns.best, turns.prover.lower_bound()) {
        (Some(answer), lower_bound) if answer.moves() == lower_bound => Outcome::Shortest(answer),
        (best, lower_bound) => Outcome::Unfinished { best, lower_bound },
    }
}

struct Turns<'a> {
    prover: Prover<'a>,
    /// `None` once a wider beam would see nothing new.
    beams: Option<Beams<'a>>,
    budget: Budget,
    best: Option<Answer>,
    proof_work: u64,
    beam_work: u64,
}

impl Turns<'_> {
    fn bounds(&self) -> Bounds {
        Bounds {
            lower: self.prover.lower_bound(),
            upper: self.best.as_ref().map(Answer::moves),
        }
    }

    /// The work left, unless there is nothing more to do.
    fn allowance(&self) -> Option<u64> {
        let Bounds { lower, upper } = self.bounds();
        let budget = upper.map_or(self.budget.without, |_| self.budget.with_answer);
        let can_go_on = self.beams.is_some() || self.prover.work_to_reach(lower + 1).is_some();
        let left = budget.saturating_sub(self.proof_work + self.beam_work);
        (left > 0 && can_go_on && upper != Some(lower)).then_some(left)
    }

    /// The prover gets most of the work if it may finish, and otherwise a small share.
    fn is_provers_turn(&self, allowance: u64) -> bool {
        let Bounds { lower, upper } = self.bounds();
        let costs_under =
            |moves, most| self.prover.work_to_reach(moves).map_or(false, |w| w < most);
        // The guess is rough, and the prover often finds a shorter answer on its way.
        let share = match upper {
            Some(upper) if costs_under(upper, allowance * 4) => self.beam_work * 8,
            _ => self.beam_work / 8,
        };
        let due = (PROVERS_HEAD_START + share).saturating_sub(self.proof_work);
        costs_under(lower + 1, due.min(allowance))
    }

    fn take<'m>(&mut self, meter: &Meter<'m>) -> Result<Findings<'m>, Refutation> {
        let most_moves = self.bounds().upper.map_or(usize::MAX, |upper| upper - 1);
        let is_provers_turn = self.is_provers_turn(meter.allowance());
        if let Some(beams) = self.beams.as_mut().filter(|_| !is_provers_turn) {
            let findings = beams.widen(most_moves, meter);
            self.beam_work += findings.meter.spent();
            if findings.saw_everything {
                self.beams = None;
            }
            return Ok(findings);
        }
        let findings = self.prover.deepen(most_moves, meter);
        self.proof_work += findings.meter.spent();
        match findings.saw_everything && findings.answer.is_none() {
            true => Err(Refutation::Exhausted),
            false => Ok(findings),
        }
    }
}
