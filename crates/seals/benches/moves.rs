//! Move generation, on one layout stretched to three sizes.

// The position is no part of the library's interface, so its source is built in here too.
#[allow(dead_code, unused_imports)]
#[path = "../src/position/mod.rs"]
mod position;

use criterion::{BenchmarkId, Criterion, Throughput};
use itertools::{iproduct, Itertools};
use judge_rules::seals::{random, Map as PlainMap, Slide};
use judge_rules::Rng;

use self::position::{Direction, Iceberg, Map, Position};

const DEPTH: u32 = 3;

/// Spreads the seals out in proportion, which keeps those in line that were.
fn stretched(layout: &PlainMap, side: usize) -> PlainMap {
    let stretch = |at: usize| at * side / 20;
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

/// Makes and takes back every sequence of up to `depth` slides that drown nobody, and counts them.
fn visit(position: &mut Position, depth: u32) -> u64 {
    let mut positions = 0;
    for direction in Direction::ALL {
        for seal in position.facing(direction) {
            let slide = position.slide(seal, direction);
            position.make(&slide);
            positions += 1 + if depth > 1 {
                visit(position, depth - 1)
            } else {
                0
            };
            position.unmake(&slide);
        }
    }
    positions
}

fn visit_plainly(map: &PlainMap, depth: u32) -> u64 {
    let names = map.seals().map(|seal| seal.0).collect_vec();
    let count = |(name, direction)| {
        let mut next = map.clone();
        match next.slide(name, direction) {
            Some(Slide::Rests(..)) if depth > 1 => 1 + visit_plainly(&next, depth - 1),
            Some(Slide::Rests(..)) => 1,
            _ => 0,
        }
    };
    iproduct!(names, judge_rules::Direction::ALL)
        .map(count)
        .sum()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("moves");
    let layout = random::uniform(&mut Rng::new(1), 20, 20, 27);
    for side in [20, 200, 1000] {
        let plain = stretched(&layout, side);
        let iceberg = Iceberg::new(&Map::read(plain.to_string().as_bytes()).unwrap());
        let mut position = Position::new(&iceberg);
        assert_eq!(visit(&mut position, 2), visit_plainly(&plain, 2));
        let positions = visit(&mut position, DEPTH);
        group.throughput(Throughput::Elements(positions));
        group.bench_function(BenchmarkId::from_parameter(side), |bencher| {
            bencher.iter(|| assert_eq!(visit(&mut position, DEPTH), positions))
        });
    }
    group.finish();
    criterion.final_summary();
}
