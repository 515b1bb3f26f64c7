//! Groups, and checkers that give points.

use crate::{Fixture, assert_has};

/// A checker that runs the solution's output, so that the solution chooses how it ends.
fn scripted(convention: &str, settings: &str) -> Fixture {
    let command = if convention == "kattis" {
        "sh -s"
    } else {
        "sh obey"
    };
    let checker = format!("[checker]\ntype = '{convention}'\ncommand = '{command}'\n{settings}");
    let fixture = Fixture::with(&[("p/problem.toml", &checker), ("p/obey", r#". "$2""#)]);
    fixture.write_cases("p", &[("1", "")]);
    fixture
}

#[track_caller]
fn expect(fixture: &Fixture, ending: &str, verdict: &str, points: Option<f64>) {
    fixture.write("ending", ending);
    let case = fixture.expect(&["p", "--cmd", "cat ending"], verdict, "");
    assert_eq!(case["points"].as_f64(), points, "{ending}");
}

#[test]
fn a_checkers_points_are_read_in_each_dialect() {
    let [alone, in_group] =
        ["", "[[group]]\npoints = 10"].map(|groups| scripted("testlib", groups));
    for (ending, verdict, own, of_ten) in [
        ("echo ok >&2", "AC", None, 10.0),
        ("echo 'partially correct (0) no' >&2", "PC", Some(0.0), 0.0),
        (
            "echo 'partially correct (1) few' >&2; exit 1",
            "PC",
            Some(1.0),
            0.1,
        ),
        (
            "echo 'partially correct (100)' >&2; exit 100",
            "AC",
            Some(100.0),
            10.0,
        ),
        ("echo points 2.5 so-so >&2; exit 7", "PC", Some(2.5), 2.5),
        (r"printf 'Correct\n100\n'", "AC", Some(100.0), 10.0),
        (
            r"printf 'Partially Correct\n40\nso-so\n'",
            "PC",
            Some(40.0),
            4.0,
        ),
        (r"printf 'Incorrect\n0\n'", "WA", Some(0.0), 0.0),
    ] {
        expect(&alone, ending, verdict, own);
        expect(&in_group, ending, verdict, Some(of_ten));
    }
    expect(&in_group, "echo points 11 >&2; exit 7", "JE", Some(0.0));
    expect(&in_group, "exit 7", "JE", Some(0.0));

    let kattis = scripted("kattis", "[[group]]\npoints = 10");
    for (ending, verdict, points) in [
        ("exit 42", "AC", 10.0),
        (r#"echo 7 >"$3score.txt"; exit 42"#, "PC", 7.0),
        (r#"echo .5 >"$3score_multiplier.txt"; exit 42"#, "PC", 5.0),
        (r#"echo 7 >"$3score.txt"; exit 43"#, "WA", 0.0),
        (r#"echo many >"$3score.txt"; exit 42"#, "JE", 0.0),
    ] {
        expect(&kattis, ending, verdict, Some(points));
    }
}

#[test]
fn out_of_sets_the_checkers_scale() {
    let fixture = scripted("testlib", "out_of = 1\n[[group]]\npoints = 10");
    expect(&fixture, "echo points 0.3 >&2; exit 7", "PC", Some(3.0));
    expect(&fixture, "echo points 1 >&2; exit 7", "AC", Some(10.0));
}

#[test]
fn zero_points_are_not_accepted_where_a_case_has_no_scale() {
    for max in ["0", "inf"] {
        let fixture = scripted("testlib", &format!("[[group]]\ncase_points = {max}"));
        expect(&fixture, "echo points 0 >&2; exit 7", "PC", Some(0.0));
    }
}

#[test]
fn groups_add_up_in_the_table_and_in_json() {
    let fixture = Fixture::with(&[(
        "p/problem.toml",
        "group = [
            { name = 'small', points = 20 },
            { name = 'each', points = 30, scoring = 'sum', cases = ['x*'] },
            { name = 'large', points = 50, requires = ['small'] },
        ]",
    )]);
    let cases = [
        ("small/1", "a"),
        ("small/2", "b"),
        ("x1", "c"),
        ("x2", "d"),
        ("large/1", "e"),
    ];
    fixture.write_cases("p", &cases);
    for (wrong_on, points) in [("z", 100.0), ("a", 30.0), ("c", 85.0), ("e", 50.0)] {
        let earned = fixture.points("p", &format!("tr {wrong_on} _"));
        assert_eq!(earned, [Some(points), Some(100.0)], "{wrong_on}");
    }
    let said = fixture.said(&[&["run", "p", "--cmd", "tr c _"]], 1);
    assert_has(&said, "group each: 15 of 30 points");
    assert_has(&said, "1 WA; 85 of 100 points");
    assert_eq!(
        fixture.points("p/small", "cat"),
        [None, None],
        "a part has no total"
    );
}

#[test]
fn groups_that_make_no_sense_are_refused() {
    for (groups, words) in [
        ("{ name = 'a' }, { name = 'b' }", "`b`: it has no cases"),
        ("{ name = 'a', requires = ['b'] }", "`b`, which is no group"),
        ("{ name = 'a', points = -1 }", "from 0 up"),
        ("{ name = 'a', points = 60 }, { points = 50 }", "come to 60"),
        (
            "{ name = 'x', cases = ['a'] }, { name = 'y', cases = ['a/*'] }",
            "two groups",
        ),
    ] {
        let fixture = Fixture::with(&[("p/problem.toml", &format!("group = [{groups}]"))]);
        fixture.write_cases("p", &[("a/1", "")]);
        fixture.expect_refusal(&["p", "--cmd", "cat"], words);
    }
}

#[test]
fn a_run_that_stops_early_has_no_total() {
    let fixture = scripted("testlib", "");
    fixture.write_cases("p", &[("2", "")]);
    let run = [
        "run",
        "p",
        "-x",
        "--json=-",
        "--cmd",
        "echo echo Incorrect; echo echo 0",
    ];
    assert_has(
        &fixture.said(&[&run], 1),
        r#""max_points": null, "points": null"#,
    );
}

#[test]
fn points_above_the_maximum_get_a_warning() {
    let fixture = scripted("testlib", "[[group]]\npoints = 10\ncase_points = inf");
    let run = ["run", "p", "--cmd", "echo 'echo points 50 >&2; exit 7'"];
    assert_has(&fixture.said(&[&run], 1), "too much: 50 of 10 points for p");
}
