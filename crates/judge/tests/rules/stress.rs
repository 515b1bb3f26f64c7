//! `judge stress`.

use std::fs;
use std::process::Command;

use itertools::Itertools;
use judge_rules::seals::{Map, Search};

use crate::{judge, read, stored};

/// The case that `judge stress` saves. The command that it prints must fail on it in the same way.
fn shrunk(problem: &str, solution: &str, kind: &str) -> String {
    let fixture = tempfile::Builder::new().prefix("it's ").tempdir().unwrap();
    let args = [
        "stress",
        problem,
        "--cmd",
        solution,
        "--kind",
        kind,
        "--time-limit",
        "9",
        "--output-limit",
        "3",
        "--out",
        "a b",
    ];
    let (code, printed) = judge(&fixture, &args);
    assert_eq!(code, 1, "{printed}");
    let repeat = printed.split_once("To repeat it:\n").unwrap().1;
    assert!(
        repeat.ends_with(" --time-limit 9 --output-limit 3\n"),
        "{repeat}"
    );
    let repeated = Command::new("sh")
        .args(["-c", repeat])
        .current_dir(&fixture)
        .output()
        .unwrap();
    assert_eq!(repeated.status.code(), Some(1), "{repeat}");
    let message = printed
        .lines()
        .find_map(|line| line.strip_prefix("shrunk, it fails with: WA "))
        .unwrap();
    assert!(
        String::from_utf8_lossy(&repeated.stdout).contains(message),
        "{printed}"
    );
    let saved = fs::read_dir(fixture.path().join("a b"))
        .unwrap()
        .exactly_one()
        .ok()
        .unwrap();
    read(saved.unwrap().path())
}

#[test]
fn stress_shrinks_a_failing_case_and_says_how_to_repeat_it() {
    assert_eq!(
        shrunk("fifteen", "echo", "random"),
        "1 2 3 4\n5 6 7 8\n9 10 11 0\n13 14 15 12\n"
    );

    for kind in ["holes", "crowd"] {
        let map = Map::parse(shrunk("seals", "echo 'D,R'", kind)).unwrap();
        assert!(
            map.seals().count() <= 4 && map.size().0 * map.size().1 <= 49,
            "{map}"
        );
        assert!(matches!(map.search(100_000), Search::Shortest(_)), "{map}");
    }

    // It lays out the blocks `T` and `E`, which are no program.
    assert_eq!(shrunk("shove-quine", "cat", "random"), "E\n");
}

#[test]
fn stress_does_not_hunt_for_a_case_that_it_could_not_save() {
    let args = [
        "stress",
        "fifteen",
        "--cmd",
        "true",
        "--out",
        "sample.in/new",
    ];
    let (code, printed) = judge(stored("fifteen"), &args);
    assert!(
        code == 2 && printed.starts_with("judge: --out sample.in/new"),
        "{printed}"
    );
}

#[test]
fn stress_passes_a_right_solution() {
    let fixture = tempfile::tempdir().unwrap();
    let lay_out = r#"%block = map { open my $in, "$ARGV[0].$_"; uc substr($_, 0, 1), [map s/\n//r, <$in>] } qw(tile empty);
        for $row (<STDIN>) { for $line (0 .. $#{$block{T}}) { print $row =~ s/\w/$block{$&}[$line]/gr } }"#;
    let solution = judge_runner::Program::new("perl")
        .args(["-e", lay_out])
        .arg(stored("shove-quine/example"));
    let args = [
        "stress",
        "shove-quine",
        "--cmd",
        &solution.to_string(),
        "--cases",
        "6",
    ];
    assert_eq!(
        judge(&fixture, &args),
        (0, "no failure in 6 cases\n".into())
    );
    assert_eq!(fs::read_dir(&fixture).unwrap().count(), 0);
}
