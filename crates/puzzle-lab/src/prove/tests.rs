//! The databases, the heuristic and the proofs against plain searches.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use itertools::{Itertools, iproduct};
use judge_rules::Rng;
use puzzle_core::direction::Direction;

use super::grid::members;
use super::heuristic::Catalogue;
use super::*;

pub fn small_tables(grid: Grid, home: usize) -> Tables {
    Tables::build(Library::new(TableSet::Small, grid, home), &|_| {}).unwrap()
}

static FIVE_BY_FIVE: LazyLock<Tables> = LazyLock::new(|| small_tables(Grid::new(5, 5), 24));

fn solved(grid: Grid, home: usize) -> Position {
    Position::new(grid, home, |cell| cell)
}

fn successors(position: Position) -> impl Iterator<Item = (Direction, Position)> {
    Direction::ALL.into_iter().filter_map(move |direction| {
        position.grid.neighbour(position.blank, direction)?;
        let mut next = position;
        next.slide(direction);
        Some((direction, next))
    })
}

/// A random walk that never steps straight back, and where it ends.
fn walk(mut position: Position, length: usize, rng: &mut Rng) -> (Vec<Direction>, Position) {
    let mut moves: Vec<Direction> = Vec::new();
    for _ in 0..length {
        let onward = successors(position).filter(|it| moves.last() != Some(&it.0.opposite()));
        let (direction, next) = rng.pick(&onward.collect_vec());
        moves.push(direction);
        position = next;
    }
    (moves, position)
}

pub fn scrambled(grid: Grid, home: usize, length: usize, rng: &mut Rng) -> Position {
    walk(solved(grid, home), length, rng).1
}

/// The length of the prover's answer, which is replayed.
pub fn proven_length(tables: &Tables, mut position: Position) -> usize {
    let moves = Search::new(tables, position).finish(|_| {});
    moves.iter().for_each(|&it| position.slide(it));
    assert_eq!(position, solved(position.grid, position.blank_home()));
    moves.len()
}

/// Every position with its distance from the goal, the nearest first.
fn breadth_first(goal: Position) -> Vec<(Position, usize)> {
    let key = |it: &Position| (0..it.grid.cells()).fold(0, |key, cell| key << 4 | it.home(cell));
    let (mut found, mut next) = (vec![(goal, 0)], 0);
    let mut seen = std::collections::HashSet::from([key(&goal)]);
    while let Some(&(position, distance)) = found.get(next) {
        let new = successors(position).filter(|it| seen.insert(key(&it.1)));
        found.extend(new.map(|it| (it.1, distance + 1)));
        next += 1;
    }
    found
}

/// Textbook IDA* with the Manhattan distance.
fn plain_length(position: Position) -> usize {
    fn reaches_goal(position: Position, back: Option<Direction>, left: usize) -> bool {
        let cells = (0..position.grid.cells()).filter(|&cell| cell != position.blank);
        let distance: usize = cells
            .map(|cell| position.grid.distance(cell, position.home(cell)))
            .sum();
        let mut children = successors(position).filter(|it| Some(it.0) != back);
        distance == 0
            || distance <= left
                && children
                    .any(|(last, child)| reaches_goal(child, Some(last.opposite()), left - 1))
    }
    (0..)
        .find(|&bound| reaches_goal(position, None, bound))
        .unwrap()
}

#[test]
fn heuristics_and_proofs_agree_with_breadth_first_search() {
    let every_home = [(2, 2), (3, 2), (2, 3), (4, 2), (2, 4)]
        .into_iter()
        .flat_map(|(width, height)| (0..width * height).map(move |home| (width, height, home)));
    for (width, height, home) in every_home.chain([(3, 3, 0), (3, 3, 3), (3, 3, 4), (5, 2, 9)]) {
        let grid = Grid::new(width, height);
        let (tables, all) = (small_tables(grid, home), breadth_first(solved(grid, home)));
        assert_eq!(2 * all.len(), (1..=grid.cells()).product::<usize>());
        // Every board of the smallest sizes; of the others the farthest, and an even spread.
        let sample = all.iter().rev().step_by(all.len().div_ceil(360));
        for (count, &(position, distance)) in sample.enumerate() {
            for heuristic in Catalogue::new(&tables, position).heuristics(&[]) {
                let heuristic = usize::from(heuristic);
                assert!(
                    heuristic <= distance && heuristic % 2 == distance % 2,
                    "{position:?}"
                );
            }
            if count % 9 == 0 {
                assert_eq!(proven_length(&tables, position), distance, "{position:?}");
            }
        }
    }
}

