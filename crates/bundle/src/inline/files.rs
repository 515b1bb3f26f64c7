//! Reads one crate into one text, with its modules and included files inlined and its conditions
//! evaluated.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{attributes, builtins, conditions, edition_migration};
use crate::cargo::Crate;
use crate::edition::{Change, Edition};
use crate::markers::{Marker, Markers};
use crate::source::{Edits, Source, is_std_macro};

/// Only code that Cargo did not compile can get this deep.
const MAX_DEPTH: usize = 64;

pub(super) struct Loader<'a> {
    pub(super) krate: &'a Crate,
    /// The edition that the crate is migrated to, if its own is older.
    pub(super) edition: Edition,
    pub(super) markers: &'a Markers,
}

/// Where a module looks for the files of its own modules.
struct Folders {
    by_name: PathBuf,
    by_path: PathBuf,
}

impl Loader<'_> {
    pub(super) fn whole_crate(&self) -> Result<String> {
        let root = &self.krate.root;
        let text = self.file(root, folder_of(root), 0)?;
        let text = edition_migration::migrate(&text, self.krate.edition, self.edition)?;
        builtins::variables(&text, self.krate, self.markers)
    }

    /// One file, with its modules' files from `folder`.
    fn file(&self, path: &Path, folder: &Path, depth: usize) -> Result<String> {
        ensure!(depth < MAX_DEPTH, "{} contains itself", path.display());
        let prepare = || {
            // What the other macros do with their arguments is known once all crates are read.
            let inspects = |name: &str| name == "stringify" || !is_std_macro(name);
            let text = conditions::evaluate(&self.read(path)?, self.krate, &inspects)?;
            attributes::strip(&text)
        };
        let text = prepare().with_context(|| path.display().to_string())?;
        let (source, mut edits) = (Source::lex(&text)?, Edits::default());
        let read_code = |path: &Path| self.file(path, folder_of(path), depth + 1);
        builtins::includes(
            &source,
            folder_of(path),
            self.krate,
            self.markers,
            read_code,
            &mut edits,
        );
        let folders = Folders {
            by_name: folder.to_owned(),
            by_path: folder_of(path).to_owned(),
        };
        self.modules(&source, 0, &folders, depth, &mut edits)?;
        Ok(edits.apply(&text))
    }

    /// Reads a file as rustc does: without a byte order mark or a `#!` line, and with CRLF as LF.
    /// The migration lints count the bytes on the disk, so they are applied first.
    fn read(&self, path: &Path) -> Result<String> {
        let mut text = fs::read_to_string(path)?;
        let mut code = text.trim_start_matches('\u{feff}');
        if code
            .strip_prefix("#!")
            .is_some_and(|rest| !rest.trim_start().starts_with('['))
        {
            code = code.trim_start_matches(|c| c != '\n');
        }
        let skipped = text.len() - code.len();
        text.replace_range(..skipped, &" ".repeat(skipped));

        let mut edits = Edits::default();
        edits.remove(0..skipped);
        let source = Source::lex(&text)?;
        self.migrate(&source, path, &mut edits)?;
        builtins::positions(&source, path, self.krate, self.markers, &mut edits);
        Ok(edits.apply(&text).replace("\r\n", "\n"))
    }

    /// Applies the compiler's suggested fixes, as `cargo fix --edition` does, and marks the code
    /// that has no fix.
    fn migrate(&self, source: &Source, path: &Path, edits: &mut Edits) -> Result<()> {
        let real_path = path.canonicalize()?;
        let mut fixes = Vec::new();
        for lint in self
            .krate
            .migration_lints
            .iter()
            .filter(|it| it.file == real_path)
        {
            let change =
                Change::named(&lint.lint).context("the record is stale; try `cargo clean`")?;
            // It may point into a string.
            let token = source
                .index_at(lint.byte + 1)
                .checked_sub(1)
                .context("the file has just changed")?;
            let before = &source.text[..source.tokens[token].bytes.start];
            // The parser that later passes use rejects trait objects without `dyn`.
            let is_due = change.since <= self.edition || change.lint == "bare_trait_objects";
            if is_due && !lint.fix.is_empty() {
                fixes.extend((!fixes.contains(&&lint.fix)).then_some(&lint.fix));
            } else if change.is_silent {
                let line = before.split('\n').count();
                let file = path
                    .strip_prefix(&self.krate.base)
                    .unwrap_or(path)
                    .display();
                let place = format!("{file}:{line} of `{}` ({})", self.krate.name, change.lint);
                edits.insert(
                    before.len(),
                    self.markers
                        .mark(Marker::EditionChange(change.since, place)),
                );
            }
        }
        for (bytes, replacement) in fixes.into_iter().flatten() {
            edits.replace(bytes.clone(), replacement);
        }
        Ok(())
    }

    /// Replaces each `mod name;` from the token `start` to the end of its group, in macros too.
    fn modules(
        &self,
        source: &Source,
        start: usize,
        folders: &Folders,
        depth: usize,
        edits: &mut Edits,
    ) -> Result<()> {
        for index in source.siblings(start) {
            if source.group_at(index).is_some() && source.near(index, -2) == "mod" {
                let by_name = explicit_path(source, index - 2, folders)
                    .unwrap_or_else(|| folders.by_name.join(unraw(source.near(index, -1))));
                let inner = Folders {
                    by_path: by_name.clone(),
                    by_name,
                };
                self.modules(source, index + 1, &inner, depth, edits)?;
            } else if source.group_at(index).is_some() {
                self.modules(source, index + 1, folders, depth, edits)?;
            } else if source.near(index, 0) == "mod" {
                self.module(source, index, folders, depth, edits)?;
            }
        }
        Ok(())
    }

    fn module(
        &self,
        source: &Source,
        index: usize,
        folders: &Folders,
        depth: usize,
        edits: &mut Edits,
    ) -> Result<()> {
        let name = source.near(index, 1);
        let mut refuse = |cause: String| {
            let refusal = Marker::Refusal(format!("in `{}`, {cause}", self.krate.name));
            edits.insert(source.tokens[index].bytes.end, self.markers.mark(refusal));
            Ok(())
        };
        if name == "$" && source.near(index, 3) == ";" {
            let variable = source.near(index, 2);
            return refuse(format!(
                "a macro makes `mod ${variable};`: declare the module outside it"
            ));
        } else if source.near(index, 2) != ";" {
            return Ok(());
        }
        let attributes = source.attributes_of(index);
        let has = |words: [&str; 2]| {
            (attributes.iter()).any(|it| {
                source.near(it.start, 2) == words[0]
                    && it.clone().any(|at| source.near(at, 0) == words[1])
            })
        };
        if has(["cfg_attr", "path"]) {
            return refuse(format!(
                "the file of `mod {name}` depends on the machine: declare it once for each `#[cfg]`"
            ));
        }
        let folder = folders.by_name.join(unraw(name));
        let choices = match explicit_path(source, index, folders) {
            Some(path) => vec![(folder_of(&path).to_owned(), path)],
            None => vec![
                (folder.clone(), folder.with_extension("rs")),
                (folder.clone(), folder.join("mod.rs")),
            ],
        };
        // Cargo has compiled the crate, so a module with no file is one that it did not need.
        let body = match choices.iter().find(|it| it.1.is_file()) {
            Some((folder, path)) => self.file(path, folder, depth + 1)?,
            None if has(["cfg", "("]) => format!("compile_error!(\"`{name}` had no file\");"),
            None => return Ok(()),
        };
        if let Some(attribute) = source.has_attribute(index, "path") {
            edits.remove(source.bytes(attribute));
        }
        edits.replace(source.tokens[index + 2].bytes.clone(), braced(name, &body));
        Ok(())
    }
}

/// What `#[path]` says for the `mod` at `index`.
fn explicit_path(source: &Source, index: usize, folders: &Folders) -> Option<PathBuf> {
    let attribute = source.has_attribute(index, "path")?;
    let path: syn::LitStr = syn::parse_str(source.near(attribute.start, 4)).ok()?;
    Some(folders.by_path.join(path.value()))
}

fn unraw(name: &str) -> &str {
    name.trim_start_matches("r#")
}

fn folder_of(file: &Path) -> &Path {
    file.parent().expect("a file is in a folder")
}

/// A module's body is not indented: that would cost a byte a line at every level.
pub(super) fn braced(name: &str, body: &str) -> String {
    format!(" {{\n{}\n}} // mod {name}\n", body.trim_end())
}
