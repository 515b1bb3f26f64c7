//! The solver against the judge's reference rules and its brute-force oracle.

mod command;
mod input;
mod known;
mod oracle;
mod subtle;

use seals::{Answer, Map};

fn read(text: &str) -> Map {
    Map::read(text.as_bytes()).unwrap()
}

/// Replays an answer by the reference rules, and returns its length.
fn replay(map: &judge_rules::seals::Map, answer: &Answer) -> usize {
    let result = map.check(answer.to_string());
    assert!(result.is_accepted(), "{}\n{map}{answer}", result.message);
    assert_eq!(result.score, Some(answer.moves() as u64));
    answer.moves()
}
