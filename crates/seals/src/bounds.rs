//! The lower bound and the best answer so far, as the strategies report them.
//!
//! Every answer is replayed before it is accepted. Reports that contradict each other mean that some
//! search has a bug. In that case no proof is trusted, and the outcome holds only the best answer.

use crate::answer::{without_redundant_moves, Answer};
use crate::position::{Iceberg, Map, Move};
use crate::proof::refutation::Refutation;

/// The result of a search.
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

pub(crate) struct BoundsTracker<'a> {
    map: &'a Map,
    iceberg: &'a Iceberg,
    best: Option<Answer>,
    lower: usize,
    is_exhausted: bool,
    met_wrong_answer: bool,
}

impl<'a> BoundsTracker<'a> {
    pub(crate) fn new(map: &'a Map, iceberg: &'a Iceberg) -> BoundsTracker<'a> {
        BoundsTracker {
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
        let trimmed = |_| replayed(&without_redundant_moves(self.iceberg, steps));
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
    use crate::position::{Direction, Seal};

    /// The outcome of `claims`, which are given the shortest answer: v,U and D,L.
    fn outcome_of(
        claims: impl Fn(&mut BoundsTracker, &[Move]),
    ) -> (&'static str, Option<usize>, usize) {
        let map = Map::read("7,1\nl*#v#D#".as_bytes()).unwrap();
        let iceberg = Iceberg::new(&map);
        let [up, _, left, _] = Direction::ALL;
        let steps = [
            Move::new(Seal::from_bits(2), up),
            Move::new(Seal::DADDY, left),
        ];
        let mut tracker = BoundsTracker::new(&map, &iceberg);
        claims(&mut tracker, &steps);
        match tracker.outcome() {
            Outcome::Shortest(answer) => ("shortest", Some(answer.moves()), answer.moves()),
            Outcome::Unfinished { best, lower_bound } => {
                ("unfinished", best.map(|best| best.moves()), lower_bound)
            }
            Outcome::Unsolvable(_) => ("unsolvable", None, 0),
        }
    }

    #[test]
    fn consistent_claims_make_the_outcome() {
        let proven = outcome_of(|tracker, steps| {
            tracker.claim_answer(steps);
            tracker.claim_lower_bound(2);
        });
        assert_eq!(proven, ("shortest", Some(2), 2));
        assert_eq!(
            outcome_of(|tracker, _| tracker.claim_exhausted()).0,
            "unsolvable"
        );
    }

    #[test]
    fn a_wrong_answer_is_rejected() {
        let stops_short = outcome_of(|tracker, steps| tracker.claim_answer(&steps[1..]));
        let moves_the_drowned =
            outcome_of(|tracker, steps| tracker.claim_answer(&[steps[0], steps[0], steps[1]]));
        assert_eq!(
            [stops_short, moves_the_drowned],
            [("unfinished", None, 1); 2]
        );
    }

    #[test]
    fn no_proof_stands_against_an_answer() {
        let refuted = outcome_of(|tracker, steps| {
            tracker.claim_answer(steps);
            tracker.claim_exhausted();
        });
        let undercut = outcome_of(|tracker, steps| {
            tracker.claim_lower_bound(3);
            tracker.claim_answer(steps);
            tracker.claim_lower_bound(2);
        });
        assert_eq!([refuted, undercut], [("unfinished", Some(2), 1); 2]);
    }
}