#[test]
fn every_entry_equals_a_plain_search_that_counts_only_the_patterns_moves() {
    for (width, height, home) in [(4, 3, 0), (2, 5, 4)] {
        let grid = Grid::new(width, height);
        let (tables, goal) = (small_tables(grid, home), solved(grid, home));
        let catalogue = Catalogue::new(&tables, goal);
        for image in catalogue.images.iter().step_by(5) {
            let is_member = |tile: usize| image.tiles >> tile & 1 == 1;
            let key = |it: &Position| {
                let tiles = (0..grid.cells()).map(|cell| it.home(cell));
                let shown = tiles.map(|tile| if is_member(tile) { tile } else { 15 });
                shown.fold(it.blank, |key, tile| key << 4 | tile)
            };
            let mut distances = HashMap::new();
            let mut queue = VecDeque::from([(goal, 0, image.state(&tables.bytes, &goal))]);
            while let Some((position, distance, state)) = queue.pop_front() {
                let Entry::Vacant(entry) = distances.entry(key(&position)) else {
                    continue;
                };
                assert_eq!(*entry.insert(distance), state.distance);
                if distances.len() % 50 == 0 {
                    assert_eq!(image.state(&tables.bytes, &position), state);
                }
                for (_, next) in successors(position) {
                    let [source, target] = [next, position].map(|it| image.symmetry.cell(it.blank));
                    if is_member(next.home(position.blank)) {
                        let state = image.pattern.step(&tables.bytes, state, source, target);
                        queue.push_back((next, distance + 1, state));
                    } else {
                        queue.push_front((next, distance, state));
                    }
                }
            }
            let places = (0..=members(image.tiles).count()).map(|placed| grid.cells() - placed);
            assert_eq!(distances.len(), places.product::<usize>());
        }
    }
}

#[test]
fn incremental_heuristics_equal_those_from_scratch() {
    let mut rng = Rng::new(1);
    for home in [0, 7, 12, 23] {
        let root = scrambled(Grid::new(5, 5), home, 300, &mut rng);
        let (moves, end) = walk(root, 60, &mut rng);
        let heuristics = Catalogue::new(&FIVE_BY_FIVE, root).heuristics(&moves);
        assert_eq!(
            heuristics,
            Catalogue::new(&FIVE_BY_FIVE, end).heuristics(&[])
        );
    }
}

#[test]
fn proofs_of_every_goal_at_5x5_agree_with_a_plain_search() {
    let mut rng = Rng::new(2);
    for home in 0..25 {
        let position = scrambled(Grid::new(5, 5), home, 8 + home, &mut rng);
        assert_eq!(
            proven_length(&FIVE_BY_FIVE, position),
            plain_length(position)
        );
    }
}

/// These are long enough to be sampled, and to have more moves than a path holds.
#[test]
fn a_far_board_its_inverse_and_its_neighbours_have_lengths_that_fit_together() {
    let mut rng = Rng::new(3);
    let thin = small_tables(Grid::new(2, 7), 13);
    for (tables, scramble) in [(&*FIVE_BY_FIVE, 90), (&thin, 1000)] {
        let grid = tables.library.grid;
        let scramble = || scrambled(grid, grid.cells() - 1, scramble, &mut rng);
        // With its blank in a corner, the inverse has the same tables.
        let (position, length) = std::iter::repeat_with(scramble)
            .filter(|it| grid.neighbours(1 << it.blank).count_ones() == 2)
            .filter(|it| (58..62).contains(&Search::new(tables, *it).bound))
            .map(|it| (it, proven_length(tables, it)))
            .find(|&(_, length)| length > 63)
            .unwrap();
        assert_eq!(proven_length(tables, position.inverse()), length);
        let neighbours = successors(position).map(|it| proven_length(tables, it.1));
        assert_eq!(neighbours.min(), Some(length - 1));
    }
}

#[test]
fn a_symmetric_board_loses_no_answer_with_the_moves_that_mirror_others() {
    for (width, height, home) in [(3, 3, 8), (3, 3, 4), (3, 2, 1)] {
        let grid = Grid::new(width, height);
        let tables = small_tables(grid, home);
        let mut boards = breadth_first(solved(grid, home));
        boards.retain(|(position, _)| position.symmetries().count() > 1);
        assert!(boards.len() > 1);
        for (position, distance) in boards {
            assert_eq!(proven_length(&tables, position), distance, "{position:?}");
        }
    }
}

#[test]
fn the_tables_of_every_size_keep_to_their_budget() {
    let sizes = iproduct!(2..=5, 2..=12).filter(|&(x, y)| x <= y && x * y <= MAX_CELLS);
    for grid in sizes.map(|(width, height)| Grid::new(width, height)) {
        let bytes = |set, home| {
            Library::new(set, grid, home)
                .patterns(0)
                .last()
                .unwrap()
                .bytes
                .end
        };
        assert!(bytes(TableSet::Large, 0) <= 2_000_000_000, "{grid}");
        if grid.cells() <= MAX_EASY_CELLS {
            assert!((0..grid.cells() / 2).all(|home| bytes(TableSet::Small, home) < 10_000_000));
        }
    }
}

/// Users' caches pass their own checksums whatever this code does, so a change of the tables needs
/// a new version.
#[test]
fn the_stored_format_is_that_of_version_1() {
    let tables = small_tables(Grid::new(4, 4), 15);
    let field = |at: usize| u64::from_le_bytes(tables.bytes[at..at + 8].try_into().unwrap());
    assert_eq!((field(24), field(32)), (1, 0xFA97_D011_C47E_92AC));
}
