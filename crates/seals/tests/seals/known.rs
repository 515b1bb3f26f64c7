//! Maps whose answers are known.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use judge_rules::seals::{random, Map};
use judge_rules::Rng;
use seals::{Outcome, Refutation, Resources};

use crate::{read, replay};

const ONE_THREAD: Resources = Resources {
    threads: 1,
    memory_bytes: 64 << 20,
};

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The maps in one folder of the checkout.
fn inputs(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(checkout().join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension() == Some("in".as_ref()))
        .collect()
}

fn assert_shortest(input: &Path, moves: usize) {
    let map = Map::parse(fs::read(input).unwrap()).unwrap();
    match seals::search(&read(&map.to_string()), ONE_THREAD, |_| false) {
        Outcome::Shortest(answer) => assert_eq!(replay(&map, &answer), moves, "{input:?}"),
        other => panic!("{input:?}: {other:?}"),
    }
}

fn refutation(rows: &str) -> Refutation {
    let rows = rows.split(' ').collect_vec();
    let text = format!("{},{}\n{}", rows[0].len(), rows.len(), rows.join("\n"));
    match seals::solve(&read(&text)) {
        Outcome::Unsolvable(why) => why,
        other => panic!("{other:?}"),
    }
}

/// Searches only until there is some answer.
fn first_answer(map: &Map, resources: Resources) -> Outcome {
    seals::search(&read(&map.to_string()), resources, |bounds| {
        bounds.upper.is_some()
    })
}

#[test]
fn the_judges_references_are_matched() {
    for folder in ["", "small", "deep", "wide"] {
        let inputs = inputs(&format!("judge-tests/seals/{folder}"));
        assert!(inputs.len() >= 10);
        for input in inputs {
            let reference = fs::read_to_string(input.with_extension("ans")).unwrap();
            assert_shortest(&input, reference.lines().count());
        }
    }
}

#[test]
fn each_refutation_is_given_for_its_reason() {
    assert_eq!(refutation("*#a ##b D#c"), Refutation::NoRunUp);
    assert_eq!(refutation("D.#*a"), Refutation::OtherIsland);
    // The transmitter is inside the seals' bounding box, but none is above and right of it.
    assert_eq!(refutation("a### ##*# #### D#bc"), Refutation::NotSurrounded);
    // Daddy is on the top row, and no slide down could stop on the bottom one.
    assert_eq!(refutation("D#### a#*#b"), Refutation::NoRoute);
    assert_eq!(refutation("D#*#a"), Refutation::TooFewInLane);
    assert_eq!(refutation("b#### D#*#a c####"), Refutation::Exhausted);
}

#[test]
fn a_staircase_of_over_a_thousand_turns_is_refuted() {
    let stair = |x: usize, ice: &str| format!("{:.<610}", ".".repeat(x) + ice);
    let stairs = (3..603).map(|x| stair(x, "##"));
    let mut rows = [stair(0, "a*#b")]
        .into_iter()
        .chain(stairs)
        .chain([stair(603, "D")]);
    assert_eq!(refutation(&rows.join(" ")), Refutation::NoRoute);
}

/// The last two have far too many positions to search, so they need pairwise reachability.
#[test]
fn the_unsolvable_maps_are_refuted() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/unsolvable");
    let maps = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let refuted = maps.filter(|path| {
        let outcome = seals::solve(&read(&fs::read_to_string(path).unwrap()));
        matches!(outcome, Outcome::Unsolvable(_))
    });
    assert_eq!(refuted.count(), 9);
}

#[test]
fn large_random_maps_get_right_answers_in_little_memory() {
    for seed in 0..8 {
        let map = random::uniform(&mut Rng::new(seed), 30, 24, 27);
        let resources = Resources {
            threads: 1 + seed as usize % 2,
            memory_bytes: 16 << 20,
        };
        match first_answer(&map, resources) {
            Outcome::Shortest(answer) => assert!(replay(&map, &answer) > 0),
            Outcome::Unfinished { best, lower_bound } => {
                assert!(replay(&map, &best.unwrap()) > lower_bound)
            }
            Outcome::Unsolvable(why) => assert_eq!(why, Refutation::NotSurrounded),
        }
    }
}

#[test]
fn the_same_map_gets_the_same_answer() {
    let map =
        Map::parse(fs::read(checkout().join("judge-tests/seals/scatter/scatter11.in")).unwrap());
    let map = map.unwrap();
    let outcome = first_answer(&map, ONE_THREAD);
    assert!(matches!(outcome, Outcome::Unfinished { best: Some(_), .. }));
    assert_eq!(first_answer(&map, ONE_THREAD), outcome);
}

#[test]
fn a_corridor_full_of_seals_is_cleared() {
    let row = ('b'..='z').join("##");
    let map = Map::parse(format!("{},1\na*##{row}##D", row.len() + 7)).unwrap();
    match first_answer(&map, ONE_THREAD) {
        Outcome::Unfinished {
            best: Some(answer), ..
        } => assert_eq!(replay(&map, &answer), 26),
        other => panic!("{other:?}"),
    }
}

/// Seven seals in the corners can circle inwards, a line at a time.
fn spiral(side: usize) -> Map {
    let (mut rows, n) = (vec![vec![b'#'; side]; side], side - 1);
    let cells = [
        (1, 0),
        (1, 1),
        (n, 2),
        (n - 2, n - 2),
        (1, n - 1),
        (n - 1, n - 1),
        (1, n),
        (side / 2, side / 2 - 1),
    ];
    for ((x, y), mark) in cells.into_iter().zip(*b"abcdDef*") {
        rows[y][x] = mark;
    }
    let rows = rows
        .iter()
        .map(|row| String::from_utf8_lossy(row))
        .join("\n");
    Map::parse(format!("{side},{side}\n{rows}")).unwrap()
}

fn first_answers_length(map: &Map) -> usize {
    match first_answer(map, ONE_THREAD) {
        Outcome::Shortest(answer)
        | Outcome::Unfinished {
            best: Some(answer), ..
        } => replay(map, &answer),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_answer_of_hundreds_of_moves_is_found() {
    assert!(first_answers_length(&spiral(60)) > 200);
}

#[test]
#[ignore = "takes several seconds"]
fn the_largest_spiral_is_answered() {
    assert!(first_answers_length(&spiral(998)) > 4000);
}

/// The stored answer shows that each map has one.
fn assert_answered(folder: &str, count: usize) {
    let inputs = inputs(folder);
    assert_eq!(inputs.len(), count);
    for input in inputs {
        let map = Map::parse(fs::read(&input).unwrap()).unwrap();
        let stored = fs::read_to_string(input.with_extension("ans")).unwrap();
        assert!(map.check(stored).is_accepted(), "{input:?}");
        assert!(first_answers_length(&map) > 0, "{input:?}");
    }
}

#[test]
fn the_planted_maps_are_answered() {
    assert_answered("judge-tests/seals/planted", 8);
}

#[test]
#[ignore = "takes about 10 seconds"]
fn the_hard_maps_are_answered() {
    assert_answered("crates/seals/tests/hard", 10);
}
