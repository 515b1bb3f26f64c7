//! `puzzle-lab seals` as users run it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../judge-tests/seals/{name}.in"))
}

fn lab(map: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puzzle-lab"));
    command.arg("seals").arg(map);
    command
}

fn stderr(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

/// The length of a right answer.
fn replay(map: &Path, output: &Output) -> u64 {
    let map = judge_rules::seals::Map::parse(fs::read(map).unwrap()).unwrap();
    let grade = map.check(&output.stdout);
    assert!(grade.is_accepted(), "{}", grade.message);
    grade.score.unwrap()
}

#[test]
fn proves_the_shortest_on_any_number_of_threads() {
    let map = case("wide/wide10");
    for jobs in ["1", "3"] {
        let output = lab(&map)
            .args(["-j", jobs, "--memory", "64"])
            .output()
            .unwrap();
        assert_eq!((output.status.code(), replay(&map, &output)), (Some(0), 13));
        assert!(stderr(&output).ends_with("proven shortest, of length 13\n"));
    }
}

#[test]
fn out_of_time_it_gives_its_bounds_and_exits_3() {
    let output = lab(&case("scatter/scatter06"))
        .args(["--seconds", "0"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(stderr(&output).contains("stopped before a proof: lower bound "));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_answer_so_far() {
    let map = case("scatter/scatter06");
    let mut child = lab(&map)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut reports = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(reports.any(|line| line.contains("upper bound")));
    let kill = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );

    let last = reports.last().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(
        last.ends_with(&format!("upper bound {}", replay(&map, &output))),
        "{last}"
    );
}

#[test]
fn unsolvable_and_bad_maps_have_their_exit_codes() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("map.in");
    for (text, code, cause) in [
        ("5,1\nD#*#a\n", 1, "the map is unsolvable"),
        (
            "5,1\nD#*#D\n",
            2,
            "map.in: line 2, column 5: a second Daddy",
        ),
    ] {
        fs::write(&map, text).unwrap();
        let output = lab(&map).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0));
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
}
