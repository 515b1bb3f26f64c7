//! The kinds of generated map. All but `scatter` and `ribbon` have an answer, as the statement promises.

use itertools::{Itertools, iproduct};

use super::map::{DADDY, Map, Place, Slide};
use super::oracle::Search;
use super::read::MAX_SIDE;
use super::{planted, random};
use crate::rules::{Difficulty, Kind};
use crate::{Direction, Rng};

/// The oracle's limit for a generated map. Changing it changes the map that a seed gives.
const MAX_POSITIONS: usize = 5000;

pub(super) const KINDS: &[Kind<Map>] = &[
    Kind::new("small", "2 to 5 seals on up to 7x7 cells of ice", |rng| {
        solvable(rng, random::plain, |_, _| true)
    }),
    Kind::new("dense", "seals cover half of the ice or more", |rng| {
        solvable(rng, random::dense, |_, _| true)
    }),
    Kind::new("holes", "sea inside the iceberg", |rng| {
        solvable(rng, random::holes, |_, _| true)
    }),
    Kind::new("boxed-in", "a seal with another on each side", |rng| {
        solvable(rng, random::boxed_in, |_, _| true)
    }),
    Kind::new("drowning", "a shortest answer drowns a seal", |rng| {
        solvable(rng, random::small, drowns)
    }),
    Kind::new("shoreline", "the transmitter lies by the sea", |rng| {
        solvable(rng, random::small, by_the_sea)
    }),
    Kind::new(
        "trodden",
        "a shortest answer rests a small seal on the transmitter",
        |rng| solvable(rng, random::small, rests_on_transmitter),
    ),
    Kind::new(
        "deep",
        "a small map whose shortest answer has 8 moves or more",
        |rng| solvable(rng, random::plain, |_, slides| slides.len() >= 8),
    ),
    Kind::new("wide", "5 to 7 seals on sides of 20 to 40", |rng| {
        by_random_walk(rng, (20, 40), (5, 7))
    })
    .with_difficulty(Difficulty::Hard),
    Kind::new("crowd", "20 to 27 seals on sides of 12 to 30", |rng| {
        by_random_walk(rng, (12, 30), (20, 27))
    })
    .with_difficulty(Difficulty::Hard),
    Kind::new("huge", "5 to 7 seals on 1000x1000", |rng| {
        by_random_walk(rng, (MAX_SIDE, MAX_SIDE), (5, 7))
    })
    .with_difficulty(Difficulty::Hard),
    Kind::new(
        "scatter",
        "20 to 27 seals, uniformly at random, on sides of 16 to 60",
        random::scatter,
    )
    .with_difficulty(Difficulty::MayHaveNoAnswer),
    Kind::new("strip", "24 to 27 seals on 2 to 6 long rows", |rng| {
        planted::strip(rng).0
    })
    .with_difficulty(Difficulty::Hard),
    Kind::new(
        "crammed",
        "24 to 27 seals and a few holes on sides of 16 to 24",
        |rng| planted::crammed(rng).0,
    )
    .with_difficulty(Difficulty::Hard),
    Kind::new(
        "riddled",
        "27 seals and many holes on sides of 40 to 62",
        |rng| planted::riddled(rng).0,
    )
    .with_difficulty(Difficulty::Hard),
    Kind::new(
        "ribbon",
        "20 to 27 seals and the transmitter, at random, on 2 or 3 long rows",
        random::ribbon,
    )
    .with_difficulty(Difficulty::MayHaveNoAnswer),
];

/// The first of `make`'s maps whose shortest answer has two moves or more, and is `wanted`.
fn solvable(rng: &mut Rng, make: fn(&mut Rng) -> Map, wanted: fn(&Map, &[Slide]) -> bool) -> Map {
    loop {
        let map = make(rng);
        if map.quick_unsolvability_proof().is_some() {
            continue;
        }
        let Search::Shortest(moves) = map.search(MAX_POSITIONS) else {
            continue;
        };
        let mut played = map.clone();
        let slides = moves
            .iter()
            .filter_map(|step| played.slide(step.seal, step.direction))
            .collect_vec();
        if slides.len() >= 2 && wanted(&map, &slides) {
            return map;
        }
    }
}

fn drowns(_: &Map, slides: &[Slide]) -> bool {
    slides
        .iter()
        .any(|slide| matches!(slide, Slide::Drowns(..)))
}

fn by_the_sea(map: &Map, _: &[Slide]) -> bool {
    Direction::ALL
        .iter()
        .any(|&side| !map.is_ice(map.beside(map.transmitter, side)))
}

/// Before the last move, only a small seal can rest on the transmitter.
fn rests_on_transmitter(map: &Map, slides: &[Slide]) -> bool {
    slides[..slides.len() - 1].contains(&Slide::Rests(map.transmitter.0, map.transmitter.1))
}

/// A map too large for the oracle. Its transmitter is where random moves took Daddy, so it has an answer.
fn by_random_walk(rng: &mut Rng, sides: (usize, usize), seals: (usize, usize)) -> Map {
    let (width, height) = (rng.within(sides.0..=sides.1), rng.within(sides.0..=sides.1));
    let seals = rng.within(seals.0..=seals.1);
    let mut map = random::uniform(rng, width, height, seals);
    loop {
        // Seals on a few shared rows and columns can meet, however large the map.
        let [columns, rows] = [width, height].map(|side| {
            (0..seals / 2 + 2)
                .map(|_| rng.within(1..=side - 2))
                .unique()
                .collect_vec()
        });
        let mut crossings = iproduct!(columns, rows).collect_vec();
        if crossings.len() < seals {
            continue;
        }
        rng.shuffle(&mut crossings);
        map.seals
            .values_mut()
            .zip(crossings)
            .for_each(|(place, crossing)| *place = crossing);
        let stops = daddy_stops(&map, rng, 4 * seals);
        if stops.len() >= 3 {
            return Map {
                transmitter: stops[stops.len() - 1],
                ..map
            };
        }
    }
}

/// Where Daddy first comes to rest along some random moves that drown no seal, leaving out the
/// cells where seals start.
pub(super) fn daddy_stops(start: &Map, rng: &mut Rng, moves: usize) -> Vec<Place> {
    let mut map = start.clone();
    let mut stops = Vec::new();
    for _ in 0..moves {
        let taken = map.seals.values().copied().collect_vec();
        let rest = |((seal, from), direction)| match map
            .trace(from, direction, |at| taken.contains(&at))
        {
            Slide::Rests(column, row) if (column, row) != from => Some((seal, (column, row))),
            _ => None,
        };
        let choices = map
            .seals()
            .cartesian_product(Direction::ALL)
            .filter_map(rest)
            .collect_vec();
        if choices.is_empty() {
            break;
        }
        let (seal, place) = rng.pick(&choices);
        map.seals.insert(seal, place);
        if seal == DADDY && start.seal_at(place).is_none() && !stops.contains(&place) {
            stops.push(place);
        }
    }
    stops
}
