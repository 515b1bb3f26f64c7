//! Pairwise reachability (the h² relaxation of planning, or Graphplan's mutexes), which refutes maps
//! whose positions are far too many to search.
//!
//! A *fact* is "Daddy is on this cell" or "a small seal is on this cell". The analysis finds every pair
//! of facts that may hold together. All pairs of the start do. If a mover and a blocker in one lane
//! may, then the mover's landing is paired with the blocker, and with every fact that is paired with
//! both of them and is not on the slide's path. A drowning only takes facts away.
//!
//! By induction, any two facts of a reachable position are paired. So if Daddy on the transmitter
//! never becomes a fact, the map has no answer.
//!
//! ```text
//! a # # # b     a,R lands on 1 and b,L on 2, but never both.
//!   2   1       So no seal ever slides from 2 against one on 1.
//! ```

use crate::position::{Cell, Direction, Iceberg};
use crate::work::WorkCounter;

/// The analysis gives up at this many facts, or after this much work.
const MAX_FACTS: usize = 2048;
const MAX_WORK: u64 = 25_000_000;

const WORDS: usize = MAX_FACTS / 64;

/// A bit for each fact. Fact 0 stands for none, and is never paired.
type FactSet = [u64; WORDS];

/// Whether the analysis proves that the map has no answer.
pub(crate) fn refutes(iceberg: &Iceberg, counter: &mut WorkCounter) -> bool {
    let mut cells = vec![Cell::DROWNED];
    // By cell: the facts of Daddy and of a small seal there.
    let mut facts = vec![[0_u16; 2]; iceberg.area()];
    let mut paired = vec![[0; WORDS]; MAX_FACTS];
    for (seal, &(_, cell)) in iceberg.seals.iter().enumerate() {
        facts[iceberg.index(cell)][seal.min(1)] = cells.len() as u16;
        paired[cells.len()][0] = (2 << iceberg.seals.len()) - 2 - (2 << seal);
        cells.push(cell);
    }
    let (mut blocker, mut unchanged) = (0, 0);
    while unchanged < cells.len() {
        blocker = blocker % (cells.len() - 1) + 1;
        unchanged += 1;
        for (direction, kind) in (0..8).map(|n| (Direction::from_bits(n), n / 4)) {
            // Walks away from the blocker, collecting what is paired with it and with a mover.
            let (landing, mut others) = (cells[blocker].step(direction), paired[blocker]);
            let (mut cell, mut found): (_, FactSet) = (landing, [0; WORDS]);
            while iceberg.is_ice(cell) {
                let here = facts[iceberg.index(cell)].map(usize::from);
                let mover = here[kind];
                if cell != landing && paired[blocker][mover / 64] >> (mover % 64) & 1 == 1 {
                    for word in 0..WORDS {
                        found[word] |= others[word] & paired[mover][word];
                    }
                    found[blocker / 64] |= 1 << (blocker % 64);
                    counter.charge(1);
                }
                for passed in here {
                    others[passed / 64] &= !(1 << (passed % 64));
                }
                cell = cell.step(direction);
            }
            counter.charge(2 + cell.distance(landing) as u64 / 4);
            if found == [0; WORDS] {
                continue;
            }
            let fact = &mut facts[iceberg.index(landing)][kind];
            if *fact == 0 {
                *fact = cells.len() as u16;
                cells.push(landing);
            }
            let is_goal = kind == 0 && landing == iceberg.transmitter;
            if is_goal
                || cells.len() > MAX_FACTS
                || counter.spent() > MAX_WORK
                || counter.must_stop()
            {
                return false;
            }
            let fact = usize::from(*fact);
            for word in 0..WORDS {
                let mut new = found[word] & !paired[fact][word];
                paired[fact][word] |= new;
                while new != 0 {
                    paired[word * 64 + new.trailing_zeros() as usize][fact / 64] |=
                        1 << (fact % 64);
                    new &= new - 1;
                    unchanged = 0;
                }
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use judge_rules::seals::{random, Search};
    use judge_rules::Rng;

    use super::*;
    use crate::position::Map;
    use crate::proof::refutation::without_search;
    use crate::work::Budget;

    #[test]
    fn it_refutes_only_maps_that_have_no_answer() {
        let (mut solvable, mut refuted) = (0, 0);
        for seed in 0..3000 {
            let plain = random::small(&mut Rng::new(seed));
            let map = Map::read(plain.to_string().as_bytes()).unwrap();
            let iceberg = Iceberg::new(&map);
            if without_search(&map, &iceberg).is_some() {
                continue;
            }
            let is_refuted = refutes(
                &iceberg,
                &mut WorkCounter::new(Budget::UNLIMITED, &|_| false),
            );
            let is_solvable = matches!(plain.search(5000), Search::Shortest(_));
            assert!(!(is_refuted && is_solvable), "{plain}");
            solvable += usize::from(is_solvable);
            refuted += usize::from(is_refuted);
        }
        assert!(solvable > 300 && refuted > 20, "{solvable}, {refuted}");
    }
}
