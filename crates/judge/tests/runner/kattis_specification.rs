//! Details of Kattis's specification, and the older forms that real packages have.

use crate::kattis::{FINAL, package, verdicts};
use crate::{Fixture, assert_has};

#[test]
fn the_default_validator_reads_single_bytes() {
    let fixture = package(FINAL, &[]);
    for (output, verdict, words) in [
        (r"\357\273\277a\n", "WA", "a byte-order mark"),
        (r"\377\376a\0\n\0", "WA", ""),
        (r"\v A\f\r\n", "AC", ""),
    ] {
        let command = format!("printf '{output}'");
        fixture.expect(&["p/data/sample", "--cmd", &command], verdict, words);
    }
}

#[test]
fn files_with_invalid_names_are_treated_as_removed() {
    let fixture = package(
        "validation: custom",
        &[
            ("data/secret/1 copy.in", ""),
            ("data/secret/old (2)/1.in", ""),
            ("output_validators/v.sh", "exit 42"),
            ("output_validators/v.sh~", ""),
            ("output_validators/validate.ctd.template", ""),
            ("submissions/accepted/a/main.sh", "cat"),
            ("submissions/accepted/a/old main.py", ""),
            ("submissions/accepted/#b.sh#", "exit 1"),
        ],
    );
    let said = fixture.said(&[&["verify", "p"]], 0);
    assert_has(&said, "1 copy.in is not used: the format allows only");
    assert!(said.contains("1 of 1 agree\n"), "{said}");
}

#[test]
fn standard_error_counts_as_output_except_in_the_legacy_version() {
    let noisy = "head -c 2000000 /dev/zero >&2; cat";
    for (version, verdict) in [("", "AC"), (FINAL, "OLE")] {
        let fixture = package(&format!("{version}limits: {{output: 1}}"), &[]);
        assert_eq!(verdicts(&fixture, "p/data/sample", noisy), verdict);
    }
}

#[test]
fn a_validator_runs_among_the_submitted_and_included_files() {
    let script = "[ -f s.sh ] && [ -f extra ] && [ ! -e v.sh ] && [ ! -e p ] && exit 42; exit 43";
    let files = [
        ("output_validator/v.sh", script),
        ("include/default/extra", ""),
        ("../s.sh", "cat"),
    ];
    package(FINAL, &files).expect(&["p/data/sample", "--source", "s.sh"], "AC", "");
}

/// A validator that runs the solution's output, so that the solution chooses its score files and exit code.
const SCRIPTED: &str = r#"cd "$3" && exec sh -s"#;

#[test]
fn score_files_are_held_to_the_rules_of_2025_09() {
    let fixture = package(
        &format!("{FINAL}type: scoring"),
        &[
            ("output_validator/v.sh", SCRIPTED),
            ("data/secret/test_group.yaml", "max_score: unbounded"),
            ("data/secret/g1/test_group.yaml", "score_aggregation: sum"),
            ("data/secret/g2/test_group.yaml", "max_score: 10"),
        ],
    );
    let (sample, unbounded, pass_fail) = ("sample", "secret/g1/1.in", "secret/g2");
    for (case, script, verdict, words) in [
        (sample, "echo .5 >score_multiplier.txt; exit 42", "AC", ""),
        (unbounded, "echo 7 >score.txt; exit 42", "AC", ""),
        (unbounded, "exit 42", "JE", "no points"),
        (unbounded, "echo 7 >score.txt; exit 43", "JE", "rejects"),
        (unbounded, "echo -7 >score.txt; exit 42", "JE", "negative"),
        (
            unbounded,
            "echo 7 8 >score.txt; exit 42",
            "JE",
            "one number",
        ),
        (
            unbounded,
            "echo 1 >score_multiplier.txt; exit 42",
            "JE",
            "without a maximum",
        ),
        (pass_fail, "exit 42", "AC", ""),
        (pass_fail, "echo 7 >score.txt; exit 42", "JE", "pass-fail"),
    ] {
        let (case, command) = (format!("p/data/{case}"), format!("echo '{script}'"));
        fixture.expect(&[&case, "--cmd", &command], verdict, words);
    }
}

