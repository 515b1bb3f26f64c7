//! The exact solver against known lengths, and against a plain search for the first answer.

use judge_rules::fifteen::Board as Plain;
use judge_rules::Rng;
use puzzle_core::board::Board;
use puzzle_core::direction::{Direction, Spelling};
use solver_fifteen::exact::Exact;
use solver_fifteen::{stages, Solver};

use crate::answers::{cases, random_board, replay, RANDOM, SHAPED};

/// Textbook IDA* on the Manhattan distance, which tries the directions in `order`.
fn plain_first(board: Plain, order: [usize; 4]) -> String {
    fn descend(board: Plain, parent: Plain, left: usize, order: [usize; 4]) -> Option<String> {
        let tiles = board.tiles().map(usize::from).into_iter().enumerate();
        let distance: usize = (tiles.filter(|&(_, tile)| tile != 0))
            .map(|(at, tile)| (at / 4).abs_diff((tile - 1) / 4) + (at % 4).abs_diff((tile - 1) % 4))
            .sum();
        match distance {
            0 => Some(String::new()),
            _ if distance > left => None,
            _ => order.iter().find_map(|&way| {
                let child = board.step(judge_rules::Direction::ALL[way]);
                let rest = descend(
                    child.filter(|&child| child != parent)?,
                    board,
                    left - 1,
                    order,
                )?;
                Some(format!("{}{rest}", &"UDLR"[way..=way]))
            }),
        }
    }
    (0..)
        .find_map(|moves| descend(board, board, moves, order))
        .unwrap()
}

#[test]
fn the_first_shortest_answer_is_that_of_a_plain_search() {
    let (mut exact, mut rng, mut order) = (Exact::new(), Rng::new(7), [0, 1, 2, 3]);
    for (walk, round) in (0..36).cycle().zip(0..360) {
        if round == 180 {
            // This is work enough for the rest to be searched with both partitions.
            let hard = [1, 5, 3, 4, 2, 11, 10, 8, 9, 0, 7, 15, 13, 14, 6, 12];
            let moves = exact.shortest(Board::from_tiles(hard).unwrap());
            assert_eq!(moves.unwrap().len(), 35);
        }
        let plain = Plain::scrambled(&mut rng, walk);
        rng.shuffle(&mut order);
        let (board, expected) = (
            Board::from_tiles(plain.tiles()).unwrap(),
            plain_first(plain, order),
        );
        let mut first = |max| exact.first_shortest(board, order.map(Direction::from_bits), max);
        assert_eq!(
            first(expected.len()).unwrap().spell(Spelling::INITIALS),
            expected
        );
        assert!(expected.is_empty() || first(expected.len() - 1).is_none());
    }
}

fn assert_proves(cases: impl Iterator<Item = (Board, usize)>) {
    let mut exact = Exact::new();
    for (board, length) in cases {
        assert_eq!(replay(board, exact.shortest(board)), length, "{board:?}");
        // This one has no beam to find an answer that the search has lost.
        let first = exact.first_shortest(board, Direction::ALL, length);
        assert_eq!(replay(board, first), length, "{board:?}");
    }
}

#[test]
fn known_lengths_are_proven() {
    let easier = |&(_, length): &(Board, usize)| length <= 50;
    assert_proves(cases(RANDOM).filter(easier).take(25));
    assert_proves(cases(SHAPED).filter(|&(_, length)| length <= 40));
}

#[test]
#[ignore = "takes about ten seconds"]
fn long_random_lengths_are_proven() {
    assert_proves(cases(RANDOM).take(100));
}

#[test]
fn a_guess_keeps_to_its_limit() {
    let solver = Solver::new();
    for (board, length) in cases(SHAPED).filter(|&(_, length)| length <= 45) {
        assert!(replay(board, solver.guess(board, length + 5, 500)) <= length + 5);
        assert!(length == 0 || solver.guess(board, length - 1, 50).is_none());
    }
}

#[test]
fn unsolvable_boards_get_no_answer() {
    let (mut exact, solver, mut rng) = (Exact::new(), Solver::new(), Rng::new(8));
    for _ in 0..100 {
        let board = random_board(&mut rng);
        let twin = board.swap(board.cell(1), board.cell(2));
        assert_eq!(exact.shortest(twin), None);
        assert_eq!(exact.first_shortest(twin, Direction::ALL, usize::MAX), None);
        assert_eq!(solver.guess(twin, usize::MAX, 10), None);
        assert_eq!(stages::solve(twin.tiles()), None);
    }
}
