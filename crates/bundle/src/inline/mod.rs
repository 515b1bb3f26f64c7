//! Joins crates into one text: the binary is the root, and each library a module beside `main`.

mod data;
mod paths;
mod strip;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};

use crate::source::{Edits, Source, bytes_of};
use crate::workspace::{Crate, Solver};

const FXHASH: &str = include_str!("../stand_in/fxhash.rs");

pub(crate) fn solver(solver: &Solver) -> Result<String> {
    let mut text = whole_crate(&solver.binary)?;
    for library in &solver.libraries {
        let body = whole_crate(library)?;
        let name = library.module.as_deref().expect("a library has a module");
        text += &format!(
            "\nmod {name}{}\n",
            braced(name, &(paths::macro_exports(&body)? + "\n"))
        );
    }
    if solver.needs_fxhash {
        text += &format!("\nmod fxhash{}\n", braced("fxhash", FXHASH));
    }
    Ok(text)
}

/// A module's body is not indented: that would cost a byte a line at every level.
fn braced(name: &str, body: &str) -> String {
    format!(" {{\n{}\n}} // mod {name}\n", body.trim_end())
}

fn whole_crate(krate: &Crate) -> Result<String> {
    let body = file(krate, &krate.root, folder_of(&krate.root), &[])?;
    Ok(body.unwrap_or_default())
}

/// One file with its modules inlined, or nothing if it is for tests only. Its modules' files are in
/// `folder`, and `parents` are the files that led to it.
fn file(krate: &Crate, path: &Path, folder: &Path, parents: &[PathBuf]) -> Result<Option<String>> {
    let inline = || {
        let real_path = path.canonicalize()?;
        ensure!(!parents.contains(&real_path), "this module contains itself");
        let Some(text) = strip::strip(&read_code(path)?)? else {
            return Ok(None);
        };
        let text = data::embed(&text, krate, path, 0)?;
        let text = paths::rewrite(&text, krate, parents.is_empty())?;
        let source = Source::lex(&text)?;
        let mut modules = Modules {
            krate,
            source: &source,
            parents: [parents, &[real_path]].concat(),
            folder: folder.to_owned(),
            path_base: folder_of(path).to_owned(),
            edits: Ok(Edits::default()),
        };
        modules.visit_file(&source.parse()?);
        Ok(Some(modules.edits?.apply(&text)))
    };
    inline().with_context(|| path.display().to_string())
}

/// Reads a file as rustc does: without a byte order mark or a `#!` line, and CRLF as LF.
fn read_code(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path)?
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n");
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => {
            Ok(rest.trim_start_matches(|c| c != '\n').to_owned())
        }
        _ => Ok(text),
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().expect("a file is in a folder")
}

/// Replaces each `mod name;` of one file.
struct Modules<'a> {
    krate: &'a Crate,
    source: &'a Source<'a>,
    parents: Vec<PathBuf>,
    /// Where `mod name;` looks.
    folder: PathBuf,
    /// Where `#[path]` starts from.
    path_base: PathBuf,
    edits: Result<Edits>,
}

impl Modules<'_> {
    fn load(&self, module: &syn::ItemMod) -> Result<Option<String>> {
        let load = |path: &Path, folder: &Path| file(self.krate, path, folder, &self.parents);
        if let Some(path) = self.explicit_path(module) {
            return load(&path, folder_of(&path));
        }
        let name = module.ident.unraw();
        let folder = self.folder.join(name.to_string());
        let (flat, nested) = (
            self.folder.join(format!("{name}.rs")),
            folder.join("mod.rs"),
        );
        let both = format!("{} and {}", flat.display(), nested.display());
        match (flat.is_file(), nested.is_file()) {
            (true, false) => load(&flat, &folder),
            (false, true) => load(&nested, &folder),
            (true, true) => bail!("module `{name}` is in both {both}"),
            (false, false) => bail!("module `{name}` has no file: tried {both}"),
        }
    }

    fn explicit_path(&self, module: &syn::ItemMod) -> Option<PathBuf> {
        let attribute = module.attrs.iter().find(|it| it.path().is_ident("path"))?;
        match &attribute.meta.require_name_value().ok()?.value {
            syn::Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(path),
                ..
            }) => Some(self.path_base.join(path.value())),
            _ => None,
        }
    }
}

impl Visit<'_> for Modules<'_> {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let name = module.ident.unraw().to_string();
        let Some(semicolon) = &module.semi else {
            let inner = self
                .explicit_path(module)
                .unwrap_or_else(|| self.folder.join(&name));
            let outer_folder = std::mem::replace(&mut self.folder, inner.clone());
            let outer_base = std::mem::replace(&mut self.path_base, inner);
            visit::visit_item_mod(self, module);
            (self.folder, self.path_base) = (outer_folder, outer_base);
            return;
        };
        match (self.load(module), &mut self.edits) {
            (_, Err(_)) => {}
            (Err(error), edits) => *edits = Err(error),
            (Ok(None), Ok(edits)) => edits.remove(self.source.with_comments(module)),
            (Ok(Some(body)), Ok(edits)) => {
                for attribute in module.attrs.iter().filter(|it| it.path().is_ident("path")) {
                    edits.remove(bytes_of(attribute));
                }
                edits.replace(bytes_of(semicolon), braced(&name, &body));
            }
        }
    }
}
