//! Folders of cases, in the usual namings.

use std::os::unix::fs::symlink;

use crate::{BOARD, Fixture, assert_has, column, stderr};

fn fixture_of(names: &[&str]) -> Fixture {
    let fixture = Fixture::with(&[]);
    for name in names {
        fixture.write(&format!("my cases/{name}.in"), name);
        fixture.write(&format!("my cases/{name}.ans"), name);
    }
    fixture
}

#[test]
fn cases_come_in_natural_order_however_many_run_at_once() {
    let names = [
        "1",
        "2",
        "10",
        "100",
        "a.b",
        "set 2/9",
        "set 2/10",
        "set 10/1",
        "ข้อ ๑",
    ];
    let fixture = fixture_of(&names);
    fixture.write("my cases/.git/x.in", "");
    fixture.write("my cases/._1.in", "");
    for jobs in ["-j1", "-j4"] {
        let cases = fixture.run(&["my cases", "--cmd", "cat", jobs]);
        assert_eq!(column(&cases, "name"), names);
        assert_eq!(column(&cases, "verdict"), ["AC"; 9]);
    }
}

#[test]
fn an_answer_has_one_of_several_extensions_and_is_needed_for_a_comparison() {
    let fixture = Fixture::with(&[("p/1.out", "stale"), ("p/9.ans", "")]);
    for name in "1.in 1.ans 2.in 2.out 3.in 3.sol 4.in 4.a 5.IN 5.OUT 6.in".split(' ') {
        fixture.write(&format!("p/{name}"), &name[..1]);
    }
    let cases = fixture.run(&["p", "--cmd", "cat"]);
    assert_eq!(
        column(&cases, "verdict"),
        ["AC", "AC", "AC", "AC", "AC", "JE"]
    );
    assert!(column(&cases, "message")[5].contains("no expected output"));
    assert!(stderr(&fixture.judge(&["run", "p", "--cmd", "cat"])).contains("9.ans is not used"));
    fixture.expect(&["p/3.in", "--cmd", "cat"], "AC", "");
}

#[test]
fn a_solution_reads_clean_text_however_the_case_was_saved() {
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let fixture = Fixture::with(&[("clean", BOARD)]);
    let windows = format!("\u{feff}{}", BOARD.replace('\n', "\r\n"));
    for (name, bytes) in [
        ("bom", windows.clone().into_bytes()),
        ("utf16", utf16(&windows)),
    ] {
        fixture.write(&format!("boards/{name}.in"), &bytes);
        fixture.write(&format!("p/{name}.in"), &bytes);
        fixture.write(&format!("p/{name}.ans"), &bytes);
    }
    let own = fixture.run(&["p", "--cmd", "cmp - clean && cat clean"]);
    let built_in = fixture.run(&[
        "fifteen",
        "boards",
        "--time-limit=30",
        "--cmd",
        "cmp - clean && echo E",
    ]);
    assert_eq!(column(&[own, built_in].concat(), "verdict"), ["AC"; 4]);
}

#[test]
fn cases_are_picked_by_name_folder_or_wildcard() {
    let fixture = fixture_of(&["1", "10", "big/1", "big/2", "odd[1]"]);
    let picked = |patterns: &[&str]| {
        let mut args = vec!["my cases", "--cmd", "cat"];
        args.extend(patterns.iter().flat_map(|pattern| ["--case", pattern]));
        column(&fixture.run(&args), "name").join(" ")
    };
    assert_eq!(picked(&["1"]), "1 big/1");
    assert_eq!(picked(&["big/", "10.in"]), "10 big/1 big/2");
    assert_eq!(picked(&["*0", "odd[1]"]), "10 odd[1]");
    fixture.expect_refusal(
        &["my cases", "--cmd=cat", "--case=1", "--case=7"],
        "no case is named `7`",
    );
}

#[test]
fn having_no_cases_is_an_error() {
    let fixture = Fixture::with(&[("p/board.txt", BOARD)]);
    fixture.expect_refusal(&["fifteen", "p", "--cmd", "cat"], "no cases in p");
    fixture.expect_refusal(&["fifteen", "q", "--cmd", "cat"], "cannot read q");
    fixture.expect_refusal(&["fifteen", "--cmd", "cat"], "name the FOLDER");
    fixture.expect_refusal(&["p", "p/board.txt", "--cmd", "cat"], "`p` has no settings");
    fixture.expect_refusal(&[], "no problems in judge-tests");
}

