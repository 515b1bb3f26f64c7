//! The four commands, as a user runs them.

use std::io::Write;

use judge_rules::shove_quine::{Blocks, Grid};
use judge_rules::Rng;
use shove_quine::Entry;

use crate::{answer, assert_refused, run_repeating, spawn, SAMPLE};

#[test]
fn shove_gives_the_statements_answers() {
    for (words, expected) in [
        (["1", "up", "UP"], "TTT\nTET\nEET\n"),
        (["2", "down", "Down"], "EET\nTET\nTTT\n"),
        (["3", "left", "Left"], "TTT\nTTE\nTEE\n"),
        (["4", "right", "Right"], "TTT\nETT\nEET\n"),
    ] {
        for word in words {
            assert_eq!(answer(&["shove", word], SAMPLE), expected, "{word}");
        }
    }
}

#[test]
fn programs_are_the_blocks_laid_out_and_read_back() {
    let mut rng = Rng::new(1);
    for entry in Entry::ALL {
        let blocks = Blocks::new(entry.tile(), entry.empty()).unwrap();
        for (width, height) in [(1, 1), (1, 5), (70, 1), (9, 7)] {
            let grid = Grid::random(&mut rng, width, height);
            let program = answer(&["--entry", entry.name()], grid.to_string());
            assert_eq!(program, blocks.lay_out(&grid));
            assert_eq!(answer(&["grid"], &program), grid.to_string());
        }
    }
}

#[test]
fn the_default_entry_is_rust() {
    assert_eq!(answer(&[], SAMPLE), answer(&["--entry=rust"], SAMPLE));
    assert_eq!(answer(&["blocks"], ""), Entry::RUST.to_post());
}

#[test]
fn blocks_prints_both_blocks_and_their_area() {
    for entry in Entry::ALL {
        let post = answer(&["blocks", "--entry", entry.name()], "");
        let code: Vec<_> = post
            .split("```")
            .skip(1)
            .step_by(2)
            .map(str::trim)
            .collect();
        assert_eq!(code, [entry.tile(), entry.empty()]);
        assert!(post.contains(&format!("area {}\n", code[0].len())));
    }
}

#[test]
fn blocks_states_the_limits() {
    for entry in Entry::ALL {
        let post = answer(&["blocks", "--entry", entry.name()], "");
        assert!(
            post.contains("Measured:") && post.contains("Derived:"),
            "{post}"
        );
        let falls_short = post.contains("does not reach the 65,536x65,536");
        assert_eq!(falls_short, *entry != Entry::PERL_FULL, "{post}");
    }
}

#[test]
fn the_largest_squares_stated_are_the_last_under_4_gib() {
    for entry in [Entry::RUST, Entry::RUST_SHORT, Entry::RUST_LEGACY] {
        let fits = |side: &u64| side * (side * entry.area() as u64 + 1) < 4 << 30;
        let side = (1..).take_while(fits).last().unwrap();
        let side = format!("{},{:03}", side / 1000, side % 1000);
        let post = entry.to_post();
        assert!(post.contains(&format!("{side}x{side}")), "{side}: {post}");
    }
}

#[test]
fn grid_names_the_place_where_a_program_is_damaged() {
    let (tile, empty) = (Entry::RUST.tile(), Entry::RUST.empty());
    let second_cell = format!("line 2, column {}: cell 2 is neither", tile.len() + 1);
    let (cut, foreign) = (&tile[..50], Entry::PERL.tile());
    for (program, cause) in [
        (format!("{tile}{empty}\n{tile}{cut}"), &*second_cell),
        (format!("{tile}\n{foreign}"), "line 2, column 1: cell 1"),
        (
            format!("{tile}{empty}\n{tile}"),
            "line 2: the row is 1 wide",
        ),
        (SAMPLE.to_owned(), "line 1: \"TTT\" is no entry's block"),
    ] {
        assert_refused(&["grid"], program, 1, cause);
    }
    assert_refused(
        &["grid", "--entry", "perl"],
        tile,
        1,
        "rust blocks, not perl",
    );
}

#[test]
fn progress_goes_to_standard_error_alone() {
    let (code, stdout, stderr) = run_repeating(&["shove", "--progress", "1"], SAMPLE.as_bytes(), 1);
    assert_eq!((code, &*stdout), (0, SAMPLE));
    let on_screen: Vec<_> = stderr.lines().flat_map(|l| l.rsplit('\r').next()).collect();
    assert_eq!(on_screen, ["rows read: 3", "rows written: 3 of 3 (100%)"]);
}

#[test]
fn an_error_after_progress_has_its_own_line() {
    let (code, _, stderr) = run_repeating(&["shove", "1", "--progress"], b"TT\nT\n", 1);
    assert_eq!(code, 2);
    assert!(stderr.contains("read: 1\nshove-quine: line 2"), "{stderr}");
}

#[test]
fn bad_arguments_are_named() {
    for (arguments, cause) in [
        (&["shove"][..], "needs a direction"),
        (&["shove", "5"], "\"5\" is no direction"),
        (&["shove", "u\np"], "\"u\\np\" is no direction"),
        (&["shove", "1", "2"], "unexpected argument \"2\""),
        (&["shove", "1", "--entry", "perl"], "takes no --entry"),
        (&["grid.txt"], "the input comes on standard input"),
        (&["blocks", "perl"], "unexpected argument \"perl\""),
        (&["--entry", "c"], "\"c\" is no entry: use rust, rust-golf"),
        (&["--entry"], "\"\" is no entry"),
        (&["--progress"], "only shove"),
        (&["--fast"], "unknown option \"--fast\""),
    ] {
        assert_refused(arguments, SAMPLE, 1, cause);
    }
}

#[test]
fn help_names_every_entry() {
    let help = answer(&["shove", "--help"], "");
    for entry in Entry::ALL {
        assert!(help.contains(&format!(" {} ", entry.name())), "{help}");
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for arguments in [&[][..], &["shove", "3"]] {
        let mut child = spawn(arguments);
        drop(child.stdout.take());
        let grid = SAMPLE.repeat(20_000);
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(grid.as_bytes()).unwrap();
        drop(stdin);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}
