//! Splits a program into units, such as items and methods, that can be dropped one by one.
//!
//! This works on tokens. A full parse of a large library would take longer than all the rest.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::expansion::{Expansion, impl_subject, is_for_linker};
use crate::source::{Leaf, Macros, Source};

/// The unit that is the whole file.
pub(super) const ROOT: usize = 0;

pub(super) enum Role<'a> {
    /// The linker needs it.
    Entry,
    /// It is kept whenever its parent is.
    Part,
    Module,
    /// A function, constant or static.
    Value,
    /// A struct, enum or union.
    Type,
    Alias,
    Trait,
    ExternCrate,
    MacroDefinition,
    MacroCall,
    InherentImpl,
    TraitImpl,
    /// A function or constant of an inherent `impl`.
    Member,
    TraitMethod,
    ImplementedMethod,
    Import(Leaf<'a>),
}

pub(super) struct Unit<'a> {
    pub(super) name: &'a str,
    pub(super) role: Role<'a>,
    /// The module, trait or `impl` around it.
    pub(super) parent: usize,
    pub(super) is_private: bool,
    /// For a module, trait or `impl`, only those of its header. An import has none.
    pub(super) tokens: Range<usize>,
    /// In an `impl`, the part `Trait for Type`. In an alias, the type that it stands for.
    pub(super) subject: Range<usize>,
    /// What a macro call may define, and the `impl`s in it or in a function's body.
    pub(super) expansion: Expansion<'a>,
    /// Whether the compiler may not have seen all of it, so that only its names are known.
    pub(super) is_conditional: bool,
    /// Its attributes and doc comments included. A leaf of an import has none of its own.
    pub(super) bytes: Option<Range<usize>>,
}

/// A `use` declaration.
pub(super) struct Import {
    pub(super) module: usize,
    pub(super) bytes: Range<usize>,
    /// The tokens between `use` and the semicolon.
    pub(super) tree: Range<usize>,
    /// The units that are its leaves.
    pub(super) leaves: Range<usize>,
}

pub(crate) struct ItemTree<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) macros: Macros<'a>,
    /// In the order of the text.
    pub(super) units: Vec<Unit<'a>>,
    pub(super) imports: Vec<Import>,
    /// The names that a module or an alias of one may have.
    pub(super) module_names: HashSet<&'a str>,
    /// The top-level modules that are libraries.
    libraries: Vec<usize>,
    /// The traits that are used with `dyn`, whose vtables need all their methods.
    dynamic: HashSet<&'a str>,
    /// The units that define macros, by the first token of their bodies.
    macro_units: HashMap<usize, usize>,
    /// The tokens that start an open condition, or call a macro that has one.
    conditions: Vec<usize>,
}

/// Whether the token at `index` starts a condition that inlining has left to the judge.
fn is_open_condition(source: &Source, index: usize) -> bool {
    let near = |offset| source.near(index, offset);
    match near(0) {
        "cfg" | "cfg_attr" => {
            near(1) == "(" && !(matches!(near(2), "any" | "all") && near(4) == ")")
        }
        word => word == "cfg_select",
    }
}

impl<'a> ItemTree<'a> {
    pub(crate) fn of(source: &'a Source<'a>, is_library: impl Fn(&str) -> bool) -> Self {
        let macros = Macros::new([source].into_iter());
        let conditional =
            macros.leading_to(|it| it.body.clone().any(|at| is_open_condition(source, at)));
        let is_condition = |&at: &usize| {
            is_open_condition(source, at)
                || source.near(at, 1) == "!" && conditional.contains(source.near(at, 0))
        };
        let dynamic = source
            .positions_of("dyn")
            .map(|at| source.near(source.path_end(at + 1), 0));
        let mut tree = ItemTree {
            conditions: (0..source.tokens.len()).filter(is_condition).collect(),
            dynamic: dynamic.collect(),
            units: Vec::new(),
            libraries: Vec::new(),
            module_names: source
                .positions_of("mod")
                .chain(source.positions_of("as"))
                .map(|at| source.near(at, 1))
                .collect(),
            macro_units: HashMap::new(),
            imports: Vec::new(),
            source,
            macros,
        };
        tree.push("", Role::Entry, ROOT, 0..0);
        tree.add_items(0, ROOT);
        let is_library =
            |it: &Unit| it.parent == ROOT && matches!(it.role, Role::Module) && is_library(it.name);
        tree.libraries = (0..tree.units.len())
            .filter(|&id| is_library(&tree.units[id]))
            .collect();
        tree
    }

