//! The program's output and exit codes.

use std::io::Write;
use std::process::{Command, Stdio};

fn run(arguments: &[&str], input: &str) -> (Option<i32>, String, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_seals"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn prints_only_the_answer() {
    assert_eq!(
        run(&[], "4,1\nD#*k\n"),
        (Some(0), "D,R\n".into(), String::new())
    );
}

#[test]
fn an_unsolvable_map_exits_1() {
    let reason = "seals: the map is unsolvable: Daddy is not on the transmitter's island\n";
    assert_eq!(
        run(&[], "5,1\nD.#*a\n"),
        (Some(1), String::new(), reason.into())
    );
}

#[test]
fn bad_input_and_arguments_exit_2() {
    let reason = "seals: line 2: the map ends with no transmitter (*)\n";
    assert_eq!(
        run(&[], "2,1\nDa\n"),
        (Some(2), String::new(), reason.into())
    );
    assert_eq!(run(&["map.txt"], "").0, Some(2));
}

#[test]
fn has_help() {
    let (code, help, _) = run(&["--help"], "");
    assert!(code == Some(0) && help.contains("Usage: seals < MAP"));
}
