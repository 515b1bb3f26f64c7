//! The golfed answers and their readable twins, run by bare `perl` or `rustc` and replayed by the judge.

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

const README: &str = include_str!("../README.md");

/// Each entry's text, and its twin's.
const ENTRIES: [(&str, &str); 2] = [
    (
        include_str!("../golf/seals.pl"),
        include_str!("../golf/twin.pl"),
    ),
    (
        include_str!("../golf/seals.rs"),
        include_str!("../golf/twin.rs"),
    ),
];

/// The oracle's cap on positions, which keeps the random maps quick for a search without pruning.
const QUICK: usize = 1_000;

/// Each entry, and its twin.
static PROGRAMS: LazyLock<[[Program; 2]; 2]> = LazyLock::new(|| {
    [
        [perl("seals"), perl("twin")],
        [rust("seals", "--allow"), rust("twin", "--deny")],
    ]
});

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn perl(name: &str) -> Program {
    Program::new("perl").arg(in_crate(&format!("golf/{name}.pl")))
}

fn rust(name: &str, warnings: &str) -> Program {
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("golf-{name}"));
    let rustc = Command::new("rustc")
        .args(["-O", "--edition", "2021", warnings, "warnings", "-o"])
        .arg(&executable)
        .arg(in_crate(&format!("golf/{name}.rs")))
        .output()
        .expect("rustc is on PATH");
    let complaints = String::from_utf8_lossy(&rustc.stderr);
    assert!(rustc.status.success(), "{name}.rs:\n{complaints}");
    Program::new(executable)
}

fn assert_solved(input: &str) {
    assert_solved_as(input, input);
}

/// Holds each entry's answer to `input` to be right for `judged`, and its twin to the same answer.
fn assert_solved_as(input: &str, judged: &str) {
    // The limits only end a program that would never finish.
    let limits = Limits::new(Duration::from_secs(60), 1024);
    let map = Map::parse(judged).unwrap();
    for pair in &*PROGRAMS {
        let [golfed, twin] = pair.each_ref().map(|program| {
            let run = program.run(Input::Bytes(input.as_bytes()), limits).unwrap();
            assert_eq!(run.failure(), None, "{program} on\n{input}");
            String::from_utf8(run.stdout).unwrap()
        });
        let (program, judgement) = (&pair[0], map.check(&golfed));
        assert!(
            judgement.is_accepted(),
            "{program}: {} on\n{input}",
            judgement.message
        );
        assert_eq!(golfed, twin, "{program} on\n{input}");
    }
}

fn assert_case_solved(name: &str) {
    let path = in_crate(&format!("../../judge-tests/seals/{name}.in"));
    let input = fs::read_to_string(&path);
    assert_solved(&input.unwrap_or_else(|error| panic!("{}: {error}", path.display())));
}

#[test]
fn the_readme_states_the_true_sizes() {
    for (golfed, _) in ENTRIES {
        let claim = format!("**{} bytes**", golfed.len());
        assert!(README.contains(&claim), "README.md should say {claim}");
    }
}

#[test]
fn the_post_holds_each_entry_and_its_size() {
    let post = include_str!("../golf/post.md");
    for (golfed, _) in ENTRIES {
        assert!(post.contains(&format!(", {} bytes\n", golfed.len())));
        assert!(post.contains(&format!("\n{golfed}\n```\n")));
    }
}

#[test]
fn an_answer_is_appended_to_what_a_file_holds() {
    let folder = judge_runner::scratch_folder().unwrap();
    let log = folder.path().join("log");
    let map = b"7,3\n.......\n.D#*a#.\n.......\n";
    for [golfed, _] in &*PROGRAMS {
        fs::write(&log, "before\n").unwrap();
        let shell = Program::shell(&format!("{golfed} >> log")).in_folder(folder.path());
        let limits = Limits::new(Duration::from_secs(60), 1024);
        assert_eq!(
            shell.run(Input::Bytes(map), limits).unwrap().failure(),
            None
        );
        assert_eq!(fs::read_to_string(&log).unwrap(), "before\nD,R\n");
    }
}

#[test]
fn the_twins_quote_the_golfed_programs_as_they_are() {
    for (golfed, twin) in ENTRIES {
        let quotes = twin.lines().filter_map(|line| {
            let line = line.trim();
            line.strip_prefix("// = ").or(line.strip_prefix("# = "))
        });
        let mut unquoted = golfed.replace('\n', "\\n");
        for piece in quotes.flat_map(|quote| quote.split("...")) {
            assert!(unquoted.contains(piece), "the entry has no `{piece}`");
            unquoted = unquoted.replacen(piece, "", 1);
        }
        assert_eq!(unquoted.trim_matches(['}', ' ']), "");
    }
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
    assert_solved("6,5\n......\n..c...\n.Da*b.\n..e...\n......\n");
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
    assert_solved(&format!("1000,1000\n{}\n", rows.join("\n")));
}

/// Perl's patterns count to 65,534 at most, and here both a slide and a step down are longer. The
/// judge takes no such map, so it replays the answers with less of the bare ice in the middle.
#[test]
fn solves_a_map_wider_than_a_pattern_can_count() {
    let map = |width: usize| {
        let (sea, ice) = (".".repeat(width), "#".repeat(width - 5));
        format!("{width},5\n{sea}\n.D{ice}#a.\n.#{ice}*#.\n.#{ice}b#.\n{sea}\n")
    };
    assert_solved_as(&map(70_000), &map(1000));
}

#[test]
fn takes_any_line_ending() {
    let lines = ["5,5", ".....", ".D#a.", ".#*#.", ".#b#.", "....."];
    assert_solved(&lines.join("\n"));
    assert_solved(&(lines.join("\r\n") + "\r\n\r\n"));
}

#[test]
#[ignore = "takes ten seconds"]
fn solves_random_maps() {
    let mut rng = Rng::new(6);
    let mut solved = 0;
    while solved < 150 {
        let map = random::small(&mut rng);
        if let Search::Shortest(_) = map.search(QUICK) {
            assert_solved(&map.to_string());
            solved += 1;
        }
    }
}
