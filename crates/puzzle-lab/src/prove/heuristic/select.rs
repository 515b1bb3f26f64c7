//! Chooses the partitions that suit one board, greedily, on a sample of its search tree.
//!
//! Which tiles get in each other's way differs from board to board, and so does the best partition.
//! A heuristic that is higher by two at a node divides the work below it by about the factor by
//! which iterations grow (Korf, Reid and Edelkamp, 2001). So nodes that were sampled under one
//! heuristic predict the size of the tree under any other, and each step adds the partition that
//! lowers that prediction most. The choice affects only the speed, for every partition is admissible.

use std::cmp::Reverse;

use itertools::Itertools;
use puzzle_core::direction::Direction;
use rayon::prelude::*;

use super::catalogue::Catalogue;
use crate::prove::grid::{MAX_CELLS, members};

/// A node has a byte for each partition in use.
pub const MAX_PARTITIONS: usize = 8;

/// A node has a state for each pattern in use.
pub const MAX_PATTERNS: usize = 16;

/// A move costs a look-up for each pattern that has the tile. Twice as many would save a third of
/// the nodes, which does not pay for them.
const MAX_LOOKUPS: usize = 4;

/// The work below a node, if the heuristic there is lower by `loss` than when it was sampled.
fn work(loss: i32) -> u32 {
    5u32.pow((loss / 2 + 5).clamp(0, 9) as u32)
}

/// The partitions to use, the best first. `samples` lead to nodes that were expanded under the
/// partitions `current`.
pub fn select(catalogue: &Catalogue, current: &[usize], samples: &[Vec<Direction>]) -> Vec<usize> {
    if catalogue.partitions.len() <= 2 {
        let heuristics = catalogue.heuristics(&[]);
        return (0..heuristics.len())
            .sorted_by_key(|&it| Reverse(heuristics[it]))
            .collect();
    }
    let works = |moves: &Vec<Direction>| {
        let heuristics = catalogue.heuristics(moves);
        let before = current.iter().map(|&it| heuristics[it]).max().unwrap_or(0);
        let loss = |heuristic| i32::from(before) - i32::from(heuristic);
        heuristics.into_iter().map(loss).map(work).collect()
    };
    let works: Vec<Vec<u32>> = samples.par_iter().map(works).collect();
    let mut chosen = extended(catalogue, &works, Vec::new());
    // The first choices were made without knowing the others, so each is made again.
    for _ in 0..MAX_LOOKUPS {
        chosen.remove(0);
        chosen = extended(catalogue, &works, chosen);
    }
    chosen
}

/// `chosen` and as many more as fit. `works` has a row for each sample and a column for each partition.
fn extended(catalogue: &Catalogue, works: &[Vec<u32>], mut chosen: Vec<usize>) -> Vec<usize> {
    while chosen.len() < MAX_PARTITIONS {
        let mut predictions = vec![0u64; catalogue.partitions.len()];
        for works in works {
            let min_work = chosen.iter().map(|&it| works[it]).min().unwrap_or(u32::MAX);
            for (prediction, &work) in predictions.iter_mut().zip(works) {
                *prediction += u64::from(work.min(min_work));
            }
        }
        let new = (0..predictions.len()).filter(|it| !chosen.contains(it));
        let mut ranked = new.sorted_by_key(|&it| (predictions[it], works[0][it]));
        match ranked.find(|it| fits(catalogue, chosen.iter().chain([it]))) {
            Some(best) => chosen.push(best),
            None => break,
        }
    }
    chosen
}

/// Whether the partitions can be used together. The patterns that they share count once.
fn fits<'a>(catalogue: &Catalogue, partitions: impl Iterator<Item = &'a usize>) -> bool {
    let images = partitions.flat_map(|&it| &catalogue.partitions[it]);
    let images = images.sorted().dedup().collect_vec();
    let mut lookups = [0; MAX_CELLS];
    for &&image in &images {
        members(catalogue.images[image].tiles).for_each(|tile| lookups[tile] += 1);
    }
    images.len() <= MAX_PATTERNS && lookups.iter().all(|&count| count <= MAX_LOOKUPS)
}
