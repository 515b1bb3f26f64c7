//! The results, for people and for machines.

mod explain;
mod junit;
mod outcome;
mod points;
mod table;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::run::CaseReport;

pub(crate) use explain::explain;
pub(crate) use judge_rules::text::one_line;
pub(crate) use junit::write_junit;
pub(crate) use outcome::Outcome;
pub(crate) use points::{Points, rounded};
pub(crate) use table::Table;

const JSON_VERSION: u32 = 1;

pub(crate) fn write_json(
    to: &mut dyn Write,
    cases: &[CaseReport],
    points: &[Points],
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        version: u32,
        cases: &'a [CaseReport],
        #[serde(flatten)]
        points: serde_json::Value,
    }
    let (version, points) = (JSON_VERSION, points::to_json(points));
    serde_json::to_writer_pretty(
        &mut *to,
        &Report {
            version,
            cases,
            points,
        },
    )?;
    writeln!(to)
}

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
