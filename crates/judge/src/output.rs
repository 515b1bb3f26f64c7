//! Writes the files that the user asks for.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Fails now, not after a long run, if `path` cannot be written. An earlier report stays as it is.
pub(crate) fn require_writable(path: &Path) -> Result<()> {
    let attempt = || {
        if path.is_file() || path.is_dir() {
            File::options().append(true).open(path)?;
        } else if path != "-" && path.symlink_metadata().is_err() {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            File::create_new(path)?;
            fs::remove_file(path)?;
        }
        io::Result::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file, or standard output for `-`.
pub(crate) fn save(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let attempt = || {
        let sink: Box<dyn Write> = if path == "-" {
            Box::new(io::stdout())
        } else {
            Box::new(File::create(path)?)
        };
        let mut sink = BufWriter::new(sink);
        write(&mut sink)?;
        sink.flush()
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
