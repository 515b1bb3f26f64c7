//! Move generation, the proof, and the search for any answer.

use std::fs::File;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion};
use itertools::Itertools;
use judge::seals::{random, Map as PlainMap};
use judge::Rng;
use seals::{Map, Outcome, Resources};

const ONE_THREAD: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

/// A 20×20 layout that takes long to prove, with the transmitter in its top left part.
const LAYOUT_SEED: u64 = 33;
/// The search reports after every so much counted work; this many reports are timed.
const REPORTS: usize = 100;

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

/// The layout with empty rows and columns put in after its 14th, which keeps seals in line.
fn stretched(layout: &PlainMap, side: usize) -> PlainMap {
    let stretch = |at: usize| if at < 14 { at } else { at + side - 20 };
    let mut rows = vec![vec!['.'; side]; side];
    rows[1..side - 1]
        .iter_mut()
        .for_each(|row| row[1..side - 1].fill('#'));
    for (mark, (x, y)) in layout.seals().chain([('*', layout.transmitter())]) {
        rows[stretch(y)][stretch(x)] = mark;
    }
    let rows = rows.iter().map(String::from_iter).join("\n");
    PlainMap::parse(format!("{side},{side}\n{rows}")).unwrap()
}

/// Times a fixed number of moves generated, made and rated: from the first report, which comes
/// after the map's tables are built.
fn time_fixed_work(plain: &PlainMap, map: &Map) -> Duration {
    let reports = Mutex::new(Vec::new());
    let outcome = seals::search(map, ONE_THREAD, |_| {
        let mut reports = reports.lock().unwrap();
        reports.push(Instant::now());
        reports.len() > REPORTS
    });
    assert_answered(plain, outcome);
    let reports = reports.into_inner().unwrap();
    reports[REPORTS] - reports[0]
}

fn move_generation(criterion: &mut Criterion) {
    let layout = random::uniform(&mut Rng::new(LAYOUT_SEED), 20, 20, 27);
    let mut group = criterion.benchmark_group("move-generation");
    for side in [20, 200, 1000] {
        let plain = stretched(&layout, side);
        let map = read(&plain);
        group.bench_function(BenchmarkId::from_parameter(side), |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| time_fixed_work(&plain, &map)).sum())
        });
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
    move_generation(&mut criterion);
    proof(&mut criterion);
    any_answer(&mut criterion);
    criterion.final_summary();
}
