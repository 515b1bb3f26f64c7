//! Splits a program into units, such as items and methods, that can be dropped one by one.

use std::collections::HashSet;
use std::ops::Range;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Ident, ImplItem, Item, TraitItem};

use super::expansion::{Expansion, expansion, subject};
use super::names::Names;
use super::references::{Reference, Scope, is_local_glob, references};
use crate::inline::is_open_condition;
use crate::source::{Leaf, Source, bytes_of};

/// The unit that is the whole file.
pub(super) const ROOT: usize = 0;

pub(super) enum Role<'a> {
    /// The linker needs it.
    Entry,
    /// It is kept whenever its parent is.
    Part,
    Module,
    /// A function, type, constant or static.
    Item,
    Alias,
    Trait,
    MacroDefinition,
    MacroCall(Expansion<'a>),
    InherentImpl,
    TraitImpl,
    /// A function or constant of an inherent `impl`.
    Member,
    TraitMethod,
    ImplementedMethod,
    Import {
        leaf: Leaf<'a>,
        is_private: bool,
    },
}

pub(super) struct Unit<'a> {
    pub(super) name: &'a str,
    /// The module, trait or `impl` around it.
    pub(super) parent: usize,
    pub(super) role: Role<'a>,
    pub(super) tokens: Range<usize>,
    /// In an `impl`, the part `Trait for Type`.
    pub(super) subject: Range<usize>,
    /// Whether the compiler may not have seen all of it here, so that only names can be gone by.
    pub(super) is_conditional: bool,
    pub(super) references: HashSet<Reference<'a>>,
    /// Its attributes and doc comments included. A leaf of an import has none of its own.
    pub(super) bytes: Option<Range<usize>>,
}

pub(super) struct ItemTree<'a> {
    pub(super) source: &'a Source<'a>,
    /// In the order of the text.
    pub(super) units: Vec<Unit<'a>>,
    /// Each import, with the units that are its leaves.
    pub(super) imports: Vec<(&'a syn::ItemUse, Range<usize>)>,
    pub(super) names: Names<'a>,
}

impl<'a> ItemTree<'a> {
    pub(super) fn of(source: &'a Source<'a>, file: &'a syn::File) -> Self {
        let mut item_tree = ItemTree {
            source,
            units: Vec::new(),
            imports: Vec::new(),
            names: Names::default(),
        };
        for (index, name) in source.defined_macros() {
            item_tree
                .names
                .macros
                .entry(name)
                .or_default()
                .extend(source.macro_at(index - 2));
        }
        for index in (0..source.tokens.len()).filter(|&at| source.near(at, 0) == "dyn") {
            let last = (index + 1..)
                .step_by(2)
                .find(|&at| source.near(at, 1) != "::");
            item_tree
                .names
                .dynamic
                .extend(last.map(|at| source.near(at, 0)));
        }
        item_tree.visit_file(file);
        let scope = Scope {
            module: ROOT,
            has_glob: false,
            is_conditional: false,
        };
        item_tree.push("", Role::Entry, ROOT, 0..0, scope);
        item_tree.units[ROOT]
            .references
            .insert(Reference::Path("main"));
        item_tree.add_items(&file.items, scope);
        item_tree
    }

