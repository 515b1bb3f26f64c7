//! The largest grids, which take many minutes and 6 GB of memory:
//! `cargo test --release -p shove-quine --test full_size`

mod common;

use std::fs;
use std::io::{Read, Write};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use judge_rules::shove_quine::Grid;
use judge_rules::{Direction, Rng};
use judge_runner::Limits;
use shove_quine::{Entry, MAX_SIDE};

use self::common::{assert_accepted, golfed, spawn};

fn assert_rust_shoves(width: usize, height: usize) {
    let grid = Grid::random(&mut Rng::new(8), width, height);
    for entry in [Entry::RUST, Entry::RUST_SHORT] {
        let entry = golfed(entry).with_limits(Limits::new(Duration::from_secs(600), 8192));
        assert_accepted(entry.check(&grid), &grid);
    }
}

#[test]
fn rust_at_65536x1() {
    assert_rust_shoves(MAX_SIDE, 1);
}

#[test]
fn rust_at_1x65536() {
    assert_rust_shoves(1, MAX_SIDE);
}

#[test]
fn rust_at_1024x1024() {
    assert_rust_shoves(1024, 1024);
}

/// A grid too large to hold: each of its rows is one of a few random ones.
struct Huge {
    kinds: Vec<Grid>,
    kind_of_row: Vec<usize>,
}

impl Huge {
    fn random(rng: &mut Rng) -> Huge {
        let kinds = (0..10).map(|_| Grid::random(rng, MAX_SIDE, 1)).collect();
        let kind_of_row = (0..MAX_SIDE).map(|_| rng.below(10)).collect();
        Huge { kinds, kind_of_row }
    }

    /// Hands `take` the text of each row, after `change`.
    fn each_row(&self, change: impl Fn(&Grid) -> Grid, mut take: impl FnMut(&str)) {
        let texts = self.kinds.iter().map(|kind| change(kind).to_string());
        let texts = texts.collect_vec();
        self.kind_of_row.iter().for_each(|&kind| take(&texts[kind]));
    }

    fn each_shoved_row(&self, direction: Direction, mut take: impl FnMut(&str)) {
        let up = match direction {
            Direction::Left | Direction::Right => {
                return self.each_row(|row| row.shove(direction), take)
            }
            vertical => vertical == Direction::Up,
        };
        let uses = self.kind_of_row.iter().copied().counts();
        let tiles = |x| (0..self.kinds.len()).filter(move |&k| self.kinds[k].is_tile(x, 0));
        let tiles: Vec<usize> = (0..MAX_SIDE)
            .map(|x| tiles(x).map(|k| uses[&k]).sum())
            .collect();
        let distinct = tiles.iter().copied().unique().collect_vec();
        let (mut row, mut reaching) = (String::new(), usize::MAX);
        for y in 0..MAX_SIDE {
            let from_wall = if up { y } else { MAX_SIDE - 1 - y };
            // A row differs from the last only where some column's tiles end.
            let now_reaching = distinct.iter().filter(|&&count| count > from_wall).count();
            if now_reaching != reaching {
                row = Grid::from_fn(MAX_SIDE, 1, |x, _| tiles[x] > from_wall).to_string();
                reaching = now_reaching;
            }
            take(&row);
        }
    }
}

/// A running process's peak resident memory.
fn peak_kb(process: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, peak) = status.split_once("VmHWM:")?;
    peak.split_whitespace().next()?.parse().ok()
}

#[test]
fn native_at_65536x65536_in_under_16_mb() {
    let grid = Huge::random(&mut Rng::new(9));
    for direction in Direction::ALL {
        let mut child = spawn(&["shove", &direction.to_string(), "--progress"]);
        let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (mut found, mut y, mut peak) = (vec![0; MAX_SIDE + 1], 0, None);
        thread::scope(|scope| {
            let grid = &grid;
            let send = move |row: &str| stdin.write_all(row.as_bytes()).unwrap();
            scope.spawn(move || grid.each_row(Grid::clone, send));
            grid.each_shoved_row(direction, |expected| {
                stdout.read_exact(&mut found).unwrap();
                assert!(found == expected.as_bytes(), "{direction}: row {y}");
                y += 1;
                // The rows still to come do not fit in the pipe, so the command is still running.
                if y == MAX_SIDE - 100 {
                    peak = peak_kb(child.id());
                }
            });
        });
        assert_eq!(stdout.read(&mut found).unwrap(), 0, "{direction}: too long");
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        assert!(output.stderr.ends_with(b"65536 of 65536 (100%)\n"));
        assert!(peak.unwrap() < 16 << 10, "{direction}: {peak:?} KB");
    }
}
