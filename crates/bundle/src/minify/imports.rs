//! Merges each module's imports, so that what their paths share is written once.

use std::collections::BTreeMap;

use anyhow::Result;
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

use crate::check::Pass;
use crate::source::{Edits, Source, bytes_of};

pub(crate) fn merge(text: &str) -> Result<Pass<'_>> {
    let source = Source::lex(text)?;
    let mut merger = Merger {
        source: &source,
        changes: Vec::new(),
    };
    let file = source.parse()?;
    merger.merge("crate".to_owned(), &file.items);
    merger.visit_file(&file);
    Ok(Pass::of_edits(text, merger.changes))
}

struct Merger<'a> {
    source: &'a Source<'a>,
    changes: Vec<(String, Edits)>,
}

impl Merger<'_> {
    fn merge(&mut self, module: String, items: &[Item]) {
        let mut edits = Edits::default();
        let mut all = Branch::default();
        let mut first = None;
        for item in items {
            let Item::Use(import) = item else { continue };
            // A lone name is a macro, which must be defined by then.
            let is_path = matches!(import.tree, UseTree::Path(_)) && import.leading_colon.is_none();
            if is_path && import.attrs.is_empty() && matches!(import.vis, Visibility::Inherited) {
                all.add(&import.tree, self.source.text);
                match first {
                    None => first = Some(bytes_of(&import.tree)),
                    Some(_) => edits.remove(self.source.with_comments(bytes_of(import))),
                }
            }
        }
        if let Some(first) = first {
            edits.replace(first, all.print());
            self.changes.push((module, edits));
        }
    }
}

impl Visit<'_> for Merger<'_> {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        module
            .content
            .iter()
            .for_each(|(_, items)| self.merge(module.ident.to_string(), items));
        visit::visit_item_mod(self, module);
    }
}

#[derive(Default)]
struct Branch<'a> {
    leaves: Vec<&'a str>,
    branches: BTreeMap<&'a str, Branch<'a>>,
}

impl<'a> Branch<'a> {
    fn add(&mut self, tree: &UseTree, text: &'a str) {
        match tree {
            UseTree::Path(path) => self
                .branches
                .entry(&text[bytes_of(&path.ident)])
                .or_default()
                .add(&path.tree, text),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add(tree, text)),
            leaf => self.leaves.push(&text[bytes_of(leaf)]),
        }
    }

    fn print(&self) -> String {
        let branches = self
            .branches
            .iter()
            .map(|(name, branch)| format!("{name}::{}", branch.print()));
        let parts: Vec<_> = self
            .leaves
            .iter()
            .map(|leaf| leaf.to_string())
            .chain(branches)
            .collect();
        match &parts[..] {
            [only] if !only.starts_with("self") || self.leaves.is_empty() => only.clone(),
            _ => format!("{{{}}}", parts.join(", ")),
        }
    }
}
