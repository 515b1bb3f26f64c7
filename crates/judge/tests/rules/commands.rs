//! `judge gen`, `judge stress` and `judge show`, used as a person would use them.

use std::fs;
use std::process::Command;

use itertools::Itertools;
use judge::Problem;
use judge::seals::{Map, Search};
use judge::shove_quine::{Blocks, Grid};
use quick_xml::events::Event;

use crate::{judge, kept, read};

/// Each kind's case for seed 1, with the kind and its line of `--list`.
fn generated(problem: Problem) -> Vec<(String, String)> {
    let (_, list) = judge(".", &["gen", problem.name(), "--list"]);
    let case = |line: &str| {
        let (code, case) = judge(
            ".",
            &[
                "gen",
                problem.name(),
                "--kind",
                line.split(' ').next().unwrap(),
            ],
        );
        assert_eq!(code, 0, "{case}");
        (line.to_owned(), case)
    };
    list.lines().map(case).collect()
}

#[test]
fn every_kind_makes_a_sound_case_and_the_same_one_for_ever() {
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    let mut digests = Vec::new();
    for &problem in Problem::ALL {
        for (kind, case) in generated(problem) {
            assert_eq!(
                problem.clean_input(case.as_bytes()).as_ref(),
                Ok(&case),
                "{kind}"
            );
            if problem.name() == "seals" && !kind.contains("(hard") {
                assert!(
                    matches!(
                        Map::parse(&case).unwrap().search(100_000),
                        Search::Shortest(_)
                    ),
                    "{case}"
                );
            }
            let name = kind.split(' ').next().unwrap();
            digests.push(format!(
                "{problem} {name} {:08x}\n",
                case.bytes().fold(2_166_136_261, fnv)
            ));
        }
    }
    assert_eq!(digests.concat(), include_str!("seed-1-digests.txt"));
}

#[test]
fn gen_fills_a_folder_and_overwrites_nothing() {
    let desk = tempfile::tempdir().unwrap();
    let args = [
        "gen", "fifteen", "--kind", "near", "--seed", "7", "--count", "2", "--out", "my cases",
    ];
    assert_eq!(judge(&desk, &args), (0, "2 cases in my cases\n".into()));
    let second = desk.path().join("my cases/near-8.in");
    assert_eq!(
        read(&second),
        judge(&desk, &["gen", "fifteen", "--kind", "near", "--seed", "8"]).1
    );
    fs::write(&second, "mine").unwrap();
    assert_eq!((judge(&desk, &args).0, read(&second)), (2, "mine".into()));
    let (code, printed) = judge(&desk, &["gen", "seals", "--kind", "near"]);
    assert!(
        code == 2 && printed.contains("its kinds are small, dense"),
        "{printed}"
    );
}

