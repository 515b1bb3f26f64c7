//! Folders of cases, as people keep them.

use std::os::unix::fs::symlink;

use crate::{BOARD, Desk, column, stderr};

fn desk_of(names: &[&str]) -> Desk {
    let desk = Desk::with(&[]);
    for name in names {
        desk.write(&format!("my cases/{name}.in"), name);
        desk.write(&format!("my cases/{name}.ans"), name);
    }
    desk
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
    let desk = desk_of(&names);
    desk.write("my cases/.git/x.in", "");
    desk.write("my cases/._1.in", "");
    for jobs in ["-j1", "-j4"] {
        let cases = desk.run(&["my cases", "--cmd", "cat", jobs]);
        assert_eq!(column(&cases, "name"), names);
        assert_eq!(column(&cases, "verdict"), ["AC"; 9]);
    }
}

#[test]
fn an_answer_has_any_of_four_extensions_and_is_needed_for_a_comparison() {
    let desk = Desk::with(&[("p/1.out", "stale"), ("p/9.ans", "")]);
    for name in "1.in 1.ans 2.in 2.out 3.in 3.sol 4.in 4.a 5.IN 5.OUT 6.in".split(' ') {
        desk.write(&format!("p/{name}"), &name[..1]);
    }
    let cases = desk.run(&["p", "--cmd", "cat"]);
    assert_eq!(
        column(&cases, "verdict"),
        ["AC", "AC", "AC", "AC", "AC", "JE"]
    );
    assert!(column(&cases, "message")[5].contains("no expected output"));
    assert!(stderr(&desk.judge(&["run", "p", "--cmd", "cat"])).contains("9.ans is not used"));
    desk.expect(&["p/3.in", "--cmd", "cat"], "AC", "");
}

#[test]
fn a_solution_reads_clean_text_however_the_case_was_saved() {
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let desk = Desk::with(&[("clean", BOARD)]);
    let windows = format!("\u{feff}{}", BOARD.replace('\n', "\r\n"));
    for (name, bytes) in [
        ("bom", windows.clone().into_bytes()),
        ("utf16", utf16(&windows)),
    ] {
        desk.write(&format!("boards/{name}.in"), &bytes);
        desk.write(&format!("p/{name}.in"), &bytes);
        desk.write(&format!("p/{name}.ans"), &bytes);
    }
    let own = desk.run(&["p", "--cmd", "cmp - clean && cat clean"]);
    let built_in = desk.run(&[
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
    let desk = desk_of(&["1", "10", "big/1", "big/2", "odd[1]"]);
    let picked = |patterns: &[&str]| {
        let mut args = vec!["my cases", "--cmd", "cat"];
        args.extend(patterns.iter().flat_map(|pattern| ["--case", pattern]));
        column(&desk.run(&args), "name").join(" ")
    };
    assert_eq!(picked(&["1"]), "1 big/1");
    assert_eq!(picked(&["big/", "10.in"]), "10 big/1 big/2");
    assert_eq!(picked(&["*0", "odd[1]"]), "10 odd[1]");
    desk.expect_refusal(
        &["my cases", "--cmd=cat", "--case=1", "--case=7"],
        "no case is named `7`",
    );
}

#[test]
fn having_no_cases_is_an_error() {
    let desk = Desk::with(&[("p/board.txt", BOARD)]);
    desk.expect_refusal(&["fifteen", "p", "--cmd", "cat"], "no cases in p");
    desk.expect_refusal(&["fifteen", "q", "--cmd", "cat"], "cannot read q");
    desk.expect_refusal(&["fifteen", "--cmd", "cat"], "name the FOLDER");
    desk.expect_refusal(&[], "no problems in judge-tests");
}

#[test]
fn links_are_followed_and_a_broken_one_is_not_the_solutions_fault() {
    let desk = Desk::echo();
    desk.write("p/.keep", "");
    for (target, link) in [
        ("../echo", "p/a"),
        (".", "p/loop"),
        ("gone", "p/b.in"),
        ("/dev/zero", "p/c.in"),
    ] {
        symlink(target, desk.path(link)).unwrap();
    }
    let cases = desk.run(&["p", "--cmd", "cat"]);
    assert_eq!(column(&cases, "name"), ["a/1", "b", "c"]);
    assert_eq!(column(&cases, "verdict"), ["AC", "JE", "JE"]);
}

#[test]
fn a_case_that_breaks_the_statement_is_not_the_solutions_fault() {
    let desk = Desk::with(&[
        ("twice.in", &BOARD.replace("15", "14")),
        ("wrong.in", BOARD),
        ("wrong.ans", "W"),
        ("alone.in", "5,5\n.....\n.D##.\n.#*#.\n.###.\n.....\n"),
    ]);
    desk.expect(
        &["fifteen", "twice.in", "--cmd", "false"],
        "JE",
        "bad input: line 4",
    );
    desk.expect(
        &["fifteen", "wrong.in", "--cmd", "echo E"],
        "JE",
        "reference answer is wrong",
    );
    desk.expect(&["seals", "alone.in", "--cmd", "false"], "JE", "bad input");
}