#[test]
fn a_score_file_replaces_accept_score_and_may_be_left_out() {
    for (yaml, validator) in [
        ("validation: custom score", "output_validators/v.sh"),
        (
            "problem_format_version: 2023-07-draft",
            "output_validator/v.sh",
        ),
    ] {
        let grading = ("data/testdata.yaml", "accept_score: 2\nrange: 0 100");
        let fixture = package(
            &format!("{yaml}\ntype: scoring"),
            &[(validator, SCRIPTED), grading],
        );
        assert_eq!(fixture.points("p", "echo exit 42")[0], Some(8.0));
        assert_eq!(
            fixture.points("p", "echo 'echo 5 >score.txt; exit 42'")[0],
            Some(20.0)
        );
    }
}

/// The totals are those of problemtools's default grader, but a rejected group's score is ignored, as the
/// specification says.
#[test]
fn the_default_grader_aggregates_as_its_flags_say() {
    for (secret, group, wrong_on, points) in [
        ("sum", "sum", "z", 13.0),
        ("avg", "sum", "z", 6.5),
        ("max", "min", "z", 7.0),
        ("min no_errors", "avg", "z", 3.0),
        ("first_error", "sum", "c", 0.0),
        ("accept_if_any_accepted", "sum", "c", 7.0),
        ("sum", "always_accept", "c", 11.0),
        ("sum", "always_accept", "b", 8.0),
        ("always_accept avg", "sum", "d", 3.0),
        ("always_accept worst_error", "sum", "d", 0.0),
    ] {
        let secret = format!("grader_flags: {secret}");
        let first =
            format!("grader_flags: {group}\naccept_score: 3\nreject_score: 1\non_reject: break");
        let files = [
            (
                "data/testdata.yaml",
                "on_reject: continue\ngrader_flags: ignore_sample",
            ),
            ("data/secret/testdata.yaml", &secret),
            ("data/secret/g1/testdata.yaml", &first),
            (
                "data/secret/g2/testdata.yaml",
                "accept_score: 7\ngrader_flags: sum",
            ),
        ];
        let earned = package("type: scoring", &files).points("p", &format!("tr {wrong_on} _"));
        assert_eq!(earned[0], Some(points), "{secret}, {group}, {wrong_on}");
    }
}

#[test]
fn keys_are_taken_from_their_older_places() {
    for (yaml, group) in [
        ("output_validator_flags: case_sensitive", ""),
        ("name: Sort: Part 1\nvalidator_flags: case_sensitive", ""),
        ("", "validator_flags: case_sensitive"),
        (
            "",
            "output_validator_flags: {name: default, flags: case_sensitive}",
        ),
        (
            "validation: {interactive: false}",
            "output_validator_args: [case_sensitive]",
        ),
    ] {
        let fixture = package(yaml, &[("data/testdata.yaml", group)]);
        assert_eq!(
            verdicts(&fixture, "p", "tr b B"),
            "AC WA AC AC",
            "{yaml}{group}"
        );
    }
    let fixture = package(
        "type: scoring\ngrading: {accept_score: 5, range: 0 20, on_reject: grade}",
        &[],
    );
    assert_eq!(fixture.points("p", "cat"), [Some(20.0); 2]);
}

#[test]
fn a_validator_is_left_unused_if_the_package_says_so() {
    let fixture = package(
        "validation: default",
        &[("output_validators/v/v.sh", "exit 43")],
    );
    let said = fixture.said(&[&["run", "p", "--cmd", "cat"]], 0);
    assert_has(&said, "output_validators is not used");
}

#[test]
fn a_tolerance_may_be_given_twice_only_before_2025_09() {
    let twice = "output_validator_args: [float_tolerance, '1', float_absolute_tolerance, '2']";
    let files = [("data/secret/test_group.yaml", twice)];
    package(FINAL, &files).expect_refusal(&["p", "--cmd", "cat"], "twice");
    assert_eq!(verdicts(&package("", &files), "p", "cat"), "AC AC AC AC");
}

