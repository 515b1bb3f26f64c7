//! The start-up, the heuristic and the beam. Every benchmark checks its answers.

// criterion's macros make undocumented functions.
#![allow(missing_docs)]

use criterion::{criterion_group, criterion_main, Criterion, Throughput};
use puzzle_core::board::Board;
use solver_fifteen::internal::{self, Instructions, Weights};
use solver_fifteen::Solver;

/// In moves, at most. The lower bounds alone are off by about twelve.
const MEAN_ERROR: f32 = 3.0;

/// The first boards of the random set, with their shortest lengths.
fn cases(count: usize) -> Vec<(Board, usize)> {
    let case = |line: &str| {
        let numbers: Vec<u8> = line
            .split_whitespace()
            .map(|n| n.parse().unwrap())
            .collect();
        (
            Board::from_tiles(numbers[..16].try_into().unwrap()).unwrap(),
            numbers[16].into(),
        )
    };
    include_str!("../tests/data/random1000.txt")
        .lines()
        .take(count)
        .map(case)
        .collect()
}

fn tables(criterion: &mut Criterion) {
    // In each of two rows, two tiles must pass each other: two moves, and two to make way.
    let board = Board::GOAL.swap(0, 1).swap(4, 5);
    criterion.bench_function("tables", |bencher| {
        bencher.iter(|| assert!(internal::lower_bounds(&Solver::new(), board)[0] >= 8));
    });
}

fn heuristic(criterion: &mut Criterion) {
    let cases = cases(1000);
    let mut group = criterion.benchmark_group("heuristic");
    group.throughput(Throughput::Elements(cases.len() as u64));
    for (name, instructions) in Instructions::available() {
        let solver = internal::solver(&Weights::built_in(), instructions);
        let error = |&(board, shortest): &(Board, usize)| {
            (internal::heuristic(&solver, board) - shortest as f32).abs()
        };
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                assert!(cases.iter().map(error).sum::<f32>() < MEAN_ERROR * cases.len() as f32)
            });
        });
    }
}

fn beam(criterion: &mut Criterion) {
    let cases = cases(10);
    let mut group = criterion.benchmark_group("beam");
    group
        .sample_size(10)
        .throughput(Throughput::Elements(cases.len() as u64));
    for (name, instructions) in Instructions::available() {
        let solver = internal::solver(&Weights::built_in(), instructions);
        let is_shortest =
            |&(board, shortest): &(Board, usize)| solver.solve(board).unwrap().len() == shortest;
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(cases.iter().all(is_shortest)))
        });
    }
}

criterion_group!(benches, tables, heuristic, beam);
criterion_main!(benches);
