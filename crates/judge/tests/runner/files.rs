//! The user's files survive whatever a solution writes, and wherever a report is sent.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::{BOARD, Fixture, assert_has, column};

const NAMED_FILES: &str = "input_file = 'in.txt'\noutput_file = 'out.txt'\ntime_limit = 30";

/// The judge, with the fixture as its temporary folder, since it keeps changed files there.
fn judge(fixture: &Fixture, args: &[&str]) -> Command {
    fs::create_dir_all(fixture.path(".tmp")).unwrap();
    let mut judge = fixture.command(args);
    judge.env("TMPDIR", fixture.path(".tmp"));
    judge
}

#[test]
fn a_solution_beside_the_cases_does_not_see_them() {
    let fixture = Fixture::with(&[
        ("sum.in", "1 2"),
        ("sum.out", "3"),
        ("s.sh", "test ! -e sum.out && echo 2 >sum.out"),
    ]);
    for solution in ["--source=s.sh", "--cmd=sh s.sh"] {
        fixture.expect(&[".", solution], "WA", "");
        fixture.said(
            &[&[
                "stress",
                "--gen=echo 1",
                "--ref=cat",
                "--out=.out",
                solution,
            ]],
            1,
        );
        assert_eq!(fixture.read("sum.out"), "3");
    }
}

#[test]
fn cases_that_are_reached_by_a_path_are_restored_before_they_are_used() {
    // The larger size is above that from which a file is leased, not copied.
    for lines in [1, 100_000] {
        let fixture = Fixture::with(&[]);
        let [a, b] = ["a\n", "b\n"].map(|line| line.repeat(lines));
        let files = [
            ("t/1.in", &a),
            ("t/1.ans", &a),
            ("t/2.in", &b),
            ("linked", &b),
        ];
        files
            .iter()
            .for_each(|(name, text)| fixture.write(name, text));
        symlink("../linked", fixture.path("t/2.ans")).unwrap();
        for (damage, selection) in [
            ("echo x >/dev/stdin", "*"),
            ("for f in t/*; do printf x 1<>$f; done", "*"),
            ("rm -r t linked", "*"),
            ("mv t/1.in t/2.in; ln -sf ../linked t/1.ans", "1"),
        ] {
            let command = format!("cat; cd {}; {damage}", fixture.quoted(""));
            let args = [
                "run",
                "t",
                "--time-limit=30",
                "--case",
                selection,
                "--cmd",
                &command,
            ];
            let output = judge(&fixture, &args).output().unwrap();
            assert!(output.status.success(), "{damage}: {output:?}");
            assert_has(&crate::stderr(&output), "is restored");
            assert!(
                files
                    .iter()
                    .all(|(name, text)| fixture.read(name) == **text),
                "{damage}"
            );
            assert!(fixture.path("t/2.ans").is_symlink() && !fixture.path("t/1.ans").is_symlink());
        }
    }
}

/// Sends `signal` to the judge while `solution` runs. `on_hangup` is how the judge inherits `SIGHUP`.
fn signalled(
    fixture: &Fixture,
    solution: &str,
    signal: i32,
    on_hangup: libc::sighandler_t,
) -> Child {
    let mut judge = judge(
        fixture,
        &["run", "echo", "--time-limit=600", "--cmd", solution],
    );
    // SAFETY: the hook only makes a system call.
    unsafe {
        judge.pre_exec(move || {
            libc::signal(libc::SIGHUP, on_hangup);
            Ok(())
        });
    }
    judge.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut judge = judge.spawn().unwrap();
    while !fixture.path("started").exists() {
        assert!(judge.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(10));
    }
    // SAFETY: the call takes no pointers.
    assert_eq!(unsafe { libc::kill(judge.id() as i32, signal) }, 0);
    judge
}

#[test]
fn an_interrupt_restores_the_cases_and_keeps_the_changed_file() {
    for signal in [libc::SIGINT, libc::SIGHUP, libc::SIGTERM] {
        let fixture = Fixture::echo();
        let solution = "echo edit >echo/1.ans; : >started; sleep 600";
        let judge = signalled(&fixture, solution, signal, libc::SIG_DFL);
        let output = judge.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        assert_eq!(fixture.read("echo/1.ans"), "hello\n");
        let said = crate::stderr(&output);
        let (_, kept) = said.trim_end().split_once("the changed file is ").unwrap();
        assert_eq!(fs::read_to_string(kept).unwrap(), "edit\n");
    }
}

