//! Interactive problems, and solutions that use named files.

use crate::{Fixture, column};

/// Sends the case's number, and wants its double. `$yes` and `$no` are the convention's exit codes.
const DOUBLE: &str = r#"read n <"$1"; echo $n; read reply || exit $no
    [ "$reply" = $((2 * n)) ] || { echo wrong; echo "not the double" >&2; exit $no; }; exit $yes"#;
const RIGHT: &str = "read n; echo $((2 * n))";

fn problem(convention: &str, script: &str, more: &str) -> Fixture {
    let codes = if convention == "kattis" {
        "yes=42 no=43"
    } else {
        "yes=0 no=1"
    };
    let settings = format!(
        "time_limit = 30\n[interactor]\ntype = '{convention}'\ncommand = 'sh talk'\n{more}"
    );
    let script = format!("{codes}\n{script}");
    Fixture::with(&[
        ("p/1.in", "21\n"),
        ("p/problem.toml", &settings),
        ("p/talk", &script),
    ])
}

#[test]
fn the_first_fault_decides_in_both_protocols() {
    for convention in ["kattis", "testlib"] {
        let fixture = problem(convention, DOUBLE, "");
        for (solution, verdict, words) in [
            (RIGHT, "AC", ""),
            ("echo 42", "AC", ""),
            ("echo 42; cat; echo more", "AC", ""),
            ("true", "WA", ""),
            ("echo 7; while :; do :; done", "WA", "not the double"),
            ("echo 7; read n; read reply; exit 9", "WA", "not the double"),
            ("echo 7; exit 9", "WA", "not the double"),
            ("yes", "WA", "not the double"),
            ("read n; exit 9", "RE", "exit code 9"),
            ("echo 42; cat; exit 9", "RE", "exit code 9"),
        ] {
            fixture.expect(&["p", "--cmd", solution], verdict, words);
        }
    }
}

#[test]
fn a_deadlock_and_an_endless_loop_are_tle() {
    let fixture = problem("kattis", DOUBLE, "");
    for (solution, words) in [
        ("read n; read more", "deadlock"),
        ("echo 42; while :; do :; done", "CPU time"),
    ] {
        fixture.expect(&["p", "--cmd", solution, "--time-limit=0.1"], "TLE", words);
    }
}

#[test]
fn an_interactor_may_end_its_output_and_still_listen() {
    let script = r#"seq 5; exec >&-; read reply; [ "$reply" = 5 ] && exit $yes; exit $no"#;
    let fixture = problem("kattis", script, "");
    fixture.expect(&["p", "--cmd", "wc -l"], "AC", "");
    fixture.expect(&["p", "--cmd", "wc -c"], "WA", "");
    fixture.expect(&["p", "--cmd", "cat >/dev/null; exit 9"], "RE", "");
}

#[test]
fn waiting_for_a_busy_interactor_is_free() {
    let think = "perl -e '$end = time + 2; 1 while time < $end + 1'";
    let fixture = problem("kattis", &format!("{think}; {DOUBLE}"), "");
    fixture.expect(&["p", "--cmd", RIGHT, "--time-limit=0.5"], "AC", "");
}

#[test]
fn an_interactor_that_fails_is_not_the_solutions_fault() {
    for script in ["exit 9", "kill -SEGV $$", "read reply; exit 0"] {
        let fixture = problem("kattis", script, "");
        fixture.expect(
            &["p", "--cmd", "echo 1; read n || exit 1"],
            "JE",
            "the interactor failed",
        );
    }
}

#[test]
fn a_testlib_interactors_file_goes_to_the_checker() {
    let fixture = problem(
        "testlib",
        r#"read reply; echo "$reply" >"$2""#,
        "[checker]\ntype = 'tokens'",
    );
    fixture.write("p/1.ans", "42");
    fixture.expect(&["p", "--cmd", "echo 42"], "AC", "");
    fixture.expect(&["p", "--cmd", "echo 41"], "WA", r#"expected "42""#);
}

#[test]
fn a_long_dialogue_arrives_whole_and_a_failed_one_is_shown() {
    let fixture = problem(
        "kattis",
        "seq 99999 & [ $(head -n 99999 | tail -n 1) = 99999 ] && exit $yes",
        "",
    );
    fixture.expect(&["p", "--cmd", "cat"], "AC", "");
    let output =
        problem("kattis", DOUBLE, "").judge(&["run", "p", "--explain", "--cmd", "read n; echo $n"]);
    let shown = String::from_utf8_lossy(&output.stdout);
    assert!(
        shown.find("< 21").unwrap() < shown.find("> 21").unwrap(),
        "{shown}"
    );
}

#[test]
fn named_files_are_each_runs_own() {
    let fixture = Fixture::with(&[
        (
            "p/problem.toml",
            "input_file = 'in.txt'\noutput_file = 'out.txt'\ntime_limit = 30",
        ),
        ("copy.sh", "cat in.txt - >>out.txt; echo debugging"),
        ("in.txt", "mine"),
        ("out.txt", "1"),
    ]);
    for case in ["1", "2", "3"] {
        fixture.write(&format!("p/{case}.in"), case);
        fixture.write(&format!("p/{case}.ans"), case);
    }
    let name = fixture.0.path().file_name().unwrap().to_str().unwrap();
    for command in ["sh copy.sh", &format!(r#"sh "../{name}/copy.sh""#)] {
        let cases = fixture.run(&["p", "--cmd", command, "-j3"]);
        assert_eq!(column(&cases, "verdict"), ["AC"; 3]);
    }
    fixture.expect(&["p/1.in", "--cmd", "cat in.txt"], "WA", "no file out.txt");
    fixture.expect(&["p/1.in", "--cmd", "exit 3"], "RE", "");
    fixture.expect(
        &["p/1.in", "--cmd", "yes >out.txt", "--output-limit=1"],
        "OLE",
        "",
    );
    assert_eq!(
        [fixture.read("in.txt"), fixture.read("out.txt")],
        ["mine", "1"]
    );
}
