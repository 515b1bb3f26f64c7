use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, LazyLock};

use itertools::{Itertools, iproduct};
use puzzle_core::direction::Direction;

use super::beam::Beam;
use super::layout::Layout;
use super::network::{Network, ONE_MOVE};
use super::simd::{Portable, with_fastest};
use super::tree::{Moves, Tree};
use super::weights::Weights;
use super::*;
use crate::prove::{Prover, TableSet};
use crate::train::rng::Rng;
use crate::train::slide::boards::{mirrored, shuffled};
use crate::train::slide::model::{Model, Rows};
use crate::train::slide::play::Example;

static PROVER: LazyLock<Prover> = LazyLock::new(|| Prover::build(TableSet::Small).unwrap());

/// A solvable puzzle with the blank anywhere, and its home anywhere.
pub(super) fn any_puzzle(size: Size, rng: &mut Rng) -> Puzzle {
    let mut orders = [(); 2].map(|()| (0..size.cells() as u16).collect_vec());
    loop {
        orders.iter_mut().for_each(|order| rng.shuffle(order));
        let puzzle = Puzzle::new(size, &orders[0], &orders[1]).unwrap();
        if puzzle.is_solvable() {
            return puzzle;
        }
    }
}

fn solves(puzzle: &Puzzle, moves: &[Direction]) -> bool {
    let mut board = puzzle.clone();
    moves.iter().for_each(|&direction| board.slide(direction));
    board.is_solved()
}

/// The `count` boards nearest to a goal, each with its distance, by breadth-first search.
fn nearest(size: Size, home: usize, count: usize) -> Vec<(Puzzle, usize)> {
    let (mut found, mut known) = (Vec::new(), HashMap::new());
    let mut queue = VecDeque::from([(Puzzle::solved(size, home), 0)]);
    while let Some((board, distance)) = queue.pop_front().filter(|_| found.len() < count) {
        if known.insert(board.homes.clone(), distance).is_none() {
            for (direction, _) in size.neighbours(board.blank) {
                let mut next = board.clone();
                next.slide(direction);
                queue.push_back((next, distance + 1));
            }
            found.push((board, distance));
        }
    }
    found
}

