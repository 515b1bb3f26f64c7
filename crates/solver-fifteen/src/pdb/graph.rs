//! The graph of a pattern's moves, whichever of its tiles is on which cell.

use super::keys::members;

/// The cells of a pattern's tiles, and the zero-tile region that the blank can reach, as bit sets.
pub struct Vertex {
    pub occupied: u16,
    region: u16,
}

/// One end of a move: a vertex, and the moving tile's rank in reading order there.
#[derive(Clone, Copy)]
pub struct End {
    pub vertex: u16,
    pub rank: u8,
}

pub struct Graph {
    /// Sorted by their occupied cells.
    pub vertices: Vec<Vertex>,
    /// For each set of occupied cells, its first vertex.
    first: Vec<u16>,
}

impl Graph {
    pub fn new(tiles: usize) -> Graph {
        let (mut vertices, mut first) = (Vec::new(), vec![0; 1 << 16]);
        for occupied in sets_of(tiles) {
            first[occupied as usize] = vertices.len() as u16;
            let mut free = !occupied;
            while free != 0 {
                let region = flood(1 << free.trailing_zeros(), free);
                vertices.push(Vertex { occupied, region });
                free ^= region;
            }
        }
        Graph { vertices, first }
    }

    pub fn find(&self, occupied: u16, blank: usize) -> usize {
        let mut vertex = self.first[occupied as usize] as usize;
        while self.vertices[vertex].region >> blank & 1 == 0 {
            vertex += 1;
        }
        vertex
    }

    /// Both ends of one tile's move.
    #[inline(always)]
    pub fn slide(&self, occupied: u16, from: usize, to: usize) -> [End; 2] {
        let end = |occupied: u16, cell: usize, blank: usize| End {
            vertex: self.find(occupied, blank) as u16,
            rank: (occupied & ((1 << cell) - 1)).count_ones() as u8,
        };
        let after = occupied ^ 1 << from ^ 1 << to;
        [end(occupied, from, to), end(after, to, from)]
    }

    /// Every move of a tile up or left. Each leads to an earlier vertex.
    pub fn slides(&self) -> Vec<[End; 2]> {
        let mut slides = Vec::new();
        for &Vertex { occupied, region } in &self.vertices {
            for &(step, behind) in &[(4, region << 4), (1, region << 1 & 0xEEEE)] {
                for from in members(occupied & behind) {
                    slides.push(self.slide(occupied, from, from - step));
                }
            }
        }
        slides
    }
}

/// Every set of `size` cells, in order.
pub fn sets_of(size: usize) -> impl Iterator<Item = u16> {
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
