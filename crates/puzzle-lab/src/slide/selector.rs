//! Chooses the next layer of a beam: the children with the lowest heuristic values, without
//! duplicates.

use std::mem::replace;

use puzzle_core::hash::slot;

pub struct Selector {
    /// A lossy transposition table of hashes. A lost entry or a collision can only make the answer
    /// longer.
    transpositions: Vec<u64>,
    heuristics: Vec<i32>,
}

impl Selector {
    /// A selector for layers of up to `width` boards.
    pub fn new(width: usize) -> Selector {
        Selector {
            transpositions: vec![0; (4 * width).next_power_of_two().max(1 << 12)],
            heuristics: Vec::new(),
        }
    }

    pub fn keep_duplicates(&mut self) {
        self.transpositions.clear();
    }

    /// Calls `keep` with up to `width` children and their indices, in order. `key` gives a child's
    /// heuristic value and its hash.
    #[inline(always)]
    pub fn select<'a, C: 'a>(
        &mut self,
        children: impl Iterator<Item = &'a C> + Clone,
        key: impl Fn(&C) -> (i32, u64),
        width: usize,
        mut keep: impl FnMut(usize, &C),
    ) {
        self.heuristics.clear();
        (children.clone()).for_each(|child| self.heuristics.push(key(child).0));
        // Of those that tie at the cut the first are kept, so that no layer is ever too wide.
        let (mut cut, mut ties) = (i32::MAX, 0);
        if self.heuristics.len() > width {
            let (better, &mut first_out, _) = self.heuristics.select_nth_unstable(width);
            cut = first_out;
            ties = better.iter().filter(|&&it| it == cut).count();
        }
        let table = &mut self.transpositions[..];
        let bits = table.len().max(1).ilog2();
        children.enumerate().for_each(|(index, child)| {
            let (heuristic, hash) = key(child);
            if heuristic > cut || heuristic == cut && ties == 0 {
                return;
            }
            ties -= usize::from(heuristic == cut);
            if table.is_empty() || replace(&mut table[slot(hash, bits)], hash) != hash {
                keep(index, child);
            }
        });
    }
}