#[test]
fn links_are_followed_and_a_broken_one_is_not_the_solutions_fault() {
    let fixture = Fixture::echo();
    fixture.write("p/.keep", "");
    for (target, link) in [
        ("../echo", "p/a"),
        (".", "p/loop"),
        ("gone", "p/b.in"),
        ("/dev/zero", "p/c.in"),
    ] {
        symlink(target, fixture.path(link)).unwrap();
    }
    let cases = fixture.run(&["p", "--cmd", "cat"]);
    assert_eq!(column(&cases, "name"), ["a/1", "b", "c"]);
    assert_eq!(column(&cases, "verdict"), ["AC", "JE", "JE"]);
}

#[test]
fn a_case_that_breaks_the_statement_is_not_the_solutions_fault() {
    let fixture = Fixture::with(&[
        ("twice.in", &BOARD.replace("15", "14")),
        ("wrong.in", BOARD),
        ("wrong.ans", "W"),
        ("alone.in", "5,5\n.....\n.D##.\n.#*#.\n.###.\n.....\n"),
    ]);
    fixture.expect(
        &["fifteen", "twice.in", "--cmd", "false"],
        "JE",
        "bad input: line 4",
    );
    fixture.expect(
        &["fifteen", "wrong.in", "--cmd", "echo E"],
        "JE",
        "reference answer is wrong",
    );
    fixture.expect(&["seals", "alone.in", "--cmd", "false"], "JE", "bad input");
}

#[test]
fn the_usual_namings_are_understood() {
    for (input, answer) in [
        ("in/0#.txt", "out/0#.txt"),
        ("in/small_#.in", "out/small_#.out"),
        ("input/input0#.txt", "output/output0#.txt"),
        ("a_input#.txt", "a_output#.txt"),
        ("I.#", "O.#"),
        ("0#", "0#.a"),
        ("#.in.txt", "#.out.txt"),
        ("task.in.#", "task.out.#"),
        ("Test#/TASK.INP", "Test#/TASK.OUT"),
        ("in#", "ans#"),
    ] {
        let fixture = Fixture::with(&[("p/a.cpp", ""), ("p/notes.txt", "")]);
        let path = |name: &str, number| format!("p/{}", name.replace('#', number));
        for (number, right) in [("1", "1"), ("2", "other")] {
            fixture.write(&path(input, number), number);
            fixture.write(&path(answer, number), right);
        }
        let cases = fixture.run(&["p", "--cmd", "cat"]);
        assert_eq!(column(&cases, "verdict"), ["AC", "WA"], "{input}");
        fixture.expect(&[&path(input, "2"), "--cmd", "cat"], "WA", "other");
        assert_eq!(stderr(&fixture.judge(&["run", "p", "--cmd", "cat"])), "");
    }
}

#[test]
fn an_unused_file_that_looks_like_part_of_a_case_is_named() {
    let fixture = Fixture::echo();
    let unused = [
        "2.ans",
        "input3.txt",
        "04",
        "5.in.bak",
        "checker.cpp",
        "init.yml",
        "6.sol",
        "stdin7.txt",
        "input.txt",
    ];
    for name in unused.into_iter().chain(["output.txt"]) {
        fixture.write(&format!("echo/{name}"), name);
    }
    fixture.write("echo/6.in", "6");
    fixture.write("echo/6.out", "6");
    let said = fixture.said(&[&["run", "echo", "--cmd", "cat"]], 0);
    for name in unused {
        assert_has(&said, &format!("echo/{name} is not used"));
    }
}

#[test]
fn compiler_output_is_not_part_of_a_case() {
    let fixture = Fixture::with(&[("p/p1.in", "1"), ("p/p1.out", "1"), ("boards/a.in", BOARD)]);
    for name in ["p/p1", "p/p1.txt", "boards/a.o"] {
        fixture.write(name, "left over");
    }
    fixture.expect(&["p", "--cmd", "cat"], "AC", "");
    let boards = ["fifteen", "boards", "--time-limit=30", "--cmd", "echo E"];
    fixture.expect(&boards, "AC", "");
}

#[test]
fn bare_numbers_get_their_answers_written() {
    let fixture = Fixture::with(&[("p/01", "one"), ("p/02", "two")]);
    fixture.said(&[&["answers", "p", "--cmd", "cat"]], 0);
    assert_eq!(fixture.read("p/01.a") + &fixture.read("p/02.a"), "onetwo");
}

#[test]
fn a_case_beside_problems_in_subfolders_is_named() {
    for file in ["problem.yaml", "problem.toml"] {
        let fixture = Fixture::echo();
        fixture.write(&format!("echo/p/{file}"), "");
        fixture.write_cases("echo/p/data/secret", &[("1", "")]);
        let said = fixture.said(&[&["run", "echo", "--cmd", "cat"]], 0);
        assert_has(&said, "echo/1.in is not used");
    }
}

