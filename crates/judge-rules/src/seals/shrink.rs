//! Shrinks a map to simpler ones that still have an answer.

use itertools::{Itertools, chain, iproduct};

use super::cases::daddy_stops;
use super::check::Move;
use super::map::{DADDY, Map, Place};
use super::oracle::Search;
use crate::Rng;

const MAX_POSITIONS: usize = 30_000;

/// Maps that the oracle solves: those with fewer cells, seals or holes, the largest reductions first,
/// and then this map a move nearer to its end. A map that is beyond the oracle first has its
/// transmitter moved within reach.
pub(super) fn shrink(map: Map) -> impl Iterator<Item = Map> {
    let (transmitters, advance) = match map.search(MAX_POSITIONS) {
        Search::Shortest(moves) => (Vec::new(), moves.first().copied().map(Reduction::Advance)),
        _ => (daddy_stops(&map, &mut Rng::new(0), 200), None),
    };
    let reductions = [
        Reduction::lanes(0, map.width),
        Reduction::lanes(1, map.height),
        Reduction::seals(&map),
        Reduction::holes(&map),
    ];
    let reductions = chain!(
        transmitters.into_iter().map(Reduction::MoveTransmitter),
        reductions.into_iter().flatten(),
        advance
    );
    reductions
        .filter_map(move |reduction| reduction.apply(&map))
        .filter(is_solvable)
}

fn is_solvable(map: &Map) -> bool {
    map.quick_unsolvability_proof().is_none()
        && matches!(map.search(MAX_POSITIONS), Search::Shortest(_))
}

enum Reduction {
    MoveTransmitter(Place),
    /// Removes columns (axis 0) or rows (axis 1).
    Lanes {
        axis: usize,
        lanes: Vec<usize>,
    },
    Seals(Vec<char>),
    Holes(Vec<Place>),
    Advance(Move),
}

impl Reduction {
    fn lanes(axis: usize, side: usize) -> Vec<Self> {
        parts((1..side - 1).collect(), |lanes| Self::Lanes { axis, lanes })
    }

    fn seals(map: &Map) -> Vec<Self> {
        parts(
            map.seals
                .keys()
                .copied()
                .filter(|&seal| seal != DADDY)
                .collect(),
            Self::Seals,
        )
    }

    fn holes(map: &Map) -> Vec<Self> {
        let inland = iproduct!(1..map.width - 1, 1..map.height - 1);
        parts(
            inland.filter(|&place| !map.is_ice(place)).collect(),
            Self::Holes,
        )
    }

    fn apply(self, map: &Map) -> Option<Map> {
        let mut map = map.clone();
        match self {
            Self::MoveTransmitter(place) => map.transmitter = place,
            Self::Lanes { axis, lanes } => return without_lanes(&map, axis, &lanes),
            Self::Seals(seals) => map.seals.retain(|seal, _| !seals.contains(seal)),
            Self::Holes(holes) => holes
                .iter()
                .for_each(|&(column, row)| map.ice[row * map.width + column] = true),
            Self::Advance(step) => _ = map.slide(step.seal, step.direction)?,
        }
        // An input cannot show a seal on the transmitter.
        map.seal_at(map.transmitter).is_none().then_some(map)
    }
}

/// All the items, then each half, each quarter, and so on: down to single items if they are few.
fn parts<T: Clone>(items: Vec<T>, reduction: impl Fn(Vec<T>) -> Reduction) -> Vec<Reduction> {
    let sizes = (0..7)
        .map(|halvings| items.len().div_ceil(1 << halvings).max(1))
        .dedup();
    sizes
        .flat_map(|size| items.chunks(size))
        .map(|part| reduction(part.to_vec()))
        .collect()
}

/// Keeps the rows or columns that hold a seal or the transmitter. `None` if that is all of them.
fn without_lanes(map: &Map, axis: usize, lanes: &[usize]) -> Option<Map> {
    let lane_of = |(column, row): Place| [column, row][axis];
    let spared = map
        .seals
        .values()
        .chain([&map.transmitter])
        .map(|&place| lane_of(place))
        .collect_vec();
    let is_kept =
        |place| lanes.binary_search(&lane_of(place)).is_err() || spared.contains(&lane_of(place));
    let kept_of = |(row, line): (usize, &str)| {
        let cells = line
            .bytes()
            .enumerate()
            .filter(|&(column, _)| is_kept((column, row)));
        cells.map(|(_, symbol)| symbol).collect_vec()
    };
    let text = map.to_string();
    let rows = text
        .lines()
        .skip(1)
        .enumerate()
        .map(kept_of)
        .filter(|row| !row.is_empty());
    Map::from_rows(&rows.collect_vec())
        .ok()
        .filter(|smaller| smaller.size() != map.size())
}
