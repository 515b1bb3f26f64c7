use std::sync::{Arc, LazyLock};

use itertools::{Itertools, iproduct};
use judge_rules::CheckOptions;
use puzzle_core::direction::Spelling;
use puzzle_core::size::Size;

use super::board::Board;
use super::local::LocalNetwork;
use super::rolling::Heuristic;
use super::*;
use crate::slide::layout::Layout;
use crate::slide::network::{Network, outputs};
use crate::slide::simd::{Block, Portable, with_fastest};
use crate::slide::tests::any_puzzle;
use crate::slide::weights::Weights;
use crate::slide::{Progress, Solver};
use crate::train::rng::Rng;
use crate::train::slide::boards::{mirrored, shuffled};

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables::new(&Weights::built_in()));

fn size(width: usize, height: usize) -> Size {
    Size::new(width, height).unwrap()
}

/// Holds an answer to the judge's rules, with the tiles numbered for the usual goal. The blank then
/// has to walk from its home to the corner.
#[track_caller]
fn assert_accepted(puzzle: &Puzzle, moves: &[Direction]) {
    let (size, mut moves) = (puzzle.size, moves.to_vec());
    let mut goal = Puzzle::solved(size, puzzle.blank_home());
    for direction in [Direction::Right, Direction::Down] {
        while size.neighbour(goal.blank, direction).is_some() {
            goal.slide(direction);
            moves.push(direction);
        }
    }
    let homes = puzzle.with_goal(&goal).homes;
    let tiles = homes
        .iter()
        .map(|home| usize::from(home + 1) % size.cells());
    let input = format!("{size}\n{}", tiles.format(" "));
    let output = String::from_iter(moves.iter().map(|&it| Spelling::COMPASS.spell(it)));
    let rules: judge_rules::Puzzle = "slide".parse().unwrap();
    let judgement = rules.check(
        input.as_bytes(),
        output.as_bytes(),
        &CheckOptions::default(),
    );
    assert!(judgement.is_accepted(), "{size}: {}", judgement.message);
}

/// The answer of one pass that nothing stops.
#[track_caller]
fn one_pass(puzzle: &Puzzle, width: usize) -> Vec<Direction> {
    let (to_beat, report) = (usize::MAX, &mut |_| false);
    let mut budget = Budget { to_beat, report };
    let moves = with_fastest!(|cpu| pass(cpu, &TABLES, puzzle, width, &mut budget)).unwrap();
    assert_accepted(puzzle, &moves);
    moves
}

/// Checks that the default effort finds an answer of at most so many moves.
#[track_caller]
fn assert_within(puzzle: &Puzzle, moves: usize) {
    let work = Solver::work_per_effort(puzzle);
    let stop = |progress: Progress| progress.length <= moves || progress.work > work;
    let answer = Solver::new(None).solve(puzzle, stop).unwrap();
    assert_accepted(puzzle, &answer.moves);
    let (size, length) = (puzzle.size, answer.moves.len());
    assert!(length <= moves, "{size}: {length} moves, not {moves}");
}

fn random_move(puzzle: &Puzzle, last: Option<Direction>, rng: &mut Rng) -> Direction {
    let directions = puzzle.size.neighbours(puzzle.blank).map(|it| it.0);
    let onward = directions
        .filter(|it| Some(it.opposite()) != last)
        .collect_vec();
    onward[rng.below(onward.len())]
}

fn scrambled(size: Size, moves: usize, rng: &mut Rng) -> Puzzle {
    let (mut puzzle, mut last) = (Puzzle::solved(size, rng.below(size.cells())), None);
    for _ in 0..moves {
        let direction = random_move(&puzzle, last, rng);
        puzzle.slide(direction);
        last = Some(direction);
    }
    puzzle
}

/// Calls `check` with the local network's cost of each of some random moves, the board before,
/// the move, and the board after.
fn follow(mut puzzle: Puzzle, rng: &mut Rng, check: impl Fn(i32, &Puzzle, Direction, &Puzzle)) {
    let mut network = LocalNetwork::new(Portable, &TABLES, &puzzle);
    let mut board = Board::new(&puzzle);
    for _ in 0..60 {
        let (direction, before) = (random_move(&puzzle, None, rng), puzzle.clone());
        let step = board.step(direction);
        puzzle.slide(direction);
        check(network.cost(step), &before, direction, &puzzle);
        network.apply(step);
        board.apply(step);
    }
}

