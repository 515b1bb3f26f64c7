//! Additive pattern databases, built at start-up.
//!
//! A table holds, for each placement of a few tiles, how many moves of *those* tiles take them
//! home. Other tiles move for free, but the blank cannot jump the pattern's tiles. A move counts
//! in only one pattern of a partition, so the sum over a partition is a lower bound.
//!
//! Which moves are possible depends on the occupied cells, not on the tiles. So one small graph
//! serves all tables and all orders of their tiles, whose distances are relaxed side by side.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;

/// Indexed by a key: the cell of the pattern's tile `i` is bits `4i..4i + 4`.
pub type Table = [u8; 1 << 16];

/// The distances of one place: for each order of the tiles, a byte for each of four tables.
type Block = [u8; 24 * 4];

/// For each order of the tiles at one end of a slide, their order at the other.
type Shuffle = [u8; 24];

/// More than any distance.
const FAR: u8 = 100;

/// Up to four patterns' distances from home, wherever their `N` ≤ 4 tiles and the blank are.
pub struct Distances<const N: usize> {
    graph: Graph,
    orders: Vec<[usize; N]>,
    shuffles: [[Shuffle; 4]; 4],
    /// By place.
    blocks: Vec<Block>,
}

impl<const N: usize> Distances<N> {
    const ORDERS: usize = [1, 1, 2, 6, 24][N];

    /// Each pattern is given as the bit set of its tiles' homes.
    pub fn new(patterns: &[u16]) -> Self {
        let (graph, orders) = (Graph::new(N), orders::<N>());
        let shuffles = shuffles(&orders);
        let mut blocks = vec![[FAR; 24 * 4]; graph.places.len()];
        for (lane, &homes) in patterns.iter().enumerate() {
            blocks[graph.find(homes, 15)][lane] = 0;
        }
        relax(&graph.slides(), &shuffles, &mut blocks);
        Distances {
            graph,
            orders,
            shuffles,
            blocks,
        }
    }

    /// The distance of the pattern in `lane`.
    pub fn at(&self, lane: usize, key: u16, blank: usize) -> u8 {
        let cell = |tile: usize| key >> (4 * tile) & 15;
        let occupied = (0..N).map(|tile| 1 << cell(tile)).sum();
        let is_before = |order: &[usize; N]| order.windows(2).all(|it| cell(it[0]) < cell(it[1]));
        let order = self.orders.iter().position(is_before);
        self.blocks[self.graph.find(occupied, blank)][4 * order.expect("all are there") + lane]
    }

    /// A key does not say where the blank is, so it gets the least distance of any region.
    pub fn fill(&self, tables: &mut [Table]) {
        let key_weights = self.key_weights();
        tables.iter_mut().for_each(|table| table.fill(FAR));
        for (place, block) in self.graph.places.iter().zip(&self.blocks) {
            let keys = keys_of(place.occupied, &key_weights);
            for (table, lane) in tables.iter_mut().zip(0..4) {
                for order in 0..Self::ORDERS {
                    let entry = &mut table[keys[order] as usize];
                    *entry = block[4 * order + lane].min(*entry);
                }
            }
        }
    }

    /// Fills a table for each pattern, indexed by key, of the moves that take it further from home.
    /// Bit `4i + d` is for the blank moving onto tile `i` in direction `d`. That says where the
    /// blank was, so nothing is lost to the least of several regions.
    pub fn fill_rises(&self, tables: &mut [[u16; 1 << 16]]) {
        let key_weights = self.key_weights();
        let tile_weights: [[u16; 24 * 4]; N] =
            key_weights.map(|weights| std::array::from_fn(|at| weights[at / 4]));
        for occupied in sets_of(N) {
            let mut rises = [0u16; 24 * 4];
            for (cell, weights) in members(occupied).zip(&tile_weights) {
                let (mut ways, mut room) = ([0; 24 * 4], [0; 24 * 4]);
                for &way in &Direction::ALL {
                    let blank = Board::neighbour(cell, way.opposite());
                    if let Some(blank) = blank.filter(|blank| occupied >> blank & 1 == 0) {
                        let [from, to] = self.graph.slide(occupied, cell, blank);
                        let after = across(
                            &self.blocks[to.place as usize],
                            from,
                            to,
                            &self.shuffles,
                            &mut room,
                        );
                        let before = &self.blocks[from.place as usize];
                        mark_rises(&mut ways, before, after, 1 << way.index());
                    }
                }
                add_ways(&mut rises, &ways, weights);
            }
            let keys = keys_of(occupied, &key_weights);
            for (table, lane) in tables.iter_mut().zip(0..4) {
                for order in 0..Self::ORDERS {
                    table[keys[order] as usize] = rises[4 * order + lane];
                }
            }
        }
    }

