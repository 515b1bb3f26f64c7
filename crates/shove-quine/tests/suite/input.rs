//! Input as people save it, and input that must be refused.

use shove_quine::{Entry, Grid, MAX_SIDE};

use crate::{answer, assert_refused, SAMPLE};

const ENDLESS: usize = usize::MAX;
const GRID_READERS: [&[&str]; 3] = [&[], &["shove", "up"], &["shove", "left"]];

/// The same text as editors and shells leave it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        windows.into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        format!("\n{}", text.replace('\n', "\n \n")).into(),
        format!("\t{}", text.replace('\n', " \u{A0}\n    ")).into(),
    ]
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let wide = format!("{}\n{}\n", "TEE".repeat(100), "ET".repeat(150));
    for clean in [SAMPLE, &wide] {
        let expected = Grid::read(clean.as_bytes()).unwrap();
        let spaced = |blank: &str| clean.replace('T', &format!("T{blank}"));
        let lower = clean.to_lowercase();
        for text in [
            clean,
            &lower,
            &spaced(" "),
            &spaced("\t"),
            &spaced("\u{A0}"),
        ] {
            for file in as_saved(text) {
                assert_eq!(Grid::read(&file[..]).as_ref(), Ok(&expected), "{file:?}");
            }
        }
    }
}

#[test]
fn a_program_reads_the_same_however_it_was_saved() {
    let grid = Grid::read(SAMPLE.as_bytes()).unwrap();
    for &entry in Entry::ALL {
        for file in as_saved(&answer(&["--entry", entry.name()], SAMPLE)) {
            assert_eq!(Grid::read_program(&file[..]), Ok((grid.clone(), entry)));
        }
    }
}

#[test]
fn a_bad_grid_is_refused_with_its_cause_and_place() {
    let late_stray = format!("{}U{}", "T".repeat(200), "E".repeat(99));
    for (input, cause) in [
        (&b""[..], "the input is empty"),
        (b" \r\n\n", "the input is empty"),
        (b"Grid 1\nTE\n", "line 1, column 1: 'G' in \"Grid 1\""),
        (b"TE\n\n  T X\n", "line 3, column 5: 'X'"),
        (b"T,E\n", "line 1, column 2: ','"),
        ("T\u{415}".as_bytes(), "line 1, column 2: '\u{415}'"),
        (late_stray.as_bytes(), "line 1, column 201: 'U'"),
        (
            b"TE\nTET\n",
            "line 2: the row is 3 wide, but the first row 2",
        ),
        (b"TE\nTE\nT", "line 3: the row is 1 wide"),
        (b"TE\nT\x00\x01", "line 2: binary data"),
    ] {
        for arguments in GRID_READERS {
            assert_refused(arguments, input, 1, cause);
        }
    }
}

#[test]
fn the_limits_are_exact() {
    for cell in ["T", "e ", "T\n"] {
        let shoved = answer(&["shove", "down"], cell.repeat(MAX_SIDE));
        assert_eq!(shoved.matches(['T', 'E']).count(), MAX_SIDE);
        let over = cell.repeat(MAX_SIDE + 1);
        assert_refused(&["shove", "down"], over, 1, "a grid is at most 65536");
    }
}

#[test]
fn endless_input_is_refused() {
    for (piece, cause) in [
        ("TE", "a grid is at most 65536 cells wide"),
        ("TE\n", "line 65537: a grid is at most 65536 rows high"),
        ("\n", "endless blanks"),
        ("\0", "binary data"),
    ] {
        for arguments in GRID_READERS {
            assert_refused(arguments, piece.repeat(1000), ENDLESS, cause);
        }
    }
    let tile = Entry::PERL.tile();
    assert_refused(&["grid"], tile.repeat(100), ENDLESS, "cells wide");
    assert_refused(&["grid"], format!("{tile}\n"), ENDLESS, "rows high");
}
