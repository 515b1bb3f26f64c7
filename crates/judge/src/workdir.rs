//! Private working folders, so that runs share no scratch file and overwrite none of the user's.
//!
//! A private folder imitates the real one, so that `./a.out` and `python3 ../sol.py` still work. It has
//! copies of the small files and small subfolders and of the small files one folder up, and links to
//! everything else. The cases that lie directly in the real folder are left out.
//!
//! A folder is used for one run after another. Inotify reports what a run has changed, and only that
//! is undone, so a run costs the same however many files there are.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use itertools::Itertools;
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::io::Errno;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::{backup, output};

/// Files are copied up to this total, the smallest first.
const MAX_COPIED_BYTES: u64 = 32 << 20;
/// A subfolder is imitated too if it has at most this many entries, until all of them have the total.
const MAX_SUBFOLDER_ENTRIES: usize = 64;
const MAX_TOTAL_SUBFOLDER_ENTRIES: usize = 512;

/// The files one folder up, such as `../output.txt`, are copied up to this size each.
const MAX_BYTES_ONE_UP: u64 = 256 << 10;

/// The idle folders of one kind of program. Kinds that take turns would evict each other's.
pub(crate) struct Pool(Mutex<Vec<Workdir>>);

impl Pool {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Calls `work` with a private imitation of the folder `real`, in which no earlier run has left a trace.
    pub fn with_private<T>(&self, real: &Path, work: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let idle = || self.0.lock().expect("no holder panics");
        let reused = {
            let mut idle = idle();
            // An imitation of another folder is taken and dropped, so there are never more than there are jobs.
            let index = idle.iter().position(|it| it.real == real).unwrap_or(0);
            (!idle.is_empty()).then(|| idle.swap_remove(index))
        };
        let workdir = match reused.filter(|it| it.real == real && it.reset().is_some()) {
            Some(workdir) => workdir,
            None => Workdir::new(real).context("cannot make a private working folder")?,
        };
        let result = work(&workdir.path);
        idle().push(workdir);
        result
    }
}

struct Workdir {
    real: PathBuf,
    path: PathBuf,
    /// This stands for `/`.
    root: TempDir,
    /// What stands for each real path.
    entries: HashMap<PathBuf, Kind>,
    /// Without it, the folder is made anew for each run.
    watcher: Option<Watcher>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Folder,
    Copy,
    Link,
}

impl Workdir {
    fn new(real: &Path) -> io::Result<Self> {
        let folder = real.canonicalize()?;
        let mut workdir = Self {
            real: real.into(),
            path: PathBuf::new(),
            entries: plan(&folder),
            root: judge_runner::scratch_folder()?,
            watcher: None,
        };
        workdir.path = workdir.imitation_of(&folder);
        for (entry, kind) in workdir
            .entries
            .iter()
            .sorted_by_key(|(path, _)| path.as_os_str().len())
        {
            workdir.create(entry, *kind)?;
        }
        workdir.watcher = Watcher::new(&workdir);
        Ok(workdir)
    }

    fn imitation_of(&self, real: &Path) -> PathBuf {
        self.root
            .path()
            .join(real.strip_prefix("/").unwrap_or(real))
    }

    fn create(&self, real: &Path, kind: Kind) -> io::Result<()> {
        let path = self.imitation_of(real);
        match (kind, (kind == Kind::Copy).then(|| File::open(real))) {
            (Kind::Folder, _) => fs::create_dir_all(path),
            (_, Some(Ok(original))) => {
                let mut copy = File::create_new(path)?;
                let metadata = original.metadata()?;
                // The file may be a log that is still growing.
                io::copy(&mut original.take(metadata.len()), &mut copy)?;
                copy.set_permissions(metadata.permissions())?;
                // Build tools and interpreters go by dates.
                copy.set_modified(metadata.modified()?)
            }
            _ => symlink(real, path),
        }
    }

    /// Undoes the last run's changes. `None` means that the folder has to be made anew.
    fn reset(&self) -> Option<()> {
        let watcher = self.watcher.as_ref()?;
        for real in watcher.changes()? {
            let (path, kind) = (self.imitation_of(&real), self.entries.get(&real).copied());
            match path.symlink_metadata() {
                _ if kind == Some(Kind::Folder) => return None,
                Ok(found) if found.is_dir() => fs::remove_dir_all(path).ok()?,
                Ok(_) => fs::remove_file(path).ok()?,
                Err(_) => {}
            }
            kind.map_or(Ok(()), |kind| self.create(&real, kind)).ok()?;
        }
        // The rest are the changes that were just made here.
        watcher.changes().map(drop)
    }
}