    fn name(&self, ident: &Ident) -> &'a str {
        &self.source.text[bytes_of(ident)]
    }

    /// Adds a unit that references what its `own` tokens do.
    fn push(
        &mut self,
        name: &'a str,
        role: Role<'a>,
        parent: usize,
        own: Range<usize>,
        scope: Scope,
    ) -> usize {
        self.units.push(Unit {
            is_conditional: scope.is_conditional
                || own.clone().any(|at| is_open_condition(self.source, at)),
            references: references(self.source, own.clone(), scope, |name| {
                self.names.macros.contains_key(name)
            }),
            tokens: own,
            subject: 0..0,
            bytes: None,
            name,
            parent,
            role,
        });
        self.units.len() - 1
    }

    fn add(
        &mut self,
        node: &impl Spanned,
        name: &'a str,
        role: Role<'a>,
        parent: usize,
        scope: Scope,
    ) -> usize {
        let bytes = bytes_of(node);
        let id = self.push(
            name,
            role,
            parent,
            self.source.indices_of(bytes.clone()),
            scope,
        );
        self.units[id].bytes = Some(bytes);
        id
    }

    /// Adds the header of a module, trait or `impl`, and returns the scope of its contents.
    fn add_head(
        &mut self,
        item: &Item,
        name: &'a str,
        role: Role<'a>,
        brace: &syn::token::Brace,
        scope: Scope,
    ) -> (usize, Scope) {
        let bytes = bytes_of(item);
        let mut end = self.source.index_at(brace.span.open().byte_range().end);
        while let Some(group) = self
            .source
            .attribute_at(end)
            .filter(|_| self.source.near(end, 1) == "!")
        {
            end = group.end;
        }
        let id = self.push(
            name,
            role,
            scope.module,
            self.source.index_at(bytes.start)..end,
            scope,
        );
        self.units[id].bytes = Some(bytes);
        (
            id,
            Scope {
                is_conditional: self.units[id].is_conditional,
                ..scope
            },
        )
    }

    fn add_items(&mut self, items: &'a [Item], mut scope: Scope) {
        let is_glob = |item: &Item| match item {
            Item::Use(it) => is_local_glob(self.source, self.source.indices(&it.use_token).start),
            _ => false,
        };
        scope.has_glob = items.iter().any(is_glob);
        for item in items {
            match item {
                Item::Mod(syn::ItemMod {
                    ident,
                    content: Some((brace, items)),
                    ..
                }) => {
                    let (module, inner) =
                        self.add_head(item, self.name(ident), Role::Module, brace, scope);
                    self.add_items(items, Scope { module, ..inner });
                }
                Item::Use(import) => self.add_import(import, scope),
                Item::Impl(block) => self.add_impl(item, block, scope),
                Item::Trait(it) => {
                    let name = self.name(&it.ident);
                    let (id, scope) =
                        self.add_head(item, name, Role::Trait, &it.brace_token, scope);
                    for member in &it.items {
                        match member {
                            TraitItem::Fn(it) if !self.names.dynamic.contains(name) => self.add(
                                member,
                                self.name(&it.sig.ident),
                                Role::TraitMethod,
                                id,
                                scope,
                            ),
                            _ => self.add(member, "", Role::Part, id, scope),
                        };
                    }
                }
                _ => {
                    let (name, role) = self.classify(item);
                    let id = self.add(item, name, role, scope.module, scope);
                    if matches!(&self.units[id].role, Role::MacroCall(it) if !it.impls.is_empty()) {
                        self.may_implement_any(id);
                    }
                }
            }
        }
    }

    fn classify(&self, item: &Item) -> (&'a str, Role<'a>) {
        let source = self.source;
        let ident = match item {
            Item::Const(it) if it.ident == "_" => {
                let has_impl = source
                    .indices(item)
                    .any(|at| matches!(source.near(at, 0), "impl" | "static"));
                return (
                    "_",
                    if has_impl {
                        Role::Entry
                    } else {
                        Role::MacroCall(Expansion::default())
                    },
                );
            }
            Item::Const(it) => &it.ident,
            Item::Enum(it) => &it.ident,
            Item::Fn(it) => &it.sig.ident,
            Item::Static(it) => &it.ident,
            Item::Struct(it) => &it.ident,
            Item::Union(it) => &it.ident,
            Item::Type(it) => return (self.name(&it.ident), Role::Alias),
            Item::Macro(syn::ItemMacro {
                ident: Some(name), ..
            }) => return (self.name(name), Role::MacroDefinition),
            Item::Macro(call) => {
                let name = source.indices(&call.mac.bang_token).start - 1;
                let made = expansion(
                    source,
                    source.macro_at(name).unwrap_or(name + 2..name + 2),
                    &self.names,
                );
                return (source.near(name, 0), Role::MacroCall(made));
            }
            _ => return ("", Role::Part),
        };
        let mut header = source.indices(item).start..source.indices(ident).start;
        let is_for_linker = |at| {
            matches!(
                source.near(at, 0),
                "no_mangle" | "export_name" | "used" | "global_allocator"
            )
        };
        (
            self.name(ident),
            if header.any(is_for_linker) {
                Role::Entry
            } else {
                Role::Item
            },
        )
    }

    /// A macro may be given the names of the methods that it implements.
    fn may_implement_any(&mut self, id: usize) {
        let unit = &mut self.units[id];
        let words = self.source.tokens[unit.tokens.clone()].iter();
        unit.references
            .extend(words.map(|word| Reference::Implemented(word.text)));
    }

    fn add_impl(&mut self, item: &Item, block: &syn::ItemImpl, scope: Scope) {
        let source = self.source;
        let header = source.indices(&block.impl_token).start
            ..source.indices(&block.brace_token.span.open()).start;
        let subject = subject(source, header);
        let name = subject
            .clone()
            .map(|at| source.near(at, 0))
            .rfind(|word| self.names.types.contains(word));
        let role = if block.trait_.is_some() {
            Role::TraitImpl
        } else {
            Role::InherentImpl
        };
        let (id, scope) = self.add_head(
            item,
            name.unwrap_or("impl"),
            role,
            &block.brace_token,
            scope,
        );
        self.units[id].subject = subject;
        for member in &block.items {
            let (name, role) = match (member, block.trait_.is_some()) {
                (ImplItem::Fn(it), true) => (self.name(&it.sig.ident), Role::ImplementedMethod),
                (ImplItem::Fn(it), false) => (self.name(&it.sig.ident), Role::Member),
                (ImplItem::Const(it), false) => (self.name(&it.ident), Role::Member),
                _ => ("", Role::Part),
            };
            let unit = self.add(member, name, role, id, scope);
            if matches!(member, ImplItem::Macro(_)) {
                self.may_implement_any(unit);
            }
        }
    }

    fn add_import(&mut self, import: &'a syn::ItemUse, mut scope: Scope) {
        let (source, first) = (self.source, self.units.len());
        let keyword = source.indices(&import.use_token).start;
        scope.is_conditional |= source
            .attributes_of(keyword)
            .into_iter()
            .flatten()
            .any(|at| is_open_condition(source, at));
        for leaf in source.leaves(keyword + 1, &[]) {
            let is_std = leaf.path.iter().find(|it| **it != "::") == Some(&"std");
            let path = leaf.path.iter().filter(|_| !is_std);
            let references = path
                .flat_map(|&word| [Reference::Path(word), Reference::Module(word)])
                .collect();
            // The compiler points at the last name of the path, which may come before `*` or `self`.
            let start = leaf.index
                - if source.near(leaf.index, -1) == "::" && leaf.name == "*" {
                    2
                } else {
                    0
                };
            let (name, tokens, is_private) = (
                leaf.name,
                start..leaf.index + 1,
                source.visibility_of(keyword).is_empty(),
            );
            let id = self.push(
                name,
                Role::Import { leaf, is_private },
                scope.module,
                0..0,
                scope,
            );
            (self.units[id].references, self.units[id].tokens) = (references, tokens);
        }
        self.imports.push((import, first..self.units.len()));
    }
}

impl Visit<'_> for ItemTree<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Union(syn::ItemUnion { ident, .. }) => {
                self.names.types.insert(self.name(ident));
            }
            Item::Trait(it) => {
                self.names.types.insert(self.name(&it.ident));
                self.names.traits.insert(self.name(&it.ident));
            }
            Item::Mod(module) => {
                self.names.modules.insert(self.name(&module.ident));
                visit::visit_item_mod(self, module);
            }
            _ => {}
        }
    }
}
