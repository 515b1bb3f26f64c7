//! The tables' file: made on first use, and checked whole every time that it is mapped.
//!
//! | Bytes  | Hold                                                                       |
//! |--------|----------------------------------------------------------------------------|
//! | 0..24  | `puzzle-lab fifteen table`                                                 |
//! | 24..32 | the version: 1 for the 15-puzzle, otherwise XXH3 of 1 and the patterns     |
//! | 32..40 | XXH3 of the XXH3s of each 2 MiB of what follows                            |
//! | 40..   | the patterns' databases                                                    |
//!
//! All numbers are little-endian.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::path::Path;

use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;
use twox_hash::XxHash3_64;

use super::build::Builder;
use super::library::Library;
use super::pattern::Pattern;
use crate::cpu;
use crate::prove::memory;

const MAGIC: &[u8; 24] = b"puzzle-lab fifteen table";
const VERSION: u64 = 1;
const VERSION_FIELD: Range<usize> = 24..32;
const CHECKSUM_FIELD: Range<usize> = 32..40;
const HEADER: usize = 40;

/// What [`Prover::open`](crate::fifteen::Prover::open) reports. There is nothing if the cache is sound.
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
    /// This many more entries have been found.
    Found(u64),
    /// The tables serve this process, but cannot be saved, for this reason.
    NotSaved(&'a io::Error),
}

/// The databases of a library, ready for look-ups.
pub struct Tables {
    pub library: Library,
    pub patterns: Vec<Pattern>,
    /// The image of the file.
    pub bytes: Mmap,
}

impl Tables {
    /// Maps the tables from `folder`, or else builds them and tries to leave them there.
    pub fn open(
        library: Library,
        folder: &Path,
        listen: &dyn Fn(TableEvent),
    ) -> io::Result<Tables> {
        let file = library.file(folder);
        match Tables::load(library, folder) {
            Err(error) if error.kind() != ErrorKind::OutOfMemory => {}
            loaded => return loaded,
        }
        let lock_file = file.with_extension("lock");
        require_regular(&file).and(require_regular(&lock_file))?;
        // Held to the end. The system releases it however the process ends.
        let lock = lock(folder, &lock_file, listen);
        match Tables::load(library, folder) {
            Ok(tables) => return Ok(tables),
            Err(error) if file.exists() => listen(TableEvent::Rejected(&error)),
            Err(_) => {}
        }
        if let Err(error) = &lock {
            listen(TableEvent::NotSaved(error));
        }
        let tables = Tables::build(library, listen)?;
        if lock.is_ok()
            && let Err(error) = save(&tables.bytes, &file)
        {
            listen(TableEvent::NotSaved(&error));
        }
        Ok(tables)
    }

    /// Maps the tables from `folder` and checks every byte.
    pub fn load(library: Library, folder: &Path) -> io::Result<Tables> {
        let path = library.file(folder);
        require_regular(&path)?;
        let file = File::open(path)?;
        let patterns = library.patterns(HEADER);
        // The system could page a file in and out, but look-ups from a disk would never finish.
        memory::require(length(&patterns))?;
        // SAFETY: we never write to a file that has this name: a new one is renamed over it.
        let bytes = unsafe { Mmap::map(&file)? };
        cpu::prefer_huge_pages(&bytes);
        match damage(&bytes, version(library, &patterns), length(&patterns)) {
            Some(damage) => Err(io::Error::new(ErrorKind::InvalidData, damage)),
            None => Ok(Tables {
                library,
                patterns,
                bytes,
            }),
        }
    }

    /// Builds the tables in memory.
    pub fn build(library: Library, listen: &dyn Fn(TableEvent)) -> io::Result<Tables> {
        let patterns = library.patterns(HEADER);
        let working_memory = patterns.iter().map(|it| Builder::memory(&it.index)).max();
        let memory = length(&patterns) + working_memory.unwrap_or(0);
        memory::require(memory)?;
        listen(TableEvent::Building {
            bytes: length(&patterns) as u64,
            memory: memory as u64,
            entries: patterns.iter().map(|it| it.index.entries()).sum(),
        });
        let mut bytes = MmapMut::map_anon(length(&patterns))?;
        cpu::prefer_huge_pages(&bytes);
        for same_size in patterns.chunk_by(|a, b| a.index.tiles == b.index.tiles) {
            let builder = Builder::new(&same_size[0].index);
            for pattern in same_size {
                let found = |count| listen(TableEvent::Found(count));
                builder.build(pattern.goal, &mut bytes[pattern.bytes.clone()], found);
            }
        }
        let checksum = checksum(&bytes);
        bytes[..MAGIC.len()].copy_from_slice(MAGIC);
        bytes[VERSION_FIELD].copy_from_slice(&version(library, &patterns));
        bytes[CHECKSUM_FIELD].copy_from_slice(&checksum);
        Ok(Tables {
            library,
            patterns,
            bytes: bytes.make_read_only()?,
        })
    }
}

fn length(patterns: &[Pattern]) -> usize {
    patterns.last().map_or(HEADER, |it| it.bytes.end)
}

/// Patterns that are computed count as part of the version, so that a file can never be read with
/// others than it was built for.
fn version(library: Library, patterns: &[Pattern]) -> [u8; 8] {
    if library.is_fifteen() {
        return VERSION.to_le_bytes();
    }
    let shape = [library.grid.width, library.grid.height].map(|side| side as u32);
    let goals = patterns
        .iter()
        .flat_map(|it| [it.goal.occupied, it.goal.region]);
    let words = shape.into_iter().chain(goals).flat_map(u32::to_le_bytes);
    let bytes: Vec<u8> = VERSION.to_le_bytes().into_iter().chain(words).collect();
    XxHash3_64::oneshot(&bytes).to_le_bytes()
}

fn damage(bytes: &[u8], version: [u8; 8], length: usize) -> Option<String> {
    Some(if bytes.len() >= HEADER && !bytes.starts_with(MAGIC) {
        "it is not a file of tables".into()
    } else if bytes.len() >= HEADER && bytes[VERSION_FIELD] != version {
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
