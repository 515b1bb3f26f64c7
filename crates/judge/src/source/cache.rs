//! Stores builds under a key that covers everything which decides them (see `compile`).
//!
//! A build is moved into place whole and is never changed, so several judges can share the cache.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use super::folders::user_folder;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Changes when a file is written or replaced. It serves for files that are too large to read.
pub(super) fn stamp(file: &Path) -> u64 {
    let metadata = file.metadata().ok();
    digest(metadata.map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec())))
}

fn folder_for(key: u64) -> Option<PathBuf> {
    Some(user_folder("XDG_CACHE_HOME", ".cache")?.join(format!("builds/{key:016x}")))
}

/// The folder of the build with this key, if there is one.
pub(super) fn find(key: u64) -> Option<PathBuf> {
    let folder = folder_for(key)?;
    let _any_file = folder.read_dir().ok()?.next()?;
    let _ = File::open(&folder).and_then(|it| it.set_modified(SystemTime::now()));
    Some(folder)
}

/// Copies a build into the cache. Returns its new folder, or `None` if the cache cannot be written.
pub(super) fn store(key: u64, build: &Path) -> Option<PathBuf> {
    let folder = folder_for(key)?;
    let all = folder.parent()?;
    fs::create_dir_all(all).ok()?;
    remove_unused(all);
    let draft = tempfile::tempdir_in(all).ok()?;
    // Another process copies: a file that this one has open for writing could not be run.
    let mut copy = Command::new("cp");
    copy.arg("-Rp").arg(build.join(".")).arg(draft.path());
    copy.output().ok().filter(|copy| copy.status.success())?;
    let _ = fs::rename(draft.path(), &folder);
    find(key)
}

fn remove_unused(all: &Path) {
    for entry in all.read_dir().into_iter().flatten().flatten() {
        let last_use = entry.metadata().and_then(|it| it.modified());
        if last_use.is_ok_and(|it| it.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
