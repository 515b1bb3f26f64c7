//! Reachability analysis: finds the units that `main` needs.

use std::collections::HashSet;

use super::expansion::Expansion;
use super::graph::{Graph, Subjects};
use super::item_tree::{ROOT, Role, Unit};
use super::references::{Reference, Scope, references};
use super::resolver::Outside;

/// Std's traits. An import of one may be needed for its methods, even if its name is never used.
const STD_TRAITS: &str = "\
    Add AddAssign Any BitAnd BitAndAssign BitOr BitOrAssign BitXor BitXorAssign Borrow BorrowMut \
    BufRead BuildHasher Debug Deref DerefMut Display Div DivAssign Error FromIterator FromStr \
    Future Hash Hasher Index IndexMut IsTerminal Mul MulAssign Neg Not Product RangeBounds Read \
    Rem RemAssign Seek Shl ShlAssign Shr ShrAssign Sub SubAssign Sum TryFrom TryInto Write";

/// For each unit, whether it must stay if `main` and the `pinned` ones do.
pub(super) fn live_units(graph: &Graph, pinned: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let units = &graph.tree.units;
    let mut has_glob = vec![false; units.len()];
    for (unit, import) in units.iter().zip(&graph.imports) {
        has_glob[unit.parent] |= unit.expansion.has_effects;
        has_glob[unit.parent] |=
            unit.name == "*" && !matches!(import.outside, Some(Outside::Std(_)));
    }
    let main = if has_glob[ROOT] {
        Reference::Global("main")
    } else {
        Reference::Bare(ROOT, "main")
    };
    let mut search = Search {
        graph,
        has_glob,
        live: vec![false; units.len()],
        is_unseen: vec![false; units.len()],
        references: HashSet::from([main]),
        unseen_references: HashSet::from([main]),
    };
    pinned
        .into_iter()
        .chain([ROOT])
        .for_each(|id| search.keep(id));
    loop {
        let mut has_grown = false;
        for id in 0..units.len() {
            if !search.live[id] && search.is_needed(id) {
                search.keep(id);
                has_grown = true;
            } else if search.live[id] && !search.is_unseen[id] && search.leads_unseen_code(id) {
                search.is_unseen[id] = true;
                search.unseen_references.extend(search.references_of(id));
                has_grown = true;
            }
        }
        if !has_grown {
            return search.live;
        }
    }
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    /// For each module, whether it has a glob that may import the bundle's own names.
    has_glob: Vec<bool>,
    live: Vec<bool>,
    /// The live units that the compiler may not have seen all of.
    is_unseen: Vec<bool>,
    /// The references of all live code, and those of the unseen units alone.
    references: HashSet<Reference<'a>>,
    unseen_references: HashSet<Reference<'a>>,
}

impl<'a> Search<'a> {
    fn unit(&self, id: usize) -> &'a Unit<'a> {
        &self.graph.tree.units[id]
    }