    /// By rank and order: what the cell of that rank's tile is multiplied by in a key.
    fn key_weights(&self) -> [[u16; 24]; N] {
        let weight =
            |rank: usize, at: usize| self.orders.get(at).map_or(0, |it| 1u16 << (4 * it[rank]));
        std::array::from_fn(|rank| std::array::from_fn(|at| weight(rank, at)))
    }
}

/// The key of each order of the tiles on these cells.
#[inline(always)]
fn keys_of(occupied: u16, key_weights: &[[u16; 24]]) -> [u16; 24] {
    let mut keys = [0u16; 24];
    for (cell, weights) in members(occupied).zip(key_weights) {
        (0..24).for_each(|order| keys[order] += cell as u16 * weights[order]);
    }
    keys
}

/// Sets `bit` where a distance grows. Like [`lower`], this and the next are kept apart.
#[inline(never)]
fn mark_rises(ways: &mut Block, before: &Block, after: &Block, bit: u8) {
    for at in 0..24 * 4 {
        ways[at] |= before[at].wrapping_sub(after[at]) / 128 * bit;
    }
}

/// Moves one tile's four bits to that tile's place in the word.
#[inline(never)]
fn add_ways(rises: &mut [u16; 24 * 4], ways: &Block, weights: &[u16; 24 * 4]) {
    for at in 0..24 * 4 {
        rises[at] |= u16::from(ways[at]) * weights[at];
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
    let (mut sweep, mut room) = (1, [0; 24 * 4]);
    while news.contains(&sweep) {
        for backwards in [true, false] {
            for at in 0..slides.len() {
                let slide = &slides[if backwards { slides.len() - 1 - at } else { at }];
                let (target, source) = (slide[backwards as usize], slide[!backwards as usize]);
                if news[source.place as usize] >= sweep {
                    let (own, other) = pair(blocks, target.place as usize, source.place as usize);
                    let changed = lower(own, across(other, target, source, shuffles, &mut room));
                    let news = &mut news[target.place as usize];
                    *news = (*news).max(u8::from(changed) * (sweep + 1));
                }
            }
        }
        sweep += 1;
    }
}

/// Two different blocks, the first to be changed.
#[inline(always)]
fn pair(blocks: &mut [Block], first: usize, second: usize) -> (&mut Block, &Block) {
    let (earlier, later) = blocks.split_at_mut(first.max(second));
    if first < second {
        (&mut earlier[first], &later[0])
    } else {
        (&mut later[0], &earlier[second])
    }
}

/// The `block` at the `source` end of a slide, listed by the orders at its `target` end.
#[inline(always)]
fn across<'a>(
    block: &'a Block,
    target: End,
    source: End,
    shuffles: &[[Shuffle; 4]; 4],
    room: &'a mut Block,
) -> &'a Block {
    if target.rank == source.rank {
        return block;
    }
    let shuffle = &shuffles[target.rank as usize % 4][source.rank as usize % 4];
    for order in 0..24 {
        let at = 4 * (shuffle[order] as usize);
        room[4 * order..][..4].copy_from_slice(&block[at..at + 4]);
    }
    room
}

/// Lowers distances to one more than a neighbour's, and tells whether any changed. Kept apart, the
/// loop is sure to be vectorised.
#[inline(never)]
fn lower(target: &mut Block, neighbour: &Block) -> bool {
    let mut change = 0;
    for at in 0..96 {
        let lowered = target[at].min(neighbour[at] + 1);
        change |= target[at] ^ lowered;
        target[at] = lowered;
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
        for occupied in sets_of(tiles) {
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

    /// Both ends of one tile's move.
    #[inline(always)]
    fn slide(&self, occupied: u16, from: usize, to: usize) -> [End; 2] {
        let end = |occupied: u16, cell: usize, blank: usize| End {
            place: self.find(occupied, blank) as u16,
            rank: (occupied & ((1 << cell) - 1)).count_ones() as u8,
        };
        let after = occupied ^ 1 << from ^ 1 << to;
        [end(occupied, from, to), end(after, to, from)]
    }

    /// Every move of a tile up or left. Each leads to an earlier place.
    fn slides(&self) -> Vec<[End; 2]> {
        let mut slides = Vec::new();
        for &Place { occupied, region } in &self.places {
            for &(step, behind) in &[(4, region << 4), (1, region << 1 & 0xEEEE)] {
                for from in members(occupied & behind) {
                    slides.push(self.slide(occupied, from, from - step));
                }
            }
        }
        slides
    }
}

/// Every set of so many cells, in order.
fn sets_of(size: usize) -> impl Iterator<Item = u16> {
    std::iter::successors(Some((1 << size) - 1), next_of_same_size)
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
