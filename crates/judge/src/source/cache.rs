//! Keeps builds, so that none is made twice and none is used after anything that it read has changed.
//!
//! `KEY/inputs` lists the files that the last build read, and `KEY/STATE/` is the build for one state of
//! those files. A build is moved into place whole and never changed, so judges can share the cache.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use itertools::Itertools;

use super::folders::{persistent_temp_dir, user_folder};

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Changes when the file does. The system's files are many and large, so their dates stand for them.
pub(crate) fn stamp(file: &Path) -> u64 {
    match file.starts_with("/usr") {
        true => date_stamp(file),
        false => digest(fs::read(file).ok()),
    }
}

pub(super) fn date_stamp(file: &Path) -> u64 {
    let facts = file.metadata().ok();
    digest(facts.map(|facts| (facts.len(), facts.modified().ok())))
}

/// The cache's folder for one key.
pub(crate) struct Entry(Option<PathBuf>);

impl Entry {
    /// Where the user has no cache that can be written, this keeps nothing.
    pub fn new(key: u64) -> Self {
        let all = user_folder("XDG_CACHE_HOME", ".cache").map(|own| own.join("builds"));
        let folder = all.map(|all| all.join(format!("{key:016x}")));
        Self(folder.filter(|folder| {
            fs::create_dir_all(folder).is_ok() && File::create(folder.join("used")).is_ok()
        }))
    }

    pub fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.as_ref()?.join(name)).ok()
    }

    pub fn write(&self, name: &str, text: &str) -> Option<()> {
        let folder = self.0.as_ref()?;
        let draft = tempfile::NamedTempFile::new_in(folder).ok()?;
        fs::write(&draft, text).ok()?;
        draft.persist(folder.join(name)).ok().map(drop)
    }

    /// The folder of the build, which `make` fills unless it is kept. `make` tells the files that it read,
    /// if it knows them; they are found from `places[0]`, and a file of the same name elsewhere in
    /// `places` might be read in their stead.
    pub(super) fn build(
        &self,
        places: &[PathBuf],
        make: impl FnOnce(&Path) -> Result<Option<Vec<String>>>,
    ) -> Result<PathBuf> {
        let kept_at = |inputs: &str| {
            let name = format!("{:016x}", state(places, inputs));
            Some(self.0.as_ref()?.join(name))
        };
        let kept = self.read("inputs").and_then(|inputs| kept_at(&inputs));
        if let Some(kept) = kept.filter(|kept| kept.is_dir()) {
            return Ok(kept);
        }
        self.forget_old();
        let (start, folder) = (SystemTime::now(), persistent_temp_dir()?);
        let Some(inputs) = make(&folder)? else {
            return Ok(folder);
        };
        let was_edited_meanwhile = |name: &String| {
            let date = places[0].join(name).metadata().and_then(|it| it.modified());
            date.map_or(true, |date| (start..SystemTime::now()).contains(&date))
        };
        let keep = || {
            let list = inputs.join("\n");
            let kept = kept_at(&list).filter(|_| !inputs.iter().any(was_edited_meanwhile))?;
            let draft = tempfile::tempdir_in(kept.parent()?).ok()?;
            // Another process copies: a file that this one has open for writing could not be run.
            let mut copy = std::process::Command::new("cp");
            copy.arg("-Rp").arg(folder.join(".")).arg(draft.path());
            copy.output().ok().filter(|copy| copy.status.success())?;
            let _ = fs::rename(draft.path(), &kept);
            self.write("inputs", &list)?;
            kept.is_dir().then_some(kept)
        };
        Ok(keep().unwrap_or(folder))
    }

    fn forget_old(&self) {
        let all = self
            .0
            .as_ref()
            .and_then(|own| own.parent()?.read_dir().ok());
        for entry in all.into_iter().flatten().flatten() {
            let used = entry.path().join("used").metadata();
            let age = used.ok().and_then(|it| it.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_FOR) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

fn state(places: &[PathBuf], inputs: &str) -> u64 {
    let state_of = |name: &str| {
        let rivals = Path::new(name).file_name().into_iter();
        let rivals = rivals.cartesian_product(places);
        let rivals = rivals.map(|(name, place)| place.join(name).exists());
        (stamp(&places[0].join(name)), rivals.collect_vec())
    };
    digest((inputs, inputs.lines().map(state_of).collect_vec()))
}

/// The files that a compiler read, from the Makefile rules that it printed; `None` if they do not tell all.
pub(super) fn inputs_in(rules: &str) -> Option<Vec<String>> {
    // This is how rustc says that the program depends on a variable.
    if rules.contains("# env-dep:") {
        return None;
    }
    let rules = rules.replace("\\\n", " ").replace("\\ ", "\0");
    let lists = rules.lines().filter_map(|rule| rule.split_once(": "));
    let names = lists.flat_map(|(_, list)| list.split_whitespace());
    let plain = |name: &str| (name.replace('\0', " ").replace("$$", "$")).replace("\\#", "#");
    let names = names.unique().map(plain).collect_vec();
    (!names.is_empty()).then_some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_compilers_rules() {
        let rules = "out: a\\ b.c \\\n ../x$$.h\nout: c.c ../x$$.h\n\nc.c:\n";
        assert_eq!(inputs_in(rules).unwrap(), ["a b.c", "../x$.h", "c.c"]);
        assert_eq!(inputs_in("compiled\n"), None);
        assert_eq!(inputs_in("out: a.rs\n# env-dep:N=5\n"), None);
    }
}
