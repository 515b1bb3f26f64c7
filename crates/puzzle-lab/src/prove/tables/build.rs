//! Builds one group's table by breadth-first search from the goal, on sets of bits.
//!
//! A *row* is a set of orders, one bit each, and every placement has its own. A slide maps a whole
//! row onto another: unchanged if the tile passes none of its group, as in every sideways move, and
//! otherwise through a list of ranks. A row is at most 5 KB, so the scattered writes stay in the
//! first-level cache. Each row gathers from its neighbours, which have the other colour, so threads
//! share nothing that is written.

use std::collections::HashMap;

use itertools::{iproduct, izip};
use rayon::prelude::*;

use super::group::Group;
use super::order::{Order, factorial};
use super::placement::{PLACEMENTS, Placement};

/// How many sets as large as the table the search keeps.
pub const WORKING_COPIES: u64 = 3;

/// Where each rank goes when a tile changes its position in the order, by the two positions.
type Shuffles = HashMap<(usize, usize), Vec<[u16; 64]>>;

/// A row that any 16-bit rank fits in, which spares the innermost loop a bounds check.
type Scratch = [u64; 1 << 10];

/// A slide that ends in some placement.
struct Arrival<'a> {
    /// The row that it starts from, among those of the other colour.
    source: usize,
    shuffle: Option<&'a [[u16; 64]]>,
}

/// The search's state for one placement.
struct Row<'a> {
    arrivals: Vec<Arrival<'a>>,
    /// The orders first reached on the latest level of this colour, unless the count is 0.
    newest: Vec<u64>,
    newest_count: usize,
    seen: Vec<u64>,
    unseen_count: usize,
    table: Vec<u64>,
}

/// Fills `table`, and tells `reached` how many entries each level adds.
pub fn build(group: &Group, table: &mut [u8], reached: impl Fn(u64)) {
    let placements = PLACEMENTS.of(group.size());
    let shuffles = shuffles(group);
    let (goal, _) = group.goal();
    let side = |placement: Placement| (placement.colour() ^ goal.colour()) as usize;
    let mut counts = [0, 0];
    let position: Vec<usize> = (placements.iter())
        .map(|&placement| {
            counts[side(placement)] += 1;
            counts[side(placement)] - 1
        })
        .collect();
    let mut sides = [Vec::new(), Vec::new()];
    for &placement in placements {
        let arrivals = placement.slides().map(|slide| Arrival {
            source: position[slide.result.number()],
            shuffle: shuffles.get(&(slide.to, slide.from)).map(Vec::as_slice),
        });
        sides[side(placement)].push(Row::new(arrivals.collect(), factorial(group.size())));
    }
    sides[0][position[goal.number()]].keep_unseen(&[1], 0);
    reached(1);
    let [mut sources, mut targets] = sides.each_mut();
    for distance in 1.. {
        let advance = |row: &mut Row| row.advance(sources, distance);
        match targets.par_iter_mut().map(advance).sum() {
            0 => break,
            count => reached(count),
        }
        std::mem::swap(&mut sources, &mut targets);
    }
    let rows: Vec<&[u64]> = (placements.iter().zip(position))
        .map(|(&placement, position)| &sides[side(placement)][position].table[..])
        .collect();
    transpose(&rows, table, group.line_bytes());
}

fn shuffles(group: &Group) -> Shuffles {
    let size = group.size();
    let orders: Vec<Order> = Order::all(size).collect();
    let shuffle = |from, to| {
        let rank = |order: &Order| group.rank(order.moved(from, to)) as u16;
        let word = |orders: &[Order]| std::array::from_fn(|bit| orders.get(bit).map_or(0, rank));
        orders.chunks(64).map(word).collect()
    };
    iproduct!(0..size, 0..size)
        .filter(|&(from, to)| (1..=3).contains(&from.abs_diff(to)))
        .map(|(from, to)| ((from, to), shuffle(from, to)))
        .collect()
}

impl<'a> Row<'a> {
    fn new(arrivals: Vec<Arrival<'a>>, orders: usize) -> Row<'a> {
        let empty = || vec![0; orders.div_ceil(64)];
        Row {
            arrivals,
            newest: empty(),
            newest_count: 0,
            seen: empty(),
            unseen_count: orders,
            table: empty(),
        }
    }

    /// Finds the orders that lie at `distance`, and counts them.
    fn advance(&mut self, sources: &[Row], distance: u32) -> u64 {
        self.newest_count = 0;
        let is_active = |arrival: &&Arrival| sources[arrival.source].newest_count > 0;
        let mut arrivals = self.arrivals.iter().filter(is_active).peekable();
        if self.unseen_count == 0 || arrivals.peek().is_none() {
            return 0;
        }
        let mut reached: Scratch = [0; _];
        for arrival in arrivals {
            let source = &sources[arrival.source].newest;
            match arrival.shuffle {
                Some(shuffle) => add_shuffled(&mut reached, source, shuffle),
                None => add(&mut reached, source),
            }
        }
        self.keep_unseen(&reached, distance);
        self.newest_count as u64
    }

    fn keep_unseen(&mut self, reached: &[u64], distance: u32) {
        let mut count = 0;
        for (newest, seen, reached) in izip!(&mut self.newest, &mut self.seen, reached) {
            *newest = reached & !*seen;
            *seen |= reached;
            count += newest.count_ones() as usize;
        }
        if distance & 2 != 0 {
            add(&mut self.table, &self.newest);
        }
        self.newest_count = count;
        self.unseen_count -= count;
    }
}

fn add(target: &mut [u64], source: &[u64]) {
    (target.iter_mut().zip(source)).for_each(|(to, from)| *to |= from);
}

fn add_shuffled(target: &mut Scratch, source: &[u64], shuffle: &[[u16; 64]]) {
    for (&word, ranks) in source.iter().zip(shuffle) {
        let mut rest = word;
        while rest != 0 {
            let rank = usize::from(ranks[rest.trailing_zeros() as usize]);
            target[rank / 64] |= 1 << (rank % 64);
            rest &= rest - 1;
        }
    }
}

/// Turns a row of orders for each placement into a line of placements for each order.
fn transpose(rows: &[&[u64]], table: &mut [u8], line_bytes: usize) {
    let bands = table.par_chunks_mut(64 * line_bytes).enumerate();
    bands.for_each(|(word, band)| {
        for (column, rows) in rows.chunks(64).enumerate() {
            let mut square = std::array::from_fn(|i| rows.get(i).map_or(0, |row| row[word]));
            transpose_square(&mut square);
            for (line, bits) in band.chunks_mut(line_bytes).zip(square) {
                line[8 * column..][..8].copy_from_slice(&bits.to_le_bytes());
            }
        }
    });
}

/// Swaps the two off-diagonal quarters of the square, then of each quarter, and so on.
fn transpose_square(square: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_halves = u64::MAX / ((1 << half) + 1);
        for upper in (0..64).filter(|row| row & half == 0) {
            let difference = (square[upper] >> half ^ square[upper + half]) & left_halves;
            square[upper] ^= difference << half;
            square[upper + half] ^= difference;
        }
    }
}