#[test]
fn a_case_or_a_subfolder_keeps_its_problems_settings() {
    let fixture = Fixture::with(&[
        (
            "p/problem.toml",
            "[checker]\ntype = 'tokens'\ntolerance = 1e-4",
        ),
        ("p/sample/1.in", "0.33333333"),
        ("p/sample/1.ans", "0.33333"),
    ]);
    symlink("p/sample", fixture.path("link")).unwrap();
    for part in [
        "p",
        "p/sample",
        "p/sample/1.in",
        "p/sample/../sample",
        "link",
    ] {
        fixture.expect(&[part, "--cmd", "cat"], "AC", "");
    }
}

#[test]
fn only_a_default_output_limit_grows_with_the_answer() {
    let fixture = Fixture::with(&[("p/1.in", ""), ("p/1.ans", &"x".repeat(9 << 20))]);
    fixture.expect(&["p", "--cmd", "cat p/1.ans"], "AC", "");
    fixture.expect(
        &["p", "--cmd", "cat p/1.ans", "--output-limit=8"],
        "OLE",
        "",
    );
}

#[test]
fn a_failure_is_explained_on_request_and_can_end_the_run() {
    let fixture = Fixture::with(&[]);
    fixture.write_cases("p", &[("1", "a"), ("2", "a\nb c\nd"), ("3", "c")]);
    let run = ["run", "p", "--cmd", "echo thinking >&2; tr c x"];
    assert!(!fixture.said(&[&run], 1).contains("standard error"));
    let said = fixture.said(&[&run, &["--explain", "--fail-fast"]], 1);
    assert_has(
        &said,
        "2.in): 1 a 2 b c 3 d output: 1 a 2 b x ^ 3 d expected: 1 a 2 b c ^",
    );
    assert_has(&said, "standard error: thinking");
    assert_has(&said, "1 of 2 accepted, 1 WA; 1 not run");
}

#[test]
fn a_program_is_never_an_answer() {
    let program = std::fs::read("/bin/true").unwrap();
    for (input, answer) in [("p/a.in", "p/a.ans"), ("p/a.inp", "p/a.ans")] {
        let fixture = Fixture::with(&[(input, "1\n")]);
        fixture.write("p/a.out", &program);
        fixture.expect(&["p", "--cmd", "cat"], "JE", "no expected output");
        fixture.said(&[&["answers", "p", "--cmd", "cat", "--overwrite"]], 0);
        assert_eq!(fixture.read(answer), "1\n");
        assert_eq!(std::fs::read(fixture.path("p/a.out")).unwrap(), program);
        fixture.expect(&[input, "--cmd", "cat"], "AC", "");
    }
}

#[test]
fn two_inputs_never_share_an_answer() {
    // Each file holds its own first letter, so an answer fits only the input that starts with the same one.
    for (files, verdicts) in [
        ("A.in a.in a.ans", "JE AC"),
        ("A.IN a.IN A.OUT a.OUT", "AC AC"),
        ("Ab.in aB.in ab.ans", "JE JE"),
        ("a.in a.inp a.out", "AC"),
        ("in/1.txt input/1.txt out/1.txt", "JE JE"),
    ] {
        let fixture = Fixture::with(&[]);
        (files.split(' ')).for_each(|name| fixture.write(&format!("p/{name}"), &name[..1]));
        let cases = fixture.run(&["p", "--cmd", "cat"]);
        assert_eq!(column(&cases, "verdict").join(" "), verdicts, "{files}");
    }
    let fixture = Fixture::with(&[("p/A.in", "1"), ("p/a.in", "1"), ("p/a.ans", "1")]);
    fixture.expect(&["p/A.in", "--cmd", "cat"], "JE", "no expected output");
}

#[test]
fn another_judges_settings_are_named_wherever_they_are() {
    for (file, folder) in [
        ("echo/problem.rbx.yml", "echo"),
        ("echo/a/b/config.json", "echo"),
        ("echo/grader.conf", "echo"),
        ("task.yaml", "echo"),
        ("echo/data.yml", "echo/1.in"),
    ] {
        let fixture = Fixture::echo();
        fixture.write(file, "");
        let said = fixture.said(&[&["run", folder, "--cmd", "cat"]], 0);
        assert_has(&said, &format!("{file} is not used"));
    }
    let fixture = Fixture::with(&[("p/problem.toml", ""), ("p/task.yaml", "")]);
    fixture.expect_refusal(&["p", "--cmd", "cat"], "task.yaml is not used");
}
