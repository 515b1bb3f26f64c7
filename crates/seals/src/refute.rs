//! Why a map has no answer.

use std::fmt;

use puzzle_core::direction::Direction;

use crate::cell::{axis, DADDY};
use crate::herd::Herd;
use crate::iceberg::Iceberg;

/// The proof that a map has no answer. It displays as a short explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refutation {
    /// The transmitter has sea beside it in both its row and its column.
    NoRunUp,
    /// Daddy and the transmitter are on different islands.
    OtherIsland,
    /// The seals do not stand all round the transmitter, and they never spread out.
    NotSurrounded,
    /// Every position that could lead to an answer was searched.
    Exhausted,
}

impl fmt::Display for Refutation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Refutation::NoRunUp => "the sea leaves no room for both a run-up and a blocker",
            Refutation::OtherIsland => "Daddy is not on the transmitter's island",
            Refutation::NotSurrounded => {
                "the seals do not surround the transmitter, and can only draw closer together"
            }
            Refutation::Exhausted => {
                "no position that the seals can reach has Daddy on the transmitter"
            }
        })
    }
}

/// The refutations that need no search.
pub(crate) fn at_a_glance(iceberg: &Iceberg) -> Option<Refutation> {
    let herd = Herd::new(iceberg);
    let approaches = || {
        Direction::ALL
            .iter()
            .filter(|&&way| iceberg.has_approach(way))
    };
    if approaches().next().is_none() {
        Some(Refutation::NoRunUp)
    } else if !iceberg.reaches(herd.cell(DADDY)) {
        Some(Refutation::OtherIsland)
    } else if !approaches().any(|&way| herd.surrounds(axis(way))) {
        Some(Refutation::NotSurrounded)
    } else {
        None
    }
}
