//! Additive pattern databases, built at start-up.
//!
//! A table holds, for each placement of a few tiles, how many moves of *those* tiles take them
//! home. Other tiles move for free, but the blank cannot jump the pattern's tiles. A move counts
//! in only one pattern of a partition, so the sum over a partition is a lower bound.
//!
//! Which moves are possible depends on the occupied cells, not on the tiles. So one small graph
//! serves all tables and all orders of their tiles, whose distances are relaxed side by side.

/// Indexed by a key: the cell of the pattern's tile `i` is bits `4i..4i + 4`.
pub type Table = [u8; 1 << 16];

/// The distances of one place: for each order of the tiles, a byte for each of eight tables.
type Block = [u8; 24 * 8];

const FAR: u8 = 100;

/// The tables of up to eight patterns, each of `N` ≤ 4 tiles in rising order.
pub fn build<const N: usize>(patterns: &[[u8; N]]) -> Vec<Table> {
    let graph = Graph::new(N);
    let orders = orders::<N>();
    let mut distances = vec![[FAR; 24 * 8]; graph.places.len()];
    for (lane, pattern) in patterns.iter().enumerate() {
        let home = pattern.iter().map(|tile| 1 << (tile - 1)).sum();
        distances[graph.find(home, 15)][lane] = 0;
    }
    relax(&graph.slides(), &orders, &mut distances);

    let mut tables = vec![[FAR; 1 << 16]; patterns.len()];
    for (place, block) in graph.places.iter().zip(&distances) {
        let mut cells = members(place.occupied);
        let cells = [0; N].map(|_| cells.next().unwrap_or(0));
        for (order, lanes) in orders.iter().zip(block.chunks_exact(8)) {
            let key = (0..N).map(|i| cells[i] << (4 * order[i])).sum::<usize>() & 0xFFFF;
            for (table, &distance) in tables.iter_mut().zip(lanes) {
                table[key] = table[key].min(distance);
            }
        }
    }
    tables
}

/// Every order in which `N` tiles can lie along the reading order, sorted.
fn orders<const N: usize>() -> Vec<[usize; N]> {
    let digit = |code: usize, i: usize| code / N.pow((N - 1 - i) as u32) % N;
    (0..N.pow(N as u32))
        .map(|code| std::array::from_fn(|i| digit(code, i)))
        .filter(|order: &[usize; N]| (0..N).all(|tile| order.contains(&tile)))
        .collect()
}

/// Bellman-Ford. One sweep carries distances along any run of moves down and right, or up and left.
fn relax<const N: usize>(slides: &[Slide], orders: &[[usize; N]], distances: &mut [Block]) {
    // What becomes of each order when a tile goes from one rank in it to another.
    let mut shuffles = [[[0; 24]; N]; N];
    for (from, to) in (0..N * N).map(|i| (i / N, i % N)) {
        for (shuffled, &(mut order)) in shuffles[from][to].iter_mut().zip(orders) {
            if from < to {
                order[from..=to].rotate_left(1);
            } else {
                order[to..=from].rotate_right(1);
            }
            *shuffled = orders.partition_point(|&other| other < order);
        }
    }
    let mut before = 0;
    loop {
        for &[near, far] in slides.iter().rev() {
            let (earlier, later) = distances.split_at_mut(near.place);
            pull(
                &mut earlier[far.place],
                &later[0],
                (far.rank != near.rank).then_some(&shuffles[far.rank][near.rank]),
            );
        }
        for &[near, far] in slides {
            let (earlier, later) = distances.split_at_mut(near.place);
            pull(
                &mut later[0],
                &earlier[far.place],
                (far.rank != near.rank).then_some(&shuffles[near.rank][far.rank]),
            );
        }
        let sum = |block: &Block| block.iter().map(|&d| u16::from(d)).sum::<u16>();
        let total: u32 = distances.iter().map(|block| u32::from(sum(block))).sum();
        if std::mem::replace(&mut before, total) == total {
            return;
        }
    }
}

#[inline(never)]
fn pull(target: &mut Block, source: &Block, shuffle: Option<&[usize; 24]>) {
    let mut shuffled = [0; 24 * 8];
    let source = match shuffle {
        None => source,
        Some(shuffle) => {
            for (lanes, &order) in shuffled.chunks_exact_mut(8).zip(shuffle) {
                lanes.copy_from_slice(&source[8 * order..][..8]);
            }
            &shuffled
        }
    };
    for (distance, &other) in target.iter_mut().zip(source) {
        *distance = (*distance).min(other + 1);
    }
}

/// The cells of a pattern's tiles, and those that the blank can reach among them, as bit sets.
struct Place {
    occupied: u16,
    region: u16,
}

/// A place, and how many of the pattern's tiles come before the sliding one there.
#[derive(Clone, Copy)]
struct End {
    place: usize,
    rank: usize,
}

/// A move of one tile up or left, which leads to an earlier place.
type Slide = [End; 2];

struct Graph {
    /// Sorted by their occupied cells.
    places: Vec<Place>,
    /// For each set of occupied cells, its first place.
    first: Vec<u16>,
}

impl Graph {
    fn new(tiles: usize) -> Graph {
        let (mut places, mut first) = (Vec::new(), vec![0; 1 << 16]);
        for occupied in (0..u16::MAX).filter(|cells| cells.count_ones() as usize == tiles) {
            first[occupied as usize] = places.len() as u16;
            let mut free = !occupied;
            while free != 0 {
                let region = flood(1 << free.trailing_zeros(), free);
                places.push(Place { occupied, region });
                free ^= region;
            }
        }
        Graph { places, first }
    }

    fn find(&self, occupied: u16, blank: usize) -> usize {
        let mut place = self.first[occupied as usize] as usize;
        while self.places[place].region >> blank & 1 == 0 {
            place += 1;
        }
        place
    }

    fn slides(&self) -> Vec<Slide> {
        let end = |occupied: u16, cell: usize, blank: usize| End {
            place: self.find(occupied, blank),
            rank: (occupied & ((1 << cell) - 1)).count_ones() as usize,
        };
        let mut slides = Vec::new();
        for &Place { occupied, region } in &self.places {
            for &(step, behind) in &[(4, region << 4), (1, region << 1 & 0xEEEE)] {
                for from in members(occupied & behind) {
                    let to = from - step;
                    let after = occupied ^ 1 << from ^ 1 << to;
                    slides.push([end(occupied, from, to), end(after, to, from)]);
                }
            }
        }
        slides
    }
}

/// The cells of `free` that are connected to `region`.
fn flood(region: u16, free: u16) -> u16 {
    let sideways = region << 1 & 0xEEEE | region >> 1 & 0x7777;
    match (region | sideways | region << 4 | region >> 4) & free {
        grown if grown == region => region,
        grown => flood(grown, free),
    }
}

/// The members of a bit set, lowest first.
pub fn members(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
