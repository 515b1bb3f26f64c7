//! The admissible heuristic: the maximum, over several partitions of the tiles, of the sum of their
//! pattern databases. For the 15-puzzle those are one partition and its reflection.

mod catalogue;
mod select;

use itertools::Itertools;

pub use self::catalogue::Catalogue;
pub use self::select::{MAX_PARTITIONS, MAX_PATTERNS, select};
use super::grid::Symmetry;
use super::tables::pattern::{Database, State};

/// For each partition a byte: how often its sum may still rise before the bound is broken. A move
/// that raises the sum uses up two moves' worth, and any other move none.
#[derive(Clone, Copy, Default)]
pub struct Slack([u8; MAX_PARTITIONS]);

impl Slack {
    /// Takes `cost` away if `rises`, and returns whether the bound still holds.
    #[inline(always)]
    pub fn spend(&mut self, cost: Slack, rises: bool) -> bool {
        let cost = std::hint::select_unpredictable(rises, u64::from_ne_bytes(cost.0), 0);
        let rest = u64::from_ne_bytes(self.0).wrapping_sub(cost);
        self.0 = rest.to_ne_bytes();
        self.holds()
    }

    /// Whether the bound holds.
    #[inline(always)]
    pub fn holds(self) -> bool {
        u64::from_ne_bytes(self.0) & u64::from_ne_bytes([0x80; _]) == 0
    }

    /// Twice the mean slack. The more there is, the larger the subtree, and the likelier an answer.
    #[inline(always)]
    pub fn promise(self) -> usize {
        // The product's top byte is the sum of all. If that overflows, only the order suffers.
        let sum = u64::from_ne_bytes(self.0).wrapping_mul(u64::MAX / 255) >> 56;
        sum as usize / (MAX_PARTITIONS / 2)
    }
}

/// One look-up that follows the move of a tile.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub database: Database<'a>,
    pub symmetry: Symmetry,
    /// Where a node keeps the pattern's state.
    pub slot: usize,
    /// How many of the pattern's tiles come before this one.
    pub place: usize,
    /// 1 for each partition that has the pattern.
    pub cost: Slack,
}

/// Some partitions of a catalogue, arranged for incremental look-ups.
pub struct Heuristic<'a> {
    pub bytes: &'a [u8],
    /// The states at the root, by slot.
    pub states: Vec<State>,
    /// Each partition's sum at the root. The partitions are repeated to fill the array.
    sums: [usize; MAX_PARTITIONS],
    /// By tile: its first look-up, then its second, and so on.
    pub passes: Vec<[Term<'a>; 32]>,
}

impl<'a> Heuristic<'a> {
    pub fn new(catalogue: &Catalogue<'a>, chosen: &[usize]) -> Heuristic<'a> {
        let partitions: [&Vec<usize>; MAX_PARTITIONS] =
            std::array::from_fn(|lane| &catalogue.partitions[chosen[lane % chosen.len()]]);
        let images = partitions
            .into_iter()
            .flatten()
            .copied()
            .unique()
            .collect_vec();
        let term = |slot: usize, tile: usize| {
            let image = &catalogue.images[images[slot]];
            Term {
                database: image.pattern.database(),
                symmetry: image.symmetry,
                slot,
                place: (image.tiles % (1 << tile)).count_ones() as usize,
                cost: Slack(partitions.map(|it| it.contains(&images[slot]).into())),
            }
        };
        let terms_of = |tile: usize| {
            let has_tile = |&slot: &usize| catalogue.images[images[slot]].tiles >> tile & 1 == 1;
            let slots = (0..images.len()).filter(has_tile);
            slots.map(|slot| term(slot, tile)).collect_vec()
        };
        let by_tile: [Vec<Term>; 32] = std::array::from_fn(terms_of);
        // A tile with fewer look-ups than others repeats its first, at no cost, to spare a branch.
        let repeat = |own: &[Term<'a>]| Term {
            cost: Slack::default(),
            ..*own.first().unwrap_or(&term(0, 0))
        };
        let pass = |pass: usize| {
            by_tile
                .each_ref()
                .map(|own| *own.get(pass).unwrap_or(&repeat(own)))
        };
        let distance = |&image: &usize| usize::from(catalogue.states[image].distance);
        Heuristic {
            bytes: catalogue.bytes,
            states: images
                .iter()
                .map(|&image| catalogue.states[image])
                .collect(),
            sums: partitions.map(|it| it.iter().map(distance).sum()),
            passes: (0..by_tile.iter().map(Vec::len).max().unwrap_or(0))
                .map(pass)
                .collect(),
        }
    }

    /// The slack at the root, unless the heuristic there is above `bound` already.
    pub fn slack(&self, bound: usize) -> Option<Slack> {
        let rises =
            |sum| i8::try_from((bound - sum) / 2).expect("no heuristic is so far off") as u8;
        (self.sums.iter().all(|&sum| sum <= bound)).then(|| Slack(self.sums.map(rises)))
    }
}
