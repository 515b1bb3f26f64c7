//! Building the tables and proving boards, on one thread.
//!
//! The large tables take part if `PUZZLE_LAB_CACHE` names a folder for them.

use std::path::PathBuf;

use criterion::{Criterion, SamplingMode};
use puzzle_core::board::Board;
use puzzle_lab::fifteen::{Prover, TableSet};

/// Random boards, and the lengths of their shortest answers.
const BOARDS: [(&str, usize); 8] = [
    ("0 11 2 9 14 4 7 6 12 15 1 10 13 8 5 3", 56),
    ("10 13 8 2 3 5 6 14 15 11 4 12 1 9 0 7", 47),
    ("3 0 7 10 2 11 4 9 13 1 15 6 12 14 5 8", 47),
    ("0 6 10 5 15 11 8 4 9 12 1 3 14 2 7 13", 54),
    ("3 12 14 2 11 6 15 9 1 7 5 4 0 10 8 13", 55),
    ("2 6 9 8 3 14 0 5 12 4 10 1 7 11 15 13", 57),
    ("5 10 13 15 6 4 14 11 3 12 1 8 9 7 0 2", 57),
    ("6 13 14 8 1 15 12 3 2 7 11 9 10 5 0 4", 51),
];

fn prove(prover: &Prover, boards: &[(&str, usize)]) {
    for &(tiles, length) in boards {
        let proof = prover.prove(Board::read(tiles.as_bytes()).unwrap());
        assert_eq!(proof.unwrap().moves.len(), length);
    }
}

fn fifteen(criterion: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    pool.use_current_thread().build_global().unwrap();
    let mut provers = vec![(TableSet::Small, Prover::build(TableSet::Small).unwrap())];
    if let Some(folder) = std::env::var_os("PUZZLE_LAB_CACHE").map(PathBuf::from) {
        let prover = Prover::open(TableSet::Large, &folder, |_| {}).unwrap();
        provers.push((TableSet::Large, prover));
    }
    let mut group = criterion.benchmark_group("fifteen");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (set, prover) in provers {
        group.bench_function(format!("prove/{set}"), |bencher| {
            bencher.iter(|| prove(&prover, &BOARDS));
        });
        group.bench_function(format!("build/{set}"), |bencher| {
            bencher.iter(|| prove(&Prover::build(set).unwrap(), &BOARDS[1..2]));
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    fifteen(&mut criterion);
    criterion.final_summary();
}
