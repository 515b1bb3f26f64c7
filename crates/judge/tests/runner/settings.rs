//! `problem.toml`, and what the command line makes of it.

use crate::{BOARD, Fixture, column};

fn heading(fixture: &Fixture, args: &[&str]) -> String {
    let table = fixture.judge(&[&["run"], args].concat()).stdout;
    String::from_utf8(table)
        .unwrap()
        .lines()
        .next()
        .unwrap()
        .into()
}

#[test]
fn limits_come_from_the_command_line_or_the_folder_or_the_judge_itself() {
    let fixture = Fixture::with(&[("p/1.in", BOARD)]);
    let args = ["fifteen", "p", "--cmd", "true"];
    assert_eq!(heading(&fixture, &args), "fifteen (0.1 s, 32 MB): true");
    assert_eq!(
        heading(&fixture, &["seals", "p", "--cmd", "true"]),
        "seals (2 s, 256 MB): true"
    );
    fixture.write("judge-tests/fifteen/problem.toml", "memory_limit = 48");
    assert_eq!(heading(&fixture, &args), "fifteen (0.1 s, 48 MB): true");
    fixture.write(
        "p/problem.toml",
        "\u{feff}version = 1\r\ntime_limit = 3\r\nmemory_limit = 64\r\n",
    );
    assert_eq!(heading(&fixture, &args), "fifteen (3 s, 64 MB): true");
    let args = [&args[..], &["--time-limit", "0.25"]].concat();
    assert_eq!(heading(&fixture, &args), "fifteen (0.25 s, 64 MB): true");
}

#[test]
fn the_heading_shows_whether_the_name_brought_a_built_in_checker() {
    let fixture = Fixture::with(&[("p/1.in", BOARD)]);
    for (name, expected) in [
        ("Fifteen", "fifteen (0.1 s, 32 MB): true"),
        ("fiften", "fiften (2 s, 256 MB, word by word): true"),
        ("", "p (2 s, 256 MB, word by word): true"),
    ] {
        fixture.write("p/problem.toml", format!("problem = '{name}'"));
        assert_eq!(heading(&fixture, &["p", "--cmd", "true"]), expected);
    }
}

#[test]
fn a_problems_own_command_runs_in_its_folder_and_cmd_in_the_callers() {
    let fixture = Fixture::echo();
    fixture.write(
        "echo/problem.toml",
        "problem = 'Greeting'\ncommand = 'cat \"the answer\"'",
    );
    fixture.write("echo/the answer", "hello");
    fixture.write("the answer", "goodbye");
    for args in [
        &["echo"][..],
        &["./echo/"],
        &["anything", "echo"],
        &["echo/1.in"],
    ] {
        assert_eq!(fixture.expect(args, "AC", "")["problem"], "Greeting");
    }
    fixture.expect(&["echo", "--cmd", "cat 'the answer'"], "WA", "goodbye");
}

#[test]
fn a_folder_of_problems_is_judged_whole() {
    let fixture = Fixture::with(&[
        (
            "judge-tests/b/problem.toml",
            "problem = 'fifteen'\ncommand = 'echo E'\ntime_limit = 30",
        ),
        ("judge-tests/b/1.in", BOARD),
        ("judge-tests/a/problem.toml", "command = 'cat'"),
        ("judge-tests/a/1.in", "1"),
        ("judge-tests/a/1.ans", "2"),
    ]);
    for args in [&[][..], &["judge-tests"]] {
        let cases = fixture.run(args);
        assert_eq!(column(&cases, "problem"), ["a", "fifteen"]);
        assert_eq!(column(&cases, "verdict"), ["WA", "AC"]);
    }
    fixture.expect(&["a"], "WA", "");
    fixture.expect_refusal(&["--cmd", "cat"], "name the PROBLEM");
    fixture.expect_refusal(&["seals", "judge-tests/b"], "for fifteen, not for seals");
}

#[test]
fn a_mistake_in_problem_toml_is_named() {
    let fixture = Fixture::echo();
    for (text, words) in [
        ("\ntimelimit = 1", "line 2"),
        ("timelimit = 1", "`time_limit`"),
        ("time_limit = '2s'", "number of seconds"),
        ("time_limit = nan", "number of seconds"),
        ("memory_limit = 268435456", "megabytes"),
        ("version = 2\nnew_key = 1", "`version = 1`"),
        ("checker = 'tokens'", "[checker] table"),
        ("[checker]\ntype = 'token'", "`tokens`"),
        ("[checker]\ntype = 'tokens'\ntolerence = 1", "`tolerance`"),
        ("[checker]\ntype = 'tokens'\ntolerance = -1", "from 0 up"),
        ("[checker]\ntype = 'testlib'", "`command`"),
        (
            "[checker]\ntype = 'kattis'\ncommand = './gone'",
            "the checker: cannot run `./gone`",
        ),
    ] {
        fixture.write("echo/problem.toml", text);
        fixture.expect_refusal(&["echo", "--cmd", "cat"], words);
    }
}

#[test]
fn a_mistake_on_the_command_line_is_named() {
    let fixture = Fixture::echo();
    fixture.write("solution", "");
    fixture.expect_refusal(&["fiften", "echo", "--cmd", "cat"], "one of fifteen, ");
    fixture.expect_refusal(&["echo"], "give --cmd");
    fixture.expect_refusal(&["echo", "--cmd", " "], "is empty");
    fixture.expect_refusal(&["echo", "--cmd", "solution"], "write ./solution");
    fixture.expect_refusal(&["echo", "--cmd", "./solution"], "not executable");
    fixture.expect_refusal(&["echo", "--cmd", "cat", "--time-limit", "0"], "seconds");
    fixture.expect_refusal(
        &["echo", "--cmd", "cat", "--json", "solution/x"],
        "cannot write",
    );
    fixture.expect_refusal(&["echo", "--bundle"], "judge.sh");
}

#[test]
fn a_time_limit_is_derived_from_the_whole_problem_and_nothing_else() {
    let settings = "timing = { factor = 1, step = 30 }\n\
        [[solution]]\nsource = 'model.sh'\nverdict = 'AC'";
    for part in [&["p/small"][..], &["p/small/1.in"]] {
        let fixture = Fixture::with(&[("p/problem.toml", settings)]);
        fixture.write("p/model.sh", format!("tee -a {}", fixture.quoted("seen")));
        fixture.write_cases("p", &[("large/1", "large"), ("small/1", "small")]);
        fixture.expect(&[part, &["--cmd", "cat"]].concat(), "AC", "");
        assert_eq!(fixture.read("seen"), "small\nlarge\n");
    }
    let listed = format!("{settings}\n[[case]]\ninput = 'own.in'\nanswer = 'own.ans'");
    let fixture = Fixture::with(&[("p/problem.toml", &listed)]);
    fixture.write("p/model.sh", format!("tee -a {}", fixture.quoted("seen")));
    fixture.write_cases(".", &[("p/own", "own"), ("mine/1", "mine")]);
    fixture.expect(&["p", "mine", "--cmd", "cat"], "AC", "");
    assert_eq!(fixture.read("seen"), "own\n");
}
