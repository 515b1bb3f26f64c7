//! Problems in zips.

use std::io::Write;

use flate2::write::DeflateEncoder;

use crate::{Fixture, column};

const FILE: u32 = 0o100_644;
const LINK: u32 = 0o120_777;

/// Laid out by hand, for a library would not write a faulty one. Every entry claims `size`, if given.
fn zip(entries: &[(impl AsRef<[u8]>, u32, &str)], size: Option<u32>) -> Vec<u8> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    let (mut body, mut index) = (Vec::new(), Vec::new());
    for (name, mode, text) in entries {
        let (mut sum, mut packer) = (
            flate2::Crc::new(),
            DeflateEncoder::new(Vec::new(), <_>::default()),
        );
        let name = name.as_ref();
        sum.update(text.as_bytes());
        packer.write_all(text.as_bytes()).unwrap();
        let (packed, size) = (packer.finish().unwrap(), size.unwrap_or(text.len() as u32));
        let facts = words(&[0, sum.sum(), packed.len() as u32, size, name.len() as u32]);
        let header = [&b"\x14\0\0\0\x08\0"[..], &facts].concat();
        let place = words(&[mode << 16, body.len() as u32]);
        index.extend([&b"PK\x01\x02\x14\x03"[..], &header, &[0; 6], &place, name].concat());
        body.extend([&b"PK\x03\x04"[..], &header, name, &packed].concat());
    }
    let end = words(&[
        0,
        entries.len() as u32 * 0x1_0001,
        index.len() as u32,
        body.len() as u32,
    ]);
    [&body[..], &index, b"PK\x05\x06", &end, &[0; 2]].concat()
}

#[test]
fn a_zip_is_judged_as_its_folder_and_leaves_nothing() {
    let fixture = Fixture::with(&[("tmp/.keep", "")]);
    for top in ["", "p/", "p\\"] {
        let names = ["problem.yaml", "data/secret/1.in", "data/secret/1.ans"]
            .map(|it| format!("{top}{it}"));
        let entries = [
            (&names[0][..], FILE, "limits: {time_limit: 30}"),
            (&names[1], FILE, "yes"),
            (&names[2], LINK, "1.in"),
            ("__MACOSX/._p", FILE, ""),
        ];
        fixture.write("p.zip", zip(&entries, None));
        fixture.expect(&["p.zip", "--cmd", "echo YES"], "AC", "");
    }
    let mut run = fixture.command(&["run", "p.zip", "--cmd", "echo no"]);
    let output = run.env("TMPDIR", fixture.path("tmp")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(fixture.path("tmp").read_dir().unwrap().count(), 1);
    std::fs::rename(fixture.path("p.zip"), fixture.path("p.kpp")).unwrap();
    assert!(
        fixture
            .said(&[&["answers", "p.kpp", "--cmd", "cat"]], 2)
            .contains("unpack it first")
    );
}

#[test]
fn a_zip_that_reaches_outside_or_is_too_large_is_refused() {
    let fixture = Fixture::with(&[("mine/notes", "")]);
    let mine = fixture.path("mine").display().to_string();
    let absolute = format!("{mine}/1.in");
    for (entries, size, words) in [
        (&[("../1.in", FILE, "")][..], None, "outside its folder"),
        (&[(&absolute[..], FILE, "")], None, "outside its folder"),
        (
            &[("a", LINK, &mine[..])],
            None,
            "a link to nothing in the zip",
        ),
        (
            &[("a", LINK, &mine[..]), ("a/1.in", FILE, "")],
            None,
            "cannot unpack",
        ),
        (&[("1.in", FILE, "")], Some(3 << 30), "more than 2 GB"),
        (&[("1.in", FILE, "longer than it says")], Some(3), "1.in"),
    ] {
        fixture.write("p.zip", zip(entries, size));
        fixture.expect_refusal(&["p.zip", "--cmd", "cat"], words);
        assert_eq!(fixture.path("mine").read_dir().unwrap().count(), 1);
    }
    fixture.write("p.zip", "<html>Not found</html>");
    fixture.expect_refusal(&["p.zip", "--cmd", "cat"], "cannot unpack p.zip");
}

#[test]
fn names_that_are_not_utf8_stay_distinct() {
    let entries = [
        (&b"\xa0-input1.txt"[..], FILE, "1"),
        (b"\xa0-output1.txt", FILE, "1"),
        (b"\xa1-input1.txt", FILE, "2"),
        (b"\xa1-output1.txt", FILE, "2"),
    ];
    let fixture = Fixture::with(&[]);
    fixture.write("p.zip", zip(&entries, None));
    let cases = fixture.run(&["p.zip", "--cmd", "cat"]);
    assert_eq!(column(&cases, "name"), [r"\xa0-input1", r"\xa1-input1"]);
    assert_eq!(column(&cases, "verdict"), ["AC", "AC"]);
}
