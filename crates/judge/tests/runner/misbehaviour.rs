//! Programs that loop, sleep, hog, flood, crash and leave children behind.

use std::fs;
use std::hint::black_box;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use judge_runner::{Input, Limits, Program};
use serde_json::Value;

use crate::{Fixture, column};

const GENEROUS: Limits = Limits::new(Duration::from_secs(30), 256);

/// A command line for `misbehave.rs` with these steps.
fn misbehave(steps: &str) -> String {
    static MISBEHAVE: LazyLock<Program> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        // Another test process may be running it, so it is replaced in one step.
        let build_folder = tempfile::tempdir_in(folder).unwrap();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/runner/misbehave.rs");
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition=2024", source, "--out-dir"])
            .arg(build_folder.path());
        assert!(rustc.status().unwrap().success());
        fs::rename(
            build_folder.path().join("misbehave"),
            folder.join("misbehave"),
        )
        .unwrap();
        Program::new(folder.join("misbehave"))
    });
    format!("{} {steps}", *MISBEHAVE)
}

impl Fixture {
    /// Judges `command` on the one case, with this time limit and 64 MB.
    #[track_caller]
    fn try_command(&self, command: &str, seconds: &str, verdict: &str, words: &str) -> Value {
        let args = [
            "echo",
            "--cmd",
            command,
            "--time-limit",
            seconds,
            "--memory-limit",
            "64",
        ];
        self.expect(&args, verdict, words)
    }

    /// Whether the process whose number is in `file` exists.
    fn is_alive(&self, file: &str) -> bool {
        signal("0", self.read(file).trim().parse().unwrap())
    }
}

