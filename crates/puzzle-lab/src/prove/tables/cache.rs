//! The tables' file: made on first use, and checked whole every time that it is mapped.
//!
//! | Bytes  | Hold                                                                   |
//! |--------|------------------------------------------------------------------------|
//! | 0..24  | `puzzle-lab fifteen table`                                             |
//! | 24..32 | the format's version, little-endian                                    |
//! | 32..40 | XXH3 of the XXH3s of each 2 MiB of what follows, all little-endian     |
//! | 40..   | the patterns' tables                                                     |

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;
use twox_hash::XxHash3_64;

use super::pattern::Pattern;
use super::{Layout, TableSet, Tables, build};
use crate::cpu;

const MAGIC: &[u8; 24] = b"puzzle-lab fifteen table";
const VERSION: u64 = 1;
const VERSION_FIELD: Range<usize> = 24..32;
const CHECKSUM_FIELD: Range<usize> = 32..40;
const HEADER: usize = 40;

/// An event during [`Prover::open`](crate::prove::Prover::open). A valid cache causes none.
#[derive(Debug)]
#[non_exhaustive]
pub enum TableEvent<'a> {
    /// The file is there but cannot be used, for this reason.
    Rejected(&'a io::Error),
    /// Another process is building the same tables.
    Waiting,
    /// Building starts.
    #[non_exhaustive]
    Building {
        /// The size of the file.
        bytes: u64,
        /// About how much memory building takes.
        memory: u64,
        /// The number of entries to find.
        entries: u64,
    },
    /// This many more entries have been computed.
    Found(u64),
    /// The tables are in memory, but cannot be saved, for this reason.
    NotSaved(&'a io::Error),
}

impl TableSet {
    /// Its file in the cache folder `folder`.
    pub fn file(self, folder: &Path) -> PathBuf {
        folder.join(format!("fifteen-{self}.tables"))
    }
}

/// Maps the tables from `folder`, or else builds them and tries to leave them there.
pub fn open(set: TableSet, folder: &Path, listen: &dyn Fn(TableEvent)) -> io::Result<Tables> {
    if let Ok(tables) = load(set, folder) {
        return Ok(tables);
    }
    let file = set.file(folder);
    let lock_file = file.with_extension("lock");
    require_regular(&file).and(require_regular(&lock_file))?;
    // The lock is held until we return. The system releases it however the process ends.
    let lock = lock(folder, &lock_file, listen);
    match load(set, folder) {
        Ok(tables) => return Ok(tables),
        Err(error) if file.exists() => listen(TableEvent::Rejected(&error)),
        Err(_) => {}
    }
    if let Err(error) = &lock {
        listen(TableEvent::NotSaved(error));
    }
    let tables = build(set, listen)?;
    if lock.is_ok()
        && let Err(error) = save(&tables.bytes, &file)
    {
        listen(TableEvent::NotSaved(&error));
    }
    Ok(tables)
}

/// Opening a named pipe would wait for ever, and what is not ours must not be replaced.
fn require_regular(path: &Path) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        let cause = format!("{} is no regular file", path.display());
        return Err(io::Error::new(ErrorKind::InvalidInput, cause));
    }
    Ok(())
}

fn lock(folder: &Path, path: &Path, listen: &dyn Fn(TableEvent)) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::options().create(true).append(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            listen(TableEvent::Waiting);
            file.lock()?;
        }
        // Where the file system has no locks, two runs at worst do the same work.
        Ok(()) | Err(TryLockError::Error(_)) => {}
    }
    Ok(file)
}

/// Maps the tables from `folder` and checks every byte.
pub fn load(set: TableSet, folder: &Path) -> io::Result<Tables> {
    let path = set.file(folder);
    require_regular(&path)?;
    let file = File::open(path)?;
    // SAFETY: we never write to a file that has this name: a new one is renamed over it.
    let bytes = unsafe { Mmap::map(&file)? };
    cpu::prefer_huge_pages(&bytes);
    let layout = Layout::new(set, HEADER);
    match damage(&bytes, layout.end()) {
        Some(damage) => Err(io::Error::new(ErrorKind::InvalidData, damage)),
        None => Ok(Tables { layout, bytes }),
    }
}

fn damage(bytes: &[u8], length: usize) -> Option<String> {
    Some(if bytes.len() >= HEADER && !bytes.starts_with(MAGIC) {
        "it is not a file of tables".into()
    } else if bytes.len() >= HEADER && bytes[VERSION_FIELD] != VERSION.to_le_bytes() {
        "it is of another version".into()
    } else if bytes.len() != length {
        format!("it has {} bytes instead of {length}", bytes.len())
    } else if bytes[CHECKSUM_FIELD] != checksum(bytes) {
        "its contents do not match its checksum".into()
    } else {
        return None;
    })
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let hash = |bytes: &[u8]| XxHash3_64::oneshot(bytes).to_le_bytes();
    let hashes: Vec<[u8; 8]> = bytes[HEADER..].par_chunks(2 << 20).map(hash).collect();
    hash(hashes.as_flattened())
}

/// Builds the tables in memory, as the image of their file.
pub fn build(set: TableSet, listen: &dyn Fn(TableEvent)) -> io::Result<Tables> {
    let layout = Layout::new(set, HEADER);
    listen(TableEvent::Building {
        bytes: layout.end() as u64,
        memory: layout.end() as u64 * (1 + build::WORKING_COPIES),
        entries: layout.patterns.iter().map(Pattern::entries).sum(),
    });
    let mut bytes = MmapMut::map_anon(layout.end())?;
    cpu::prefer_huge_pages(&bytes);
    for pattern in &layout.patterns {
        let found = |count| listen(TableEvent::Found(count));
        build::build(pattern, &mut bytes[pattern.bytes()], found);
    }
    let checksum = checksum(&bytes);
    bytes[..MAGIC.len()].copy_from_slice(MAGIC);
    bytes[VERSION_FIELD].copy_from_slice(&VERSION.to_le_bytes());
    bytes[CHECKSUM_FIELD].copy_from_slice(&checksum);
    let bytes = bytes.make_read_only()?;
    Ok(Tables { layout, bytes })
}

/// There is no `fsync`: a file that a power cut leaves half written fails its checksum.
fn save(bytes: &[u8], file: &Path) -> io::Result<()> {
    let partial = file.with_extension("partial");
    // One may be left from a run that was interrupted just here.
    let _ = fs::remove_file(&partial);
    let saved = File::create_new(&partial)
        .and_then(|mut output| output.write_all(bytes))
        .and_then(|()| fs::rename(&partial, file));
    if saved.is_err() {
        let _ = fs::remove_file(&partial);
    }
    saved
}
