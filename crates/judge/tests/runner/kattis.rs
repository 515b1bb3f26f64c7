//! Kattis's packages, and `judge verify` on them.

use crate::{Fixture, assert_has, column};

pub(crate) const FINAL: &str = "problem_format_version: 2025-09\n";

/// The answers are the inputs: `a` in the sample, `b` and `c` in one group, and `d` in another.
pub(crate) fn package(yaml: &str, files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::with(&[("p/problem.yaml", yaml), ("p/.timelimit", "30")]);
    let cases = [
        ("sample/1", "a"),
        ("secret/g1/1", "b"),
        ("secret/g1/2", "c"),
        ("secret/g2/1", "d"),
    ];
    fixture.write_cases("p/data", &cases);
    (files.iter()).for_each(|(name, text)| fixture.write(&format!("p/{name}"), text));
    fixture
}

pub(crate) fn verdicts(fixture: &Fixture, path: &str, command: &str) -> String {
    column(&fixture.run(&[path, "--cmd", command]), "verdict").join(" ")
}

#[test]
fn flags_are_inherited_and_hold_for_a_part_too() {
    for (yaml, file, flags) in [
        (
            "",
            "testdata.yaml",
            "output_validator_flags: case_sensitive",
        ),
        (
            FINAL,
            "test_group.yaml",
            "output_validator_args: [case_sensitive]",
        ),
    ] {
        let fixture = package(yaml, &[(&format!("data/secret/{file}"), flags)]);
        fixture.write("p/data/secret/g1/2.yaml", "output_validator_args: []");
        fixture.write("p/data/invalid_input/1.in", "");
        assert_eq!(verdicts(&fixture, "p", "tr a-z A-Z"), "AC WA AC WA");
        assert_eq!(
            verdicts(&fixture, "p/data/secret/g1", "tr a-z A-Z"),
            "WA AC"
        );
        assert_eq!(
            verdicts(&fixture, "p/data/secret/g2/1.in", "tr a-z A-Z"),
            "WA"
        );
    }
}

#[test]
fn a_checker_in_problem_toml_gets_its_own_flags() {
    let own = "package = true\nchecker = { type = 'kattis-default', args = ['case_sensitive'] }";
    let fixture = package("", &[("problem.toml", own)]);
    assert_eq!(verdicts(&fixture, "p", "tr b B"), "AC WA AC AC");
}

#[test]
fn settings_that_could_not_be_followed_are_refused() {
    let talk = "package = true\ninteractor = { type = 'kattis', command = 'true' }";
    let checked = format!("{talk}\nchecker.type = 'tokens'");
    let filed = format!("{talk}\ninput_file = 'in'");
    let forgiving = "grader_flags: ignore_sample";
    for (file, text, words) in [
        ("data/testdata.yaml", forgiving, "`ignore_sample`"),
        ("problem.toml", &checked, "no output for a [checker]"),
        ("problem.toml", &filed, "`input_file`"),
    ] {
        package("", &[(file, text)]).expect_refusal(&["p", "--cmd", "cat"], words);
    }
}

#[test]
fn an_expectation_that_matches_nothing_is_named() {
    let rules = "accepted/a.sh: {secret/g3: {permitted: [AC]}}\nacepted: {score: 1}";
    let files = [
        ("submissions/accepted/a.sh", "cat"),
        ("submissions/submissions.yaml", rules),
    ];
    let said = package(FINAL, &files).said(&[&["verify", "p"]], 1);
    assert_has(&said, "on secret/g3, and there is no such case");
    assert_has(&said, "`acepted` in submissions.yaml is not used");
}