    fn references_of(&self, id: usize) -> Vec<Reference<'a>> {
        let (graph, tree, unit) = (self.graph, self.graph.tree, self.unit(id));
        let module = tree.module_of(id);
        let scope = Scope {
            module,
            has_glob: self.has_glob[module] || unit.expansion.defines_macro,
            may_see_root: tree.crate_of(id) == ROOT,
        };
        let mut found = references(tree, unit.tokens.clone(), &scope);
        if matches!(unit.role, Role::MacroDefinition) {
            found.retain(|it| !matches!(it, Reference::Called(..)));
        }
        // A macro's body uses the traits and the libraries that are in scope where it is called.
        for definition in tree
            .macros_called_by(id)
            .into_iter()
            .filter(|_| !unit.tokens.is_empty())
        {
            let inner = references(tree, self.unit(definition).tokens.clone(), &scope).into_iter();
            found.extend(
                inner.filter(|it| matches!(it, Reference::Called(..) | Reference::Library(_))),
            );
        }
        let words = || {
            tree.source.tokens[unit.tokens.clone()]
                .iter()
                .map(|it| it.text)
        };
        match &unit.role {
            Role::Import(leaf) => {
                // Macros have textual scope, and the resolver does not see inside their calls.
                let is_in_macro = |&it: &usize| matches!(self.unit(it).role, Role::MacroCall);
                let import = &graph.imports[id];
                if matches!(import.outside, Some(Outside::Unknown(_)))
                    || import.targets.iter().any(is_in_macro)
                {
                    found.extend(
                        leaf.path
                            .iter()
                            .flat_map(|&it| [Reference::Global(it), Reference::Module(it)]),
                    );
                }
                found.extend(
                    leaf.path
                        .last()
                        .filter(|it| tree.macros.defines(it))
                        .into_iter()
                        .flat_map(|&it| [Reference::Global(it), Reference::Macro(it)]),
                );
            }
            // A macro may be given the names of the methods that it implements.
            Role::MacroCall if !unit.expansion.impls.is_empty() => {
                found.extend(words().map(Reference::Implemented))
            }
            Role::Part if matches!(unit.name, "!" | "::") => {
                found.extend(words().map(Reference::Implemented))
            }
            Role::ImplementedMethod
                if (unit.is_conditional || !graph.is_analysed)
                    && !graph.declarations.contains_key(&id) =>
            {
                found.push(Reference::Implemented(unit.name));
            }
            _ => {}
        }
        found
    }

    fn keep(&mut self, id: usize) {
        let mut waiting = vec![id];
        while let Some(id) = waiting.pop() {
            if std::mem::replace(&mut self.live[id], true) {
                continue;
            }
            let unit = self.unit(id);
            for reference in self.references_of(id) {
                self.references.insert(reference);
                if let Reference::Path(name) | Reference::Global(name) = reference {
                    if matches!(unit.role, Role::MacroDefinition) || unit.expansion.defines_macro {
                        self.references.insert(Reference::InMacro(name));
                    }
                    for around in self.graph.tree.ancestors(unit.parent) {
                        if !self.references.insert(Reference::Within(around, name)) {
                            break;
                        }
                    }
                }
            }
            waiting.push(unit.parent);
            waiting.extend(self.graph.tree.macros_called_by(id));
            waiting.extend(&self.graph.uses[id]);
        }
    }

    /// Whether it is for some machines only, or is a macro or an import that such code names.
    fn leads_unseen_code(&self, id: usize) -> bool {
        let unit = self.unit(id);
        let passes_names_on = matches!(unit.role, Role::MacroDefinition | Role::Import(_));
        self.graph.is_analysed
            && (unit.is_conditional
                || passes_names_on && is_named(unit.parent, unit.name, &self.unseen_references))
    }

    /// The references to a unit that the compiler may not have reported.
    fn unreported(&self, id: usize) -> &HashSet<Reference<'a>> {
        match self.unit(id).is_conditional || !self.graph.is_analysed {
            true => &self.references,
            false => &self.unseen_references,
        }
    }

    /// Whether code may use a trait that is in scope in `module` through one of its members, and
    /// so without its name. The unit is the trait, or a macro call that may define one.
    fn has_called_member(&self, id: usize, module: usize) -> bool {
        let (unit, by_name) = (self.unit(id), !self.graph.is_analysed);
        let Expansion {
            names, functions, ..
        } = &unit.expansion;
        let made = if functions.contains(&"$") {
            names
        } else {
            functions
        };
        let is_untraced = unit.expansion.defines_trait;
        let references = if is_untraced {
            &self.references
        } else {
            self.unreported(id)
        };
        let members = self
            .graph
            .members
            .get(&id)
            .into_iter()
            .flatten()
            .map(|&it| self.unit(it).name);
        let mut names = members.chain(made.iter().copied().filter(|_| is_untraced));
        names.any(|name| {
            let is_made_by_macro = name == "!" && by_name;
            is_made_by_macro
                || [Some(module), None]
                    .iter()
                    .any(|&it| references.contains(&Reference::Called(it, name)))
        })
    }

    /// By the orphan rule, a library's `impl` is for one of its own types or traits.
    fn has_useful_impl(&self, id: usize) -> bool {
        let is_useful = |subjects: &Subjects| {
            subjects
                .iter()
                .all(|any| any.iter().any(|&it| self.live[it]))
        };
        self.graph.impls[id].iter().any(is_useful) && self.live[self.graph.tree.crate_of(id)]
    }

    /// The needs that the graph's edges do not show.
    fn is_needed(&self, id: usize) -> bool {
        let (unit, unreported) = (self.unit(id), self.unreported(id));
        let is_in_live_place = self.live[unit.parent];
        let is_used = || is_in_live_place && is_named(unit.parent, unit.name, unreported);
        let has = |reference| self.references.contains(&reference);
        match &unit.role {
            Role::Entry => true,
            Role::InherentImpl | Role::MacroDefinition => false,
            // This is a macro call, which makes methods.
            Role::Part if matches!(self.unit(unit.parent).role, Role::InherentImpl) => {
                let is_used = |name: &&'a str| is_called(name, &self.references);
                self.has_useful_impl(unit.parent)
                    && (unit.expansion.has_effects || unit.expansion.names.iter().any(is_used))
            }
            Role::Part => is_in_live_place,
            Role::Module if self.graph.tree.crate_of(id) == id => {
                has(Reference::Library(unit.name))
            }
            Role::Module => is_in_live_place && has(Reference::Module(unit.name)),
            Role::ExternCrate => {
                is_in_live_place && (unit.parent == ROOT || has(Reference::Module(unit.name)))
            }
            Role::Value => unit.name != "_" && is_used() || self.has_useful_impl(id),
            Role::Type | Role::Alias => is_used(),
            Role::Trait => is_used() || is_in_live_place && self.has_called_member(id, unit.parent),
            Role::MacroCall => {
                let is_used = |&name: &&'a str| is_named(unit.parent, name, &self.references);
                let is_used = || {
                    self.graph.defined_names[id].iter().any(is_used)
                        || self.has_called_member(id, unit.parent)
                };
                // A `#[macro_use]` module needs no path to it.
                let makes_used_macro = unit.expansion.defines_macro
                    && unit
                        .expansion
                        .names
                        .iter()
                        .any(|it| has(Reference::Expanded(it)));
                makes_used_macro
                    || unit.expansion.is_for_linker
                    || is_in_live_place && (unit.expansion.has_effects || is_used())
                    || self.has_useful_impl(id)
            }
            Role::TraitImpl => self.has_useful_impl(id),
            Role::Member => {
                is_called(unit.name, unreported) && self.has_useful_impl(unit.parent)
                    || self.has_useful_impl(id)
            }
            Role::TraitMethod => {
                is_in_live_place
                    && (is_called(unit.name, unreported) || has(Reference::Implemented(unit.name)))
            }
            Role::ImplementedMethod => {
                is_in_live_place
                    && self
                        .graph
                        .declarations
                        .get(&id)
                        .is_none_or(|&it| self.live[it])
            }
            Role::Import(leaf) => {
                let is_macro = leaf
                    .path
                    .last()
                    .is_some_and(|it| self.graph.tree.macros.defines(it));
                is_in_live_place && self.needs_import(id, is_macro)
            }
        }
    }

    fn needs_import(&self, id: usize, may_be_macro: bool) -> bool {
        let (unit, import) = (self.unit(id), &self.graph.imports[id]);
        let (name, is_analysed) = (unit.name, self.graph.is_analysed);
        if self.graph.is_unused[id] {
            return false;
        }
        let has = |reference| self.references.contains(&reference);
        let is_in_use = match unit.is_private {
            true => {
                has(Reference::Bare(unit.parent, name))
                    || has(Reference::Within(unit.parent, name))
                    || has(Reference::InMacro(name))
            }
            false => is_named(unit.parent, name, &self.references),
        };
        let is_needed_for = |&target: &usize| match self.unit(target).role {
            Role::Module | Role::Entry => {
                name == "*"
                    || name == "_" && !is_analysed
                    || is_in_use && has(Reference::Module(name))
            }
            Role::MacroCall => {
                name == "*" || is_in_use || self.has_called_member(target, unit.parent)
            }
            Role::Trait
                if is_analysed && self.live[target]
                    || self.has_called_member(target, unit.parent) =>
            {
                true
            }
            _ if !is_analysed || self.live[target] => is_in_use || name == "*",
            _ => {
                is_named(unit.parent, name, self.unreported(id))
                    || name == "*" && unit.is_conditional
            }
        };
        let is_needed_outside = import.outside.is_some_and(|outside| {
            let may_be_trait = match outside {
                Outside::Std(name) if is_analysed => is_std_trait(name),
                Outside::Std(name) | Outside::Unknown(name) => name.starts_with(char::is_uppercase),
            };
            is_in_use || may_be_trait || matches!(name, "*" | "_")
        });
        is_needed_outside
            || is_in_use && may_be_macro && has(Reference::Macro(name))
            || import.targets.iter().any(is_needed_for)
    }
}

fn is_named<'a>(module: usize, name: &'a str, references: &HashSet<Reference<'a>>) -> bool {
    [
        Reference::Bare(module, name),
        Reference::Global(name),
        Reference::Path(name),
    ]
    .iter()
    .any(|it| references.contains(it))
}

fn is_called<'a>(name: &'a str, references: &HashSet<Reference<'a>>) -> bool {
    references.contains(&Reference::Member(name)) || references.contains(&Reference::Path(name))
}

fn is_std_trait(name: &str) -> bool {
    STD_TRAITS.split(' ').any(|it| it == name) || name.ends_with("Ext") || name.ends_with("RawFd")
}
