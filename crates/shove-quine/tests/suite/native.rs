//! The native shove against the plain one.

use std::io::Read;

use itertools::iproduct;
use judge_rules::shove_quine::Grid;
use judge_rules::Rng;
use puzzle_core::direction::Direction;
use shove_quine::Shoved;

fn shove(input: impl Read, direction: Direction) -> String {
    let mut text = Vec::new();
    let shoved = Shoved::read(input, direction, |_| {}).unwrap();
    shoved.write(&mut text, |_| {}).unwrap();
    String::from_utf8(text).unwrap()
}

fn assert_agrees(grid: &Grid) {
    let text = grid.to_string();
    for (fast, plain) in Direction::ALL.into_iter().zip(judge_rules::Direction::ALL) {
        let expected = grid.shove(plain).to_string();
        assert_eq!(shove(text.as_bytes(), fast), expected, "{fast:?}:\n{text}");
    }
}

#[test]
fn every_grid_up_to_3x3() {
    Grid::all_up_to(3, 3).for_each(|grid| assert_agrees(&grid));
}

#[test]
fn sides_at_the_edges_of_words_and_counters() {
    let mut rng = Rng::new(2);
    let sides = [1, 2, 7, 8, 63, 64, 65, 127, 128, 129];
    for (width, height) in iproduct!(sides, sides) {
        assert_agrees(&Grid::random(&mut rng, width, height));
    }
}

#[test]
fn the_longest_lanes_full_and_not() {
    let mut rng = Rng::new(3);
    assert_agrees(&Grid::from_fn(2, 65_536, |x, _| {
        x == 0 || rng.below(3) == 0
    }));
    assert_agrees(&Grid::from_fn(65_536, 2, |_, y| {
        y == 1 || rng.below(3) == 0
    }));
}

#[test]
fn along_random_play() {
    let mut rng = Rng::new(4);
    for _ in 0..30 {
        let (width, height) = (rng.within(1..=80), rng.within(1..=20));
        let mut grid = Grid::random(&mut rng, width, height);
        for _ in 0..5 {
            assert_agrees(&grid);
            grid = grid.shove(judge_rules::Direction::ALL[rng.below(4)]);
        }
    }
}

#[test]
fn a_read_may_end_anywhere() {
    let grid = Grid::random(&mut Rng::new(5), 150, 2);
    let text = grid.to_string().replace('\n', "\r\n").into_bytes();
    let expected = grid.shove(judge_rules::Direction::Down).to_string();
    for (start, rest) in (0..text.len()).map(|cut| text.split_at(cut)) {
        assert_eq!(shove(start.chain(rest), Direction::Down), expected);
    }
}
