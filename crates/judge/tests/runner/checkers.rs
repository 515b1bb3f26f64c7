//! External checkers, and `judge check` as one.

use crate::{BOARD, Fixture, assert_has, stderr};

/// The case's input is `in`, its answer `ans`, and the solution writes `out`.
#[track_caller]
fn expect(convention: &str, script: &str, verdict: &str, words: &str) {
    let settings =
        format!("command = 'echo out'\n[checker]\ntype = '{convention}'\ncommand = 'sh check'");
    let fixture = Fixture::with(&[("p/problem.toml", &settings), ("p/check", script)]);
    fixture.write("p/a b.in", "in\n");
    fixture.write("p/a b.ans", "\u{feff}ans\r\n");
    fixture.expect(&["p"], verdict, words);
}

#[test]
fn testlib_checkers() {
    expect("testlib", r#"cat "$@" >&2"#, "AC", "in\nout\nans");
    expect(
        "testlib",
        "echo wrong answer >&2; exit 1",
        "WA",
        "wrong answer",
    );
    expect("testlib", "echo bad format; exit 2", "WA", "bad format");
    expect("testlib", "echo points 5 >&2; exit 7", "PC", "points 5");
    expect("testlib", "echo FAIL >&2; exit 3", "JE", "FAIL");
}

#[test]
fn kattis_validators() {
    expect(
        "kattis",
        r#"cat "$1" - "$2" >"$3judgemessage.txt"; exit 42"#,
        "AC",
        "in\nout\nans",
    );
    expect(
        "kattis",
        r#"echo no >"$3/teammessage.txt"; exit 43"#,
        "WA",
        "no",
    );
    expect("kattis", "exit 0", "JE", "not 42 or 43");
    expect("kattis", "exit 1", "JE", "exit code 1");
}

#[test]
fn a_checkers_failure_is_never_a_wrong_answer() {
    expect("testlib", "kill -SEGV $$", "JE", "SIGSEGV");
    expect("testlib", "echo FAIL no file >&2", "JE", "exits with 0");
    expect("testlib", "echo wrong answer >&2", "JE", "exits with 0");
    expect("testlib", "yes", "JE", "the checker wrote more than");
    expect("testlib", "./missing", "JE", "exit code 127");
    expect("testlib", "if then", "JE", "the checker failed");
    expect(
        "testlib",
        "echo 'Traceback (most recent call last):' >&2; exit 1",
        "JE",
        "Traceback",
    );
}

#[test]
fn a_token_comparison_takes_its_options() {
    let fixture = Fixture::with(&[("p/1.in", "yes 0.3334"), ("p/1.ans", "YES 0.3333")]);
    fixture.expect(&["p", "--cmd", "cat"], "WA", r#"expected "YES""#);
    fixture.write(
        "p/problem.toml",
        "[checker]\ntype = 'tokens'\nignore_case = true\ntolerance = 1e-3",
    );
    fixture.expect(&["p", "--cmd", "cat"], "AC", "");
}

#[test]
fn judge_check_gives_testlibs_exit_codes() {
    let long = "WE".repeat(2500) + "E";
    let fixture = Fixture::with(&[
        ("in", BOARD),
        ("right", "E\n"),
        ("wrong", "W\n"),
        ("long", &long),
        ("map", "4,1\nD#*a"),
        ("once", "D,R"),
        ("twice", "D,R\nD,R"),
    ]);
    fixture.write("own/problem.toml", "");
    for (args, code, words) in [
        ("fifteen in right", 0, "AC"),
        ("fifteen in right ", 0, "AC"),
        ("fifteen in long right", 7, "score 5001; reference 1"),
        ("seals map twice once", 0, "AC score 2; reference 1"),
        ("fifteen in wrong right", 1, "WA"),
        ("fifteen right right", 3, "bad input"),
        ("fifteen in right wrong", 3, "reference answer"),
        ("fifteen in missing", 3, "cannot read missing"),
        ("fiften in right", 3, "no problem"),
        ("fifteen in", 3, "Usage"),
        ("own in wrong right", 1, "expected \"E\""),
    ] {
        let output = fixture.judge(
            &["check"]
                .into_iter()
                .chain(args.split(' '))
                .collect::<Vec<_>>(),
        );
        assert_eq!(output.status.code(), Some(code), "{args}");
        assert!(
            stderr(&output).contains(words),
            "{args}: {}",
            stderr(&output)
        );
    }
}

#[test]
fn judge_check_prints_a_points_line_and_writes_testlibs_reports() {
    let long = "WE".repeat(2500) + "E";
    let fixture = Fixture::with(&[("in", BOARD), ("long", &long), ("right", "E")]);
    let check = ["check", "fifteen", "in", "long", "right", "report"];
    assert!(fixture.said(&[&check], 7).starts_with("points 0.5 "));
    assert!(fixture.read("report").starts_with("0.5 PC"));
    fixture.said(
        &[&check, &["-appes", "--testset", "tests", "--group", "1"]],
        7,
    );
    assert_has(
        &fixture.read("report"),
        r#"<result outcome="points" points="0.5">"#,
    );
}