    /// The units whose uses the compiler can report.
    pub(super) fn traced_units(&self) -> impl Iterator<Item = usize> {
        use Role::{Alias, Member, Trait, TraitMethod, Type, Value};
        (0..self.units.len()).filter(|&id| {
            matches!(
                self.units[id].role,
                Value | Type | Alias | Trait | Member | TraitMethod
            )
        })
    }

    /// The bytes where those units start.
    pub(crate) fn item_starts(&self) -> Vec<usize> {
        let start = |id: usize| self.source.tokens[self.units[id].tokens.start].bytes.start;
        self.traced_units().map(start).collect()
    }

    /// The bytes of the body of the function that this byte is in.
    pub(crate) fn function_body_at(&self, byte: usize) -> Option<Range<usize>> {
        let (source, index) = (self.source, self.source.index_at(byte));
        let unit = self.units.iter().find(|it| it.tokens.contains(&index))?;
        let open = source.opening_before(unit.tokens.end)?;
        let mut signature = source
            .siblings(unit.tokens.start)
            .take_while(|&at| at < open);
        let is_function = signature.any(|at| source.near(at, 0) == "fn");
        (is_function && open < index).then(|| source.bytes(open..unit.tokens.end))
    }

    /// The units that define the macros which this one may expand.
    pub(super) fn macros_called_by(&self, id: usize) -> Vec<usize> {
        let unit = &self.units[id];
        let reached = match &unit.role {
            Role::MacroDefinition => Vec::new(),
            Role::Import(leaf) => self
                .macros
                .named(leaf.path.last().copied().unwrap_or_default())
                .collect(),
            _ => self.macros.reached_from(self.source, unit.tokens.clone()),
        };
        reached
            .iter()
            .filter_map(|it| self.macro_units.get(&it.body.start).copied())
            .collect()
    }

    /// The module that a unit's names are resolved in.
    pub(super) fn module_of(&self, id: usize) -> usize {
        let parent = self.units[id].parent;
        match self.units[parent].role {
            Role::Module | Role::Entry => parent,
            _ => self.units[parent].parent,
        }
    }

    /// The module of the library that a unit is in, or the root.
    pub(super) fn crate_of(&self, id: usize) -> usize {
        self.ancestors(id)
            .find(|it| self.libraries.contains(it))
            .unwrap_or(ROOT)
    }