#[test]
fn limits_come_from_the_package_or_from_its_solutions() {
    let heading = |fixture: &Fixture| fixture.said(&[&["run", "p", "--cmd", "cat"]], 0);
    let fixture = package(
        &format!("{FINAL}limits: {{time_limit: 12.5, memory: 99}}"),
        &[],
    );
    assert_has(&heading(&fixture), "(12.5 s, 99 MB");
    let fixture = package(
        "",
        &[
            (".timelimit", ""),
            ("domjudge-problem.ini", "timelimit='17'\r\n"),
        ],
    );
    assert_has(&heading(&fixture), "(17 s, 2048 MB");
    let yaml = format!("{FINAL}limits: {{time_resolution: 40}}");
    let fixture = package(
        &yaml,
        &[(".timelimit", ""), ("submissions/accepted/a.sh", "cat")],
    );
    let said = heading(&fixture);
    assert_has(&said, "its solutions are timed");
    assert!(said.starts_with("p (40 s"), "{said}");
}

#[test]
fn a_validator_is_built_and_gets_its_flags_constants_and_files() {
    let script = r#"[ "$4 {{n}} $(cat word)" = "flag 5 here" ] || exit 9; cmp -s - "$2" && exit 42; exit 43"#;
    let legacy = "validation: custom\nvalidator_flags: flag\nconstants: {n: 5}";
    let files = [
        ("output_validators/v/v.sh", script),
        ("output_validators/v/word", "here"),
    ];
    let fixture = package(legacy, &files);
    assert_eq!(verdicts(&fixture, "p", "tr b B"), "AC WA AC AC");
    std::fs::remove_file(fixture.path("p/data/sample/1.ans")).unwrap();
    assert_eq!(verdicts(&fixture, "p/data/sample", "true"), "JE");

    let build = "#!/bin/sh\nprintf '#!/bin/sh\\nexit 43' >run; chmod +x run";
    let fixture = package(FINAL, &[("output_validator/build", build)]);
    assert_eq!(verdicts(&fixture, "p/data/sample", "cat"), "WA");
}

#[test]
fn an_interactive_package_needs_its_dialogue() {
    let script = r#"cat "$1"; read reply; [ "$reply" = "$(cat "$1")" ] && exit 42; exit 43"#;
    for (yaml, file) in [
        ("validation: custom interactive", "output_validators/v.sh"),
        (
            "problem_format_version: 2023-07-draft\ntype: interactive",
            "output_validator/v.sh",
        ),
    ] {
        let fixture = package(yaml, &[(file, script), ("data/sample/1.ans", "")]);
        assert_eq!(verdicts(&fixture, "p/data/sample", "true"), "WA");
        assert_eq!(verdicts(&fixture, "p/data/sample", "head -n 1"), "AC");
    }
}

