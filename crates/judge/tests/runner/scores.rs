//! Checkers' numbers: as scores with an objective, and in comparisons.

use serde_json::{Value, json};

use crate::compare::figure;
use crate::{Fixture, assert_has, column, stderr};

/// In each of these checkers, the solution's output is the number.
const ATCODER: &str = r#"{ type = "atcoder", command = "sh vis.sh" }"#;
const KATTIS: &str = r#"{ type = "kattis", command = "sh kattis.sh" }"#;
const TESTLIB: &str = r#"{ type = "testlib", command = "sh testlib.sh" }"#;
const TESTLIB_SCRIPT: &str = r#"case $(cat "$2") in
    ok) exit 0;;
    *%) echo "partially correct ($(tr -d % <"$2"))" >&2;;
    *) echo "points $(cat "$2")" >&2;;
esac; exit 7"#;

/// The three cases hold the numbers that two solutions print: `BASE` and `NOW`.
fn problem(checker: &str, more: &str, cases: [&str; 3]) -> Fixture {
    Fixture::with(&[
        ("tour/problem.toml", &format!("checker = {checker}\n{more}")),
        ("tour/vis.sh", r#"[ $# = 2 ] && echo "Score = $(cat "$2")""#),
        ("tour/kattis.sh", r#"cat >"$3/score.txt"; exit 42"#),
        ("tour/testlib.sh", TESTLIB_SCRIPT),
        ("tour/in/0000.txt", cases[0]),
        ("tour/in/0001.txt", cases[1]),
        ("tour/in/0002.txt", cases[2]),
    ])
}

const BASE: &str = "cut -d' ' -f1";
const NOW: &str = "cut -d' ' -f2";

/// Whether `NOW` passes against `BASE`, and the problem's part of the report.
fn compare(fixture: &Fixture) -> (bool, Value) {
    let sides = ["--base", BASE, "--cmd", NOW];
    let output =
        fixture.judge(&[&["compare", "tour", "--score-only", "--json=-"], &sides[..]].concat());
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", stderr(&output)));
    (output.status.success(), report["problems"][0].clone())
}

#[test]
fn with_an_objective_every_valid_answer_is_accepted_with_its_score() {
    for checker in [ATCODER, KATTIS, TESTLIB] {
        let fixture = problem(checker, "objective = 'minimize'", ["70", "0.1", "0.2"]);
        let cases = fixture.run(&["tour", "-x", "--cmd=cat"]);
        assert_eq!(column(&cases, "verdict"), ["AC"; 3], "{checker}");
        let scores: Value = cases.iter().map(|case| case["score"].clone()).collect();
        assert_eq!(scores, json!([70, 0.1, 0.2]));
        assert_has(
            &fixture.said(&[&["run", "tour", "--cmd=cat"]], 0),
            "total score 70.3",
        );
        let stress = [
            "stress",
            "tour",
            "--cmd=cat",
            "--gen=echo {seed}",
            "--cases=3",
        ];
        assert_has(&fixture.said(&[&stress], 0), "no failure in 3 cases");
        let check = ["check", "tour", "tour/in/0000.txt", "tour/in/0001.txt"];
        assert_has(&fixture.said(&[&check], 0), "AC");
    }
}

#[test]
fn an_invalid_answer_is_wrong_and_a_missing_score_is_the_checkers_fault() {
    let fixture = problem(ATCODER, "objective = 'minimize'", ["0", "none", "5"]);
    assert_eq!(
        column(&fixture.run(&["tour", "--cmd=cat"]), "verdict"),
        ["WA", "JE", "AC"]
    );
    fixture.write("tour/vis.sh", "echo 'too far: Score = 9'; echo 'Score = 0'");
    fixture.expect(&["tour", "--case=*2", "--cmd=cat"], "WA", "too far");
    fixture.write("tour/vis.sh", "echo 'Score = 0'; echo 'Raw Score = 9'");
    fixture.expect(&["tour", "--case=*2", "--cmd=cat"], "WA", "Score = 0");
    let fixture = problem(TESTLIB, "objective = 'maximize'", ["1", "1", "ok"]);
    fixture.expect(&["tour", "--case=*2", "--cmd=cat"], "JE", "gave no score");
}

#[test]
fn a_worse_total_fails_for_every_checker_and_objective() {
    let (falls, rises) = (["5 5", "5 5.5", "5 4"], ["5 5", "5 6", "5 4.5"]);
    for checker in [ATCODER, KATTIS, TESTLIB] {
        for (objective, better, worse) in [
            ("", rises, falls),
            ("objective = 'maximize'", rises, falls),
            ("objective = 'minimize'", falls, rises),
        ] {
            assert!(compare(&problem(checker, objective, better)).0);
            assert!(!compare(&problem(checker, objective, worse)).0);
        }
    }
    // Floating-point error is no regression, however small the scores are.
    let passes = |cases| compare(&problem(KATTIS, "objective = 'minimize'", cases)).0;
    assert!(passes(["0.3 0.1", "0 0.2", "0 0"]));
    assert!(!passes(["1e-9 2e-9", "0 0", "0 0"]));
    assert!(!passes(["-5 -4", "0 0", "0 0"]));
    assert!(passes(["0.3 0.1", "-0.3 0.2", "0 -0.3"]));
    assert!(!passes(["1234567890123.5 1234567890124.5", "0 0", "0 0"]));
}

#[test]
fn extreme_scores_are_shown_briefly_and_an_overflow_is_no_pass() {
    let command = [
        "compare",
        "tour",
        "--score-only",
        "--base",
        BASE,
        "--cmd",
        NOW,
    ];
    let said =
        |cases, code| problem(KATTIS, "objective = 'minimize'", cases).said(&[&command], code);
    assert_has(&said(["1e308 1.5e308"; 3], 2), "overflows");
    let table = said(["1e300 2e300", "1e-300 2e-300", "0 0"], 1);
    assert_has(&table, "the case 1e300 2e300 +100.00% in/0000");
    assert_has(&table, "the case 1e-300 2e-300 +100.00% in/0001");
}

#[test]
fn a_scorers_picture_reaches_neither_the_users_files_nor_another_run() {
    let script = r#"[ -e vis.html ] && exit 1; cat "$2" >vis.html; echo "Score = $(cat vis.html)""#;
    for checker in [ATCODER, r#"{ type = "atcoder", source = "vis.py" }"#] {
        let fixture = problem(checker, "objective = 'minimize'", ["1 1", "2 2", "4 3"]);
        fixture.write("tour/vis.sh", script);
        fixture.write(
            "tour/vis.py",
            "import sys\nopen('vis.html', 'x')\nprint('Score =', open(sys.argv[2]).read())",
        );
        assert_eq!(figure(&compare(&fixture).1, "score")["now"], 6);
        assert!(!fixture.path("tour/vis.html").exists() && !fixture.path("vis.html").exists());
    }
}

#[test]
fn losing_a_full_answer_fails_even_if_it_had_no_number() {
    for partial in ["50%", "1000"] {
        let passes = |case: &str| compare(&problem(TESTLIB, "", [case, "10% 10%", "ok ok"])).0;
        assert!(!passes(&format!("ok {partial}")));
        assert!(passes(&format!("{partial} ok")));
    }
}

#[test]
fn groups_decide_the_total_of_points() {
    let group = "[[group]]\npoints = 10\nscoring = 'min'";
    let (passed, report) = compare(&problem(KATTIS, group, ["5 9", "5 9", "5 4"]));
    let score = figure(&report, "score");
    assert_eq!(
        (passed, &score["base"], &score["now"]),
        (false, &json!(5), &json!(4))
    );
}

#[test]
fn a_kattis_package_has_its_objective() {
    for (objective, passes) in [("min", true), ("max", false)] {
        let yaml = format!(
            "type: scoring\nvalidation: custom score\nscoring:\n  objective: {objective}\n"
        );
        let fixture = Fixture::with(&[
            ("tour/problem.yaml", &yaml),
            ("tour/.timelimit", "10"),
            (
                "tour/output_validators/check/run",
                "#!/bin/sh\ncat >\"$3/score.txt\"; exit 42",
            ),
        ]);
        fixture.write_cases("tour/data/secret", &[("1", "7.5 6")]);
        assert_eq!(
            fixture.expect(&["tour", "--cmd", BASE], "AC", "")["score"],
            7.5
        );
        assert_eq!(compare(&fixture).0, passes);
    }
}

#[test]
fn the_table_is_the_one_in_the_manual() {
    let fixture = problem(
        ATCODER,
        "objective = 'minimize'",
        ["200 200", "200 160", "200 220"],
    );
    let said = fixture.said(
        &[&[
            "compare",
            "tour",
            "--score-only",
            "--base",
            BASE,
            "--cmd",
            NOW,
        ]],
        0,
    );
    let manual = include_str!("../../docs/comparing.md");
    let table = manual
        .split("```text")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert_has(
        &said,
        &table.split_whitespace().collect::<Vec<_>>().join(" "),
    );
}

#[test]
fn an_answer_that_only_one_side_has_wins_its_case() {
    let (passed, report) = compare(&problem(
        ATCODER,
        "objective = 'minimize'",
        ["0 9", "5 5", "8 4"],
    ));
    let score = figure(&report, "score");
    let numbers = ["base", "now", "better", "worse", "mean_relative_score"].map(|key| &score[key]);
    assert_eq!(
        (passed, json!(numbers)),
        (true, json!([13, 9, 2, 0, [0.5, 1.0]]))
    );
}

#[test]
fn scores_alone_take_one_run_a_case_and_sources_are_built() {
    let fixture = problem(ATCODER, "objective = 'maximize'", ["1"; 3]);
    let log = fixture.path("runs");
    for (file, score) in [("old.py", 1), ("new.py", 2)] {
        fixture.write(
            file,
            format!(
                "open(\"{}\", 'a').write('.')\nprint({score})",
                log.display()
            ),
        );
    }
    let sides = ["--base-source=old.py", "--source=new.py"];
    let said = fixture.said(&[&["compare", "tour", "--score-only", "-j2"], &sides], 0);
    assert_has(&said, "base: old.py now: new.py");
    assert_has(&said, "to maximize 3 6 +100.00% ok");
    assert_eq!(fixture.read("runs"), "......");
}

#[test]
fn scores_alone_are_no_pass_without_scores_or_beyond_the_time_limit() {
    let said = Fixture::echo().said(
        &[&["compare", "echo", "--score-only", "--base=cat", "--cmd=cat"]],
        2,
    );
    assert_has(&said, "no scores or points");
    let fixture = problem(ATCODER, "time_limit = 0.3", ["1"; 3]);
    let sides = ["--base=cat", "--cmd=while :; do :; done"];
    let said = fixture.said(
        &[
            &["compare", "tour", "tour/in/0000.txt", "--score-only"],
            &sides,
        ],
        1,
    );
    assert_has(&said, "is TLE now");
}
