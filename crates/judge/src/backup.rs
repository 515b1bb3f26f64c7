//! Keeps the original contents of the cases, and puts back any file that a solution changes.
//!
//! A private working folder keeps most solutions away from the cases, but any solution can reach them
//! by a path or through `/dev/stdin`. Small files are copied at the start. A large file is copied only
//! when that becomes necessary: the judge holds a read lease on it (see fcntl(2)), so the kernel makes a
//! writer wait and sends the judge `SIGIO` first. An open file also survives being deleted.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, FileTimes, Metadata, Permissions};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};
use std::{env, mem, thread};

use anyhow::{Context, Result};
use signal_hook::consts::SIGIO;
use signal_hook::iterator::Signals;
use tempfile::SpooledTempFile;

use crate::output::{self, FileId};
use crate::warning::warn;

/// The copies move from memory to a temporary file when they exceed this size.
const MEMORY_BYTES: usize = 32 << 20;
const MIN_LEASED_BYTES: u64 = 128 << 10;
/// Each lease takes a file descriptor, of which a process usually has 1,024.
const MAX_LEASES: usize = 400;
/// Two writes within this time may leave the same date.
const CLOCK_TICK: Duration = Duration::from_millis(20);

static BACKUP: LazyLock<Mutex<Backup>> = LazyLock::new(|| {
    Mutex::new(Backup {
        files: BTreeMap::new(),
        copies: SpooledTempFile::new(MEMORY_BYTES),
        leases: 0,
        working_folder: env::current_dir().unwrap_or_default(),
    })
});

struct Backup {
    files: BTreeMap<PathBuf, Original>,
    /// The contents of the files, one after another.
    copies: SpooledTempFile,
    leases: usize,
    /// The folder that relative paths start from.
    working_folder: PathBuf,
}

struct Original {
    /// Where the path leads, if it is a link.
    target: Option<PathBuf>,
    id: FileId,
    /// Whether it is removed anyway when the judge ends, as an unpacked zip is.
    is_temporary: bool,
    length: u64,
    permissions: Permissions,
    modified: SystemTime,
    /// While the file has this version, it is unchanged.
    version: Option<Version>,
    /// The open file, until it is copied.
    lease: Option<File>,
    /// Where its copy starts.
    offset: u64,
    /// Where the changed file was last put aside.
    put_aside: Option<PathBuf>,
    has_warned: bool,
}

/// An inode, a length, and the dates of the last write and of the last change of any kind.
type Version = (u64, u64, [i64; 4]);

fn backup() -> MutexGuard<'static, Backup> {
    BACKUP.lock().expect("no holder panics")
}

/// Takes the present contents of `path` as its original. A file that cannot be read is left to its case,
/// which will be `JE`.
pub(crate) fn protect(path: &Path) -> Result<()> {
    let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
        return Ok(());
    };
    let is_temporary = judge_runner::is_scratch(path);
    let mut backup = backup();
    let metadata = file.metadata()?;
    let is_leased =
        metadata.len() >= MIN_LEASED_BYTES && backup.leases < MAX_LEASES && take_lease(&file);
    backup.leases += usize::from(is_leased);
    let mut original = Original {
        target: Some(output::follow_links(path)).filter(|target| target != path),
        id: (metadata.dev(), metadata.ino()),
        is_temporary,
        length: metadata.len(),
        permissions: metadata.permissions(),
        modified: metadata.modified()?,
        version: version(&metadata),
        lease: Some(file),
        offset: 0,
        put_aside: None,
        has_warned: false,
    };
    if !is_leased {
        let copy = original.copy_to(&mut backup.copies);
        copy.with_context(|| format!("cannot back up {}", path.display()))?;
    }
    backup.files.insert(path.into(), original);
    Ok(())
}

/// Takes what the judge itself has written to `path` as the original, also for the links that lead there.
pub(crate) fn protect_anew(path: &Path) -> Result<()> {
    let id = output::file_id(path);
    let leads_there = |it: &Original| {
        it.target
            .as_deref()
            .is_some_and(|to| output::file_id(to) == id)
    };
    let links: Vec<_> = (backup().files.iter())
        .filter(|(_, it)| leads_there(it))
        .map(|(link, _)| link.clone())
        .collect();
    links.iter().try_for_each(|link| protect(link))?;
    protect(path)
}

pub(crate) fn protected_files() -> HashSet<FileId> {
    backup().files.values().map(|it| it.id).collect()
}

/// Puts `path` back as it was, if it is protected and has changed.
pub(crate) fn restore(path: &Path) -> Result<()> {
    let Backup { files, copies, .. } = &mut *backup();
    (files.get_mut(path)).map_or(Ok(()), |original| original.restore(path, copies))
}

