//! The line reader, on text as people save it.

use std::io::{self, Read};

use itertools::{iproduct, Itertools};
use puzzle_core::text::Lines;

/// Hands out one byte at a time, so that every character is cut at a buffer's end.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn lines(input: impl Read) -> Result<Vec<(usize, String)>, String> {
    let (mut lines, mut all) = (Lines::new(input, 20), Vec::new());
    while let Some(line) = lines.next_line().map_err(|error| error.to_string())? {
        all.push((line.number, line.text.to_string()));
    }
    Ok(all)
}

#[test]
fn every_line_end_gives_the_same_lines() {
    let expected = Ok(vec![(1, "a b".to_string()), (3, "ไทย".to_string())]);
    for (mark, end, last) in iproduct!(["", "\u{FEFF}"], ["\n", "\r\n", "\r"], [0, 1, 2]) {
        let text = format!("{mark} a\u{A0}b\t{end}{end}\u{200B}ไทย{}", end.repeat(last));
        assert_eq!(lines(text.as_bytes()), expected, "{text:?}");
        assert_eq!(lines(Trickle(text.as_bytes())), expected, "{text:?}");
    }
}

#[test]
fn what_is_not_text_is_refused_with_its_line() {
    let binary = "line 2: binary data (code 0x00), not UTF-8 text";
    assert_eq!(lines(&b"abc\n\0"[..]), Err(binary.to_string()));
    let latin_1 = "line 3: the text is not UTF-8";
    assert_eq!(lines(&b"a\r\n\r\n1\xA02"[..]), Err(latin_1.to_string()));
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = "\u{FEFF}1 2\n"
            .encode_utf16()
            .flat_map(to_bytes)
            .collect_vec();
        assert!(lines(&utf16[..]).unwrap_err().contains("not UTF-8"));
    }
    assert!(lines(io::repeat(b'x'))
        .unwrap_err()
        .starts_with("line 1: the line is longer"));
    assert!(lines(io::repeat(b' ')).is_err());
    assert!(lines(io::repeat(b'\n'))
        .unwrap_err()
        .ends_with("endless blanks"));
}
