//! Holds what the searches claim, and lets out only what agrees.
//!
//! Claims that contradict each other mean a fault in some search. Then no proof is trusted: all that
//! is left is the best answer, which has been replayed.

use crate::answer::{without_idle_moves, Answer};
use crate::iceberg::Iceberg;
use crate::map::Map;
use crate::refute::Refutation;
use crate::seal::Move;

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

pub(crate) struct Ledger<'a> {
    map: &'a Map,
    iceberg: &'a Iceberg,
    best: Option<Answer>,
    lower: usize,
    is_exhausted: bool,
    met_wrong_answer: bool,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(map: &'a Map, iceberg: &'a Iceberg) -> Ledger<'a> {
        Ledger {
            map,
            iceberg,
            best: None,
            lower: 1,
            is_exhausted: false,
            met_wrong_answer: false,
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds {
            lower: self.lower,
            upper: self.best.as_ref().map(Answer::moves),
        }
    }

    pub(crate) fn claim_answer(&mut self, steps: &[Move]) {
        let replayed = |steps: &[Move]| Answer::replayed(self.map, self.iceberg, steps);
        let trimmed = |_| replayed(&without_idle_moves(self.iceberg, steps));
        match replayed(steps).and_then(trimmed) {
            Some(answer)
                if self
                    .bounds()
                    .upper
                    .map_or(true, |upper| answer.moves() < upper) =>
            {
                self.best = Some(answer)
            }
            Some(_) => {}
            None => self.met_wrong_answer = true,
        }
    }

    pub(crate) fn claim_lower_bound(&mut self, moves: usize) {
        self.lower = self.lower.max(moves);
    }

    pub(crate) fn claim_exhausted(&mut self) {
        self.is_exhausted = true;
    }

    /// Whether more searching would change nothing.
    pub(crate) fn is_closed(&self) -> bool {
        let bounds_meet = self
            .bounds()
            .upper
            .map_or(false, |upper| upper <= self.lower);
        bounds_meet || self.is_exhausted || self.met_wrong_answer
    }

    pub(crate) fn outcome(self) -> Outcome {
        let Bounds { lower, upper } = self.bounds();
        let is_contradicted = upper.map_or(false, |upper| upper < lower || self.is_exhausted);
        match self.best {
            best if is_contradicted || self.met_wrong_answer => Outcome::Unfinished {
                best,
                lower_bound: 1,
            },
            None if self.is_exhausted => Outcome::Unsolvable(Refutation::Exhausted),
            Some(answer) if upper == Some(lower) => Outcome::Shortest(answer),
            best => Outcome::Unfinished {
                best,
                lower_bound: lower,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cell::Way;
    use crate::seal::Seal;

    /// The outcome of `claims`, which are given the shortest answer: v,U and D,L.
    fn outcome_of(claims: impl Fn(&mut Ledger, &[Move])) -> (&'static str, Option<usize>, usize) {
        let map = Map::read("7,1\nl*#v#D#".as_bytes()).unwrap();
        let iceberg = Iceberg::new(&map);
        let [up, _, left, _] = Way::ALL;
        let steps = [
            Move::new(Seal::from_bits(2), up),
            Move::new(Seal::DADDY, left),
        ];
        let mut ledger = Ledger::new(&map, &iceberg);
        claims(&mut ledger, &steps);
        match ledger.outcome() {
            Outcome::Shortest(answer) => ("shortest", Some(answer.moves()), answer.moves()),
            Outcome::Unfinished { best, lower_bound } => {
                ("unfinished", best.map(|best| best.moves()), lower_bound)
            }
            Outcome::Unsolvable(_) => ("unsolvable", None, 0),
        }
    }

    #[test]
    fn claims_that_agree_come_out() {
        let proven = outcome_of(|ledger, steps| {
            ledger.claim_answer(steps);
            ledger.claim_lower_bound(2);
        });
        assert_eq!(proven, ("shortest", Some(2), 2));
        assert_eq!(
            outcome_of(|ledger, _| ledger.claim_exhausted()).0,
            "unsolvable"
        );
    }

    #[test]
    fn a_wrong_answer_does_not() {
        let stops_short = outcome_of(|ledger, steps| ledger.claim_answer(&steps[1..]));
        let moves_the_drowned =
            outcome_of(|ledger, steps| ledger.claim_answer(&[steps[0], steps[0], steps[1]]));
        assert_eq!(
            [stops_short, moves_the_drowned],
            [("unfinished", None, 1); 2]
        );
    }

    #[test]
    fn no_proof_stands_against_an_answer() {
        let refuted = outcome_of(|ledger, steps| {
            ledger.claim_answer(steps);
            ledger.claim_exhausted();
        });
        let undercut = outcome_of(|ledger, steps| {
            ledger.claim_lower_bound(3);
            ledger.claim_answer(steps);
            ledger.claim_lower_bound(2);
        });
        assert_eq!([refuted, undercut], [("unfinished", Some(2), 1); 2]);
    }
}