#[test]
fn the_construction_solves_every_size_for_any_goal() {
    let mut rng = Rng::new(1);
    let sizes = iproduct!(2..=9, 2..=9).cycle().take(1920);
    for (width, height) in sizes.chain([(2, 100), (100, 3), (31, 30)]) {
        let puzzle = any_puzzle(Size { width, height }, &mut rng);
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
fn the_prover_and_an_exhaustive_beam_agree_on_far_boards() {
    let mut rng = Rng::new(2);
    let mut solvers = [Solver::new(Some(&PROVER)), Solver::new(None)];
    for (width, height) in [(3, 3), (2, 4), (4, 2)] {
        for _ in 0..20 {
            let puzzle = any_puzzle(Size { width, height }, &mut rng);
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
    let (mut solver, mut rng) = (Solver::new(Some(&PROVER)), Rng::new(3));
    let mut stopped = 0;
    for _ in 0..6 {
        let size = Size::new(4, 4).unwrap();
        let puzzle = [shuffled(size, &mut rng), any_puzzle(size, &mut rng)];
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
    let puzzle = any_puzzle(Size::new(5, 4).unwrap(), &mut Rng::new(4));
    let on = |threads, is_portable| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let (mut history, mut solver) = (Vec::new(), Solver::new(None));
        let mut stop = |progress: Progress| {
            history.push((progress.length, progress.work));
            progress.work > 1_500_000
        };
        let answer = pool.unwrap().install(|| match is_portable {
            true => solver.solve_with(Portable, &puzzle, &mut stop),
            false => solver.solve(&puzzle, stop).unwrap(),
        });
        (answer, history)
    };
    let (answer, history) = on(1, false);
    assert!(history.is_sorted_by(|early, late| early.0 >= late.0));
    assert!(solves(&puzzle, &answer.moves));
    assert!(on(3, true) == (answer, history));
}

#[test]
fn a_little_search_comes_close_to_the_shortest_answers() {
    let (mut rng, mut excess) = (Rng::new(5), 0);
    let mut solvers = [Solver::new(Some(&PROVER)), Solver::new(None)];
    for _ in 0..20 {
        let puzzle = shuffled(Size::new(4, 4).unwrap(), &mut rng);
        let [proof, beam] = solvers
            .each_mut()
            .map(|it| it.solve(&puzzle, |it| it.work > 400_000));
        excess += beam.unwrap().moves.len() - proof.unwrap().moves.len();
    }
    assert!(excess <= 10, "{excess}");
}

#[test]
fn the_search_computes_the_heuristic_that_was_trained() {
    let (weights, mut rng) = (Weights::built_in(), Rng::new(6));
    let (model, mut gradient) = (Model::new(&weights), Rows::zeros());
    assert_eq!(model.quantise(), weights);
    // Sums that outgrew their 16 bits would show on large boards, and most on mirrored ones.
    let sizes = [(5, 5), (3, 7), (8, 8), (12, 5), (10, 10), (12, 8)];
    for (make, (width, height)) in iproduct!([any_puzzle, mirrored].repeat(6), sizes) {
        let size = Size { width, height };
        let layout = Arc::new(Layout::new(size));
        let network = Network::new(&weights, layout.clone());
        let puzzle = make(size, &mut rng);
        let mut beam = Beam::new(&network, &puzzle, 8);
        let (mut examples, mut heuristics) = (vec![], vec![]);
        for _ in 0..10 {
            with_fastest!(|cpu| beam.expand(cpu, 9999));
            for child in beam.children() {
                let path = beam.tree.moves_to(child.parent as usize);
                let path = path.into_iter().chain([child.moves]);
                let board = path.fold(puzzle.clone(), |board, moves| board.after(moves));
                assert_eq!(child.hash, network.sums(&board).hash);
                heuristics.push(child.heuristic);
                examples.push(Example {
                    board,
                    value: 0.0,
                    weight: 0.0,
                });
            }
            beam.select(8, |_| {});
        }
        let mut heuristics = heuristics.into_iter();
        model.add_gradient(&mut gradient, &layout, &examples, |_, exact| {
            let rounded = heuristics.next().unwrap() as f32 / ONE_MOVE as f32;
            let rounding = 0.3 + exact / 500.0;
            assert!((rounded - exact).abs() < rounding, "{rounded} {exact}");
            0.0
        });
        assert_eq!(heuristics.len(), 0);
    }
}

#[test]
fn a_tree_keeps_just_the_paths_to_its_last_layer() {
    let mut rng = Rng::new(7);
    let mut tree = Tree::new([[0, 0], [0, 1]].into_iter());
    for layer in 1..40 {
        let leaves = tree.nodes.iter().positions(|it| it.layer == layer - 1);
        let mut children = Vec::new();
        for (leaf, twin) in iproduct!(leaves, 0..3) {
            if rng.below(3) == 0 || children.is_empty() {
                children.push((leaf as u32, [layer as u8, twin]));
            }
        }
        let path =
            |&(leaf, moves): &(u32, Moves)| [tree.moves_to(leaf as usize), vec![moves]].concat();
        let paths = children.iter().map(path).collect_vec();
        let starts = paths
            .iter()
            .flat_map(|path| (1..=path.len()).map(|end| &path[..end]));
        tree.grow(&children);
        let kept = (0..tree.nodes.len()).map(|index| tree.moves_to(index));
        assert_eq!(kept.collect_vec(), starts.unique().collect_vec());

        for branch in tree.branches(5) {
            let path = tree.moves_to(branch.indices.start);
            let ancestors = branch.ancestors.iter().map(|it| it.moves).collect_vec();
            assert_eq!(ancestors, path[..path.len() - 1]);
        }
    }
}

#[test]
fn cutting_the_trunk_keeps_every_path_and_leaves_a_fork_at_the_root() {
    let (mut rng, mut tree, mut trunk) = (Rng::new(8), Tree::new([0].into_iter()), Vec::new());
    let leaves = |tree: &Tree<usize>| {
        let nodes = tree.nodes.iter();
        nodes
            .positions(|it| it.layer == tree.last_layer)
            .collect_vec()
    };
    let paths = |tree: &Tree<usize>, trunk: &[usize]| {
        let path = |leaf| [trunk, &tree.moves_to(leaf)[1..]].concat();
        leaves(tree).into_iter().map(path).collect_vec()
    };
    for layer in 0..200usize {
        let leaves = leaves(&tree);
        let child = |twin| (leaves[rng.below(leaves.len())] as u32, 4 * layer + twin);
        tree.grow(&(0..1 + layer % 4).map(child).sorted().collect_vec());
        let before = paths(&tree, &trunk);
        trunk.extend(tree.cut_trunk());
        assert_eq!(paths(&tree, &trunk), before);
        assert_ne!(tree.nodes.iter().filter(|it| it.layer == 1).count(), 1);
    }
}