#[test]
fn under_nohup_the_judge_outlives_its_terminal() {
    let fixture = Fixture::echo();
    let solution = ": >started; until test -e go; do sleep 0.05; done; cat";
    let judge = signalled(&fixture, solution, libc::SIGHUP, libc::SIG_IGN);
    fixture.write("go", "");
    assert!(judge.wait_with_output().unwrap().status.success());
}

#[test]
fn cases_that_are_not_judged_survive_too() {
    let fixture = Fixture::with(&[("sum.in", "1 2"), ("sum.out", "3")]);
    fixture.write_cases("t", &[("1", "1"), ("2", "2")]);
    let answer = fixture.read("t/2.ans");
    let command = format!("cat; echo 9 >sum.out; rm {}", fixture.quoted("t/2.ans"));
    let stress = ["stress", "t", "--gen=echo 1", "--ref=cat", "--cases=1"];
    for args in [&["run", "t/1.in"][..], &stress] {
        fixture.said(&[args, &["--cmd", &command]], 0);
        assert_eq!(
            [fixture.read("sum.out"), fixture.read("t/2.ans")],
            ["3", &answer]
        );
    }
}

#[test]
fn cases_survive_the_removal_of_the_working_folder() {
    let fixture = Fixture::echo();
    let command = format!("cat; rm -r {}", fixture.quoted("echo"));
    let mut judge = judge(&fixture, &["run", ".", "--cmd", &command]);
    judge.current_dir(fixture.path("echo")).output().unwrap();
    assert_eq!(fixture.read("echo/1.ans"), "hello\n");
}

#[test]
fn a_new_answer_is_not_taken_for_damage_to_a_link() {
    let fixture = Fixture::with(&[("t/1.in", "new"), ("t/1.ans", "old"), ("t/2.in", "new")]);
    symlink("1.ans", fixture.path("t/2.ans")).unwrap();
    let said = fixture.said(&[&["answers", "t", "--cmd=cat", "--overwrite"]], 0);
    assert!(!said.contains("restored"), "{said}");
    assert_eq!(
        [fixture.read("t/1.ans"), fixture.read("t/2.ans")],
        ["new"; 2]
    );
}