/// Puts back every lasting file that has changed, even if the working folder was removed with it, and
/// returns the first error.
pub(crate) fn restore_all() -> Result<()> {
    let mut backup = backup();
    if env::current_dir().is_err() && !backup.files.is_empty() {
        let folder = &backup.working_folder;
        let _ = fs::create_dir_all(folder).and_then(|()| env::set_current_dir(folder));
    }
    let Backup { files, copies, .. } = &mut *backup;
    let lasting = files.iter_mut().filter(|(_, it)| !it.is_temporary);
    let results = lasting.map(|(path, it)| it.restore(path, copies));
    results.fold(Ok(()), Result::and)
}

impl Original {
    /// Copies the file if that is still to be done. Closing it ends the lease.
    fn copy_to(&mut self, copies: &mut SpooledTempFile) -> io::Result<()> {
        if let Some(mut file) = self.lease.as_ref() {
            self.offset = copies.seek(SeekFrom::End(0))?;
            file.rewind()?;
            self.length = io::copy(&mut file.take(self.length), copies)?;
            self.lease = None;
        }
        Ok(())
    }

    fn restore(&mut self, path: &Path, copies: &mut SpooledTempFile) -> Result<()> {
        let present = || path.metadata().ok().as_ref().and_then(version);
        if self.version.is_some() && present() == self.version {
            return Ok(());
        }
        let rewrite = self.rewrite(path, copies);
        rewrite
            .with_context(|| format!("{} has changed, and cannot be restored", path.display()))?;
        self.version = present();
        self.id = output::file_id(path).unwrap_or(self.id);
        Ok(())
    }

    fn rewrite(&mut self, path: &Path, copies: &mut SpooledTempFile) -> io::Result<()> {
        self.copy_to(copies)?;
        let mut contents = vec![0; self.length as usize];
        copies.seek(SeekFrom::Start(self.offset))?;
        copies.read_exact(&mut contents)?;
        let is_same =
            |it: Metadata| it.len() == self.length && it.permissions() == self.permissions;
        if path.metadata().is_ok_and(is_same) && fs::read(path)? == contents {
            return Ok(());
        }
        self.put_aside(path);
        let file = self.target.as_deref().unwrap_or(path);
        let _ = fs::remove_dir(file);
        output::replace(file, |to| to.write_all(&contents))?;
        File::open(file)?.set_times(FileTimes::new().set_modified(self.modified))?;
        fs::set_permissions(file, self.permissions.clone())?;
        if output::file_id(path) != output::file_id(file) {
            let _ = fs::remove_file(path);
            fs::create_dir_all(output::folder_of(path))?;
            symlink(file.canonicalize()?, path)?;
        }
        Ok(())
    }

    /// Keeps the changed file, since it may be the user's own edit, and warns once.
    fn put_aside(&mut self, path: &Path) {
        if path.is_file() && self.put_aside.is_none() {
            let file = tempfile::Builder::new().prefix("judge-changed-").tempfile();
            self.put_aside = file.ok().and_then(|file| Some(file.keep().ok()?.1));
        }
        let place = self.put_aside.as_ref();
        let place = place.filter(|place| path.is_file() && fs::copy(path, place).is_ok());
        if !mem::replace(&mut self.has_warned, true) {
            let rest = place.map(|it| format!("; the changed file is {}", it.display()));
            let (path, rest) = (path.display(), rest.unwrap_or_default());
            warn(format!(
                "{path} changed while a solution ran, and is restored{rest}"
            ));
        }
    }
}

/// `None` if the file was written so recently that the next write might not change its date.
fn version(file: &Metadata) -> Option<Version> {
    let age = file.modified().ok()?.elapsed();
    let dates = [
        file.mtime(),
        file.mtime_nsec(),
        file.ctime(),
        file.ctime_nsec(),
    ];
    (!age.is_ok_and(|age| age < CLOCK_TICK)).then_some((file.ino(), file.len(), dates))
}

/// This fails for another user's file, and on some network file systems.
fn take_lease(file: &File) -> bool {
    static IS_LISTENING: LazyLock<bool> = LazyLock::new(|| {
        let listen = |mut signals: Signals| signals.forever().for_each(|_| copy_endangered_files());
        let thread =
            Signals::new([SIGIO]).and_then(|it| thread::Builder::new().spawn(move || listen(it)));
        thread.is_ok()
    });
    // SAFETY: the descriptor is open, and the call takes no pointers.
    *IS_LISTENING && unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK) } == 0
}

/// Copies each leased file that some process is waiting to write.
fn copy_endangered_files() {
    // SAFETY: the descriptor is open, and the call takes no pointers.
    let is_held =
        |file: &File| unsafe { libc::fcntl(file.as_raw_fd(), libc::F_GETLEASE) } == libc::F_RDLCK;
    let Backup { files, copies, .. } = &mut *backup();
    for (path, original) in files {
        if original.lease.as_ref().is_some_and(|file| !is_held(file))
            && let Err(error) = original.copy_to(copies)
        {
            warn(format!("cannot back up {}: {error}", path.display()));
        }
    }
}
