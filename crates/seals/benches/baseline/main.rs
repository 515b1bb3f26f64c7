//! Proves the `wide` maps with the solver and with a baseline, and prints the ratio of their times.

mod rook_ida;

use std::fs;
use std::time::{Duration, Instant};

use seals::{Map, Outcome};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../judge-tests/seals/wide");

fn ours(text: &str) -> Option<String> {
    match seals::solve(&Map::read(text.as_bytes()).unwrap()) {
        Outcome::Shortest(answer) => Some(answer.to_string()),
        _ => None,
    }
}

/// The time that `solve` takes on all the maps. Each answer must be right and shortest.
fn time(solve: fn(&str) -> Option<String>) -> Duration {
    let time_one = |number| {
        let read = |ending| fs::read_to_string(format!("{FOLDER}/wide{number:02}.{ending}"));
        let (text, started) = (read("in").unwrap(), Instant::now());
        let (answer, elapsed) = (solve(&text).unwrap(), started.elapsed());
        let map = judge_rules::seals::Map::parse(&text).unwrap();
        assert!(map.check(&answer).is_accepted());
        assert_eq!(answer.lines().count(), read("ans").unwrap().lines().count());
        elapsed
    };
    (1..=12).map(time_one).sum()
}

fn main() {
    let (ours, baseline) = (time(ours), time(rook_ida::solve));
    let ratio = baseline.as_secs_f64() / ours.as_secs_f64();
    println!("seals {ours:.2?}, rook-distance IDA* {baseline:.2?}: {ratio:.0} times as long");
}
