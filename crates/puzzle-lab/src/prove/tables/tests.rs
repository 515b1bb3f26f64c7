//! The tables against plain searches, and what the other unit tests share.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::LazyLock;

use judge_rules::Rng;
use puzzle_core::direction::Direction;

use super::permutation::Permutation;
use super::*;
use crate::cpu::Portable;

pub static SMALL: LazyLock<Tables> =
    LazyLock::new(|| cache::build(TableSet::Small, &|_| {}).unwrap());

pub fn random_boards(count: usize) -> impl Iterator<Item = Board> {
    let mut rng = Rng::new(15);
    (0..count).map(move |_| fast(judge_rules::fifteen::Board::random(&mut rng)))
}

pub fn fast(board: judge_rules::fifteen::Board) -> Board {
    Board::from_tiles(board.tiles()).unwrap()
}

/// Every board within `depth` moves of the goal and its distance, by the judge's rules.
fn breadth_first(depth: u8) -> Vec<(Board, u8)> {
    let goal = judge_rules::fifteen::Board::GOAL;
    let (mut found, mut visited) = (vec![(goal, 0)], HashSet::from([fast(goal)]));
    let mut next = 0;
    while found[next].1 < depth {
        let (board, distance) = found[next];
        let steps = judge_rules::Direction::ALL.into_iter();
        let new = (steps.filter_map(|direction| board.step(direction)))
            .filter(|&to| visited.insert(fast(to)));
        found.extend(new.map(|board| (board, distance + 1)));
        next += 1;
    }
    (found.into_iter().map(|(board, at)| (fast(board), at))).collect()
}

#[test]
fn the_heuristic_is_admissible() {
    let boards = breadth_first(14);
    assert_eq!(boards.len(), 61_865);
    for (board, distance) in boards {
        let blanks = [board.blank(), reflect(board.blank())];
        for (view, blank) in SMALL.views(board).into_iter().zip(blanks) {
            let heuristic = SMALL.heuristic(view, blank).total();
            assert!(heuristic <= distance, "{board:?}");
            assert_eq!(heuristic % 2, distance % 2, "{board:?}");
        }
    }
}

/// For boards that show only `tiles`, coded from 1, and the blank's cell: the moves of those tiles.
fn plain_table(tiles: &[u8]) -> HashMap<(u64, usize), u8> {
    let at_home = |(code, &tile): (u64, &u8)| code << (4 * (tile - 1));
    let mut queue = VecDeque::from([((1..).zip(tiles).map(at_home).sum::<u64>(), 15, 0)]);
    let mut table = HashMap::new();
    while let Some((board, blank, moves)) = queue.pop_front() {
        if table.contains_key(&(board, blank)) {
            continue;
        }
        table.insert((board, blank), moves);
        let directions = Direction::ALL.into_iter();
        for cell in directions.filter_map(|direction| Board::neighbour(blank, direction)) {
            let code = board >> (4 * cell) & 15;
            let moved = board ^ code << (4 * cell) ^ code << (4 * blank);
            match code {
                0 => queue.push_front((board, cell, moves)),
                _ => queue.push_back((moved, cell, moves + 1)),
            }
        }
    }
    table
}

#[test]
fn a_table_equals_a_plain_search() {
    let tiles = [3, 6, 12, 15];
    let pattern = Pattern::new(&tiles, 1, 0);
    let mut bytes = vec![0; pattern.bytes().end];
    build::build(&pattern, &mut bytes, |_| {});
    let plain = plain_table(&tiles);
    assert_eq!(plain.len(), 16 * 15 * 14 * 13 * 12);
    for ((board, blank), moves) in plain {
        let (occupied, permutation) = pattern.find(board, Portable);
        let position = pattern.line(permutation) + PLACEMENTS.number(occupied, blank);
        assert_eq!(pattern::bit(&bytes, position), u32::from(moves >> 1 & 1));
        if position.is_multiple_of(50) {
            assert_eq!(pattern.distance(&bytes, board, blank), moves);
        }
    }
}

#[test]
fn the_patterns_of_both_sets_find_their_tiles() {
    for set in [TableSet::Large, TableSet::Small] {
        let layout = Layout::new(set, 0);
        assert!(u32::try_from(8 * layout.end()).is_ok());
        let mut all = set.patterns().concat();
        all.sort_unstable();
        assert!(all.into_iter().eq(1..=15));
        for board in random_boards(200) {
            for (pattern, tiles) in layout.patterns.iter().zip(set.patterns()) {
                let (mut occupied, mut permutation) = (0, 0);
                for cell in (0..16).rev() {
                    if let Ok(number) = tiles.binary_search(&board.tile(cell)) {
                        occupied |= 1 << cell;
                        permutation = permutation << 3 | number as u32;
                    }
                }
                let found = pattern.find(layout.views(board)[0], Portable);
                assert_eq!(found, (occupied, Permutation(permutation)));
            }
        }
    }
}

/// Users' caches pass their own checksums whatever this code does, so a change of the tables needs
/// a new version.
#[test]
fn the_stored_format_is_that_of_version_1() {
    let field = |at: usize| u64::from_le_bytes(SMALL.bytes[at..at + 8].try_into().unwrap());
    assert_eq!((field(24), field(32)), (1, 0xFA97_D011_C47E_92AC));
}
