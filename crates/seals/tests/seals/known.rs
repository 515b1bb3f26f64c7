//! Maps whose answers are known: the judge's, and the published sets where they are present.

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
        let entries = fs::read_dir(checkout().join("judge-tests/seals").join(folder)).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        let inputs = paths
            .filter(|path| path.extension() == Some("in".as_ref()))
            .collect_vec();
        assert!(inputs.len() >= 10);
        for input in inputs {
            let reference = fs::read_to_string(input.with_extension("ans")).unwrap();
            assert_shortest(&input, reference.lines().count());
        }
    }
}

#[test]
#[ignore = "needs the published levels beside the checkout"]
fn published_lunar_lockout_levels_are_shortest() {
    let folder = checkout().join("../shared/data/seals/lunar-lockout");
    let index = fs::read_to_string(folder.join("index.tsv")).unwrap();
    assert_eq!(index.lines().skip(1).count(), 87);
    for line in index.lines().skip(1) {
        let (name, _, moves) = line.split('\t').next_tuple().unwrap();
        assert_shortest(&folder.join(format!("{name}.in")), moves.parse().unwrap());
    }
}

#[test]
fn each_refutation_is_given_for_its_reason() {
    assert_eq!(refutation("*#a ##b D#c"), Refutation::NoRunUp);
    assert_eq!(refutation("D.#*a"), Refutation::OtherIsland);
    // The transmitter is inside the seals' bounding box, but none is above and right of it.
    assert_eq!(refutation("a### ##*# #### D#bc"), Refutation::NotSurrounded);
    assert_eq!(refutation("D#*#a"), Refutation::Exhausted);
}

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
    assert_eq!(refuted.count(), 7);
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
#[test]
fn an_answer_of_hundreds_of_moves_is_found() {
    let mut rows = vec![vec![b'#'; 60]; 60];
    let cells = [
        (1, 0),
        (1, 1),
        (59, 2),
        (57, 57),
        (1, 58),
        (58, 58),
        (1, 59),
        (30, 29),
    ];
    for ((x, y), mark) in cells.into_iter().zip(*b"abcdDef*") {
        rows[y][x] = mark;
    }
    let rows = rows
        .iter()
        .map(|row| String::from_utf8_lossy(row))
        .join("\n");
    let map = Map::parse(format!("60,60\n{rows}")).unwrap();
    match first_answer(&map, ONE_THREAD) {
        Outcome::Unfinished {
            best: Some(answer), ..
        } => assert!(replay(&map, &answer) > 200),
        other => panic!("{other:?}"),
    }
}