fn signal(name: &str, pid: u32) -> bool {
    let line = format!("kill -{name} {pid}");
    Command::new("sh")
        .args(["-c", &line])
        .output()
        .unwrap()
        .status
        .success()
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_busy_loop_is_stopped_wherever_it_runs() {
    let in_thread = misbehave("burn-ms-in-thread 600000");
    for command in [
        "while :; do :; done",
        "(while :; do :; done) | cat",
        &in_thread,
    ] {
        let case = Fixture::echo().try_command(command, "0.05", "TLE", "0.05 s of CPU time");
        assert!(case["cpu_ms"].as_f64().unwrap() > 50.0);
    }
}

#[test]
fn children_that_nobody_waits_for_are_charged() {
    // None of them reaches the limit alone.
    for milliseconds in [40, 3] {
        let children = misbehave(&format!("unwaited-children-ms {milliseconds}"));
        let case = Fixture::echo().try_command(&children, "0.05", "TLE", "0.05 s of CPU time");
        assert!(case["cpu_ms"].as_f64().unwrap() > 50.0);
    }
}

#[test]
fn limits_hold_after_the_main_thread_has_ended() {
    let orphaned = |steps| misbehave(&format!("leave-the-rest-to another {steps}"));
    let half = orphaned("sleep-s 1 touch-mb 40 sleep-s 600");
    Fixture::echo().try_command(&format!("{half} | {half}"), "30", "MLE", "");
    Fixture::echo().try_command(&orphaned("burn-ms 600000"), "0.05", "TLE", "CPU time");
}

#[test]
fn the_judge_removes_only_what_it_made() {
    let fixture = Fixture::echo();
    let mut judge = fixture.command(&["run", "echo", "--cmd", "cat"]);
    let output = judge.env("TMPDIR", fixture.path("echo")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 of 1 accepted"));
    assert_eq!(fixture.path("echo").read_dir().unwrap().count(), 2);
}

#[test]
fn names_and_settings_cannot_steer_the_terminal() {
    let fixture = Fixture::with(&[
        ("p/\x1b[1m.in", ""),
        ("p/\x1b[1m.ans", ""),
        ("p/\x1b[2m.ans", ""),
        ("p/problem.toml", r#"problem = "\u001b[3m""#),
        ("q/problem.toml", "\x1b[4m = 1"),
    ]);
    for args in [
        &["run", "p", "--cmd", "cat # \x1b[5m"][..],
        &["run", "p"],
        &["run", "q"],
        &["run", "\x1b[6m"],
        &["run", "p", "q", "\x1b\x07 \x07"],
        &["gen", "fifteen", "--out", "\x1b[7m"],
        &[
            "stress",
            "fifteen",
            "--cmd",
            "true \x1b",
            "--out",
            "\x1b[8m",
        ],
    ] {
        let output = fixture.judge(args);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            !said.is_empty() && !said.contains(['\x1b', '\x07']),
            "{said}"
        );
    }
}

#[test]
fn a_sleeper_is_stopped() {
    Fixture::echo().try_command(
        "cat; exec >&- 2>&-; sleep 600",
        "1",
        "TLE",
        "slept or waited",
    );
}

#[test]
fn a_nap_is_not_cpu_time() {
    let case = Fixture::echo().try_command("sleep 0.6; cat", "0.5", "AC", "");
    assert!(case["wall_ms"].as_f64().unwrap() >= 600.0);
}

#[test]
fn a_run_just_over_the_limit_is_repeated() {
    let slow = misbehave("burn-ms 305");
    let slow_once = format!("if [ -e warm ]; then cat; else : >warm; {slow}; fi");
    Fixture::echo().try_command(&slow_once, "0.3", "AC", "run again");
    let fixture = Fixture::echo();
    fixture.try_command(&format!("echo >>runs; {slow}"), "0.3", "TLE", "run again");
    assert_eq!(fixture.read("runs"), "\n\n");
}

#[test]
fn a_memory_hog_is_stopped_while_it_runs() {
    // Were it left to finish, it would be found asleep, and at ten times the limit.
    let hog = misbehave("touch-mb 100 sleep-s 20 touch-mb 540 sleep-s 600");
    let case = Fixture::echo().try_command(&hog, "30", "MLE", "more than 64 MB");
    assert!((64 << 10..320 << 10).contains(&case["memory_kb"].as_u64().unwrap()));
}

#[test]
fn children_share_one_memory_limit() {
    let half = misbehave("touch-mb 40 sleep-s 600");
    Fixture::echo().try_command(&format!("{half} | {half}"), "30", "MLE", "");
}

#[test]
fn too_much_memory_outranks_a_crash() {
    Fixture::echo().try_command(&misbehave("touch-mb 65 panic now"), "30", "MLE", "");
}

#[test]
fn asking_for_more_than_any_machine_has_is_not_a_mere_crash() {
    let greedy = misbehave("reserve-mb 1000000000000");
    Fixture::echo().try_command(&greedy, "30", "MLE", "ran out of memory");
}

#[test]
fn an_untouched_reservation_is_free() {
    Fixture::echo().try_command(&misbehave("reserve-mb 1024"), "30", "AC", "");
}

#[test]
fn the_stack_may_fill_the_memory_limit() {
    let raise = Command::new("sh").args(["-c", "ulimit -Ss 65536"]).status();
    if !raise.unwrap().success() {
        return eprintln!("skipped: the hard limit on the stack is lower");
    }
    Fixture::echo().try_command(&misbehave("recurse-mb 20"), "30", "AC", "");
}

#[test]
fn a_tiny_program_is_not_charged_with_the_callers_memory() {
    let ballast = black_box(vec![1u8; 100 << 20]);
    let run = Program::new("true")
        .run(Input::Bytes(b""), GENEROUS)
        .unwrap();
    assert!(
        (1..16 << 10).contains(&run.memory_kb),
        "{} KB",
        run.memory_kb
    );
    drop(ballast);
}

#[test]
fn a_flood_is_cut_off_at_the_limit_exactly() {
    let fixture = Fixture::echo();
    fixture.try_command("yes", "30", "OLE", "more than 8 MB");
    fixture.try_command("trap '' PIPE; yes; sleep 600", "30", "OLE", "");
    for (bytes, verdict) in [(1 << 20, "AC"), ((1 << 20) + 1, "OLE")] {
        let command = format!("(cat; yes '') | head -c {bytes}");
        fixture.expect(
            &[
                "echo",
                "--cmd",
                &command,
                "--output-limit=1",
                "--time-limit=30",
            ],
            verdict,
            "",
        );
    }
}

#[test]
fn a_crash_shows_its_signal_and_the_end_of_standard_error() {
    let fixture = Fixture::echo();
    let chatty = "cat; yes debug | head -c 9000000 >&2; echo the end >&2; kill -SEGV $$";
    let case = fixture.try_command(chatty, "30", "RE", "killed by SIGSEGV");
    let message = case["message"].as_str().unwrap();
    assert!(
        message.ends_with("the end") && message.len() < 200,
        "{message}"
    );
    fixture.try_command("sh -c 'kill -ABRT $$'; exit $?", "30", "RE", "SIGABRT");
    fixture.try_command("exit 3", "30", "RE", "exit code 3");
    fixture.try_command("kill -TERM 0", "30", "RE", "SIGTERM");
    fixture.try_command(&misbehave("panic now"), "30", "RE", "no such step: panic");
}

#[test]
fn input_need_not_be_read() {
    let fixture = Fixture::echo();
    fixture.write("echo/1.in", "a line\r\n".repeat(100_000));
    fixture.try_command("echo hello", "30", "AC", "");
}

#[test]
fn typed_input_does_not_end_and_what_is_left_is_counted() {
    let typed = |line, limits| {
        Program::shell(line)
            .run(Input::Typed(b"1\n2\n"), limits)
            .unwrap()
    };
    assert_eq!(typed("read first", GENEROUS).unread_input, 2);
    let waiting = typed("cat", Limits::new(Duration::from_secs(1), 256));
    assert_eq!(
        waiting.failure().unwrap().0,
        judge_rules::Verdict::TimeLimit
    );
    assert_eq!(waiting.stdout, b"1\n2\n");
}

#[test]
fn bytes_that_are_not_utf8_are_a_wrong_answer() {
    let command = r"printf 'he\377\000llo'; printf '\376' >&2";
    Fixture::echo().try_command(command, "30", "WA", "expected \"hello\"");
}

#[test]
fn a_child_left_behind_is_killed_and_the_verdict_stands() {
    let fixture = Fixture::echo();
    // The second case passes only if the first one's child is gone by then.
    fixture.write("echo/2.in", "hello");
    fixture.write("echo/2.ans", "hello");
    for leaver in [
        "sleep 600 & echo $! >pid; cat".into(),
        misbehave("escape pid"),
    ] {
        let command = format!("test -e pid && kill -0 $(cat pid) && exit 1; {leaver}");
        let cases = fixture.run(&["echo", "--cmd", &command, "--time-limit=30"]);
        assert_eq!(column(&cases, "verdict"), ["AC", "AC"]);
        wait_until(|| !fixture.is_alive("pid"));
    }
}

#[test]
fn one_cases_end_spares_another_cases_orphans() {
    let fixture = Fixture::with(&[
        ("p/1.in", "quick"),
        ("p/1.ans", ""),
        ("p/2.in", "slow"),
        ("p/2.ans", ""),
    ]);
    fixture.write("p/3.in", "last");
    fixture.write("p/3.ans", "");
    let command = "await() { until [ -s $1 ]; do sleep 0.02; done; }
        case $(cat) in
            quick) await pid;;
            slow) (sleep 600 & echo $! >pid); await over; kill -0 $(cat pid);;
            last) echo >over;;
        esac";
    let command = &format!("cd {}; {command}", fixture.quoted(""));
    let cases = fixture.run(&["p", "--cmd", command, "-j2", "--time-limit=60"]);
    assert_eq!(column(&cases, "verdict"), ["AC"; 3]);
}

