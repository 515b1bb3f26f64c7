//! Every partition of a board's tiles into patterns that have a database.

use itertools::{Itertools, iproduct};
use puzzle_core::direction::Direction;

use crate::cpu;
use crate::prove::grid::{Cells, Symmetry, members};
use crate::prove::position::Position;
use crate::prove::tables::Tables;
use crate::prove::tables::pattern::{Pattern, State, bit};
use crate::prove::tables::permutation;

/// A set of tiles whose homes a symmetry maps onto those of a database's pattern.
#[derive(Clone, Copy)]
pub struct Image<'a> {
    /// The tiles, each named by its home.
    pub tiles: Cells,
    pub pattern: &'a Pattern,
    /// From the board's cells to the database's.
    pub symmetry: Symmetry,
}

impl Image<'_> {
    /// The state of its tiles, from scratch.
    pub fn state(&self, bytes: &[u8], position: &Position) -> State {
        let Image {
            symmetry, pattern, ..
        } = self;
        let (mut occupied, mut homes) = (0, [0; 32]);
        for cell in
            (0..position.grid.cells()).filter(|&it| self.tiles >> position.home(it) & 1 == 1)
        {
            homes[symmetry.cell(cell)] = symmetry.cell(position.home(cell));
            occupied |= 1 << symmetry.cell(cell);
        }
        let rank = permutation::rank(&members(occupied).map(|cell| homes[cell]).collect_vec());
        pattern.state(bytes, occupied, rank, symmetry.cell(position.blank))
    }
}

/// The partitions that a search from one position can choose among.
pub struct Catalogue<'a> {
    pub bytes: &'a [u8],
    pub root: Position,
    pub images: Vec<Image<'a>>,
    images_by_tile: Vec<Vec<usize>>,
    /// Each image's state at the root.
    pub states: Vec<State>,
    /// Each as indices of images.
    pub partitions: Vec<Vec<usize>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(tables: &'a Tables, root: Position) -> Catalogue<'a> {
        let (grid, home) = (root.grid, root.blank_home());
        let symmetries = grid.symmetries(tables.library.grid).collect_vec();
        let all_images = iproduct!(&tables.patterns, symmetries)
            .filter(|(pattern, symmetry)| pattern.goal.region >> symmetry.cell(home) & 1 == 1)
            .map(|(pattern, symmetry)| {
                let is_member =
                    |&cell: &usize| pattern.goal.occupied >> symmetry.cell(cell) & 1 == 1;
                Image {
                    tiles: (0..grid.cells())
                        .filter(is_member)
                        .map(|cell| 1 << cell)
                        .sum(),
                    pattern,
                    symmetry,
                }
            })
            .unique_by(|image| image.tiles)
            .collect_vec();
        let sets = all_images
            .iter()
            .map(|image| image.tiles)
            .enumerate()
            .collect_vec();
        let mut partitions = exact_covers(grid.all() ^ 1 << home, &sets);
        assert!(!partitions.is_empty(), "the tables are for this goal");

        let used = partitions
            .iter()
            .flatten()
            .copied()
            .sorted()
            .dedup()
            .collect_vec();
        for image in partitions.iter_mut().flatten() {
            *image = used.partition_point(|other| other < image);
        }
        let images = used.iter().map(|&image| all_images[image]).collect_vec();
        let with_tile = |tile| {
            (images.iter())
                .positions(|it| it.tiles >> tile & 1 == 1)
                .collect()
        };
        Catalogue {
            bytes: &tables.bytes,
            root,
            states: images
                .iter()
                .map(|it| it.state(&tables.bytes, &root))
                .collect(),
            images_by_tile: (0..grid.cells()).map(with_tile).collect(),
            images,
            partitions,
        }
    }

    /// Each partition's heuristic for the position that `moves` lead to.
    pub fn heuristics(&self, moves: &[Direction]) -> Vec<u16> {
        let (mut position, mut states) = (self.root, self.states.clone());
        for &direction in moves {
            let target = position.blank;
            position.slide(direction);
            cpu::with_bit_instructions(
                #[inline(always)]
                || self.slide(&mut states, position.home(target), position.blank, target),
            );
        }
        let sum = |partition: &Vec<usize>| partition.iter().map(|&it| states[it].distance).sum();
        self.partitions.iter().map(sum).collect()
    }

    /// Moves `tile` in each image that has it. Their entries are all prefetched before any is read.
    #[inline(always)]
    fn slide(&self, states: &mut [State], tile: usize, source: usize, target: usize) {
        let moved = &self.images_by_tile[tile];
        let mut entries = Vec::with_capacity(moved.len());
        for &index in moved {
            let image = &self.images[index];
            let (source, target) = (image.symmetry.cell(source), image.symmetry.cell(target));
            let (state, lookup) = (image.pattern.database()).slide(&states[index], source, target);
            states[index] = state;
            cpu::prefetch(self.bytes, lookup.entry() / 8);
            entries.push(lookup.entry());
        }
        for (&index, entry) in moved.iter().zip(entries) {
            states[index].correct(bit(self.bytes, entry));
        }
    }
}

/// The ways to make up `whole` from disjoint `sets`, which are numbered subsets of it.
fn exact_covers(whole: Cells, sets: &[(usize, Cells)]) -> Vec<Vec<usize>> {
    let Some(first) = members(whole).next() else {
        return vec![Vec::new()];
    };
    let mut covers = Vec::new();
    for &(number, set) in sets.iter().filter(|(_, set)| set >> first & 1 == 1) {
        let disjoint = sets.iter().copied().filter(|(_, other)| other & set == 0);
        for rest in exact_covers(whole ^ set, &disjoint.collect_vec()) {
            covers.push([vec![number], rest].concat());
        }
    }
    covers
}
