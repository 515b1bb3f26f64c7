//! `judge compare`. What needs the real Valgrind is ignored here, and run by CI.

use serde_json::Value;

use crate::{BOARD, Fixture, stderr};

/// The exit code and the only problem of the JSON report.
fn compare(fixture: &Fixture, args: &[&str]) -> (i32, Value) {
    let output = fixture.judge(&[&["compare", "--rounds=3", "--json=-"], args].concat());
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", stderr(&output)));
    assert_eq!(report["passed"], output.status.success());
    (output.status.code().unwrap(), report["problems"][0].clone())
}

pub fn figure<'a>(problem: &'a Value, metric: &str) -> &'a Value {
    let mut figures = problem["figures"].as_array().unwrap().iter();
    figures.find(|figure| figure["metric"] == metric).unwrap()
}

fn compare_commands(base: &str, now: &str) -> (i32, Value) {
    let fixture = Fixture::with(&[("boards/1.in", BOARD), ("boards/2.in", BOARD)]);
    compare(
        &fixture,
        &[
            "fifteen",
            "boards",
            "--no-count",
            "--base",
            base,
            "--cmd",
            now,
        ],
    )
}

#[test]
fn a_longer_answer_fails_and_a_shorter_one_passes() {
    let (code, problem) = compare_commands("echo E", "echo EWE");
    let score = figure(&problem, "score");
    assert_eq!(
        (code, &score["base"], &score["now"]),
        (1, &2.into(), &6.into())
    );
    assert_eq!(
        figure(&compare_commands("echo EWE", "echo E").1, "score")["status"],
        "passed"
    );
}

#[test]
fn a_problem_with_named_files_is_refused() {
    let settings = ("p/problem.toml", "output_file = 'out.txt'");
    let fixture = Fixture::with(&[("p/1.in", ""), ("p/1.ans", ""), settings]);
    let output = fixture.judge(&["compare", "p", "--no-count", "--base=true", "--cmd=true"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(
        stderr(&output).contains("has named files"),
        "{}",
        stderr(&output)
    );
}

#[test]
fn more_memory_fails() {
    let (code, problem) = compare_commands(
        "echo E",
        "dd if=/dev/zero of=/dev/null bs=20480k count=1; echo E",
    );
    assert_eq!(
        (code, &figure(&problem, "memory_kb")["status"]),
        (1, &"failed".into())
    );
}

#[test]
fn a_wrong_answer_now_fails_however_short_it_is() {
    let (code, problem) = compare_commands("echo E", "echo");
    assert_eq!(code, 1);
    assert!(
        problem["failures"][0]
            .as_str()
            .unwrap()
            .starts_with("1 is WA now"),
        "{problem}"
    );
}

#[test]
fn safety_clocks_are_switched_off() {
    let line = r#"test "$PUZZLE_NO_CLOCK" && echo E"#;
    assert_eq!(compare_commands(line, line).1["cases"], 2);
}

#[test]
fn a_case_that_the_base_fails_is_named_and_left_out() {
    let fixture = Fixture::echo();
    let args = [
        "compare",
        "echo",
        "--no-count",
        "--base",
        "echo other",
        "--cmd",
        "cat",
    ];
    let output = fixture.judge(&args);
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("nothing to compare"));

    fixture.write("echo/2.in", "other\n");
    fixture.write("echo/2.ans", "other\n");
    let (_, problem) = compare(&fixture, &args[1..]);
    assert_eq!(problem["cases"], 1);
    assert!(
        problem["notes"][0]
            .as_str()
            .unwrap()
            .starts_with("1 is left out")
    );
}

#[test]
fn a_command_stays_text_in_markdown() {
    let fixture = Fixture::echo();
    fixture.judge(&[
        "compare",
        "echo",
        "--no-count",
        "--base=cat",
        "--cmd=cat | cat #<b>",
        "--markdown=table.md",
    ]);
    let table = fixture.read("table.md");
    assert!(table.contains(r"cat \| cat \#\<b\>"), "{table}");
    assert!(table.contains("| echo | CPU time, ms |"), "{table}");
}

#[test]
fn neither_a_solution_nor_a_report_harms_a_case() {
    let fixture = Fixture::echo();
    let sides = ["compare", "echo", "--no-count", "--rounds=2", "--base=cat"];
    fixture.judge(&[&sides[..], &["--cmd=cat; echo lost >echo/1.ans"]].concat());
    fixture.said(&[&sides, &["--cmd=cat", "--json=echo/1.ans"]], 2);
    assert_eq!(fixture.read("echo/1.ans"), "hello\n");
}

#[test]
fn a_missing_valgrind_is_no_pass() {
    let fixture = Fixture::echo();
    let mut judge = fixture.command(&["compare", "echo", "--base=/bin/cat", "--cmd=/bin/cat"]);
    let output = judge.env("PATH", fixture.path("echo")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("valgrind"));
}

#[test]
#[ignore = "needs valgrind"]
fn every_process_of_a_pipeline_is_counted() {
    let (code, problem) = compare(
        &Fixture::echo(),
        &["echo", "--base=cat | cat", "--cmd=cat | cat | cat"],
    );
    assert_eq!(
        (code, &figure(&problem, "instructions")["status"]),
        (1, &"failed".into())
    );
}

#[test]
#[ignore = "needs valgrind"]
fn a_count_that_would_be_wrong_is_withheld_with_the_reason() {
    let work = "i=0; while [ $i -lt 300 ]; do i=$((i + 1)); done";
    for (command, reason) in [
        ("(:) & (:) & wait; cat".to_owned(), "forks"),
        ("env cat".to_owned(), "exec"),
        (format!("{work}; exec cat"), "exec"),
        (format!("({work}; exec cat); true"), "exec"),
    ] {
        let (_, problem) = compare(&Fixture::echo(), &["echo", "--base=cat", "--cmd", &command]);
        assert_eq!(problem["figures"][0]["metric"], "cpu_us", "{command}");
        let warning = problem["warnings"][0].as_str().unwrap();
        assert!(warning.contains("withheld") && warning.contains(reason));
    }
}
