//! The table, the JSON and the JUnit report.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::FromRawFd;
use std::ptr::null_mut;

use console::measure_text_width;
use itertools::Itertools;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::{BOARD, Fixture, column, stderr};

const ODD_NAME: &str = "<a & \"b\">]]>\u{1b}[31m\n'c'";
const ODD_SOLUTION: &str =
    r"read x; test $x = ok || printf '</failure>&\033[2J\000\357\277\277\377' >&2; test $x = ok";

/// An accepted case, a crash and a faulty case.
fn odd_fixture() -> Fixture {
    let fixture = Fixture::with(&[("p/ที่ 1.in", "ok\n"), ("p/ที่ 1.ans", ""), ("p/漢字.in", "")]);
    fixture.write(&format!("p/{ODD_NAME}.in"), "no\n");
    fixture.write(&format!("p/{ODD_NAME}.ans"), "");
    fixture
}

#[test]
fn json_has_its_version_and_its_eight_keys() {
    let fixture = Fixture::with(&[("p/1.in", BOARD), ("p/1.ans", "E")]);
    let args = [
        "run",
        "fifteen",
        "p",
        "--cmd=echo WEE",
        "--time-limit=30",
        "--json=new/r.json",
    ];
    let table = String::from_utf8(fixture.judge(&args).stdout).unwrap();
    assert!(
        table.contains("1 of 1 accepted") && table.contains("3 against 1"),
        "{table}"
    );

    let report: serde_json::Value = serde_json::from_str(&fixture.read("new/r.json")).unwrap();
    assert_eq!(report["version"], 1);
    let case = report["cases"][0].as_object().unwrap();
    let keys = "cpu_ms memory_kb message name problem score verdict wall_ms";
    assert_eq!(case.keys().sorted().join(" "), keys);
    assert_eq!(case["score"], 3);
}

#[test]
fn json_keeps_any_name() {
    let cases = odd_fixture().run(&["p", "--cmd", ODD_SOLUTION]);
    assert_eq!(column(&cases, "name"), [ODD_NAME, "ที่ 1", "漢字"]);
    assert_eq!(column(&cases, "verdict"), ["RE", "AC", "JE"]);
}

#[test]
fn junit_is_well_formed_whatever_it_holds() {
    let fixture = odd_fixture();
    fixture.judge(&["run", "p", "--cmd", ODD_SOLUTION, "--junit", "r.xml"]);
    let xml = fixture.read("r.xml");
    assert!(!xml.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'));
    assert!(
        xml.contains(r#"<testsuite name="p" tests="3" failures="1" errors="1""#),
        "{xml}"
    );

    let mut reader = Reader::from_str(&xml);
    let events = std::iter::from_fn(|| Some(reader.read_event().unwrap()));
    let tags = events
        .take_while(|event| *event != Event::Eof)
        .filter_map(|event| match event {
            Event::Start(tag) | Event::Empty(tag) => {
                assert!(tag.attributes().all(|attribute| attribute.is_ok()));
                Some(tag.name().as_ref().to_owned())
            }
            _ => None,
        });
    let expected = "testsuites testsuite testcase failure testcase testcase error";
    assert_eq!(tags.collect_vec().join(" "), expected);
}

#[test]
fn in_a_pipe_the_table_is_aligned_plain_text() {
    let output = odd_fixture().judge(&["run", "p", "--cmd", ODD_SOLUTION]);
    assert_eq!(stderr(&output), "");
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(!table.contains(|c: char| c.is_control() && c != '\n'));
    let rows = table.lines().skip(2).zip([" RE ", " AC ", " JE "]);
    let offsets = rows.map(|(row, verdict)| measure_text_width(row.split_once(verdict).unwrap().0));
    assert!(offsets.collect_vec().iter().all_equal(), "{table}");
    assert!(table.contains("p: 1 of 3 accepted, 1 RE, 1 JE"), "{table}");
}

#[test]
fn a_closed_pipe_ends_the_judge_quietly_but_not_with_success() {
    let (_, writer) = io::pipe().unwrap();
    let fixture = Fixture::echo();
    // Another test's child may hold the reading end between its fork and its exec.
    while io::Write::write(&mut &writer, b"?").is_ok() {}
    let output = fixture
        .command(&["run", "echo", "--cmd", "cat"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), stderr(&output)),
        (Some(141), String::new())
    );
}

/// What a terminal is sent during a run of one case.
fn on_a_terminal(no_color: &str) -> String {
    let (mut screen, mut device) = (0, 0);
    // SAFETY: the two pointers are to live integers, which receive descriptors that nobody else owns.
    let (mut screen, device) = unsafe {
        assert_eq!(
            libc::openpty(&mut screen, &mut device, null_mut(), null_mut(), null_mut()),
            0
        );
        (File::from_raw_fd(screen), File::from_raw_fd(device))
    };
    let fixture = Fixture::echo();
    let mut judge = fixture.command(&["run", "echo", "--cmd", "cat"]);
    judge.env("TERM", "xterm").env("NO_COLOR", no_color);
    assert!(
        judge
            .stdout(device.try_clone().unwrap())
            .stderr(device)
            .status()
            .unwrap()
            .success()
    );
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains("accepted") {
        let mut chunk = [0; 4096];
        let length = screen.read(&mut chunk).unwrap();
        shown.extend(&chunk[..length]);
    }
    String::from_utf8_lossy(&shown).into_owned()
}

#[test]
fn a_terminal_gets_a_progress_bar_and_colour_unless_that_is_declined() {
    const GREEN: &str = "\u{1b}[32m";
    let (coloured, plain) = (on_a_terminal(""), on_a_terminal("1"));
    assert!(
        coloured.contains(GREEN) && coloured.contains("0/1"),
        "{coloured:?}"
    );
    assert!(!plain.contains(GREEN) && plain.contains("0/1"), "{plain:?}");
}