/// Decides what stands for each path in and above `folder`.
fn plan(folder: &Path) -> HashMap<PathBuf, Kind> {
    let above = folder.ancestors().skip(1).flat_map(entries_of);
    let mut plan: HashMap<_, _> = above.map(|path| (path, Kind::Link)).collect();
    plan.extend(folder.ancestors().map(|path| (path.into(), Kind::Folder)));

    let cases = backup::protected_files();
    let (mut files, mut entries_left) = (Vec::new(), MAX_TOTAL_SUBFOLDER_ENTRIES);
    let is_case = |path: &Path| output::file_id(path).is_some_and(|id| cases.contains(&id));
    for path in entries_of(folder).filter(|path| !is_case(path)).sorted() {
        let Some(tree) = small_tree(&path, MAX_SUBFOLDER_ENTRIES.min(entries_left)) else {
            files.push(path);
            continue;
        };
        entries_left -= tree.len();
        for entry in tree {
            match entry.file_type().is_dir() {
                true => plan.extend([(entry.into_path(), Kind::Folder)]),
                false => files.push(entry.into_path()),
            }
        }
    }

    // That folder may be the home folder, whose hidden files are not to be spread around.
    let one_up = folder.parent().into_iter().flat_map(entries_of);
    let is_small = |path: &PathBuf| {
        let is_hidden = path
            .file_name()
            .is_some_and(|it| it.as_bytes().starts_with(b"."));
        !is_hidden
            && path
                .metadata()
                .is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES_ONE_UP)
    };
    let one_up = one_up.filter(|path| is_small(path) && !is_case(path));
    files.extend(one_up.sorted().take(MAX_SUBFOLDER_ENTRIES));

    let size_if_copied = |path: &Path| {
        let file = path.metadata().ok().filter(|it| it.is_file())?;
        // An executable may look for files beside itself, and cannot be run while a copy is being written.
        let is_executable = file.mode() & 0o111 != 0 && output::is_executable(path);
        // An interpreter looks for modules beside the file that a linked script leads to.
        let is_linked_script = path.is_symlink() && output::is_input(path);
        (!is_executable && !is_linked_script && !is_case(path)).then_some(file.len())
    };
    let mut total = 0;
    for (size, path) in files
        .into_iter()
        .map(|path| (size_if_copied(&path), path))
        .sorted()
    {
        total += size.unwrap_or(0);
        let is_copied = size.is_some() && total <= MAX_COPIED_BYTES;
        plan.insert(path, if is_copied { Kind::Copy } else { Kind::Link });
    }
    plan
}

fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// `path` and all that is below it, if it is a real folder and those are at most `max` entries.
fn small_tree(path: &Path, max: usize) -> Option<Vec<DirEntry>> {
    path.symlink_metadata().ok().filter(|it| it.is_dir())?;
    let tree = WalkDir::new(path)
        .into_iter()
        .flatten()
        .take(max + 1)
        .collect_vec();
    (1..=max).contains(&tree.len()).then_some(tree)
}

struct Watcher {
    inotify: OwnedFd,
    /// The real folder for each watch.
    folders: HashMap<i32, PathBuf>,
}

impl Watcher {
    fn new(workdir: &Workdir) -> Option<Self> {
        let events = WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MOVE
            | WatchFlags::MODIFY
            | WatchFlags::CLOSE_WRITE
            | WatchFlags::ATTRIB;
        let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let mut folders = HashMap::new();
        for (real, _) in workdir
            .entries
            .iter()
            .filter(|(_, kind)| **kind == Kind::Folder)
        {
            let watch = inotify::add_watch(&inotify, workdir.imitation_of(real), events).ok()?;
            folders.insert(watch, real.clone());
        }
        Some(Self { inotify, folders })
    }

    /// The real paths whose imitations have changed since the last call, or `None` if that is unknown.
    fn changes(&self) -> Option<Vec<PathBuf>> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.inotify, &mut buffer);
        let mut changes = Vec::new();
        loop {
            let event = match events.next() {
                Err(Errno::AGAIN) => return Some(changes.into_iter().unique().collect()),
                event => event.ok()?,
            };
            // An overflow of the queue has neither a watch nor a name.
            let name = OsStr::from_bytes(event.file_name()?.to_bytes());
            changes.push(self.folders.get(&event.wd())?.join(name));
        }
    }
}