#[test]
fn a_solution_gets_its_arguments_and_files() {
    let fixture = package(
        &format!("{FINAL}languages: [bash]"),
        &[
            ("data/sample/1.yaml", "args: [of-case, included]"),
            ("data/sample/1.files/of-case", "x "),
            ("data/sample/1.ans", "x y"),
            ("include/default/included", "y"),
            ("../s.sh", r#"cat "$@""#),
            ("../s.pl", ""),
        ],
    );
    fixture.expect(&["p/data/sample", "--source", "s.sh"], "AC", "");
    fixture.expect_refusal(&["p", "--source", "s.pl"], "allows only bash");
}

#[test]
fn both_ways_of_grading_give_points() {
    let legacy = package(
        "type: scoring",
        &[
            (
                "data/testdata.yaml",
                "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
            ),
            (
                "data/secret/testdata.yaml",
                "grader_flags: accept_if_any_accepted",
            ),
            (
                "data/secret/g1/testdata.yaml",
                "accept_score: 30\ngrader_flags: min",
            ),
            (
                "data/secret/g2/testdata.yaml",
                "accept_score: 70\ngrader_flags: min",
            ),
        ],
    );
    let later = package(
        &format!("{FINAL}type: scoring"),
        &[
            (
                "data/secret/g1/test_group.yaml",
                "max_score: 30\nscore_aggregation: sum",
            ),
            (
                "data/secret/g2/test_group.yaml",
                "max_score: 70\nrequire_pass: sample",
            ),
        ],
    );
    for (wrong_on, points) in [
        ("a", [100, 30]),
        ("b", [70, 85]),
        ("d", [30, 30]),
        ("z", [100, 100]),
    ] {
        for (fixture, points) in [&legacy, &later].into_iter().zip(points) {
            let earned = fixture.points("p", &format!("tr {wrong_on} _"));
            assert_eq!(earned, [Some(points.into()), Some(100.0)], "{wrong_on}");
        }
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let plan = "data: {secret: {data: [{one: gen 1}, {many: {generate: gen, count: 4}}]}}";
    for (yaml, file, text, words) in [
        ("type: multi-pass", "x", "", "multi-pass"),
        ("type: [scoring, submit-answer]", "x", "", "submit-answer"),
        ("problem_format_version: 2031-01", "x", "", "2031-01"),
        ("limits: {stack: 8}", "x", "", "`stack`"),
        (
            "limits: {memory: lots}",
            "x",
            "",
            "`memory` must be a number",
        ),
        ("name: [", "x", "", "line 2"),
        ("validator_flags: sloppy", "x", "", "no flag `sloppy`"),
        ("validation: custom", "x", "", "needs an output validator"),
        ("", "output_validators/v.sh", "", "no `validation: custom`"),
        ("", "static_validator/v.sh", "", "static validators"),
        (
            "",
            "data/secret/testdata.yaml",
            "grading: custom",
            "custom graders",
        ),
        (
            "",
            "domjudge-problem.ini",
            "special_compare = mine",
            "special_compare",
        ),
        ("", "generators/generators.yaml", plan, "not generated yet"),
    ] {
        package(yaml, &[(file, text)]).expect_refusal(&["p", "--cmd", "cat"], words);
    }
}

#[test]
fn a_problem_toml_beside_a_package_wins() {
    let fixture = package(
        "limits: {memory: 99}",
        &[("problem.toml", "time_limit = 20")],
    );
    let said = fixture.said(&[&["run", "p", "--cmd", "tr a-z A-Z"]], 1);
    assert_has(&said, "(20 s, 256 MB");
    assert_has(&said, "problem.yaml is not used");
    fixture.write("p/problem.toml", "package = true\ntime_limit = 20");
    assert_has(
        &fixture.said(&[&["run", "p", "--cmd", "tr a-z A-Z"]], 0),
        "(20 s, 99 MB",
    );
}

#[test]
fn verify_compares_each_solution_with_its_folders_verdict() {
    let fixture = package(
        FINAL,
        &[
            ("submissions/accepted/a.sh", "cat"),
            ("submissions/accepted/a.cobol", ""),
            ("submissions/wrong_answer/a.sh", "tr d _"),
            ("submissions/run_time_error/a.sh", "grep -v c"),
            ("submissions/rejected/a.sh", "true"),
        ],
    );
    let verify = |code| fixture.said(&[&["verify", "p"]], code);
    let said = verify(0);
    assert_has(&said, "wrong_answer/a.sh ok WA on secret/g2/1");
    assert_has(&said, "4 of 4 agree, 1 skipped");

    fixture.write("p/submissions/accepted/b.sh", "tr c _");
    fixture.write("p/submissions/accepted/c.c", "not C");
    fixture.write("p/submissions/time_limit_exceeded/a.sh", "cat");
    let rules = "wrong_answer/{a,b}.sh: {secret/g1: {required: [WA]}}";
    fixture.write("p/submissions/submissions.yaml", rules);
    let said = verify(1);
    assert_has(&said, "b.sh DIFFERS WA on secret/g1/2, expected AC");
    assert_has(&said, "c.c DIFFERS compile error");
    assert_has(&said, "expected TLE on some case");
    assert_has(&said, "on secret/g1 p: 3 of 7 agree");
}
