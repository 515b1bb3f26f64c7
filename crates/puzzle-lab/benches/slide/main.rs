//! The lengths of answers, on one thread. After `cargo bench -p puzzle-lab --bench slide --`:
//!
//! - `FILE SECONDS [BOARDS]` gives mean length against CPU time. The file has square boards, each on
//!   a line before the length to compare with.
//! - `PLOT.svg` gives length against size, and writes the plot.
//!
//! Without arguments, it runs a small sample of the second.

mod sizes;

use std::time::Duration;

use itertools::Itertools;
use judge_rules::CheckOptions;
use puzzle_core::direction::Spelling;
use puzzle_lab::slide::{Answer, Puzzle, Size, Solver};

const SECONDS: [f64; 11] = [0.01, 0.03, 0.1, 0.3, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 30.0];

fn main() {
    let arguments = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect_vec();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.unwrap().install(|| match &arguments[..] {
        [file, seconds, count @ ..] => {
            let count = count.first().map_or(usize::MAX, |it| it.parse().unwrap());
            curve(
                &std::fs::read_to_string(file).unwrap(),
                seconds.parse().unwrap(),
                count,
            );
        }
        [plot] => sizes::all(plot),
        [] => sizes::sample(),
    });
}

fn cpu_time() -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the call only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The puzzle of reaching the usual goal.
fn puzzle(size: Size, tiles: &[u16]) -> Puzzle {
    let goal = (1..tiles.len() as u16).chain([0]).collect_vec();
    Puzzle::new(size, tiles, &goal).unwrap()
}

/// Holds an answer to the judge's rules.
fn check(size: Size, tiles: &[u16], answer: &Answer) {
    let moves: String = answer
        .moves
        .iter()
        .map(|&way| Spelling::COMPASS.spell(way))
        .collect();
    let rules: judge_rules::Puzzle = "slide".parse().unwrap();
    let judgement = rules.check(
        format!("{size}\n{}", tiles.iter().join(" ")).as_bytes(),
        moves.as_bytes(),
        &CheckOptions::default(),
    );
    assert!(judgement.is_accepted(), "{}", judgement.message);
}

/// One search of a board serves every time, for its course does not depend on when it stops.
fn curve(list: &str, max_seconds: f64, count: usize) {
    let times = SECONDS
        .into_iter()
        .filter(|&time| time <= max_seconds)
        .collect_vec();
    let (mut solver, mut rows) = (Solver::new(None), Vec::new());
    for line in list.lines().take(count) {
        let mut tiles: Vec<u16> = line
            .split_whitespace()
            .map(str::parse)
            .try_collect()
            .unwrap();
        let reference = usize::from(tiles.pop().unwrap());
        let size = Size::new(tiles.len().isqrt(), tiles.len().isqrt()).unwrap();
        let (started, mut lengths, mut best) = (cpu_time(), Vec::new(), None);
        let answer = solver.solve(&puzzle(size, &tiles), |progress| {
            let seconds = (cpu_time() - started).as_secs_f64();
            let passed = times.iter().filter(|&&time| time < seconds).count();
            lengths.resize(
                passed,
                best.replace(progress.length).unwrap_or(progress.length),
            );
            passed == times.len()
        });
        let answer = answer.unwrap();
        check(size, &tiles, &answer);
        lengths.resize(times.len(), answer.moves.len());
        eprintln!("{} against {reference}", lengths.iter().format(" "));
        rows.push((lengths, reference));
    }
    let mean = |total: usize| total as f64 / rows.len() as f64;
    let reference = mean(rows.iter().map(|row| row.1).sum());
    println!("{} boards, against a mean of {reference:.2}", rows.len());
    for (at, time) in times.iter().enumerate() {
        let length = mean(rows.iter().map(|row| row.0[at]).sum());
        let shorter = rows.iter().filter(|row| row.0[at] < row.1).count();
        let longer = rows.iter().filter(|row| row.0[at] > row.1).count();
        println!("{time:5} s  {length:.2}  {shorter} shorter, {longer} longer");
    }
}
