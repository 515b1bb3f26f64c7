use itertools::Itertools;
use judge_rules::Rng;
use puzzle_core::board::Board;
use puzzle_core::direction::Spelling;
use puzzle_core::moves::Moves;
use solver_fifteen::internal::{self, Instructions, Weights};
use solver_fifteen::Solver;

pub const RANDOM: &str = include_str!("../data/random1000.txt");
pub const SHAPED: &str = include_str!("../data/shaped.txt");

/// Each line's board and shortest length.
pub fn cases(text: &str) -> impl Iterator<Item = (Board, usize)> + '_ {
    text.lines().map(|line| {
        let numbers: Vec<u8> = line
            .split_whitespace()
            .map(|n| n.parse().unwrap())
            .collect();
        let board = Board::from_tiles(numbers[..16].try_into().unwrap()).unwrap();
        (board, numbers[16].into())
    })
}

pub fn random_board(rng: &mut Rng) -> Board {
    Board::from_tiles(judge_rules::fifteen::Board::random(rng).tiles()).unwrap()
}

/// The length of an answer, which the judge must accept.
pub fn replay(board: Board, answer: Option<Moves>) -> usize {
    let answer = answer
        .expect("the board is solvable")
        .spell(Spelling::COMPASS);
    let plain = judge_rules::fifteen::Board::new(board.tiles()).unwrap();
    let judgement = plain.check(&answer);
    assert!(
        judgement.is_accepted(),
        "{plain}{answer}: {}",
        judgement.message
    );
    answer.len()
}

fn assert_shortest(cases: impl Iterator<Item = (Board, usize)>, misses_allowed: usize) {
    let solver = Solver::new();
    let excesses = cases.map(|(board, shortest)| replay(board, solver.solve(board)) - shortest);
    let misses = excesses.positions(|excess| {
        assert!(excess <= 2, "{excess} moves too many");
        excess > 0
    });
    let misses = misses.collect_vec();
    assert!(misses.len() <= misses_allowed, "not shortest: {misses:?}");
}

#[test]
fn random_boards_get_shortest_answers() {
    assert_shortest(cases(RANDOM).take(100), 0);
}

#[test]
#[ignore = "takes about ten seconds"]
fn all_random_boards_get_shortest_answers() {
    assert_shortest(cases(RANDOM), 2);
}

#[test]
fn shaped_boards_get_shortest_answers() {
    assert_shortest(cases(SHAPED), 0);
}

#[test]
fn bounds_never_exceed_known_lengths() {
    let solver = Solver::new();
    for (board, shortest) in cases(RANDOM).chain(cases(SHAPED)) {
        let bounds = internal::lower_bounds(&solver, board);
        assert!(bounds.iter().all(|&bound| bound <= shortest), "{board:?}");
    }
}

#[test]
fn every_kind_of_vector_gives_the_same_answers() {
    let answers = Instructions::available().into_iter().map(|(_, kind)| {
        let solver = internal::solver(&Weights::built_in(), kind);
        let boards = cases(RANDOM).map(|(board, _)| board).take(4);
        boards.map(|board| solver.solve(board)).collect_vec()
    });
    assert!(answers.collect_vec().iter().all_equal());
}

#[test]
fn a_beam_that_dies_out_still_leaves_an_answer() {
    let (solver, mut rng) = (Solver::new(), Rng::new(1));
    for width in [0, 1, 2, 10].into_iter().cycle().take(400) {
        let board = random_board(&mut rng);
        assert!(replay(board, solver.beam(board, width)) <= 162);
    }
}

#[test]
fn misleading_weights_cannot_make_an_answer_wrong() {
    let (mut weights, mut rng) = (Weights::built_in(), Rng::new(2));
    rng.shuffle(&mut weights.units);
    weights.bound_factor = -weights.bound_factor;
    let solver = internal::solver(&weights, Instructions::fastest());
    for _ in 0..5 {
        let board = random_board(&mut rng);
        assert!(replay(board, solver.solve(board)) <= 162);
    }
}

#[test]
fn unsolvable_boards_are_refused() {
    let (solver, mut rng) = (Solver::new(), Rng::new(3));
    for _ in 0..100 {
        let board = random_board(&mut rng);
        let twin = board.swap(board.cell(1), board.cell(rng.within(2..=15) as u8));
        assert_eq!(solver_fifteen::solve(twin), None);
        assert_eq!(solver.solve(twin), None);
        assert_eq!(solver.beam(twin, 10), None);
    }
}

#[test]
fn weights_survive_their_format_and_damage_is_refused() {
    let (weights, text) = (Weights::built_in(), Weights::built_in().to_text());
    for sound in [&text, &text.replace('\n', "\r\n")] {
        assert!(Weights::parse(sound).as_ref() == Some(&weights));
    }
    let (short_line, lost_line) = (&text[..text.len() - 2], &text[..text.len() - 65]);
    for damaged in [short_line, lost_line, &text.replacen(" 1", " 12", 1)] {
        assert!(Weights::parse(damaged).is_none());
    }
}
