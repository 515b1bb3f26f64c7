//! The packed types against plain ones.

use itertools::{iproduct, Itertools};
use judge_rules::Rng;
use puzzle_core::bits::BitGrid;
use puzzle_core::board::Board;
use puzzle_core::direction::{Direction, Spelling};
use puzzle_core::hash::{hash, slot};
use puzzle_core::moves::Moves;
use puzzle_core::slidy;

#[test]
fn each_problem_spells_the_directions() {
    let all: Moves = Direction::ALL.into_iter().collect();
    for (spelling, text) in [
        (Spelling::COMPASS, "NSWE"),
        (Spelling::DIGITS, "1234"),
        (Spelling::INITIALS, "UDLR"),
    ] {
        assert_eq!(all.spell(spelling), text);
        assert!(text
            .chars()
            .map(|c| spelling.parse(c).unwrap())
            .eq(Direction::ALL));
        assert_eq!(spelling.parse('x'), None);
    }
}

#[test]
fn packed_moves_come_back_at_every_length() {
    let mut rng = Rng::new(1);
    for length in 0..100 {
        let plain = (0..length)
            .map(|_| Direction::from_bits(rng.below(4)))
            .collect_vec();
        let packed: Moves = plain.iter().copied().collect();
        assert_eq!((packed.len(), packed.iter().collect_vec()), (length, plain));
    }
}

#[test]
fn the_board_follows_the_plain_rules_along_random_play() {
    let mut rng = Rng::new(2);
    let (mut packed, mut plain) = (Board::GOAL, judge_rules::fifteen::Board::GOAL);
    for _ in 0..10_000 {
        let way = rng.below(4);
        let next = packed
            .slide(Direction::ALL[way])
            .zip(plain.step(judge_rules::Direction::ALL[way]));
        assert_eq!(
            next.is_some(),
            plain.step(judge_rules::Direction::ALL[way]).is_some()
        );
        assert_eq!(next.is_some(), packed.slide(Direction::ALL[way]).is_some());
        (packed, plain) = next.unwrap_or((packed, plain));
        assert_eq!(packed.tiles(), plain.tiles());
        assert!(packed.is_solvable());

        let mut swapped = packed.tiles();
        let first = if packed.blank() < 2 { 2 } else { 0 };
        swapped.swap(first, first + 1);
        assert!(!Board::from_tiles(swapped).unwrap().is_solvable());
    }
}

#[test]
fn rays_and_counts_match_a_walk_over_the_cells() {
    let mut rng = Rng::new(3);
    for (width, height, cells) in [
        (1, 1, 1),
        (64, 3, 9),
        (65, 64, 70),
        (3, 200, 4),
        (130, 129, 0),
    ] {
        let mut grid = BitGrid::new(width, height);
        let set = (0..cells)
            .map(|_| (rng.below(width), rng.below(height)))
            .unique()
            .collect_vec();
        set.iter().for_each(|&(x, y)| grid.set(x, y, true));
        assert_eq!(grid.count(), set.len());
        for (x, y) in iproduct!(0..width, 0..height) {
            let rows = || set.iter().filter(|cell| cell.0 == x).map(|cell| cell.1);
            let columns = || set.iter().filter(|cell| cell.1 == y).map(|cell| cell.0);
            let expected = [
                rows().filter(|&row| row < y).max(),
                rows().filter(|&row| row > y).min(),
                columns().filter(|&column| column < x).max(),
                columns().filter(|&column| column > x).min(),
            ];
            assert_eq!(Direction::ALL.map(|way| grid.ray(x, y, way)), expected);
            assert_eq!(grid.get(x, y), set.contains(&(x, y)));
        }
    }
}

#[test]
fn keys_that_differ_only_in_high_bits_spread_over_a_table() {
    let slots = (0..1000u64)
        .map(|key| slot(hash(&[key << 40]), 12))
        .unique();
    assert!(slots.count() > 800);
}

#[test]
fn slidy_notation_reads_back_and_names_what_is_no_move() {
    let mut rng = Rng::new(4);
    for length in 0..100 {
        let run = |_| vec![rng.pick(&Direction::ALL); rng.within(1..=12)];
        let moves = (0..length).flat_map(run).collect_vec();
        let text = slidy::write(moves.iter().copied());
        assert!(slidy::read(&text).eq(moves.into_iter().map(Ok)), "{text}");
    }
    for part in ["N2", "u", "R0", "é", "3", "L99999999999999999999"] {
        assert_eq!(slidy::read(&format!("U {part}D")).nth(1), Some(Err(part)));
    }
}
