use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, LazyLock};

use itertools::{Itertools, iproduct};
use puzzle_core::direction::Direction;

use super::layout::Layout;
use super::network::{Network, ONE_MOVE};
use super::train::boards::{shuffled, walked};
use super::train::model::Model;
use super::train::play::Example;
use super::vector::{Portable, with_fastest};
use super::weights::Weights;
use super::*;
use crate::fifteen::{Prover, TableSet};
use crate::learn::Random;

static PROVER: LazyLock<Prover> = LazyLock::new(|| Prover::build(TableSet::Small).unwrap());

/// A solvable puzzle with the blank anywhere, and its home anywhere.
fn any_puzzle(size: Size, random: &mut Random) -> Puzzle {
    let mut orders = [(); 2].map(|()| (0..size.cells() as u16).collect_vec());
    loop {
        orders.iter_mut().for_each(|order| random.shuffle(order));
        let puzzle = Puzzle::new(size, &orders[0], &orders[1]).unwrap();
        if puzzle.is_solvable() {
            return puzzle;
        }
    }
}

fn solves(puzzle: &Puzzle, moves: &[Direction]) -> bool {
    let mut board = puzzle.clone();
    moves.iter().for_each(|&way| board.slide(way));
    board.is_solved()
}

/// The `count` boards nearest to a goal, each with its distance, by breadth-first search.
fn nearest(size: Size, home: usize, count: usize) -> Vec<(Puzzle, usize)> {
    let (mut found, mut known) = (Vec::new(), HashMap::new());
    let mut queue = VecDeque::from([(Puzzle::solved(size, home), 0)]);
    while let Some((board, distance)) = queue.pop_front().filter(|_| found.len() < count) {
        if known.insert(board.homes.clone(), distance).is_none() {
            for (way, _) in size.exits(board.blank) {
                let mut next = board.clone();
                next.slide(way);
                queue.push_back((next, distance + 1));
            }
            found.push((board, distance));
        }
    }
    found
}

#[test]
fn the_construction_solves_every_size_for_any_goal() {
    let mut random = Random::new(1);
    let sizes = iproduct!(2..=9, 2..=9).cycle().take(1920);
    for (width, height) in sizes.chain([(2, 100), (100, 3), (31, 30)]) {
        let puzzle = any_puzzle(Size { width, height }, &mut random);
        let moves = construct::solve(&puzzle);
        assert!(solves(&puzzle, &moves), "{puzzle:?}");
        assert!(moves.len() <= 4 * width * height * width.max(height));
    }
}

#[test]
fn the_construction_solves_every_tiny_board_and_the_bound_holds() {
    for (width, height, count) in [(2, 2, 12), (3, 2, 360), (2, 3, 360), (5, 4, 400)] {
        for home in 0..width * height {
            let boards = nearest(Size { width, height }, home, 400);
            assert_eq!(boards.len(), count);
            for (puzzle, distance) in boards {
                let moves = construct::solve(&puzzle);
                assert!(puzzle.is_solvable() && solves(&puzzle, &moves));
                assert!(puzzle.lower_bound() <= distance);
                // No beam may start from such a board.
                assert!(distance > 1 || moves.len() == distance);
            }
        }
    }
}

#[test]
fn proofs_agree_with_breadth_first_search_for_any_goal() {
    let mut solver = Solver::new(Some(&PROVER));
    for (width, height) in iproduct!(2..=4, 2..=4).chain([(5, 2), (3, 5)]) {
        for home in 0..width * height {
            let boards = nearest(Size { width, height }, home, 3000);
            for (puzzle, distance) in boards.iter().rev().step_by(boards.len() / 8) {
                let answer = solver.solve(puzzle, |_| false).unwrap();
                assert!(solves(puzzle, &answer.moves));
                assert_eq!([answer.moves.len(), answer.lower_bound], [*distance; 2]);
            }
        }
    }
}

#[test]
fn the_prover_and_a_whole_beam_agree_on_far_boards() {
    let mut random = Random::new(2);
    let mut solvers = [Solver::new(Some(&PROVER)), Solver::new(None)];
    for (width, height) in [(3, 3), (2, 4), (4, 2)] {
        for _ in 0..20 {
            let puzzle = any_puzzle(Size { width, height }, &mut random);
            let answers = (solvers.each_mut()).map(|it| it.solve(&puzzle, |_| false).unwrap());
            let lengths = answers
                .iter()
                .flat_map(|it| [it.moves.len(), it.lower_bound]);
            assert!(lengths.collect_vec().iter().all_equal(), "{puzzle:?}");
        }
    }
}

