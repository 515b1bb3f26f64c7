//! Cuts a program into the units that can be dropped one by one, and says what needs each.

use std::collections::HashSet;
use std::ops::Range;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Ident, ImplItem, Item, UseTree};

use super::mentions::{Mention, Scope, is_local_glob, mentions};
use crate::source::{Source, bytes_of};

/// The unit that is the whole file.
pub(super) const ROOT: usize = 0;

pub(super) enum Need<'a> {
    Always,
    /// Only by what it holds, as an `impl` block without a trait is.
    ByContents,
    WithModule,
    ByName,
    /// By name, from any module.
    AsMacro,
    /// When all these types and traits are.
    WithTypes(Vec<&'a str>),
    /// By name, when all these types are.
    AsMember(Vec<&'a str>),
}

pub(super) struct Unit<'a> {
    pub(super) name: &'a str,
    /// The module or `impl` block around it.
    pub(super) parent: usize,
    pub(super) need: Need<'a>,
    pub(super) mentions: Vec<Mention<'a>>,
    /// What to remove. A leaf of an import has no bytes of its own.
    pub(super) bytes: Option<Range<usize>>,
}

pub(super) struct Outline<'a> {
    pub(super) units: Vec<Unit<'a>>,
    /// Each import, with the units that are its leaves.
    pub(super) imports: Vec<(&'a syn::ItemUse, Range<usize>)>,
    source: &'a Source<'a>,
    types: Types,
    macros: HashSet<&'a str>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(source: &'a Source<'a>, file: &'a syn::File) -> Self {
        let mut types = Types::default();
        types.visit_file(file);
        let root = Unit {
            name: "",
            parent: ROOT,
            need: Need::Always,
            mentions: Vec::new(),
            bytes: None,
        };
        let macros = source.defined_macros().map(|(_, name)| name).collect();
        let mut outline = Outline {
            units: vec![root],
            imports: Vec::new(),
            source,
            types,
            macros,
        };
        outline.add_items(&file.items, ROOT);
        outline
    }

    fn name(&self, ident: &Ident) -> &'a str {
        &self.source.text[bytes_of(ident)]
    }

    fn add(&mut self, node: &impl Spanned, name: &'a str, need: Need<'a>, parent: usize) -> usize {
        let bytes = Some(self.source.with_comments(node));
        self.units.push(Unit {
            name,
            parent,
            need,
            mentions: Vec::new(),
            bytes,
        });
        self.units.len() - 1
    }

    fn scan(&mut self, id: usize, indices: Range<usize>, scope: Scope) {
        self.units[id].mentions = mentions(self.source, indices, scope, &self.macros);
    }

    fn add_items(&mut self, items: &'a [Item], module: usize) {
        let is_glob = |item: &Item| match item {
            Item::Use(import) => {
                is_local_glob(self.source, self.source.indices(&import.use_token).start)
            }
            _ => false,
        };
        let scope = Scope {
            module,
            has_glob: items.iter().any(is_glob),
        };
        for item in items {
            match item {
                Item::Mod(inner) => {
                    let id = self.add(item, self.name(&inner.ident), Need::ByName, module);
                    self.add_items(inner.content.as_ref().map_or(&[], |(_, items)| items), id);
                }
                Item::Use(import) => {
                    let first = self.units.len();
                    self.add_leaves(&import.tree, &[], module);
                    self.imports.push((import, first..self.units.len()));
                }
                Item::Impl(block) if block.trait_.is_none() => self.add_members(block, scope),
                _ => {
                    let (name, need) = self.classify(item);
                    let id = self.add(item, name, need, module);
                    self.scan(id, self.source.indices(item), scope);
                }
            }
        }
    }

    fn classify(&self, item: &Item) -> (&'a str, Need<'a>) {
        let ident = match item {
            Item::Const(it) if it.ident != "_" => &it.ident,
            Item::Enum(it) => &it.ident,
            Item::Fn(it) => &it.sig.ident,
            Item::Static(it) => &it.ident,
            Item::Struct(it) => &it.ident,
            Item::Trait(it) => &it.ident,
            Item::Type(it) => &it.ident,
            Item::Union(it) => &it.ident,
            Item::Impl(block) => return ("", Need::WithTypes(self.subjects(block))),
            Item::Macro(syn::ItemMacro {
                ident: Some(name), ..
            }) => return (self.name(name), Need::AsMacro),
            Item::Macro(call) if call.mac.path.is_ident("thread_local") => {
                return ("", Need::WithModule);
            }
            // Any other macro may implement a trait for a type from anywhere.
            Item::Macro(_) => return ("", Need::Always),
            _ => return ("", Need::WithModule),
        };
        let mut head = self.source.indices(item).start..self.source.indices(ident).start;
        let is_for_linker = |at: usize| {
            matches!(
                self.source.near(at, 0),
                "no_mangle" | "used" | "global_allocator"
            )
        };
        (
            self.name(ident),
            if head.any(is_for_linker) {
                Need::Always
            } else {
                Need::ByName
            },
        )
    }

    /// The bundle's own types and traits in `impl Trait for Type`. Without one of them it is useless.
    fn subjects(&self, block: &syn::ItemImpl) -> Vec<&'a str> {
        let own_type = self.source.indices(&block.self_ty);
        let start = block
            .trait_
            .as_ref()
            .map_or(own_type.start, |it| self.source.indices(&it.0).start);
        let is_parameter = |word: &str| block.generics.type_params().any(|it| it.ident == word);
        (self.source.tokens[start..own_type.end]
            .iter()
            .map(|token| token.text))
        .filter(|&word| self.types.data.contains(word) || self.types.traits.contains(word))
        .filter(|word| !is_parameter(word))
        .collect()
    }

    fn add_members(&mut self, block: &syn::ItemImpl, scope: Scope) {
        let id = self.add(block, "", Need::ByContents, scope.module);
        let head = self.source.indices(block).start
            ..self.source.indices(&block.brace_token.span.open()).start;
        self.scan(id, head, scope);
        for member in &block.items {
            let types = self.subjects(block);
            let (name, need) = match member {
                ImplItem::Fn(it) => (self.name(&it.sig.ident), Need::AsMember(types)),
                ImplItem::Const(it) => (self.name(&it.ident), Need::AsMember(types)),
                _ => ("", Need::WithTypes(types)),
            };
            let unit = self.add(member, name, need, id);
            self.scan(unit, self.source.indices(member), scope);
        }
    }

    fn add_leaves(&mut self, tree: &UseTree, prefix: &[&'a str], module: usize) {
        let extended = |ident: &Ident| match self.name(ident) {
            "self" if !prefix.is_empty() => prefix.to_vec(),
            name => [prefix, &[name]].concat(),
        };
        let (path, alias) = match tree {
            UseTree::Path(it) => return self.add_leaves(&it.tree, &extended(&it.ident), module),
            UseTree::Group(it) => {
                return it
                    .items
                    .iter()
                    .for_each(|it| self.add_leaves(it, prefix, module));
            }
            UseTree::Name(it) => (extended(&it.ident), None),
            UseTree::Rename(it) => (extended(&it.ident), Some(self.name(&it.rename))),
            UseTree::Glob(_) => (prefix.to_vec(), Some("_")),
        };
        let target = path.last().copied().unwrap_or_default();
        let name = alias.unwrap_or(target);
        // A trait is used through its methods, and one of std's cannot be told from a type.
        let may_be_trait = self.types.traits.contains(target)
            || target.starts_with(char::is_uppercase)
                && !self.types.others.contains(target)
                && !self.types.data.contains(target);
        let need = if module == ROOT && self.source.exported_macros().contains(name) {
            Need::ByContents // Never: it is at the root already, and a second copy is an error.
        } else if name == "_" || may_be_trait {
            Need::WithModule
        } else {
            Need::ByName
        };
        let is_own = path.first() != Some(&"std");
        let mentions = path
            .into_iter()
            .filter(|_| is_own)
            .map(Mention::Path)
            .collect();
        self.units.push(Unit {
            name,
            parent: module,
            need,
            mentions,
            bytes: None,
        });
    }
}

/// The capitalised names that modules define.
#[derive(Default)]
struct Types {
    data: HashSet<String>,
    traits: HashSet<String>,
    others: HashSet<String>,
}

impl Visit<'_> for Types {
    fn visit_item(&mut self, item: &Item) {
        let (set, ident) = match item {
            Item::Struct(it) => (&mut self.data, &it.ident),
            Item::Enum(it) => (&mut self.data, &it.ident),
            Item::Union(it) => (&mut self.data, &it.ident),
            Item::Trait(it) => (&mut self.traits, &it.ident),
            Item::Const(it) => (&mut self.others, &it.ident),
            Item::Static(it) => (&mut self.others, &it.ident),
            Item::Type(it) => (&mut self.others, &it.ident),
            Item::Mod(module) => return visit::visit_item_mod(self, module),
            _ => return,
        };
        set.insert(ident.to_string());
    }
}
