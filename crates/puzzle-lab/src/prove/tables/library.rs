//! Which pattern databases are built for a size of board and a home of the blank.
//!
//! The 15-puzzle has fixed partitions. For any other goal or size, candidates are made as a k-d tree
//! is: cut the tiles in two along the rows or the columns, then cut each part again. At 5×5 that
//! yields the partition of Korf and Felner and the others that the literature favours. The most
//! compact candidates are taken, while their databases fit in a budget of bytes.
//!
//! A database serves all the rotations and reflections of its pattern, so the databases of a few
//! candidates combine into many more partitions.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::pattern::{Index, Pattern};
use super::placement::Placement;
use crate::prove::grid::{Cells, Grid, MAX_CELLS, members};

/// How large a [`Prover`](crate::fifteen::Prover)'s tables are. Both prove the same lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableSet {
    /// For the 15-puzzle, patterns of 8 and 7 tiles.
    Large,
    /// For the 15-puzzle, patterns of 6, 6 and 3 tiles. They suit small machines and tests.
    Small,
}

impl TableSet {
    /// The file of the 15-puzzle's tables in the cache folder `folder`.
    pub fn file(self, folder: &Path) -> PathBuf {
        Library::fifteen(self).file(folder)
    }

    fn fifteen_partition(self) -> &'static [&'static [u8]] {
        match self {
            TableSet::Large => &[&[1, 2, 3, 4, 5, 6, 7, 8], &[9, 10, 11, 12, 13, 14, 15]],
            TableSet::Small => &[&[1, 5, 6, 9, 10, 13], &[7, 8, 11, 12, 14, 15], &[2, 3, 4]],
        }
    }

    /// The maximum size of a pattern, and the budget in megabytes, for a board of `cells` cells.
    fn limits(self, cells: usize) -> (usize, usize) {
        match (self, cells) {
            (_, ..=TINY) => (4, 1),
            (TableSet::Small, ..=16) => (6, 4),
            (TableSet::Small, _) => (5, 24),
            (TableSet::Large, ..=16) => (8, 100),
            (TableSet::Large, 17..=22) => (7, 800),
            (TableSet::Large, 23..=24) => (6, 800),
            (TableSet::Large, _) => (6, 1990),
        }
    }
}

impl fmt::Display for TableSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            TableSet::Large => "large",
            TableSet::Small => "small",
        })
    }
}

/// Boards of up to so many cells have tables that are built in milliseconds, and never saved.
const TINY: usize = 12;

/// Names the databases of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Library {
    set: TableSet,
    /// It is upright, whichever way the board lies.
    pub(crate) grid: Grid,
    /// The blank's home, up to symmetry. At 5×5 one library serves every home, so that any search can
    /// run from the goal to the board.
    home: Option<usize>,
}

impl Library {
    pub(crate) fn new(set: TableSet, grid: Grid, home: usize) -> Library {
        let homes = grid.symmetries(grid.upright()).map(|it| it.cell(home));
        Library {
            set,
            grid: grid.upright(),
            home: homes.max().filter(|_| grid.cells() < MAX_CELLS),
        }
    }

    /// That of the 15-puzzle.
    pub fn fifteen(set: TableSet) -> Library {
        Library::new(set, Grid::new(4, 4), 15)
    }

    /// Whether it also serves the goals that have the blank on `home` of `grid`.
    pub(crate) fn serves(self, grid: Grid, home: usize) -> bool {
        self == Library::new(self.set, grid, home)
    }

    pub(crate) fn is_fifteen(self) -> bool {
        self.grid.width == 4 && self.grid.height == 4 && self.home == Some(15)
    }

    /// Whether its tables are built too quickly to be worth saving.
    pub fn is_tiny(self) -> bool {
        self.grid.cells() <= TINY
    }

    /// Its file in the cache folder `folder`.
    pub fn file(self, folder: &Path) -> PathBuf {
        let Library { set, grid, home } = self;
        folder.join(match home {
            _ if self.is_fifteen() => format!("fifteen-{set}.tables"),
            Some(home) => format!("{grid}-blank{home}-{set}.tables"),
            None => format!("{grid}-{set}.tables"),
        })
    }

