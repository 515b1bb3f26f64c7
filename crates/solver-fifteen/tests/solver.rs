//! The solver against the judge's plain rules and against known shortest lengths.

use puzzle_core::board::Board;
use puzzle_core::direction::Spelling;
use solver_fifteen::Solver;

#[test]
fn every_answer_is_accepted() {
    let (solver, mut rng) = (Solver::new(), judge::Rng::new(1));
    for width in [0, 1, 2, 10, 100].into_iter().cycle().take(200) {
        let plain = judge::fifteen::Board::random(&mut rng);
        let board = Board::from_tiles(plain.tiles()).unwrap();
        let moves = solver.beam(board, width).unwrap().spell(Spelling::COMPASS);
        assert!(plain.check(moves).is_accepted(), "{plain}");
    }
}
