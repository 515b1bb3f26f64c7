//! Sliding boards of any size.

use judge_rules::replay::svg;
use judge_rules::{CheckOptions, Puzzle, Size, Verdict};

fn slide() -> Puzzle {
    "slide".parse().unwrap()
}

fn towards(goal: &str) -> CheckOptions {
    let mut options = CheckOptions::default();
    options.set(
        Puzzle::all_settings().find(|it| it.key == "goal").unwrap(),
        goal,
    );
    options
}

#[test]
fn an_answer_is_in_any_notation_and_its_first_fault_is_named() {
    let check =
        |answer: &str| slide().check(b"1 2 3\n0 4 5", answer.as_bytes(), &towards("blank-last"));
    for right in [
        "EE",
        "2 EE\r\n",
        "\u{FEFF}E\nE\n",
        "2 4 5",
        "L2",
        "2 LL",
        "L1 L\n",
    ] {
        assert_eq!(check(right).score, Some(2), "{right}");
    }
    for (wrong, message) in [
        (
            "",
            "the board is not solved after 0 moves: 2 tiles out of place",
        ),
        ("3 EE", "the length is 2, not the stated 3"),
        ("EEE", "move 3 (E) takes the blank off the board"),
        ("ER", "move 2 is 'R', not N, E, W or S"),
        (
            "2 4 0",
            "move 2 pushes tile 0, which is not beside the blank",
        ),
        ("L3", "move 3 (L) has no tile to move that way"),
        ("L99999999999", "move 3 (L) has no tile to move that way"),
        ("1 L2", "the length is 2, not the stated 1"),
        (
            "LE",
            "move 2 is \"E\", not U, D, L or R with perhaps a count",
        ),
        (
            "R2",
            "move 1 (R) has no tile to move that way: U, D, L and R say where the tile goes, not the blank",
        ),
        ("2 4 E", "move 2 is \"E\", not a tile"),
    ] {
        let judgement = check(wrong);
        assert_eq!(
            (judgement.verdict, &*judgement.message),
            (Verdict::WrongAnswer, message)
        );
    }
}

#[test]
fn the_goal_decides_what_is_solved_and_what_is_unsolvable() {
    for (goal, board, otherwise) in [
        ("blank-first", "0 1\n2 3", "unsolvable"),
        ("spiral", "1 2 3\n8 0 4\n7 6 5", "unsolvable"),
        (
            "spiral",
            "1 2 3 4\n12 13 14 5\n11 0 15 6\n10 9 8 7",
            "not solved",
        ),
    ] {
        let check = |goal| slide().check(board.as_bytes(), b"0", &towards(goal));
        assert_eq!(check(goal).score, Some(0));
        assert!(check("blank-last").message.contains(otherwise));
        assert_eq!(check("no such goal").verdict, Verdict::JudgeError);
    }
}

#[test]
fn generated_boards_are_solvable_and_every_tile_is_drawn() {
    let options = CheckOptions::default();
    for kind in slide().generators() {
        let board = kind.make(1);
        let replay = slide()
            .replay(board.as_bytes(), Some(b""), &options)
            .unwrap();
        assert!(replay.verdict_line().unwrap().contains("out of place"));
        let picture = svg::draw(&replay, "slide", slide().pace());
        let tiles = picture.matches(r##"<use href="#tile" fill"##).count();
        // The SVG's definitions hold one extra tile, which makes up for the undrawn blank.
        assert_eq!(tiles, board.split_whitespace().count());
    }
}

#[test]
fn each_slidy_letter_says_where_the_tile_goes() {
    // The blank goes round a square: left, up, right and down.
    let board = b"1 2 3\n4 8 5\n7 6 0";
    let check = |answer: &str| slide().check(board, answer.as_bytes(), &CheckOptions::default());
    assert_eq!(check("WNES").score, Some(4));
    assert_eq!(check("RDLU").score, Some(4));
    assert_eq!(check("LURD").verdict, Verdict::WrongAnswer);
}

#[test]
fn a_scramble_has_its_size_and_is_solvable_but_not_solved() {
    for (width, height) in [(2, 2), (5, 3), (3, 5), (2, 100)] {
        let size = Size::new(width, height).unwrap();
        let generator = slide().generator_of_size(size).unwrap();
        for board in (0..40).map(|seed| generator.make(seed)) {
            let widths = board.lines().map(|row| row.split(' ').count());
            assert!(widths.eq(vec![width; height]), "{board}");
            let unplayed = slide().check(board.as_bytes(), b"", &CheckOptions::default());
            assert!(unplayed.message.contains("not solved"), "{board}");
        }
    }
}