    /// Its databases, laid out one after another from byte `start` on.
    pub(crate) fn patterns(self, mut start: usize) -> Vec<Pattern> {
        let mut indexes = BTreeMap::new();
        let mut index = |goal: &Placement| {
            let tiles = goal.occupied.count_ones() as usize;
            let new = || Arc::new(Index::new(self.grid, tiles));
            indexes.entry(tiles).or_insert_with(new).clone()
        };
        let goals = if self.is_fifteen() {
            let homes = |tiles: &[u8]| tiles.iter().map(|tile| 1 << (tile - 1)).sum();
            let goal = |tiles: &&[u8]| Placement::new(self.grid, homes(tiles), 15);
            self.set.fifteen_partition().iter().map(goal).collect()
        } else {
            self.choose_goals(|goal| index(goal).bytes())
        };
        let pattern = |goal| {
            let pattern = Pattern::new(goal, index(&goal), start);
            start = pattern.bytes.end;
            pattern
        };
        goals.into_iter().map(pattern).collect()
    }

    /// Every home gets its best candidate whatever the budget, and then they take turns.
    fn choose_goals(self, mut bytes: impl FnMut(&Placement) -> usize) -> Vec<Placement> {
        let (grid, (max_tiles, megabytes)) = (self.grid, self.set.limits(self.grid.cells()));
        let symmetries = grid.symmetries(grid).collect_vec();
        let is_canonical = |&cell: &usize| symmetries.iter().all(|it| it.cell(cell) <= cell);
        let homes = match self.home {
            Some(home) => vec![home],
            None => (0..grid.cells()).rev().filter(is_canonical).collect(),
        };
        let candidates = homes.into_iter().flat_map(|home| {
            let parts = (grid.cells() - 1).div_ceil(max_tiles);
            let spread = |partition: &Vec<Cells>| {
                partition.iter().map(|&it| spread(grid, it)).sum::<usize>()
            };
            let partitions = cuts(grid, grid.all() ^ 1 << home, parts).into_iter();
            let ranked = partitions.sorted_by_cached_key(spread).enumerate();
            ranked.map(move |(rank, partition)| (rank, home, partition))
        });
        let mut goals = BTreeSet::new();
        for (rank, home, partition) in candidates.sorted_by_key(|candidate| candidate.0) {
            let mut more = goals.clone();
            more.extend(partition.iter().filter_map(|&tiles| {
                let images = symmetries.iter();
                images
                    .map(|it| Placement::new(grid, it.cells(tiles), it.cell(home)))
                    .min()
            }));
            if rank == 0 || more.iter().map(&mut bytes).sum::<usize>() <= megabytes * 1_000_000 {
                goals = more;
            }
        }
        let by_size = |goal: &Placement| goal.occupied.count_ones();
        goals.into_iter().sorted_by_key(by_size).collect()
    }
}

/// The partitions of `set` into `parts` of nearly equal size that recursive cuts give.
fn cuts(grid: Grid, set: Cells, parts: usize) -> BTreeSet<Vec<Cells>> {
    if parts == 1 {
        return BTreeSet::from([vec![set]]);
    }
    let mut partitions = BTreeSet::new();
    for first_parts in 1..=parts / 2 {
        let count = set.count_ones() as usize * first_parts / parts;
        let firsts = grid.orientations().map(|(order, _)| {
            let cells = members(set).sorted_by_key(|&cell| order.cell(cell));
            cells.take(count).map(|cell| 1 << cell).sum::<Cells>()
        });
        for first in firsts.unique() {
            let rests = cuts(grid, set ^ first, parts - first_parts);
            let pairs = iproduct!(cuts(grid, first, first_parts), &rests);
            partitions.extend(pairs.map(|(a, b)| a.iter().chain(b).copied().sorted().collect()));
        }
    }
    partitions
}

/// The sum of the distances between a set's cells. Tiles with close homes get in each other's way,
/// which a database sees only if they are in the same pattern.
fn spread(grid: Grid, set: Cells) -> usize {
    let pairs = members(set).tuple_combinations();
    pairs.map(|(a, b)| grid.distance(a, b)).sum()
}
