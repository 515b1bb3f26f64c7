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

/// The distances of one place: for each order of the tiles, a byte for each of four tables.
type Block = [u8; 24 * 4];

/// For each order of the tiles at one end of a slide, their order at the other.
type Shuffle = [u8; 24];

/// More than any distance.
const FAR: u8 = 100;

/// Fills up to four tables. Each pattern is `N` ≤ 4 tiles, given as the bit set of their homes.
pub fn build<const N: usize>(patterns: &[u16], tables: &mut [Table]) {
    let graph = Graph::new(N);
    let orders = orders::<N>();
    let mut blocks = vec![[FAR; 24 * 4]; graph.places.len()];
    for (lane, &homes) in patterns.iter().enumerate() {
        blocks[graph.find(homes, 15)][lane] = 0;
    }
    relax(&graph.slides(), &shuffles(&orders), &mut blocks);
    fill(tables, &graph.places, &orders, &blocks);
}

/// A key does not say where the blank is, so it gets the least distance of any region.
fn fill<const N: usize>(
    tables: &mut [Table],
    places: &[Place],
    orders: &[[usize; N]],
    blocks: &[Block],
) {
    // By rank and order: what the cell of that rank's tile is multiplied by in a key.
    let key_weights: [[u16; 24]; N] = std::array::from_fn(|rank| {
        std::array::from_fn(|at| orders.get(at).map_or(0, |order| 1 << (4 * order[rank])))
    });
    tables.iter_mut().for_each(|table| table.fill(FAR));
    for (place, block) in places.iter().zip(blocks) {
        let mut keys = [0u16; 24];
        for (cell, weights) in members(place.occupied).zip(&key_weights) {
            (0..24).for_each(|order| keys[order] += cell as u16 * weights[order]);
        }
        for (table, lane) in tables.iter_mut().zip(0..4) {
            for order in 0..(1..=N).product() {
                let entry = &mut table[keys[order] as usize];
                *entry = block[4 * order + lane].min(*entry);
            }
        }
    }
}

/// Every order in which `N` tiles can lie along the reading order, sorted.
fn orders<const N: usize>() -> Vec<[usize; N]> {
    let digit = |code: usize, i: usize| code / N.pow((N - 1 - i) as u32) % N;
    (0..N.pow(N as u32))
        .map(|code| std::array::from_fn(|i| digit(code, i)))
        .filter(|order: &[usize; N]| (0..N).all(|tile| order.contains(&tile)))
        .collect()
}

/// What becomes of each order when a tile goes from one rank in it to another.
fn shuffles<const N: usize>(orders: &[[usize; N]]) -> [[Shuffle; 4]; 4] {
    let mut shuffles = [[[0; 24]; 4]; 4];
    for (low, high) in (0..N).flat_map(|high| (0..high).map(move |low| (low, high))) {
        for (before, &(mut order)) in orders.iter().enumerate() {
            order[low..=high].rotate_left(1);
            let after = orders.partition_point(|&other| other < order);
            shuffles[low][high][before] = after as u8;
            shuffles[high][low][after] = before as u8;
        }
    }
    shuffles
}

/// Bellman-Ford. A sweep carries distances along a whole run of slides up and left, and then
/// along a run down and right, so a handful of sweeps is enough.
fn relax(slides: &[[End; 2]], shuffles: &[[Shuffle; 4]; 4], blocks: &mut [Block]) {
    // At first only the goals have news. This is the last sweep in which each place has some.
    let mut news: Vec<u8> = blocks.iter().map(|b| b[..4].contains(&0).into()).collect();
    let mut sweep = 1;
    while news.contains(&sweep) {
        let mut carry = |target: End, source: End| {
            if news[source.place as usize] >= sweep && pull(blocks, target, source, shuffles) {
                news[target.place as usize] = sweep + 1;
            }
        };
        slides.iter().rev().for_each(|&[from, to]| carry(to, from));
        slides.iter().for_each(|&[from, to]| carry(from, to));
        sweep += 1;
    }
}

/// Carries distances across one slide, and tells whether any changed.
fn pull(blocks: &mut [Block], target: End, source: End, shuffles: &[[Shuffle; 4]; 4]) -> bool {
    let mut block = blocks[source.place as usize];
    if target.rank != source.rank {
        let shuffle = &shuffles[target.rank as usize][source.rank as usize];
        let original = &blocks[source.place as usize];
        for order in 0..24 {
            let at = 4 * (shuffle[order] as usize).min(23);
            block[4 * order..][..4].copy_from_slice(&original[at..at + 4]);
        }
    }
    lower(&mut blocks[target.place as usize], &block)
}

/// Lowers distances to one more than a neighbour's. Kept apart, the loop is sure to be vectorised.
#[inline(never)]
fn lower(target: &mut [u8], neighbour: &[u8]) -> bool {
    let mut change = 0;
    for (distance, &other) in target.iter_mut().zip(neighbour) {
        let lowered = (*distance).min(other + 1);
        change |= *distance ^ lowered;
        *distance = lowered;
    }
    change != 0
}

/// The cells of a pattern's tiles, and those that the blank can reach among them, as bit sets.
struct Place {
    occupied: u16,
    region: u16,
}

/// A place, and how many of the pattern's tiles come before the sliding one there.
#[derive(Clone, Copy)]
struct End {
    place: u16,
    rank: u8,
}

struct Graph {
    /// Sorted by their occupied cells.
    places: Vec<Place>,
    /// For each set of occupied cells, its first place.
    first: Vec<u16>,
}

impl Graph {
    fn new(tiles: usize) -> Graph {
        let (mut places, mut first) = (Vec::new(), vec![0; 1 << 16]);
        for occupied in std::iter::successors(Some((1 << tiles) - 1), next_of_same_size) {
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

    /// Every move of a tile up or left. Each leads to an earlier place.
    fn slides(&self) -> Vec<[End; 2]> {
        let end = |occupied: u16, cell: usize, blank: usize| End {
            place: self.find(occupied, blank) as u16,
            rank: (occupied & ((1 << cell) - 1)).count_ones() as u8,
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

/// The next greater bit set with as many members, by Gosper's method.
fn next_of_same_size(&set: &u16) -> Option<u16> {
    let carried = set.checked_add(set & set.wrapping_neg())?;
    Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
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
