//! Reads and writes test files, and undoes what an editor or Windows did to them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use judge_rules::words::end_lines_alike;

use crate::text;

/// Enough for any test file, and an end to one that has none.
const LARGEST_MB: u64 = 256;
const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let source: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut bytes = Vec::new();
        source
            .take((LARGEST_MB << 20) + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= LARGEST_MB << 20,
            "it is larger than {LARGEST_MB} MB"
        );
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a case, and never over a file that holds something else.
pub(crate) fn write_new(path: &Path, case: &[u8]) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(path)?.write_all(case)
    };
    match fs::read(path) {
        Ok(held) if held == case => Ok(()),
        Ok(_) => bail!("{} exists, and holds another case", path.display()),
        Err(_) => write().with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Text without a BOM and with `\n` line endings, UTF-16 as UTF-8. Binary data stays as it is.
pub(crate) fn tidy(bytes: Vec<u8>) -> Vec<u8> {
    if is_utf16(&bytes) {
        return text::decode(&bytes).into_bytes();
    }
    if bytes.contains(&0) {
        return bytes;
    }
    let mut bytes = bytes;
    if bytes.starts_with(UTF8_BOM) {
        bytes.drain(..UTF8_BOM.len());
    }
    end_lines_alike(&mut bytes);
    bytes
}

/// Whether a regular file can be used as it stands. It is never held in memory whole.
pub(crate) fn is_tidy(path: &Path) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let start = reader.fill_buf()?;
    if is_utf16(start) || start.starts_with(UTF8_BOM) {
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

fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_tidied_and_binary_data_is_not() {
        let cases: [(&[u8], &[u8]); 5] = [
            (b"\xef\xbb\xbf1\r\n\r\n2\r\n", b"1\n\n2\n"),
            (b"1\r\r2", b"1\n\n2"),
            (b"\xff\xfe1\0\r\0\n\0", b"1\n"),
            (b"\xa1\xa2\r\n", b"\xa1\xa2\n"),
            (b"\x01\0\r\n", b"\x01\0\r\n"),
        ];
        for (saved, tidied) in cases {
            assert_eq!(tidy(saved.into()), tidied);
        }
    }
}
