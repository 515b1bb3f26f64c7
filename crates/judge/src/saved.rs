//! Reads files as people save them: with a byte-order mark, in UTF-16, or with any line ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use judge_rules::text;
use judge_rules::tokens::normalize_line_endings;

use crate::output;

/// This is enough for any test file, and stops the reading of an endless one.
const MAX_MB: u64 = 256;

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    output::note_input(path);
    let read = || {
        let source: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut bytes = Vec::new();
        source.take((MAX_MB << 20) + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_MB << 20,
            "it is larger than {MAX_MB} MB"
        );
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The text of a settings file.
pub(crate) fn read_text(file: &Path) -> Result<String> {
    // Reading a pipe or a device could block for ever.
    let is_special = file.metadata().is_ok_and(|kind| !kind.is_file());
    ensure!(!is_special, "it is not a regular file");
    Ok(text::decode(&read(file)?))
}

/// Turns text that has a byte-order mark into plain UTF-8, and ends every line with LF. Other encodings
/// keep their bytes, and binary data, which has a NUL byte, is not changed at all.
pub(crate) fn normalize(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    }
    if !bytes.contains(&0) {
        normalize_line_endings(&mut bytes);
    }
    bytes
}

/// Whether a regular file has nothing to [`normalize`]. The file is never held in memory whole.
pub(crate) fn is_normalized(path: &Path) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    if Encoding::for_bom(reader.fill_buf()?).is_some() {
        return Ok(false);
    }
    loop {
        match reader.fill_buf()? {
            [] => return Ok(true),
            chunk if chunk.contains(&b'\r') => return Ok(false),
            chunk => {
                let length = chunk.len();
                reader.consume(length);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_normalized_and_binary_data_is_not() {
        let cases: [(&[u8], &[u8]); 5] = [
            (b"\xef\xbb\xbf1\r\n\r\n2\r\n", b"1\n\n2\n"),
            (b"1\r\r2", b"1\n\n2"),
            (b"\xff\xfe1\0\r\0\n\0", b"1\n"),
            (b"\xa1\xa2\r\n", b"\xa1\xa2\n"),
            (b"\x01\0\r\n", b"\x01\0\r\n"),
        ];
        for (saved, normalized) in cases {
            assert_eq!(normalize(saved.into()), normalized);
        }
    }
}