#[test]
fn the_local_network_is_the_whole_one_where_every_vertex_sees_every_tile() {
    let mut rng = Rng::new(1);
    for size in [size(4, 4), size(2, 4), size(4, 3)] {
        let whole = Network::new(&Weights::built_in(), Arc::new(Layout::new(size)));
        let value = |puzzle: &Puzzle| {
            let units = whole.units(puzzle);
            let none = vec![Block::default(); units.len()];
            whole.sums(puzzle).heuristic + outputs(Portable, &units, &none, [&none])[0]
        };
        follow(
            any_puzzle(size, &mut rng),
            &mut rng,
            |cost, before, _, after| {
                assert!(cost.abs_diff(value(after) - value(before)) <= 1);
            },
        );
    }
}

#[test]
fn the_local_network_follows_moves_as_if_it_started_afresh() {
    let mut rng = Rng::new(2);
    for size in [size(13, 11), size(2, 30), size(30, 3)] {
        follow(
            any_puzzle(size, &mut rng),
            &mut rng,
            |cost, before, direction, _| {
                let fresh = LocalNetwork::new(Portable, &TABLES, before);
                assert_eq!(cost, fresh.cost(Board::new(before).step(direction)));
            },
        );
    }
}

/// A width of 1 stalls at once, which leaves almost everything to the conjugates.
#[test]
fn even_the_narrowest_pass_solves_every_shape_for_any_goal() {
    let mut rng = Rng::new(3);
    for (short, long) in iproduct!([2, 3, 4, 7], [3, 5, 13, 22]) {
        for size in [size(short, long), size(long, short)] {
            one_pass(&any_puzzle(size, &mut rng), 1);
            one_pass(&mirrored(size, &mut rng), 1);
        }
    }
}

#[test]
fn random_boards_take_few_more_moves_than_their_manhattan_distance() {
    let mut rng = Rng::new(4);
    for (size, tenths) in [
        (size(12, 12), 17),
        (size(30, 25), 16),
        (size(4, 70), 17),
        (size(60, 2), 26),
    ] {
        let puzzle = any_puzzle(size, &mut rng);
        assert_within(&puzzle, tenths * puzzle.manhattan_distance() / 10);
    }
}

#[test]
fn a_scramble_takes_about_as_many_moves_to_undo() {
    let mut rng = Rng::new(5);
    let sizes = [size(11, 11), size(40, 40), size(100, 100), size(3, 60)];
    assert_within(&scrambled(size(50, 50), 2000, &mut rng), 3000);
    for (size, moves) in iproduct!(sizes, [0, 1, 14, 300]) {
        assert_within(&scrambled(size, moves, &mut rng), moves);
    }
}

#[test]
fn a_few_far_swaps_cost_in_proportion_to_their_distance() {
    let (size, mut rng) = (size(60, 60), Rng::new(6));
    let mut puzzle = Puzzle::solved(size, size.cells() - 1);
    for _ in 0..8 {
        (puzzle.homes).swap(rng.below(size.cells() - 1), rng.below(size.cells() - 1));
    }
    assert!(one_pass(&puzzle, 4).len() <= 10 * puzzle.manhattan_distance());
}

#[test]
fn tiles_far_from_a_shuffled_corner_never_move() {
    let (size, corner) = (size(60, 60), shuffled(size(14, 14), &mut Rng::new(7)));
    let outer = |cell: usize| (46 + cell / 14) * 60 + 46 + cell % 14;
    let mut puzzle = Puzzle::solved(size, outer(corner.blank));
    for cell in 0..corner.size.cells() {
        puzzle.homes[outer(cell)] = outer(corner.home(cell)) as u16;
    }
    let moves = one_pass(&puzzle, 8);
    assert!(moves.len() <= 2 * puzzle.manhattan_distance());
    let mut pushed = puzzle
        .pushed_cells(&moves)
        .map(|cell| size.coordinates(cell));
    assert!(pushed.all(|(x, y)| x.min(y) >= 40));
}

#[test]
fn answers_shorten_with_work_and_are_the_same_on_any_processor_and_threads() {
    let puzzle = shuffled(size(13, 12), &mut Rng::new(8));
    let on = |threads, is_portable| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let (mut course, mut solver) = (Vec::new(), Solver::new(None));
        let mut stop = |progress: Progress| {
            course.push((progress.length, progress.work));
            progress.work > 1_500_000
        };
        let answer = pool.unwrap().install(|| match is_portable {
            true => solver.solve_with(Portable, &puzzle, &mut stop),
            false => solver.solve(&puzzle, stop).unwrap(),
        });
        (answer, course)
    };
    let (answer, course) = on(1, false);
    let lengths = course.iter().map(|it| it.0).dedup().collect_vec();
    assert!(
        lengths.len() >= 3 && lengths.is_sorted_by(|a, b| a > b),
        "{lengths:?}"
    );
    assert!(on(3, true) == (answer, course));
}
