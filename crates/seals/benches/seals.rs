//! The proof, and the search for any answer.

use std::fs::File;

use criterion::Criterion;
use itertools::Itertools;
use judge_rules::seals::{random, Map as PlainMap};
use judge_rules::Rng;
use seals::{Map, Outcome, Resources};

const ONE_THREAD: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

fn read(plain: &PlainMap) -> Map {
    Map::read(plain.to_string().as_bytes()).unwrap()
}

fn assert_answered(plain: &PlainMap, outcome: Outcome) {
    match outcome {
        Outcome::Shortest(answer)
        | Outcome::Unfinished {
            best: Some(answer), ..
        } => {
            assert!(plain.check(answer.to_string()).is_accepted())
        }
        other => panic!("{other:?}"),
    }
}

fn proof(criterion: &mut Criterion) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../judge-tests/seals");
    for (name, moves) in [
        ("deep/deep10", 46),
        ("wide/wide10", 13),
        ("crowd/crowd06", 11),
    ] {
        let map = Map::read(File::open(format!("{folder}/{name}.in")).unwrap()).unwrap();
        criterion.bench_function(&format!("proof/{name}"), |bencher| {
            bencher.iter(|| match seals::solve(&map) {
                Outcome::Shortest(answer) => assert_eq!(answer.moves(), moves),
                other => panic!("{other:?}"),
            })
        });
    }
}

fn any_answer(criterion: &mut Criterion) {
    let plain = (0..5).map(|seed| random::uniform(&mut Rng::new(seed), 40, 40, 27));
    let maps = plain.map(|plain| (read(&plain), plain)).collect_vec();
    criterion.bench_function("any-answer/five-40x40", |bencher| {
        bencher.iter(|| {
            for (map, plain) in &maps {
                assert_answered(
                    plain,
                    seals::search(map, ONE_THREAD, |bounds| bounds.upper.is_some()),
                );
            }
        })
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    proof(&mut criterion);
    any_answer(&mut criterion);
    criterion.final_summary();
}
