//! Rewrites paths and visibilities for a crate's new place, in forms that every edition reads alike.

use anyhow::Result;
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

use crate::source::{Edits, Kind, Source, bytes_of};
use crate::workspace::Crate;

pub(super) fn rewrite(text: &str, krate: &Crate, is_root: bool) -> Result<String> {
    let source = Source::lex(text)?;
    let file = source.parse()?;
    let mut rewriter = Rewriter {
        krate,
        source: &source,
        is_root,
        modules: file.items.iter().filter_map(module_name).collect(),
        done: vec![false; source.tokens.len()],
        edits: Edits::default(),
    };
    rewriter.publish_types(&file.items, is_root);
    rewriter.visit_file(&file);
    for index in 0..source.tokens.len() {
        if !rewriter.done[index] {
            rewriter.rewrite_token(index);
            rewriter.widen_visibility(index);
        }
    }
    Ok(rewriter.edits.apply(text))
}

/// `#[macro_export]` puts a macro at the bundle's root. This gives a library its macros back.
pub(super) fn macro_exports(library: &str) -> Result<String> {
    let source = Source::lex(library)?;
    let mut text = library.to_owned();
    for name in source.exported_macros() {
        text += &format!("pub(crate) use crate::{name};\n");
    }
    Ok(text)
}

fn module_name(item: &Item) -> Option<String> {
    match item {
        Item::Mod(module) => Some(module.ident.to_string()),
        _ => None,
    }
}

struct Rewriter<'a> {
    krate: &'a Crate,
    source: &'a Source<'a>,
    is_root: bool,
    /// This file's modules, which hide dependencies of the same name.
    modules: Vec<String>,
    /// The tokens that were rewritten as syntax. The rest, macros included, are taken one by one.
    done: Vec<bool>,
    edits: Edits,
}

impl Rewriter<'_> {
    /// The new spelling of a path's first word, if that names this crate or a dependency.
    fn moved(&self, word: &str) -> Option<String> {
        let module = match word {
            "crate" => self.krate.module.as_ref(),
            _ if self.modules.iter().any(|module| module == word) => None,
            _ => self.krate.externs.get(word),
        };
        module.map(|module| format!("crate::{module}"))
    }

    fn rewrite_token(&mut self, index: usize) {
        let source = self.source;
        let token = &source.tokens[index];
        let before = source.near(index, -1);
        let is_metavariable = before == "$" && token.text != "crate";
        if source.near(index, 1) != "::" || before == "." || is_metavariable {
            return;
        }
        let Some(path) = self.moved(token.text) else {
            return;
        };
        if before != "::" {
            self.edits.replace(token.bytes.clone(), path);
        } else if !self.continues_path(index - 1) {
            self.edits
                .replace(source.tokens[index - 1].bytes.start..token.bytes.end, path);
        }
    }

    /// `pub(crate)` would now reach further than its author meant anyway, and `pub` is shorter.
    /// An import stays as it is, since a macro cannot be imported as `pub`.
    fn widen_visibility(&mut self, index: usize) {
        let near = |offset| self.source.near(index, offset);
        let is_restriction =
            near(1) == "in" || matches!(near(1), "crate" | "super" | "self") && near(2) == ")";
        if let Kind::Open(close) = self.source.tokens[index].kind
            && near(-1) == "pub"
            && is_restriction
            && self.source.near(close, 1) != "use"
        {
            self.edits
                .replace(self.source.bytes(index - 1..close + 1), "pub");
        }
    }

    /// Whether the `::` at `index` is inside a path, as rustfmt writes paths, and not at its start.
    fn continues_path(&self, index: usize) -> bool {
        let after_name = self.source.tokens[..index]
            .last()
            .is_some_and(|it| it.kind == Kind::Word);
        after_name && self.source.gap_before(index).is_empty()
    }

    /// Edition 2015 starts an import at the root, later ones where it stands: so spell its start out.
    fn rewrite_import(&mut self, tree: &UseTree) {
        let first = match tree {
            UseTree::Path(path) => &path.ident,
            UseTree::Name(name) => &name.ident,
            UseTree::Rename(rename) => &rename.ident,
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.rewrite_import(it));
            }
            UseTree::Glob(_) => return,
        };
        let word = first.to_string();
        let path = self.moved(&word).unwrap_or_else(|| match word.as_str() {
            "crate" | "self" | "super" | "std" => word.clone(),
            "core" | "alloc" if !self.modules.contains(&word) => "std".to_owned(),
            // A lone name is a macro, which no path leads to yet.
            _ if !matches!(tree, UseTree::Path(_)) && !self.modules.contains(&word) => word.clone(),
            _ => format!("self::{word}"),
        });
        self.edits.replace(bytes_of(first), path);
    }

    /// All that was restricted becomes `pub`, so the private types that it could show must too.
    fn publish_types(&mut self, items: &[Item], is_root: bool) {
        if !is_root && !items.iter().any(|item| matches!(item, Item::Mod(_))) {
            return;
        }
        for item in items {
            let keyword = match item {
                Item::Struct(it) if matches!(it.vis, Visibility::Inherited) => {
                    bytes_of(&it.struct_token)
                }
                Item::Enum(it) if matches!(it.vis, Visibility::Inherited) => {
                    bytes_of(&it.enum_token)
                }
                Item::Trait(it)
                    if matches!(it.vis, Visibility::Inherited) && it.unsafety.is_none() =>
                {
                    bytes_of(&it.trait_token)
                }
                _ => continue,
            };
            self.edits.insert(keyword.start, "pub ");
        }
    }
}

impl Visit<'_> for Rewriter<'_> {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        // Its visibility stays: a macro cannot be imported as `pub`.
        self.done[self.source.indices(&item.tree)].fill(true);
        if let Some(colons) = &item.leading_colon {
            self.edits.remove(bytes_of(colons));
        }
        self.rewrite_import(&item.tree);
    }

    fn visit_item_extern_crate(&mut self, item: &syn::ItemExternCrate) {
        let Some(path) = self.moved(&item.ident.to_string()) else {
            return;
        };
        let name = item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias);
        if self.is_root && self.krate.module.is_none() && path == format!("crate::{name}") {
            self.edits.remove(self.source.with_comments(item));
        } else {
            self.edits
                .replace(bytes_of(item), format!("pub(crate) use {path} as {name};"));
        }
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if let Some((_, items)) = &module.content {
            self.publish_types(items, false);
        }
        visit::visit_item_mod(self, module);
    }
}
