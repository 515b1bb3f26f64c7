//! The options that choose the prover's tables, and the messages while they are built.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use puzzle_lab::prove::{Library, Prover, TableEvent, TableSet};

use super::progress::note;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Size {
    /// 196 MB on disk for the 15-puzzle, and up to 2 GB for other boards
    Large,
    /// 3 MB for the 15-puzzle; proofs take some ten times as long
    Small,
}

#[derive(clap::Args)]
pub struct TableArgs {
    /// Which pattern databases to use
    #[arg(long, value_name = "SET", default_value = "large")]
    tables: Size,

    /// Where the tables are kept [default: puzzle-lab in your cache folder]
    #[arg(long, value_name = "FOLDER", env = "PUZZLE_LAB_CACHE")]
    cache: Option<PathBuf>,
}

impl TableArgs {
    pub fn set(&self) -> TableSet {
        match self.tables {
            Size::Large => TableSet::Large,
            Size::Small => TableSet::Small,
        }
    }

    fn folder(&self) -> Result<PathBuf> {
        (self.cache.clone())
            .or_else(|| Some(dirs::cache_dir()?.join("puzzle-lab")))
            .context("you have no cache folder: name one with --cache")
    }

    /// The prover for the 15-puzzle, after building its tables if need be.
    pub fn open(&self) -> Result<Prover> {
        self.open_all([Library::fifteen(self.set())])
    }

    /// A prover with the tables of `libraries`.
    pub fn open_all(&self, libraries: impl IntoIterator<Item = Library>) -> Result<Prover> {
        let folder = self.folder()?;
        let prover = Prover::empty(self.set(), Some(&folder));
        for library in libraries {
            self.prepare(&prover, library, &library.file(&folder))?;
        }
        Ok(prover)
    }

    fn prepare(&self, prover: &Prover, library: Library, file: &Path) -> Result<()> {
        let set = self.set();
        let file = file.display();
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed}")?;
        let bar = ProgressBar::hidden().with_style(style);
        let say = |message: String| bar.suspend(|| note(message));
        survive_file_size_limit();
        let prepared = prover.prepare(library, &|event| match event {
            TableEvent::Rejected(cause) => say(format!("cannot use {file}: {cause}")),
            TableEvent::Waiting => say(format!("waiting for another run to build {file}")),
            TableEvent::Building {
                bytes,
                memory,
                entries,
                ..
            } => {
                let [bytes, memory] = [bytes, memory].map(|size| size.div_ceil(1_000_000));
                say(format!(
                    "building the {set} tables: {bytes} MB in {file}, with {memory} MB of memory"
                ));
                bar.set_length(entries);
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            TableEvent::Found(entries) => bar.inc(entries),
            TableEvent::NotSaved(cause) => say(format!(
                "cannot save {file}: {cause}; the tables serve this run only (--cache moves them)"
            )),
            _ => {}
        });
        bar.finish_and_clear();
        prepared.map_err(|cause| {
            let what = match cause.kind() {
                ErrorKind::InvalidInput => "cannot use this cache (--cache names another)",
                _ if set == TableSet::Large => {
                    "cannot use the large tables (--tables small needs less memory)"
                }
                _ => "cannot use the small tables",
            };
            anyhow::Error::new(cause).context(what)
        })
    }

    /// Checks the cached tables, and changes nothing.
    pub fn verify(&self) -> Result<ExitCode> {
        let (set, folder) = (self.set(), self.folder()?);
        let file = set.file(&folder);
        match Prover::load(set, &folder) {
            Ok(_) => {
                writeln!(io::stdout(), "{}: every byte is sound", file.display())?;
                Ok(ExitCode::SUCCESS)
            }
            Err(cause) if cause.kind() == ErrorKind::InvalidData => {
                let file = file.display();
                note(format!("{file}: {cause}; the next proof rebuilds it"));
                Ok(ExitCode::FAILURE)
            }
            Err(cause) => Err(cause).context(format!("cannot read {}", file.display())),
        }
    }
}

/// Makes a write past `ulimit -f` fail as on a full disk, instead of ending the process.
fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no code of ours.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
