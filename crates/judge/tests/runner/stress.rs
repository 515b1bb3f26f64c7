//! `judge stress` with the user's generator, and `judge answers`.

use std::process::Command;

use crate::{Fixture, assert_has};

const GEN: [&str; 2] = ["--gen", "echo {seed}"];
const WRONG_ON_3: &str = "sed s/^3$/4/";

#[test]
fn a_failing_case_is_shown_saved_and_can_be_repeated() {
    let fixture = Fixture::with(&[("failing-cases/seed-3.ans", "mine")]);
    let said = fixture.said(&[&["stress", "--ref", "cat", "--cmd", WRONG_ON_3], &GEN], 1);
    assert!(
        said.starts_with(r#"case 3 (--seed 3) fails: WA line 1: expected "3""#),
        "{said}"
    );
    let saved = ["seed-3.ans", "seed-3-2.in", "seed-3-2.ans"];
    assert_eq!(
        saved.map(|name| fixture.read(&format!("failing-cases/{name}"))),
        ["mine", "3\n", "3\n"]
    );
    let repeat = said.split_once("To repeat it:\n").unwrap().1;
    let repeated = Command::new("sh")
        .args(["-c", repeat])
        .current_dir(&fixture.0)
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&repeated.stdout).contains(r#"expected "3""#),
        "{repeat}"
    );
}

#[test]
fn stress_uses_the_problems_checker() {
    let fixture = Fixture::with(&[(
        "p/problem.toml",
        "[checker]\ntype = 'tokens'\ntolerance = 0.5",
    )]);
    let args = [
        "stress",
        "p",
        "--cases=4",
        "--ref",
        "cat",
        "--cmd",
        WRONG_ON_3,
    ];
    assert_eq!(fixture.said(&[&args, &GEN], 0), "no failure in 4 cases\n");
}

#[test]
fn what_is_not_the_solutions_fault_is_named() {
    let fixture = Fixture::with(&[]);
    for (args, code, words) in [
        (&["--ref", "cat"][..], 2, "give --gen"),
        (&GEN, 2, "give --ref"),
        (
            &["--gen", "exit {seed}", "--ref", "cat"],
            2,
            "the generator: `exit 1` is RE",
        ),
        (
            &["--gen", "echo {seed}", "--ref", "grep 1"],
            2,
            "(--seed 2): the reference fails: RE",
        ),
        (
            &["--gen", "echo 5", "--ref", "cat"],
            0,
            "only 1 different case",
        ),
    ] {
        let said = fixture.said(&[&["stress", "--cases=3", "--cmd", "cat"], args], code);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn answers_are_written_where_they_lack_and_the_model_succeeds() {
    let fixture = Fixture::with(&[
        ("t/1.in", "1\r\n"),
        ("t/2.in", "2\n"),
        ("t/2.out", "mine"),
        ("t/3.in", "3\n"),
    ]);
    let said = fixture.said(&[&["answers", "t", "--cmd", "grep -v 3"]], 1);
    assert!(
        said.contains("wrote 1 answer; kept 1") && said.contains("no answer for 3: RE"),
        "{said}"
    );
    assert_eq!(verdicts(&fixture), ["AC", "WA", "JE"]);
    assert_eq!(fixture.read("t/2.out"), "mine");
    fixture.said(&[&["answers", "t", "--cmd", "cat", "--overwrite"]], 0);
    assert_eq!(verdicts(&fixture), ["AC"; 3]);
    assert_eq!(fixture.read("t/2.out"), "2\n");
    assert_eq!(fixture.path("t").read_dir().unwrap().count(), 6);

    fixture.write("f/1.in", crate::BOARD);
    fixture.said(&[&["answers", "fifteen", "f", "--cmd", "echo W"]], 1);
    assert_eq!(fixture.path("f").read_dir().unwrap().count(), 1);
}

/// The verdicts of `cat` on the folder `t`.
fn verdicts(fixture: &Fixture) -> Vec<serde_json::Value> {
    let cases = fixture.run(&["t", "--cmd", "cat"]);
    cases.iter().map(|case| case["verdict"].clone()).collect()
}

#[test]
fn the_printed_command_repeats_a_run_whatever_its_words_hold() {
    let fixture = Fixture::with(&[("-a\n\u{1b}.sh", "echo wrong")]);
    let by_tabs = "awk -F'\t' '{print $1}'\n";
    for solution in [format!("--cmd={by_tabs}"), "--source=-a\n\u{1b}.sh".into()] {
        let args = [
            "stress",
            "--gen=echo {seed} x",
            "--ref=cut -c1",
            "--out=-new\tcases",
            &solution,
        ];
        let said = fixture.said(&[&args], 1);
        let mut shell = Command::new("sh");
        shell
            .args(["-c", said.lines().last().unwrap()])
            .current_dir(&fixture.0);
        let repeated = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        assert_has(&repeated, "0 of 1 accepted, 1 WA");
    }
}

#[test]
fn a_model_or_reference_that_never_prints_is_refused() {
    let fixture = Fixture::with(&[("t/1.in", "1"), ("t/1.ans", "mine"), ("t/2.in", "2")]);
    let silent = "cat >result.txt; echo";
    assert_has(
        &fixture.said(&[&["answers", "t", "--overwrite", "--cmd", silent]], 1),
        "prints nothing",
    );
    assert!(fixture.read("t/1.ans") == "mine" && !fixture.path("t/2.ans").exists());
    let stress = ["stress", "--cases=3", "--cmd=true", "--ref", silent];
    assert_has(&fixture.said(&[&stress, &GEN], 2), "prints nothing");

    // An empty answer is fine if the model prints on some case, even on one that needs no answer.
    fixture.said(&[&["answers", "t", "--cmd=sed /2/d"]], 0);
    assert_eq!(fixture.read("t/2.ans"), "");
    fixture.said(
        &[
            &["stress", "--cases=3", "--cmd=sed /1/d", "--ref=sed /1/d"],
            &GEN,
        ],
        0,
    );
}
