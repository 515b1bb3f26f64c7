//! The primitives that the solvers stand on.
// Only the library has to build on the old compiler.
#![allow(clippy::incompatible_msrv)]

use std::hint::black_box;

use criterion::Criterion;
use puzzle_core::bits::BitGrid;
use puzzle_core::board::Board;
use puzzle_core::direction::Direction::{self, Down, Left, Right, Up};
use puzzle_core::hash::{hash, slot};
use puzzle_core::moves::Moves;
use puzzle_core::text::Lines;

/// Three rounds of this put every tile back.
const ROUND: [Direction; 4] = [Up, Left, Down, Right];

fn board(criterion: &mut Criterion) {
    criterion.bench_function("board/1200-slides", |bencher| {
        bencher.iter(|| {
            let mut steps = black_box(ROUND).into_iter().cycle().take(1200);
            assert_eq!(steps.try_fold(Board::GOAL, Board::slide), Some(Board::GOAL));
        })
    });
    criterion.bench_function("board/parity", |bencher| {
        bencher.iter(|| assert!(black_box(Board::GOAL).is_solvable()))
    });
}

fn moves(criterion: &mut Criterion) {
    criterion.bench_function("moves/pack-and-unpack-1000", |bencher| {
        bencher.iter(|| {
            let steps = black_box(ROUND).into_iter().cycle().take(1000);
            assert!(steps.clone().collect::<Moves>().iter().eq(steps));
        })
    });
}

fn bits(criterion: &mut Criterion) {
    let mut diagonal = BitGrid::new(1000, 1000);
    (0..1000).for_each(|at| diagonal.set(at, at, true));
    criterion.bench_function("bits/999-rays", |bencher| {
        bencher.iter(|| assert!((1..1000).all(|x| black_box(&diagonal).ray(x, 0, Down) == Some(x))))
    });
    criterion.bench_function("bits/count-1000x1000", |bencher| {
        bencher.iter(|| assert_eq!(black_box(&diagonal).count(), 1000))
    });
}

fn hashing(criterion: &mut Criterion) {
    criterion.bench_function("hash/1000-slots", |bencher| {
        bencher.iter(|| {
            let slots = (0..1000).map(|key| slot(hash(&[black_box(key)]), 6));
            assert_eq!(slots.fold(0, |used, slot| used | 1 << slot), u64::MAX);
        })
    });
}

fn text(criterion: &mut Criterion) {
    let text = ("#".repeat(1000) + "\r\n").repeat(1000);
    criterion.bench_function("text/1000x1000", |bencher| {
        bencher.iter(|| {
            let (mut lines, mut bytes) = (Lines::new(text.as_bytes(), 1000), 0);
            while let Some(line) = lines.next_line().unwrap() {
                bytes += line.text.len();
            }
            assert_eq!(bytes, 1_000_000);
        })
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for group in [board, moves, bits, hashing, text] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
