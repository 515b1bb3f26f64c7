//! The packed types against plain ones, and the line reader on text as people save it.

use std::io::{self, Read};

use itertools::{iproduct, Itertools};
use judge_rules::Rng;
use puzzle_core::bits::BitGrid;
use puzzle_core::board::Board;
use puzzle_core::direction::{Direction, Spelling};
use puzzle_core::hash::{hash, slot};
use puzzle_core::moves::Moves;
use puzzle_core::text::Lines;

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

/// Hands out one byte at a time, so that every character is cut at a buffer's end.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn lines(input: impl Read) -> Result<Vec<(usize, String)>, String> {
    let (mut lines, mut all) = (Lines::new(input, 20), Vec::new());
    while let Some(line) = lines.next_line().map_err(|error| error.to_string())? {
        all.push((line.number, line.text.to_string()));
    }
    Ok(all)
}

#[test]
fn every_encoding_and_line_end_gives_the_same_lines() {
    let expected = Ok(vec![(1, "a b".to_string()), (3, "ไทย".to_string())]);
    for (mark, end, last) in iproduct!(["", "\u{FEFF}"], ["\n", "\r\n", "\r"], [0, 1, 2]) {
        let text = format!("{mark} a\u{A0}b\t{end}{end}\u{200B}ไทย{}", end.repeat(last));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect_vec();
        for bytes in [
            text.clone().into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(lines(&bytes[..]), expected, "{bytes:?}");
            assert_eq!(lines(Trickle(&bytes)), expected, "{bytes:?}");
        }
    }
}

#[test]
fn what_is_not_text_is_refused_with_its_line() {
    let binary = "line 2: binary data (code 0x00), not text";
    assert_eq!(lines(&b"abc\n\0"[..]), Err(binary.to_string()));
    assert!(lines(io::repeat(b'x'))
        .unwrap_err()
        .starts_with("line 1: the line is longer"));
    assert_eq!(
        lines(io::repeat(b' ')),
        Err("line 1: endless blanks".to_string())
    );
    assert!(lines(io::repeat(b'\n'))
        .unwrap_err()
        .ends_with("endless blanks"));
}
