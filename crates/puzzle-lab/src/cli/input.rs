//! Opens the files that the commands read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use puzzle_core::text::InputError;

/// What `parse` makes of `file`, or of standard input if there is none or it is `-`.
///
/// `parse` gets UTF-8, even if a byte-order mark says that the file is UTF-16.
pub fn read<T>(
    file: Option<&Path>,
    parse: impl FnOnce(&mut dyn Read) -> Result<T, InputError>,
) -> Result<T> {
    let decode = |input: &mut dyn Read| Ok(parse(&mut DecodeReaderBytes::new(input))?);
    match file.filter(|&file| file != "-") {
        None => decode(&mut io::stdin()),
        Some(path) => (File::open(path).context("cannot open"))
            .and_then(|mut file| decode(&mut file))
            .with_context(|| path.display().to_string()),
    }
}