/// The case that `judge stress` saves. The command that it prints must fail on it in the same way.
fn shrunk(problem: &str, solution: &str, kind: &str) -> String {
    let desk = tempfile::Builder::new().prefix("it's ").tempdir().unwrap();
    let args = [
        "stress",
        problem,
        "--cmd",
        solution,
        "--kind",
        kind,
        "--time-limit",
        "9",
        "--out",
        "a b",
    ];
    let (code, printed) = judge(&desk, &args);
    assert_eq!(code, 1, "{printed}");
    let repeat = printed.split_once("To repeat it:\n").unwrap().1;
    let repeated = Command::new("sh")
        .args(["-c", repeat])
        .current_dir(&desk)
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
    let saved = fs::read_dir(desk.path().join("a b"))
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
fn stress_passes_a_right_solution() {
    let desk = tempfile::tempdir().unwrap();
    let lay_out = r#"%block = map { open my $in, "$ARGV[0].$_"; uc substr($_, 0, 1), [map s/\n//r, <$in>] } qw(tile empty);
        for $row (<STDIN>) { for $line (0 .. $#{$block{T}}) { print $row =~ s/\w/$block{$&}[$line]/gr } }"#;
    let solution = judge::process::Program::new("perl")
        .args(["-e", lay_out])
        .arg(kept("shove-quine/example"));
    let args = [
        "stress",
        "shove-quine",
        "--cmd",
        &solution.to_string(),
        "--cases",
        "6",
    ];
    assert_eq!(judge(&desk, &args), (0, "no failure in 6 cases\n".into()));
    assert_eq!(fs::read_dir(&desk).unwrap().count(), 0);
}

#[test]
fn show_stops_at_the_bad_move_and_marks_it() {
    let (_, printed) = judge(
        kept("fifteen"),
        &[
            "show",
            "fifteen",
            "sample.in",
            "wrong/sample.off-the-bottom.wrong",
        ],
    );
    let end = "move 2: S\n  1   2   8   3 \n  5   7  10   4 \n  9   6  11  12 \n 13  14  15 [ .]\n\n\
               WA  -: move 2 (S) takes the blank off the board\n";
    assert!(printed.ends_with(end), "{printed}");

    let (_, printed) = judge(
        kept("seals"),
        &["show", "seals", "drowning-clears-the-way.in"],
    );
    assert!(
        printed.contains("move 1 of 2: a,U") && printed.contains(" .  #  #  #  D  b  . \n"),
        "{printed}"
    );
    assert!(printed.ends_with("AC  2 moves\n"), "{printed}");

    let desk = tempfile::tempdir().unwrap();
    let [tile, empty] = ["tile", "empty"].map(|block| {
        read(kept(&format!(
            "shove-quine/wrong/wrong-on-a-single-column.{block}"
        )))
    });
    let program = Blocks::new(&tile, &empty)
        .unwrap()
        .lay_out(&Grid::parse("E\nT").unwrap());
    fs::write(desk.path().join("program"), program).unwrap();
    fs::write(desk.path().join("grid"), "E\nT").unwrap();
    let (_, printed) = judge(&desk, &["show", "shove-quine", "grid", "program"]);
    assert!(printed.contains("move 1: up\n[T]\n[.]\n"), "{printed}");
}

/// Requires well-formed XML whose animations a browser accepts, and returns its text.
fn svg_text(problem: &str, case: &str, answer: &str) -> String {
    let desk = tempfile::tempdir().unwrap();
    fs::write(desk.path().join("answer"), answer).unwrap();
    let case = kept(&format!("{problem}/{case}.in"));
    assert_eq!(
        judge(
            &desk,
            &[
                "show",
                problem,
                case.to_str().unwrap(),
                "answer",
                "--svg",
                "a.svg"
            ]
        )
        .0,
        0
    );
    let svg = read(desk.path().join("a.svg"));
    assert!(
        !svg.contains(|symbol: char| symbol.is_control() && symbol != '\n' || symbol == '\u{ffff}')
    );

    let (mut reader, mut text) = (quick_xml::Reader::from_str(&svg), String::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => return text,
            Event::Text(part) => text += &part.xml10_content(),
            Event::Empty(element) => {
                let list = |name| {
                    Some(
                        element
                            .try_get_attribute(name)
                            .unwrap()?
                            .value
                            .split(';')
                            .map(String::from)
                            .collect_vec(),
                    )
                };
                let Some(times) = list("keyTimes") else {
                    continue;
                };
                assert!(
                    times
                        .iter()
                        .map(|time| time.parse::<f64>().unwrap())
                        .is_sorted(),
                    "{times:?}"
                );
                assert_eq!(list("values").unwrap().len(), times.len());
                assert!(list("keySplines").is_none_or(|splines| splines.len() + 1 == times.len()));
            }
            _ => {}
        }
    }
}

#[test]
fn an_svg_is_well_formed_whatever_the_answer_holds() {
    assert!(svg_text("seals", "sample-3", "v,D\nD,L").contains("AC 2 moves"));
    assert!(svg_text("seals", "sample-3", "<script>&\u{1}\u{ffff}").contains("script"));
    assert!(svg_text("fifteen", "sample", "S<").contains("WA -: move 2 is"));
    assert!(svg_text("shove-quine", "sample", "down 3").contains("move 2 of 2: left"));
    let long = svg_text("fifteen", "solved", &"NS".repeat(3000));
    assert!(long.contains("after move 5000") && long.contains("move 6000 of 6000: S"));
}

#[test]
fn the_manuals_picture_is_what_show_draws() {
    let (_, printed) = judge(
        kept("seals/small"),
        &["show", "seals", "small15.in", "--svg", "-"],
    );
    assert!(
        printed.starts_with(include_str!("../../seals.svg")),
        "draw seals.svg again: the README has the command"
    );
}