#[test]
fn a_linked_script_finds_its_modules_and_a_file_one_folder_up_is_private() {
    let script = r#"cat >../out.txt; . "$(dirname "$(readlink -f "$0")")/module.sh""#;
    let fixture = Fixture::echo();
    for (name, text) in [
        ("lib/s.sh", script),
        ("lib/module.sh", "cat ../out.txt"),
        ("out.txt", "mine"),
    ] {
        fixture.write(name, text);
    }
    fs::create_dir(fixture.path("work")).unwrap();
    symlink("../lib/s.sh", fixture.path("work/s.sh")).unwrap();
    let mut judge = judge(&fixture, &["run", "../echo", "--cmd=sh s.sh", "-j2"]);
    let output = judge.current_dir(fixture.path("work")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(fixture.read("out.txt"), "mine");
}

#[test]
fn no_report_replaces_a_file_that_a_case_brings() {
    let settings = "[[case]]\ninput = '1.in'\nanswer = '1.in'\nfiles = 'own'";
    let fixture = Fixture::with(&[
        ("t/problem.toml", settings),
        ("t/1.in", "1"),
        ("t/own/data", "mine"),
    ]);
    let said = fixture.said(&[&["run", "t", "--cmd=cat", "--json=t/own/data"]], 2);
    assert_has(&said, "will not replace");
    assert_eq!(fixture.read("t/own/data"), "mine");
}

#[test]
fn runs_share_no_scratch_file_and_find_no_trace_of_each_other() {
    let fixture = Fixture::with(&[("old", "mine\n"), ("sub/old", "mine\n"), ("gone", "")]);
    fixture.write_cases(
        "t",
        &["1", "2", "3", "4", "5", "6"].map(|name| (name, name)),
    );
    let scratch = "rm gone && mkdir new && tee -a old sub/old >>new/file && sleep 0.05 && \
        cat old sub/old new/file | grep -v mine | uniq";
    let expect = |command: &str, jobs| {
        let cases = fixture.run(&["t", "--time-limit=30", "--cmd", command, jobs]);
        assert_eq!(column(&cases, "verdict"), ["AC"; 6], "{cases:?}");
        assert_eq!(
            [fixture.read("old"), fixture.read("sub/old")],
            ["mine\n"; 2]
        );
    };
    expect(scratch, "-j3");
    expect(&format!("{scratch}; rm -r sub"), "-j2");
    fixture.write("t/problem.toml", NAMED_FILES);
    expect(&format!("({scratch}) <in.txt >out.txt"), "-j1");
}

#[test]
fn nothing_is_written_over_an_input_or_an_executable() {
    let fixture = Fixture::echo();
    fixture.write(
        "echo/problem.toml",
        "checker = { type = 'testlib', command = 'sh ../check.sh' }",
    );
    fixture.write("a.c", "#include \"a.h\"");
    for (name, text) in [
        ("a.h", "int main() {}"),
        ("check.sh", "true"),
        ("a.sh", "cat"),
        ("board", BOARD),
    ] {
        fixture.write(name, text);
    }
    fixture.write_script("tool", "cat");
    symlink("echo/1.in", fixture.path("link")).unwrap();
    let run = ["run", "echo", "--cmd=sh a.sh", "--json"];
    let build = ["run", "echo", "--source=a.c", "--junit"];
    for (args, files) in [
        (
            &run[..],
            &[
                "echo/1.ans",
                "link",
                "/proc/self/cwd/echo/1.ans",
                "echo/problem.toml",
                "check.sh",
                "a.sh",
                "tool",
            ][..],
        ),
        (&build, &["a.c", "a.h"]),
        (&["show", "fifteen", "board", "--svg"], &["board", "tool"]),
        (
            &["check", "fifteen", "board", "a.sh", ""],
            &["board", "a.sh"],
        ),
    ] {
        for file in files {
            let read = || fixture.read(file.trim_start_matches("/proc/self/cwd/"));
            let before = read();
            let output = fixture.judge(&[args, &[file]].concat());
            assert_has(&crate::stderr(&output), &format!("will not replace {file}"));
            assert!(!output.status.success() && read() == before);
        }
    }
}

#[test]
fn a_run_that_cannot_judge_leaves_no_earlier_report_and_removes_nothing_else() {
    let fixture = Fixture::echo();
    fixture.write("a.c", "int main({");
    let reports = ["--json=r.json", "--junit", "r.xml"];
    for fault in [
        &["echo", "--source=a.c"][..],
        &["lost", "--cmd=cat"],
        &["echo", "--time-limit=soon"],
    ] {
        fixture.said(&[&["run", "echo", "--cmd=cat"], &reports], 0);
        fixture.said(&[&["run"], fault, &reports], 2);
        assert!(!fixture.path("r.json").exists() && !fixture.path("r.xml").exists());
        fixture.said(&[&["run"], fault, &["--json=echo/1.ans"]], 2);
        assert_eq!(fixture.read("echo/1.ans"), "hello\n");
    }
    fixture.said(
        &[&[
            "check",
            "echo",
            "echo/1.in",
            "echo/1.in",
            "echo/1.ans",
            "r.txt",
        ]],
        0,
    );
    fixture.said(
        &[&["check", "echo", "echo/1.in", "lost", "echo/1.ans", "r.txt"]],
        3,
    );
    assert!(fixture.read("r.txt").starts_with("JE"));
}

#[test]
fn a_write_that_is_cut_short_leaves_no_file_and_blames_no_solution() {
    let fixture = Fixture::with(&[("t/problem.toml", NAMED_FILES), ("t/1.in", "")]);
    fixture.write("t/1.ans", "y\n".repeat(5000));
    let limited = |args: &[&str]| {
        let script = r#"trap '' XFSZ; ulimit -f 4; exec "$@""#;
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script, "sh", env!("CARGO_BIN_EXE_judge")])
            .args(args);
        shell.current_dir(fixture.path("t")).output().unwrap()
    };
    let output = limited(&["gen", "slide", "--kind=large", "--seed=2", "--out=../cases"]);
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(fixture.path("cases").read_dir().unwrap().count(), 0);
    let output = limited(&["run", ".", "--cmd=yes | head -n 5000 >out.txt; true"]);
    assert_has(&String::from_utf8_lossy(&output.stdout), "1 JE");
}
