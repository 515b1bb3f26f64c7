//! The golfed answer and its readable twin, compiled with bare `rustc` and replayed by the judge.

// Only the solver has to build on old compilers: the judge, and so these tests, need a current one.
#![allow(clippy::incompatible_msrv)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use judge_rules::seals::{random, Map, Search};
use judge_rules::Rng;
use judge_runner::{Input, Limits, Program};

const GOLFED: &str = include_str!("../golf/seals.rs");
const TWIN: &str = include_str!("../golf/twin.rs");
const README: &str = include_str!("../README.md");

/// The oracle's cap on positions, which keeps the random maps quick for a search without pruning.
const QUICK: usize = 1_000;

static PROGRAMS: LazyLock<[Program; 2]> = LazyLock::new(|| [compile("seals"), compile("twin")]);

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn compile(name: &str) -> Program {
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("golf-{name}"));
    let rustc = Command::new("rustc")
        .args(["-O", "--edition", "2021", "-D", "warnings", "-o"])
        .arg(&executable)
        .arg(in_crate(&format!("golf/{name}.rs")))
        .output()
        .expect("rustc is on PATH");
    let complaints = String::from_utf8_lossy(&rustc.stderr);
    assert!(rustc.status.success(), "{name}.rs:\n{complaints}");
    Program::new(executable)
}

/// Holds both programs to one and the same answer, which is right and has `shortest` moves.
fn assert_solved(input: &str, shortest: usize) {
    // The limits only end a program that would never finish.
    let limits = Limits::new(Duration::from_secs(60), 1024);
    let [golfed, twin] = PROGRAMS.each_ref().map(|program| {
        let run = program.run(Input::Bytes(input.as_bytes()), limits).unwrap();
        assert_eq!(run.failure(), None, "{program} on\n{input}");
        String::from_utf8(run.stdout).unwrap()
    });
    let grade = Map::parse(input).unwrap().check(&golfed);
    assert!(grade.is_accepted(), "{} on\n{input}", grade.message);
    assert_eq!(grade.score, Some(shortest as u64), "on\n{input}");
    assert_eq!(golfed, twin, "on\n{input}");
}

fn assert_case_solved(name: &str) {
    let read = |extension| {
        let path = in_crate(&format!("../../judge-tests/seals/{name}.{extension}"));
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };
    assert_solved(&read("in"), read("ans").lines().count());
}

#[test]
fn the_readme_states_the_true_size() {
    let claim = format!("**{} bytes**", GOLFED.len());
    assert!(README.contains(&claim), "README.md should say {claim}");
}

#[test]
fn the_twin_quotes_the_golfed_program_as_it_is() {
    let quotes = TWIN
        .lines()
        .filter_map(|line| line.trim().strip_prefix("// = "));
    let mut unquoted = GOLFED.replace('\n', "\\n");
    for piece in quotes.flat_map(|quote| quote.split("...")) {
        assert!(unquoted.contains(piece), "seals.rs has no `{piece}`");
        unquoted = unquoted.replacen(piece, "", 1);
    }
    assert_eq!(unquoted.trim_end_matches('}'), "fn main(){");
}

#[test]
fn solves_the_samples() {
    for name in ["sample-1", "sample-2", "sample-3"] {
        assert_case_solved(name);
    }
}

#[test]
fn has_none_of_the_posted_answers_faults() {
    assert_case_solved("transmitter-is-no-wall");
    assert_case_solved("no-stop-at-shoreline-transmitter");
    assert_case_solved("helper-rests-on-transmitter");
    // Two moves would do if a move that is blocked at once deleted seal `a`.
    assert_solved("6,5\n......\n..c...\n.Da*b.\n..e...\n......\n", 3);
}

#[test]
fn solves_the_corner_cases() {
    assert_case_solved("smallest-map");
    assert_case_solved("single-column");
    assert_case_solved("small-d-is-not-daddy");
    assert_case_solved("seal-z");
    assert_case_solved("all-27-seals");
    assert_case_solved("helper-drowns-in-inner-hole");
    assert_case_solved("two-drownings-clear-the-way");
}

#[test]
fn solves_a_map_of_the_largest_size() {
    let sea = ".".repeat(1000);
    let row = |west, east| format!(".{west}{}{east}.", "#".repeat(994));
    let mut rows = vec![row("##", "##"); 1000];
    rows[0].clone_from(&sea);
    rows[1] = row("D#", "#a");
    rows[997] = row("##", "*#");
    rows[998] = row("##", "b#");
    rows[999] = sea;
    assert_solved(&format!("1000,1000\n{}\n", rows.join("\n")), 2);
}

#[test]
fn takes_any_line_ending() {
    let lines = ["7,3", ".......", ".D#*a#.", "......."];
    assert_solved(&lines.join("\n"), 1);
    assert_solved(&(lines.join("\r\n") + "\r\n\r\n"), 1);
}

#[test]
fn matches_the_oracle_on_random_maps() {
    let mut rng = Rng::new(6);
    let mut solved = 0;
    while solved < 150 {
        let map = random::small(&mut rng);
        if let Search::Shortest(moves) = map.search(QUICK) {
            assert_solved(&map.to_string(), moves.len());
            solved += 1;
        }
    }
}
