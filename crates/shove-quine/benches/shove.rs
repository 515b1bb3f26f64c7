//! The native shove beside its peers: the judge's plain shove in memory, and `cat` through pipes.
#![allow(missing_docs)]

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::thread;

use criterion::{criterion_group, criterion_main, Criterion, Throughput};
use judge_rules::shove_quine::Grid;
use judge_rules::Rng;
use puzzle_core::direction::Direction;
use shove_quine::{Shoved, MAX_SIDE};

/// One along each axis, as the library and the judge name them.
const DIRECTIONS: [(Direction, judge_rules::Direction); 2] = [
    (Direction::Down, judge_rules::Direction::Down),
    (Direction::Right, judge_rules::Direction::Right),
];

fn in_memory(criterion: &mut Criterion) {
    let grid = Grid::random(&mut Rng::new(1), 2048, 512);
    let text = grid.to_string();
    let mut group = criterion.benchmark_group("2048x512 in memory");
    group.throughput(Throughput::Bytes(text.len() as u64));
    for (direction, plain) in DIRECTIONS {
        let expected = grid.shove(plain).to_string();
        let mut output = Vec::with_capacity(text.len());
        group.bench_function(format!("native {plain}"), |bencher| {
            bencher.iter(|| {
                output.clear();
                let shoved = Shoved::read(text.as_bytes(), direction, |_| {}).unwrap();
                shoved.write(&mut output, |_| {}).unwrap();
                assert!(output == expected.as_bytes());
            })
        });
        group.bench_function(format!("plain {plain}"), |bencher| {
            bencher
                .iter(|| assert!(Grid::parse(&text).unwrap().shove(plain).to_string() == expected))
        });
    }
}

fn through_pipes(criterion: &mut Criterion) {
    let grid = Grid::random(&mut Rng::new(2), MAX_SIDE, 512);
    let text = grid.to_string();
    let mut group = criterion.benchmark_group("65536x512 through pipes");
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("cat", |bencher| {
        bencher.iter(|| pipe(&mut Command::new("cat"), &text, &text))
    });
    for (_, plain) in DIRECTIONS {
        let expected = grid.shove(plain).to_string();
        let mut command = Command::new(env!("CARGO_BIN_EXE_shove-quine"));
        command.args(["shove", &plain.to_string()]);
        group.bench_function(format!("shove {plain}"), |bencher| {
            bencher.iter(|| pipe(&mut command, &text, &expected))
        });
    }
}

/// Sends `input` through a command, and checks what comes out.
fn pipe(command: &mut Command, input: &str, expected: &str) {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()).unwrap());
        let mut found = vec![0; 1 << 16];
        for piece in expected.as_bytes().chunks(found.len()) {
            stdout.read_exact(&mut found[..piece.len()]).unwrap();
            assert!(found.starts_with(piece));
        }
    });
    assert!(child.wait().unwrap().success());
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = in_memory, through_pipes
}
criterion_main!(benches);
