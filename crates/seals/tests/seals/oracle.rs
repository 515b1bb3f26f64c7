//! Shortest lengths and unsolvability against the oracle, on seeded random maps.

use std::ops::Range;

use itertools::Itertools;
use judge_rules::seals::{random, Map, Search};
use judge_rules::Rng;
use seals::{Outcome, Resources};

use crate::{read, replay};

const ONE_THREAD: Resources = Resources {
    threads: 1,
    memory_bytes: 64 << 20,
};

fn shortest(map: &Map, resources: Resources) -> Option<usize> {
    match seals::search(&read(&map.to_string()), resources, |_| false) {
        Outcome::Shortest(answer) => Some(replay(map, &answer)),
        Outcome::Unsolvable(_) => None,
        unfinished => panic!("{unfinished:?}\n{map}"),
    }
}

/// The same map with the transmitter on each free cell of ice in turn.
fn with_every_transmitter(map: &Map) -> Vec<Map> {
    let text = map.to_string().replace('*', "#");
    let moved = |at: usize| Map::parse(format!("{}*{}", &text[..at], &text[at + 1..])).unwrap();
    text.match_indices('#').map(|(at, _)| moved(at)).collect()
}

/// Returns how many of the maps the oracle could decide, and how many of those have an answer.
fn compare(maps: impl Iterator<Item = Map>, resources: Resources) -> (usize, usize) {
    let decided = maps.filter_map(|map| {
        let expected = match map.search(100_000) {
            Search::Shortest(moves) => Some(moves.len()),
            Search::Unsolvable => None,
            Search::TooLarge => return None,
        };
        assert_eq!(shortest(&map, resources), expected, "\n{map}");
        Some(expected)
    });
    let lengths = decided.collect_vec();
    (lengths.len(), lengths.iter().flatten().count())
}

fn seeded(kind: fn(&mut Rng) -> Map, seeds: Range<u64>) -> impl Iterator<Item = Map> {
    seeds.map(move |seed| kind(&mut Rng::new(seed)))
}

/// Most random maps have no answer. These all have one, according to the oracle, and often a long one.
fn solvable(seeds: Range<u64>) -> impl Iterator<Item = Map> {
    let length = |map: Map| match map.search(3000) {
        Search::Shortest(moves) => Some((moves.len(), map)),
        _ => None,
    };
    seeded(random::small, seeds).filter_map(move |map| {
        let lengths = with_every_transmitter(&map).into_iter().filter_map(length);
        Some(lengths.max_by_key(|pair| pair.0)?.1)
    })
}

/// 3 to 6 seals on one to three rows.
fn strip(rng: &mut Rng) -> Map {
    let (width, height) = (rng.within(8..=18), rng.within(1..=3));
    let mut cells = b"*Dabcde"[..rng.within(4..=7)].to_vec();
    cells.resize(width * height, b'#');
    rng.shuffle(&mut cells);
    let rows = cells.chunks(width).map(String::from_utf8_lossy).join("\n");
    Map::parse(format!("{width},{height}\n{rows}")).unwrap()
}

#[test]
fn agrees_on_every_kind_of_small_map() {
    for kind in [
        random::plain,
        random::dense,
        random::holes,
        random::boxed_in,
        strip,
    ] {
        let (decided, solvable) = compare(seeded(kind, 0..600), ONE_THREAD);
        assert!(
            decided > 550 && solvable > 5,
            "{decided} decided, {solvable} solvable"
        );
    }
}

#[test]
fn agrees_on_the_hardest_transmitter_of_a_map() {
    let (_, solvable) = compare(solvable(0..150), ONE_THREAD);
    assert!(solvable > 50, "{solvable} solvable");
}

#[test]
fn agrees_on_several_threads_with_tiny_tables() {
    let resources = Resources {
        threads: 3,
        memory_bytes: 200_000,
    };
    let (_, solvable) = compare(solvable(250..320), resources);
    assert!(solvable > 20, "{solvable} solvable");
}

#[test]
#[ignore = "takes about 20 seconds"]
fn agrees_on_20_000_maps() {
    let (decided, _) = compare(seeded(random::small, 1000..21_400), ONE_THREAD);
    assert!(decided >= 20_000, "{decided} decided");
    let (_, solvable) = compare(solvable(200_000..201_500), ONE_THREAD);
    assert!(solvable >= 450, "{solvable} solvable");
}