#[test]
fn a_stopped_proof_leaves_a_right_answer_and_a_true_bound() {
    let (mut solver, mut random) = (Solver::new(Some(&PROVER)), Random::new(3));
    let mut stopped = 0;
    for _ in 0..6 {
        let size = Size::new(4, 4).unwrap();
        let puzzle = [shuffled(size, &mut random), any_puzzle(size, &mut random)];
        for puzzle in puzzle {
            let mut calls = 0..3;
            let early = solver.solve(&puzzle, |_| calls.next().is_none()).unwrap();
            let beam = Solver::new(None).solve(&puzzle, |it| it.work > 100_000);
            assert!(solves(&puzzle, &early.moves));
            assert!(early.lower_bound <= beam.unwrap().moves.len());
            stopped += usize::from(early.lower_bound < early.moves.len());
        }
    }
    assert!(stopped >= 6, "{stopped}");
}

#[test]
fn answers_are_the_same_on_any_processor_and_any_number_of_threads() {
    let puzzle = any_puzzle(Size::new(5, 4).unwrap(), &mut Random::new(4));
    let on = |threads, is_portable| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let (mut course, mut solver) = (Vec::new(), Solver::new(None));
        let stop = |progress: Progress| {
            course.push((progress.length, progress.work));
            progress.work > 1_500_000
        };
        let answer = pool.unwrap().install(|| match is_portable {
            true => solver.solve_with(Portable, &puzzle, stop),
            false => solver.solve(&puzzle, stop).unwrap(),
        });
        (answer, course)
    };
    let (answer, course) = on(1, false);
    assert!(course.is_sorted_by(|early, late| early.0 >= late.0));
    assert!(solves(&puzzle, &answer.moves));
    assert!(on(3, true) == (answer, course));
}

#[test]
fn a_little_search_comes_close_to_the_shortest_answers() {
    let (mut random, mut excess) = (Random::new(5), 0);
    let mut solvers = [Solver::new(Some(&PROVER)), Solver::new(None)];
    for _ in 0..20 {
        let puzzle = shuffled(Size::new(4, 4).unwrap(), &mut random);
        let [proof, beam] = solvers
            .each_mut()
            .map(|it| it.solve(&puzzle, |it| it.work > 400_000));
        excess += beam.unwrap().moves.len() - proof.unwrap().moves.len();
    }
    assert!(excess <= 10, "{excess}");
}

#[test]
fn the_search_estimates_what_was_trained() {
    let (weights, mut random) = (Weights::built_in(), Random::new(6));
    let mut model = Model::new(&weights);
    assert_eq!(model.quantise(), weights);
    for (width, height) in [(5, 5), (3, 7), (9, 8)] {
        let size = Size { width, height };
        let layout = Arc::new(Layout::new(size));
        let network = Network::new(&weights, layout.clone());
        let mut board = walked(size, 5000, &mut random);
        let (mut state, mut examples, mut estimates) = (network.state(&board), vec![], vec![]);
        for _ in 0..100 {
            let steps = [(); 2].map(|()| {
                let exits = size.exits(board.blank).collect_vec();
                let (way, cell) = exits[random.below(exits.len())];
                let step = network.step(board.blank, way, board.homes[cell]);
                board.slide(way);
                step
            });
            estimates.extend(with_fastest!(|cpu| state.estimates(
                cpu,
                steps[0],
                [steps[1]]
            )));
            state.follow(&state.clone(), steps);
            assert_eq!(state, network.state(&board));
            examples.push(Example {
                board: board.clone(),
                value: 0.0,
                weight: 0.0,
            });
        }
        let mut estimates = estimates.into_iter();
        model.add_gradient(&layout, &examples, |_, exact| {
            let rounded = estimates.next().unwrap() as f32 / ONE_MOVE as f32;
            assert!((rounded - exact).abs() < 0.5, "{rounded} {exact}");
            0.0
        });
        assert_eq!(estimates.len(), 0);
    }
}
