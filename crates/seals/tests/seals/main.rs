//! The solver against the judge's plain rules and its brute-force oracle.

mod command;
mod input;
mod known;
mod oracle;
mod subtle;

use seals::{Answer, Map};

fn read(text: &str) -> Map {
    Map::read(text.as_bytes()).unwrap()
}

/// Replays an answer by the plain rules, and returns its length.
fn replay(map: &judge_rules::seals::Map, answer: &Answer) -> usize {
    let grade = map.check(answer.to_string());
    assert!(grade.is_accepted(), "{}\n{map}{answer}", grade.message);
    assert_eq!(grade.score, Some(answer.moves() as u64));
    answer.moves()
}
