//! Digests of the working tree's files, which decide what may be reused from an earlier comparison.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::revision::working_files;

const RECORD: &str = "sources.json";

#[derive(Hash)]
pub(super) struct Snapshot {
    checkout: PathBuf,
    digests: BTreeMap<String, u64>,
}

impl Snapshot {
    pub fn take(checkout: &Path) -> Result<Self> {
        let with_digest = |name: String| {
            let path = Some(checkout.join(&name)).filter(|path| path.is_file())?;
            Some((name, digest(fs::read(path).ok()?)))
        };
        let files = working_files(checkout)?.into_iter();
        Ok(Self {
            checkout: checkout.into(),
            digests: files.filter_map(with_digest).collect(),
        })
    }

    /// Runs `build`, which keeps its results in `folder`. That is emptied first unless Cargo is sure
    /// to notice every change since the last build there. Cargo goes by dates, so it would miss a
    /// file that was restored with an old date, or that belongs to another checkout.
    pub fn build_in<T>(&self, folder: &Path, build: impl FnOnce() -> Result<T>) -> Result<T> {
        let record = folder.join(RECORD);
        if folder.exists() && self.changes_are_dated(&record) != Some(true) {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
        // The first record covers an interrupted build, and the second is newer than all that was built.
        let save = || anyhow::Ok(fs::write(&record, serde_json::to_vec(&self.digests)?)?);
        save()?;
        let built = build();
        save().and(built)
    }

    /// Whether every file that differs from the `record` is newer than the record.
    fn changes_are_dated(&self, record: &Path) -> Option<bool> {
        let date = |file: &Path| file.metadata().and_then(|it| it.modified()).ok();
        let old: BTreeMap<String, u64> = serde_json::from_slice(&fs::read(record).ok()?).ok()?;
        let mut changed = (self.digests.iter()).filter(|(name, it)| old.get(*name) != Some(it));
        Some(changed.all(|(name, _)| date(&self.checkout.join(name)) > date(record)))
    }
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
