//! A file as people save it is the clean file, and anything else is refused with its cause.

use judge_rules::{CheckOptions, Puzzle, Verdict};

const BOARD: &str = "1 2 8 3\n5 7 10 4\n9 6 11 0\n13 14 15 12\n";
const MAP: &str = "6,4\n......\n.D#*a.\n.####.\n......\n";
const GRID: &str = "TTT\nTET\nEET\n";

fn clean(problem: &str, input: impl AsRef<[u8]>) -> Result<String, String> {
    let problem: Puzzle = problem.parse().unwrap();
    problem
        .clean_input(input.as_ref())
        .map_err(|error| error.to_string())
}

#[test]
fn encodings_and_blanks_change_nothing() {
    for (problem, text) in [("fifteen", BOARD), ("seals", MAP), ("shove-quine", GRID)] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let saved: [Vec<u8>; 7] = [
            windows.clone().into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.replace('\n', "\r").into(),
            text.trim_end().into(),
            format!("\n  {}", text.replace('\n', " \t\n\n  ")).into(),
            text.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n").into(),
        ];
        for bytes in saved {
            assert_eq!(clean(problem, &bytes).as_deref(), Ok(text), "{bytes:?}");
        }
        let latin_1 = [b"\n\xa0", text.as_bytes()].concat();
        let error = clean(problem, latin_1).unwrap_err();
        assert!(
            error.starts_with("line 2: the text is not UTF-8"),
            "{error}"
        );
    }
}

#[test]
fn each_problems_other_spellings_change_nothing() {
    for (from, to) in [
        (" ", "\t"),
        (" ", ", "),
        (" ", ";"),
        ("\n", " "),
        (" 0", " 16"),
        (" 0", " _"),
        (" 0", " x"),
        (" ", ".0', '"),
        ("\n", "],\n["),
        ("\n", " # 1 2 3\n"),
        ("\n", "\n--+--\n"),
        ("1 2 8", "Level 3\n4\n1 2 8"),
        ("1 2 8", "4 x 4\nboard = 1 2 8"),
    ] {
        assert_eq!(
            clean("fifteen", BOARD.replace(from, to)).as_deref(),
            Ok(BOARD)
        );
    }
    for size in ["6, 4", "6 4", "6;4", "6x4", "Level 3\n6,4"] {
        assert_eq!(clean("seals", MAP.replace("6,4", size)).as_deref(), Ok(MAP));
    }
    assert_eq!(clean("seals", "4,2\nD#*a\n####").as_deref(), Ok(MAP));
    assert_eq!(
        clean("shove-quine", "t t t\nT e T\neet").as_deref(),
        Ok(GRID)
    );
}

#[test]
fn broken_boards_are_refused() {
    for (from, to, cause) in [
        ("10", "7", "line 2: tile 7 is repeated"),
        ("10", "16", "line 3: the blank is repeated"),
        ("10", "17", r#"line 2: "17" is not a tile"#),
        (" 10", "", "line 2: a 4x4 board has 4 numbers in a row"),
        ("13 14 15 12\n", "", "line 3: the board ends after 12"),
        (
            "12\n",
            "12\n1 2 3 4",
            r#"line 5: "1" follows a whole board"#,
        ),
        ("1 2 8", "l 2 8", r#"line 1: "l" is not a tile"#),
        ("1 2 8", "3\n1 2 8", "line 1: 3 is neither"),
        ("1 2 8", "2 1 8", "the board is unsolvable, by parity"),
    ] {
        let error = clean("fifteen", BOARD.replace(from, to)).unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn broken_maps_are_refused() {
    for (from, to, cause) in [
        ("####", "D###", "line 4: a second Daddy"),
        ("####", "a###", "line 4: a second seal a"),
        ("####", "*###", "line 4: a second transmitter"),
        ("####", "A###", "line 4: 'A' is none of . # * D a-z"),
        ("####", "###", "line 4: 5 cells, but the header says 6"),
        ("*", "#", "the map has no transmitter (*)"),
        ("D", "d", "the map has no Daddy (D)"),
        ("6,4", "6,3", "line 5: more rows than the header's 3"),
        (
            "6,4",
            "6,5",
            "line 1: the header says 5 rows, but the map has 4 rows",
        ),
        (
            "6,4",
            "6,1001",
            "line 1: the size is 6,1001, but a side is 1 to 1000",
        ),
        ("6,4\n", "", r#"line 1: "......" is not the size, W,H"#),
        (MAP, " \n", "the map is empty"),
    ] {
        assert_eq!(clean("seals", MAP.replace(from, to)), Err(cause.into()));
    }
}

#[test]
fn broken_grids_are_refused() {
    let long = "T".repeat(65_537);
    for (grid, cause) in [
        ("TT\nT", "line 2: 1 cell, but the first row has 2"),
        ("TT\n\nT0", "line 3: '0' is neither T nor E"),
        ("\u{1}", r"line 1: '\u{1}' is neither T nor E"),
        ("", "the grid is empty"),
        (&long, "line 1: a side is longer than 65536 cells"),
    ] {
        assert_eq!(clean("shove-quine", grid), Err(cause.into()));
    }
}

#[test]
fn a_map_without_an_answer_is_not_the_solutions_fault() {
    let seals: Puzzle = "seals".parse().unwrap();
    for (map, proof) in [
        ("5,1\nD.#*a", "Daddy is not on the transmitter's island"),
        ("4,1\nDa*#", "no seal can get behind the transmitter"),
        ("4,1\nD*#a", "no position within reach is solved"),
    ] {
        let judgement = seals.check(map.as_bytes(), b"", &CheckOptions::default());
        assert_eq!(judgement.verdict, Verdict::JudgeError, "{map}");
        assert!(judgement.message.contains(proof), "{}", judgement.message);
    }
}