#[test]
fn an_old_python_submission_without_a_shebang_is_python_2() {
    let fixture = package("", &[("submissions/accepted/a.py", "print raw_input()")]);
    let stand_in = "python2 = { version = ':', run = 'cat' }";
    fixture.write(".config/judge/languages.toml", stand_in);
    fixture.said(&[&["verify", "p"]], 0);
}

#[test]
fn a_case_that_has_lost_its_input_is_not_left_out() {
    for (files, expected) in [
        (["g1/3.ans", "g1/notes.txt"], "AC AC AC AC"),
        (["g1/3.ans", "g1/3.in.part00"], "AC AC AC JE AC"),
        (["g3/1.ans", "g3/notes.txt"], "AC AC AC AC JE"),
    ] {
        let fixture = package("", &[]);
        (files.iter()).for_each(|file| fixture.write(&format!("p/data/secret/{file}"), ""));
        assert_eq!(verdicts(&fixture, "p", "cat"), expected, "{files:?}");
    }
}

#[test]
fn a_group_is_unbounded_only_if_secret_is() {
    let files = [("data/secret/g1/test_group.yaml", "score_aggregation: sum")];
    let fixture = package(&format!("{FINAL}type: scoring"), &files);
    fixture.expect_refusal(&["p", "--cmd", "cat"], "secret/g1 needs a `max_score`");
}

#[test]
#[ignore = "needs python3"]
fn python_runs_under_pypy_or_verify_says_that_it_is_missing() {
    let files = [
        ("submissions/accepted/a.py", "raise SystemExit(1)"),
        (
            "submissions/submissions.yaml",
            "accepted/a.py: {language: python3}",
        ),
    ];
    let fixture = package(FINAL, &files);
    let stand_in =
        |version| format!("pypy3 = {{ version = '{version}', build = 'true', run = 'cat' }}");
    fixture.write(".config/judge/languages.toml", stand_in("true"));
    fixture.said(&[&["verify", "p"]], 0);
    fixture.write(".config/judge/languages.toml", stand_in("false"));
    assert_has(&fixture.said(&[&["verify", "p"]], 1), "pypy3");
}

#[test]
fn missing_answers_can_be_written() {
    let fixture = package("", &[("generators/make.sh", "")]);
    std::fs::remove_file(fixture.path("p/data/secret/g2/1.ans")).unwrap();
    fixture.expect_refusal(&["p", "--cmd", "cat"], "`judge answers`");
    fixture.said(&[&["answers", "p", "--cmd", "cat"]], 0);
    assert_eq!(fixture.read("p/data/secret/g2/1.ans"), "d\n");
}

/// The inputs on which `judge verify` runs a solution in `folder` that is wrong on `b`.
fn inputs_seen(fixture: &Fixture, folder: &str) -> String {
    let script = format!("tee -a \"{}\" | tr b _", fixture.path("seen").display());
    fixture.write(&format!("p/submissions/{folder}/a.sh"), script);
    fixture.said(&[&["verify", "p"]], 0);
    fixture.read("seen").replace('\n', "")
}

#[test]
fn verify_skips_the_cases_that_cannot_change_its_result() {
    let secret = "on_reject: continue\ngrader_flags: accept_if_any_accepted";
    let legacy = [
        ("data/secret/testdata.yaml", secret),
        ("data/secret/g1/testdata.yaml", "grader_flags: min"),
    ];
    assert_eq!(
        inputs_seen(&package("type: scoring", &legacy), "partially_accepted"),
        "abd"
    );

    for (rules, seen) in [
        ("other: {score: 0}", "b"),
        ("other: {permitted: [AC, WA]}", "abc"),
        ("other: {secret/g2: {required: [AC]}}", "d"),
    ] {
        let files = [
            ("data/secret/g1/test_group.yaml", "max_score: 30"),
            (
                "data/secret/g2/test_group.yaml",
                "max_score: 70\nrequire_pass: secret/g1",
            ),
            ("submissions/submissions.yaml", rules),
        ];
        let fixture = package(&format!("{FINAL}type: scoring"), &files);
        assert_eq!(inputs_seen(&fixture, "other"), seen, "{rules}");
    }
}
