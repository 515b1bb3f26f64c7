//! Maps as people save them, and inputs that are not maps.

use std::io::{self, Read};

use itertools::Itertools;
use seals::Map;

use crate::read;

const CLEAN: &str =
    "9,7\n.........\n.a#####b.\n.#####d#.\n.##l*###.\n.###m#p#.\n.#D#.#c#.\n.........\n";

fn error(input: impl Read) -> String {
    Map::read(input).unwrap_err().to_string()
}

#[test]
fn saved_forms_give_the_clean_map() {
    let borderless = CLEAN
        .lines()
        .skip(2)
        .take(5)
        .map(|row| &row[1..8])
        .join("\n");
    let mut forms = vec![
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " \u{A0}\n\n\t "),
        CLEAN.trim_end().to_string(),
        format!("\u{FEFF}{CLEAN}"),
        format!("Map 2 of 2024\n{CLEAN}"),
        format!("7,5\n{borderless}"),
        CLEAN.replace("9,7", "9,8\n........."),
    ];
    forms.extend(["9, 7", "9 7", "9;7", "9x7", "9 X 7", "9\t7"].map(|h| CLEAN.replace("9,7", h)));
    for form in forms {
        assert_eq!(read(&form), read(CLEAN), "{form:?}");
    }
}

#[test]
fn faults_are_named_with_their_place() {
    let header = "but the header on line 1 says";
    let cases = [
        (
            "a#####b",
            "a#####D",
            "line 7, column 3: a second Daddy (D) (the first is on line 3)".into(),
        ),
        (
            "p",
            "a",
            "line 6, column 7: a second seal a (the first is on line 3)".into(),
        ),
        (
            "l*",
            "**",
            "line 5, column 5: a second transmitter (*) (the first is on line 5)".into(),
        ),
        (
            "*",
            "#",
            "line 8: the map ends with no transmitter (*)".into(),
        ),
        ("D", "#", "line 8: the map ends with no Daddy (D)".into()),
        (
            "m",
            "M",
            "line 6, column 5: 'M' is not one of . # * D a-z".into(),
        ),
        (
            "m#",
            "m",
            format!("line 6: the row is 8 wide, {header} 9 wide and 7 high"),
        ),
        (
            "9,7",
            "7,9",
            format!("line 2: the row is 9 wide, {header} 7 wide and 9 high"),
        ),
        (
            "9,7",
            "9,8",
            format!("line 8: the map ends 7 high, {header} 9 wide and 8 high"),
        ),
        (
            "9,7",
            "9,6",
            format!("line 8: \".........\" is one row too many, {header} 9 wide and 6 high"),
        ),
        (
            "9,7",
            "9,1001",
            "line 1: the size \"9,1001\" is out of range: a side is 1 to 1000 cells".into(),
        ),
        (
            "9,7",
            "0,7",
            "line 1: the size \"0,7\" is out of range: a side is 1 to 1000 cells".into(),
        ),
        (
            "9,7",
            "-9,7",
            "line 1: \"-9,7\" is not the map's size, such as 9,7".into(),
        ),
        (
            "9,7\n",
            "",
            "line 1: \".........\" is not the map's size, such as 9,7".into(),
        ),
        (CLEAN, "", "line 1: there is no map".into()),
    ];
    for (right, wrong, message) in cases {
        assert_eq!(error(CLEAN.replace(right, wrong).as_bytes()), message);
    }
}

#[test]
fn endless_input_is_refused() {
    for byte in [0, b'\n', b' ', b'#', b'9', 0xFF] {
        assert!(error(io::repeat(byte)).starts_with("line "));
        assert!(error(CLEAN.as_bytes().chain(io::repeat(byte))).starts_with("line "));
    }
}
