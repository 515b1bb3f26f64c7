//! Proofs that a map has no answer, so that no solution is blamed for failing on it.
//!
//! The oracle uses none of these arguments, and the tests check them against it.

use super::map::{DADDY, Map, Place};
use super::oracle::Search;
use crate::Direction;

/// Keeps the search to about a tenth of a second: a position's cost grows with the map's sides
/// and the square of the number of seals.
const SEARCH_WORK: usize = 100_000_000;

impl Map {
    /// Why there is no answer, if that is quick to prove.
    pub(super) fn unsolvability_proof(&self) -> Option<&'static str> {
        self.quick_unsolvability_proof().or_else(|| {
            let cost = (self.width + self.height + 16) * self.seals.len().pow(2).max(16);
            let exhausted = self.search(SEARCH_WORK / cost) == Search::Unsolvable;
            exhausted.then_some("no position within reach is solved")
        })
    }

    /// A proof that needs no search. The map must not be solved already, and no input is.
    pub(super) fn quick_unsolvability_proof(&self) -> Option<&'static str> {
        // Seals never leave their island, so those on other islands play no part.
        let island = self.island_of(self.transmitter);
        if !island[self.index(self.seals[&DADDY])] {
            return Some("Daddy is not on the transmitter's island");
        }
        let seals: Vec<Place> = self
            .seals
            .values()
            .copied()
            .filter(|&place| island[self.index(place)])
            .collect();
        // A seal comes to rest between its start and the seal that stops it, so the bounding
        // box of the seals never grows. Daddy's last move needs three cells in a line inside it.
        let usable = |place: Place| {
            self.is_ice(place)
                && seals.iter().any(|seal| seal.0 <= place.0)
                && seals.iter().any(|seal| seal.0 >= place.0)
                && seals.iter().any(|seal| seal.1 <= place.1)
                && seals.iter().any(|seal| seal.1 >= place.1)
        };
        let [up, down, left, right] =
            Direction::ALL.map(|side| usable(self.beside(self.transmitter, side)));
        let can_stop = (up && down) || (left && right);
        (!can_stop).then_some("no seal can get behind the transmitter to stop Daddy on it")
    }

    /// For each cell, whether ice joins it to `start`.
    fn island_of(&self, start: Place) -> Vec<bool> {
        let mut joined = vec![false; self.ice.len()];
        let mut pending = vec![start];
        while let Some(place) = pending.pop() {
            if self.is_ice(place) && !std::mem::replace(&mut joined[self.index(place)], true) {
                pending.extend(Direction::ALL.map(|side| self.beside(place, side)));
            }
        }
        joined
    }
}

#[cfg(test)]
mod tests {
    use crate::Rng;
    use crate::seals::{Search, random};

    #[test]
    fn no_argument_refutes_a_map_that_the_oracle_solves() {
        let mut rng = Rng::new(1);
        let maps = (0..1500).map(|_| random::small(&mut rng));
        let refuted: Vec<_> = maps
            .filter(|map| map.quick_unsolvability_proof().is_some())
            .collect();
        assert!(refuted.len() > 300);
        for map in refuted {
            assert!(!matches!(map.search(2000), Search::Shortest(_)), "{map}");
        }
    }
}