    /// The unit and those around it, up to the root.
    pub(super) fn ancestors(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| (id != ROOT).then(|| self.units[id].parent))
    }

    fn has_condition(&self, tokens: &Range<usize>) -> bool {
        let first = self.conditions.partition_point(|&at| at < tokens.start);
        self.conditions
            .get(first)
            .is_some_and(|&at| at < tokens.end)
    }

    fn push(
        &mut self,
        name: &'a str,
        role: Role<'a>,
        parent: usize,
        tokens: Range<usize>,
    ) -> usize {
        let is_in_conditional = self.units.get(parent).is_some_and(|it| it.is_conditional);
        self.units.push(Unit {
            is_conditional: is_in_conditional || self.has_condition(&tokens),
            is_private: self
                .source
                .near(self.source.after_attributes(tokens.start), 0)
                != "pub",
            subject: 0..0,
            expansion: Expansion::default(),
            bytes: None,
            name,
            role,
            parent,
            tokens,
        });
        self.units.len() - 1
    }

    fn after_inner_attributes(&self, mut index: usize) -> usize {
        while let Some(group) = self
            .source
            .attribute_at(index)
            .filter(|_| self.source.near(index, 1) == "!")
        {
            index = group.end;
        }
        index
    }

    /// Adds the items from the token `start` to the end of its group.
    fn add_items(&mut self, start: usize, parent: usize) {
        let source = self.source;
        let mut start = self.after_inner_attributes(start);
        while source.siblings(start).next().is_some() {
            let Some(end) = source.item_end(start) else {
                // Whatever this is, it stays, with all that follows it.
                let last = source.siblings(start).last().unwrap_or(start);
                self.push(
                    "",
                    Role::Part,
                    parent,
                    start..source.group_at(last).map_or(last + 1, |it| it.end),
                );
                return;
            };
            self.add_item(start..end + 1, parent);
            start = end + 1;
        }
    }

    fn add_item(&mut self, tokens: Range<usize>, parent: usize) {
        let source = self.source;
        let bytes = source.with_docs(tokens.start).start..source.bytes(tokens.clone()).end;
        let is_qualifier = |at: usize| match source.near(at, 0) {
            "const" => matches!(source.near(at, 1), "fn" | "unsafe" | "extern" | "async"),
            word => matches!(word, "unsafe" | "async" | "extern") || word.ends_with('"'),
        };
        let first = source.item_keyword(tokens.start);
        let keyword = (first..tokens.end)
            .find(|&at| !is_qualifier(at))
            .unwrap_or(first);
        if source.near(keyword, 0) == "use" {
            return self.add_import(tokens, keyword, bytes, parent);
        }

        let (name, role) = self.classify(tokens.clone(), keyword, parent);
        let is_container = matches!(
            role,
            Role::Module | Role::Trait | Role::InherentImpl | Role::TraitImpl
        );
        let open = source.opening_before(tokens.end).filter(|_| is_container);
        let own =
            tokens.start..open.map_or(tokens.end, |open| self.after_inner_attributes(open + 1));
        let id = self.push(name, role, parent, own);
        let unit = &mut self.units[id];
        unit.bytes = Some(bytes);
        match (&unit.role, open) {
            (Role::InherentImpl | Role::TraitImpl, Some(open)) => {
                unit.subject = impl_subject(source, keyword..open)
            }
            (Role::MacroDefinition, _) => _ = self.macro_units.insert(keyword + 3, id),
            (Role::Alias, _) => unit.subject = keyword + 2..tokens.end,
            (Role::MacroCall, _) => {
                unit.expansion = Expansion::of_call(source, source.path_end(keyword), &self.macros)
            }
            (Role::Part, _) if source.macro_at(source.path_end(keyword)).is_some() => {
                unit.expansion = Expansion::of_call(source, source.path_end(keyword), &self.macros)
            }
            (Role::Value | Role::Member, _) => {
                unit.expansion = Expansion::of_body(source, keyword..tokens.end)
            }
            _ => {}
        }
        if let Some(open) = open {
            self.add_items(open + 1, id);
        }
    }

    fn classify(&self, tokens: Range<usize>, keyword: usize, parent: usize) -> (&'a str, Role<'a>) {
        let (source, parent) = (self.source, &self.units[parent]);
        let word = source.near(keyword, 0);
        let name = source.near(
            keyword,
            if source.near(keyword, 1) == "mut" {
                2
            } else {
                1
            },
        );
        let has = |word| tokens.clone().any(|at| source.near(at, 0) == word);
        let role = match (&parent.role, word) {
            (_, "fn" | "static")
                if (tokens.start..keyword).any(|at| is_for_linker(source.near(at, 0))) =>
            {
                Role::Entry
            }
            (Role::Trait, "fn") if !self.dynamic.contains(parent.name) => Role::TraitMethod,
            (Role::TraitImpl, "fn") => Role::ImplementedMethod,
            (Role::InherentImpl, "fn" | "const") => Role::Member,
            (Role::Trait | Role::TraitImpl | Role::InherentImpl, _) => Role::Part,
            (_, "const") if name == "_" && has("static") => Role::Entry,
            (_, "fn" | "const" | "static") => Role::Value,
            (_, "struct" | "enum" | "union") => Role::Type,
            (_, "type") => Role::Alias,
            (_, "trait") => Role::Trait,
            (_, "mod") => Role::Module,
            (_, "impl") => {
                let open = source.opening_before(tokens.end).unwrap_or(keyword);
                let subject = impl_subject(source, keyword..open);
                let is_of_trait = subject.clone().any(|at| {
                    source.near(at, 0) == "for"
                        && (source.near(at, 1), source.near(at, 2)) != ("<", "'")
                });
                let mut words = subject.map(|at| source.near(at, 0));
                let name = words.rfind(|it| it.len() > 1 && it.starts_with(char::is_uppercase));
                return (
                    name.unwrap_or("impl"),
                    if is_of_trait {
                        Role::TraitImpl
                    } else {
                        Role::InherentImpl
                    },
                );
            }
            (_, "crate") if !has("macro_use") => {
                return (source.near(tokens.end, -2), Role::ExternCrate);
            }
            (_, "macro_rules") => return (source.near(keyword, 2), Role::MacroDefinition),
            (_, "crate" | "{") => Role::Part,
            _ => return (source.near(source.path_end(keyword), 0), Role::MacroCall),
        };
        (name, role)
    }

    fn add_import(
        &mut self,
        tokens: Range<usize>,
        keyword: usize,
        bytes: Range<usize>,
        module: usize,
    ) {
        let first = self.units.len();
        for leaf in self.source.leaves(keyword + 1, &[]) {
            let id = self.push(leaf.name, Role::Import(leaf), module, tokens.clone());
            self.units[id].tokens = 0..0;
        }
        let (tree, leaves) = (keyword + 1..tokens.end - 1, first..self.units.len());
        self.imports.push(Import {
            module,
            bytes,
            tree,
            leaves,
        });
    }
}