#[test]
fn nothing_outlives_the_judge() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let fixture = Fixture::echo();
        fs::create_dir(fixture.path("tmp")).unwrap();
        let command = format!("echo $$ >shell; {}", misbehave("escape pid sleep-s 600"));
        let mut judge = fixture.command(&["run", "echo", "--cmd", &command, "--time-limit=600"]);
        let mut judge = judge
            .env("TMPDIR", fixture.path("tmp"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| fs::read(fixture.path("pid")).is_ok_and(|pid| pid.ends_with(b"\n")));
        assert!(fixture.is_alive("pid") && signal(name, judge.id()));
        assert_eq!(judge.wait().unwrap().signal(), Some(number));

        let has_litter = || fixture.path("tmp").read_dir().unwrap().count() > 0;
        if name == "KILL" {
            wait_until(|| !has_litter());
        }
        assert!(!fixture.is_alive("pid") && !fixture.is_alive("shell") && !has_litter());
    }
}

#[test]
fn the_judge_can_judge_itself_and_keeps_backtraces_off() {
    let fixture = Fixture::echo();
    let solution = r#"test -z "$RUST_BACKTRACE" && cat"#;
    let inner = Program::new(env!("CARGO_BIN_EXE_judge")).args(["run", "echo", "--cmd", solution]);
    let inner = inner.env("RUST_BACKTRACE", "1").in_folder(fixture.path(""));
    let run = inner.run(Input::Bytes(b""), GENEROUS).unwrap();
    assert_eq!(run.failure(), None);
    assert!(String::from_utf8_lossy(&run.stdout).contains("1 of 1 accepted"));
}
