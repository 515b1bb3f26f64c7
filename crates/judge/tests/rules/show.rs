//! `judge show`.

use std::fs;

use itertools::Itertools;
use judge_rules::shove_quine::{Blocks, Grid};
use quick_xml::events::Event;

use crate::{judge, read, stored};

#[test]
fn show_stops_at_the_bad_move_and_marks_it() {
    let (_, printed) = judge(
        stored("fifteen"),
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
        stored("seals"),
        &["show", "seals", "drowning-clears-the-way.in"],
    );
    assert!(
        printed.contains("move 1 of 2: a,U") && printed.contains(" .  #  #  #  D  b  . \n"),
        "{printed}"
    );
    assert!(printed.ends_with("AC  2 moves\n"), "{printed}");

    let fixture = tempfile::tempdir().unwrap();
    let [tile, empty] = ["tile", "empty"].map(|block| {
        read(stored(&format!(
            "shove-quine/wrong/wrong-on-a-single-column.{block}"
        )))
    });
    let program = Blocks::new(&tile, &empty)
        .unwrap()
        .lay_out(&Grid::parse("E\nT").unwrap());
    fs::write(fixture.path().join("program"), program).unwrap();
    fs::write(fixture.path().join("grid"), "E\nT").unwrap();
    let (_, printed) = judge(&fixture, &["show", "shove-quine", "grid", "program"]);
    assert!(printed.contains("move 1: up\n[T]\n[.]\n"), "{printed}");
}

#[test]
fn show_finds_answers_and_makes_folders_as_run_does() {
    for extension in ["ans", "out", "sol", "a"] {
        let fixture = tempfile::tempdir().unwrap();
        fs::write(fixture.path().join("1.in"), "4,1\nD#*a").unwrap();
        fs::write(fixture.path().join(format!("1.{extension}")), "D,R").unwrap();
        let shown = judge(&fixture, &["show", "seals", "1.in", "--svg", "new/1.svg"]);
        assert_eq!(shown, (0, "AC  1 move\n".into()));
        assert!(read(fixture.path().join("new/1.svg")).contains("D,R"));
    }
}

/// Requires well-formed XML whose animations a browser accepts, and returns its text.
fn svg_text(problem: &str, case: &str, answer: &str) -> String {
    let fixture = tempfile::tempdir().unwrap();
    fs::write(fixture.path().join("answer"), answer).unwrap();
    let case = stored(&format!("{problem}/{case}.in"));
    assert_eq!(
        judge(
            &fixture,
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
    let svg = read(fixture.path().join("a.svg"));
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
        stored("seals/small"),
        &["show", "seals", "small15.in", "--svg", "-"],
    );
    assert!(
        printed.starts_with(include_str!("../../seals.svg")),
        "draw seals.svg again: the README has the command"
    );
}
