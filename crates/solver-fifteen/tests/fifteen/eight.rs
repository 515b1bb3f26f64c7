//! Every 3×3 board, against a breadth-first search on the plain rules.

use std::collections::hash_map::{Entry, HashMap};
use std::collections::VecDeque;

use itertools::Itertools;
use judge_rules::Direction;
use solver_fifteen::eight::{fewest_moves, fewest_moves_each, Tiles, GOAL};

const SPIRAL: Tiles = [1, 2, 3, 8, 0, 4, 7, 6, 5];

/// Plays in the last three rows and columns of the plain 4×4 board.
fn plain_distances(goal: Tiles) -> HashMap<Tiles, usize> {
    let [a, b, c, d, e, f, g, h, i] = goal;
    let tiles = [9, 10, 11, 12, 13, a, b, c, 14, d, e, f, 15, g, h, i];
    let mut queue = VecDeque::from([(judge_rules::fifteen::Board::new(tiles).unwrap(), 0)]);
    let mut distances = HashMap::new();
    while let Some((board, moves)) = queue.pop_front() {
        let [_, _, _, _, _, a, b, c, _, d, e, f, _, g, h, i] = board.tiles();
        let corner = [a, b, c, d, e, f, g, h, i];
        if let (true, Entry::Vacant(entry)) = (corner.contains(&0), distances.entry(corner)) {
            entry.insert(moves);
            let onward = Direction::ALL.iter().filter_map(|&way| board.step(way));
            queue.extend(onward.map(|next| (next, moves + 1)));
        }
    }
    assert_eq!(distances.len(), 181_440);
    distances
}

/// Tries one in `step` of all arrangements, solvable or not.
fn assert_right(goal: Tiles, step: usize) {
    let distances = plain_distances(goal);
    let boards = (0..9)
        .permutations(9)
        .step_by(step)
        .map(|tiles| Tiles::try_from(tiles).unwrap());
    let boards = boards.collect_vec();
    let few = fewest_moves_each(&boards[..50], goal);
    assert_eq!(few, fewest_moves_each(&boards[..500], goal)[..50]);
    for (&board, swept) in boards.iter().zip_eq(fewest_moves_each(&boards, goal)) {
        let plain = distances.get(&board).copied();
        assert_eq!(
            (fewest_moves(board, goal), swept),
            (plain, plain),
            "{board:?}"
        );
    }
}

#[test]
fn a_sample_of_boards_gets_its_distances() {
    assert_right(GOAL, 37);
}

#[test]
#[ignore = "takes about ten seconds"]
fn every_board_gets_its_distance_from_the_usual_goal_and_from_the_spiral() {
    assert_right(GOAL, 1);
    assert_right(SPIRAL, 1);
}
