//! Builds pattern databases by Bellman-Ford relaxation.
//!
//! Which moves are possible depends on the occupied cells, not on the tiles. So one small graph
//! serves all patterns and all orders of their tiles, whose distances are relaxed side by side.

use puzzle_core::board::Board;
use puzzle_core::direction::Direction;

use super::graph::{sets_of, End, Graph};
use super::keys::members;

/// Indexed by a key: the cell of the pattern's tile `i` is bits `4i..4i + 4`.
pub type Table = [u8; 1 << 16];

/// The distances of one vertex: for each order of the tiles, a byte for each of four tables.
type Block = [u8; 24 * 4];

/// For each order of the tiles at one end of a slide, their order at the other.
type Permutation = [u8; 24];

/// More than any distance.
const INFINITY: u8 = 100;

/// Up to four patterns' distances from home, wherever their `N` ≤ 4 tiles and the blank are.
pub struct Distances<const N: usize> {
    graph: Graph,
    orders: Vec<[usize; N]>,
    permutations: [[Permutation; 4]; 4],
    /// By vertex.
    blocks: Vec<Block>,
}

impl<const N: usize> Distances<N> {
    const ORDERS: usize = [1, 1, 2, 6, 24][N];

    /// Each pattern is given as the bit set of its tiles' homes.
    pub fn new(patterns: &[u16]) -> Self {
        let (graph, orders) = (Graph::new(N), orders::<N>());
        let permutations = permutations(&orders);
        let mut blocks = vec![[INFINITY; 24 * 4]; graph.vertices.len()];
        for (lane, &homes) in patterns.iter().enumerate() {
            blocks[graph.find(homes, 15)][lane] = 0;
        }
        relax(&graph.slides(), &permutations, &mut blocks);
        Distances {
            graph,
            orders,
            permutations,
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

    /// A key does not say where the blank is, so it gets the minimum distance of any region.
    pub fn fill(&self, tables: &mut [Table]) {
        let key_weights = self.key_weights();
        tables.iter_mut().for_each(|table| table.fill(INFINITY));
        for (vertex, block) in self.graph.vertices.iter().zip(&self.blocks) {
            let keys = keys_of(vertex.occupied, &key_weights);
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
    /// blank was, so no minimum over several regions is needed.
    pub fn fill_one_bit(&self, tables: &mut [[u16; 1 << 16]]) {
        let key_weights = self.key_weights();
        let tile_weights: [[u16; 24 * 4]; N] =
            key_weights.map(|weights| std::array::from_fn(|at| weights[at / 4]));
        for occupied in sets_of(N) {
            let mut increases = [0u16; 24 * 4];
            for (cell, weights) in members(occupied).zip(&tile_weights) {
                let (mut directions, mut scratch) = ([0; 24 * 4], [0; 24 * 4]);
                for &direction in &Direction::ALL {
                    let blank = Board::neighbour(cell, direction.opposite());
                    if let Some(blank) = blank.filter(|blank| occupied >> blank & 1 == 0) {
                        let [from, to] = self.graph.slide(occupied, cell, blank);
                        let after = reordered(
                            &self.blocks[to.vertex as usize],
                            from,
                            to,
                            &self.permutations,
                            &mut scratch,
                        );
                        let before = &self.blocks[from.vertex as usize];
                        mark_increases(&mut directions, before, after, 1 << direction.index());
                    }
                }
                add_directions(&mut increases, &directions, weights);
            }
            let keys = keys_of(occupied, &key_weights);
            for (table, lane) in tables.iter_mut().zip(0..4) {
                for order in 0..Self::ORDERS {
                    table[keys[order] as usize] = increases[4 * order + lane];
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

/// Sets `bit` where a distance grows. This and the next are not inlined, so that they vectorise.
#[inline(never)]
fn mark_increases(directions: &mut Block, before: &Block, after: &Block, bit: u8) {
    for at in 0..24 * 4 {
        directions[at] |= before[at].wrapping_sub(after[at]) / 128 * bit;
    }
}

/// Moves one tile's four bits to that tile's position in the word.
#[inline(never)]
fn add_directions(increases: &mut [u16; 24 * 4], directions: &Block, weights: &[u16; 24 * 4]) {
    for at in 0..24 * 4 {
        increases[at] |= u16::from(directions[at]) * weights[at];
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
fn permutations<const N: usize>(orders: &[[usize; N]]) -> [[Permutation; 4]; 4] {
    let mut permutations = [[[0; 24]; 4]; 4];
    for (low, high) in (0..N).flat_map(|high| (0..high).map(move |low| (low, high))) {
        for (before, &(mut order)) in orders.iter().enumerate() {
            order[low..=high].rotate_left(1);
            let after = orders.partition_point(|&other| other < order);
            permutations[low][high][before] = after as u8;
            permutations[high][low][after] = before as u8;
        }
    }
    permutations
}

/// Bellman-Ford. A sweep carries distances along a whole run of slides up and left, and then
/// along a run down and right, so a handful of sweeps is enough.
fn relax(slides: &[[End; 2]], permutations: &[[Permutation; 4]; 4], blocks: &mut [Block]) {
    // The last sweep in which each vertex has a change to pass on. At first only the goals do.
    let mut active_until: Vec<u8> = blocks.iter().map(|b| b[..4].contains(&0).into()).collect();
    let (mut sweep, mut scratch) = (1, [0; 24 * 4]);
    while active_until.contains(&sweep) {
        for backwards in [true, false] {
            for at in 0..slides.len() {
                let slide = &slides[if backwards { slides.len() - 1 - at } else { at }];
                let (target, source) = (slide[backwards as usize], slide[!backwards as usize]);
                if active_until[source.vertex as usize] >= sweep {
                    let (own, other) = pair(blocks, target.vertex as usize, source.vertex as usize);
                    let changed = relax_block(
                        own,
                        reordered(other, target, source, permutations, &mut scratch),
                    );
                    let until = &mut active_until[target.vertex as usize];
                    *until = (*until).max(u8::from(changed) * (sweep + 1));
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
fn reordered<'a>(
    block: &'a Block,
    target: End,
    source: End,
    permutations: &[[Permutation; 4]; 4],
    scratch: &'a mut Block,
) -> &'a Block {
    if target.rank == source.rank {
        return block;
    }
    let permutation = &permutations[target.rank as usize % 4][source.rank as usize % 4];
    for order in 0..24 {
        let at = 4 * (permutation[order] as usize);
        scratch[4 * order..][..4].copy_from_slice(&block[at..at + 4]);
    }
    scratch
}

/// Lowers distances to one more than a neighbour's, and tells whether any changed. Not inlined, so
/// that it vectorises.
#[inline(never)]
fn relax_block(target: &mut Block, neighbour: &Block) -> bool {
    let mut change = 0;
    for at in 0..96 {
        let lowered = target[at].min(neighbour[at] + 1);
        change |= target[at] ^ lowered;
        target[at] = lowered;
    }
    change != 0
}
