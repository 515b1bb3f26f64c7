//! Name resolution within a bundle: finds the units that an import or a type's path leads to.

use std::collections::HashMap;
use std::ops::Range;

use super::item_tree::{ItemTree, ROOT, Role};
use crate::source::{Kind, Source, is_in_prelude};

/// The maximum length of a chain of imports.
const MAX_IMPORT_CHAIN: usize = 32;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Resolution<'a> {
    /// The definitions. A name can have several, in different namespaces or under conditions.
    pub(super) targets: Vec<usize>,
    /// The modules and imports on the way to them.
    pub(super) via: Vec<usize>,
    /// What else the path may lead to.
    pub(super) outside: Option<Outside<'a>>,
}

/// Something that is not a unit, with its original name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outside<'a> {
    Std(&'a str),
    /// An item of a kept or unread crate, or one that a macro imports.
    Unknown(&'a str),
}

pub(super) struct Resolver<'a> {
    tree: &'a ItemTree<'a>,
    /// The units that may bind a name in a module. Globs are under `*`.
    bindings: HashMap<(usize, &'a str), Vec<usize>>,
    /// For each unit that is an import, what it leads to.
    pub(super) imports: Vec<Resolution<'a>>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(tree: &'a ItemTree<'a>) -> Self {
        let mut bindings = HashMap::<_, Vec<_>>::new();
        for (id, unit) in tree.units.iter().enumerate() {
            let names = match unit.role {
                Role::MacroCall => &unit.expansion.names[..],
                Role::Module
                | Role::Value
                | Role::Type
                | Role::Alias
                | Role::Trait
                | Role::Import(_) => &[unit.name],
                _ => &[],
            };
            for &name in names {
                let ids = bindings.entry((unit.parent, name)).or_default();
                ids.extend((ids.last() != Some(&id)).then_some(id));
            }
        }
        // A macro's argument that the module defines or imports is not a new name.
        let is_macro_call = |&id: &usize| matches!(tree.units[id].role, Role::MacroCall);
        for (key, ids) in &mut bindings {
            if key.1.starts_with(char::is_uppercase)
                && !ids
                    .iter()
                    .all(|id| is_macro_call(id) || tree.units[*id].is_conditional)
            {
                ids.retain(|id| !is_macro_call(id));
            }
        }
        let imports = vec![Resolution::default(); tree.units.len()];
        let mut resolver = Resolver {
            tree,
            bindings,
            imports,
        };
        // Imports depend on each other, so this iterates to a fixed point.
        for _ in 0..MAX_IMPORT_CHAIN {
            let mut has_changed = false;
            for (id, unit) in tree.units.iter().enumerate() {
                if let Role::Import(leaf) = &unit.role {
                    // An import does not see itself.
                    let before = std::mem::take(&mut resolver.imports[id]);
                    resolver.imports[id] =
                        resolver.resolve(unit.parent, &leaf.path, leaf.name == "*");
                    has_changed |= resolver.imports[id] != before;
                }
            }
            if !has_changed {
                break;
            }
        }
        resolver
    }

    /// Whether a macro call is taken to define this name.
    pub(super) fn binds(&self, id: usize, name: &'a str) -> bool {
        self.bindings
            .get(&(self.tree.units[id].parent, name))
            .is_none_or(|ids| ids.contains(&id))
    }

    /// What each path among these tokens leads to, as a type. Macro variables are skipped.
    pub(super) fn types_in(
        &self,
        module: usize,
        tokens: Range<usize>,
    ) -> impl Iterator<Item = Resolution<'a>> {
        let source = self.tree.source;
        let parameters = generic_parameters(source, tokens.start);
        let starts = tokens.filter(move |&at| {
            source.tokens[at].kind == Kind::Ident
                && source.near(at, 1) != "="
                && !parameters.contains(&source.near(at, 0))
                && (!matches!(source.near(at, -1), "::" | "$" | "'" | ".")
                    || source.near(at, 0) == "crate")
        });
        starts.map(move |start| {
            let segments = (start..=source.path_end(start)).step_by(2);
            self.resolve(
                module,
                &Vec::from_iter(segments.map(|at| source.near(at, 0))),
                true,
            )
        })
    }

    fn resolve(&self, module: usize, path: &[&'a str], is_type: bool) -> Resolution<'a> {
        let last = path.last().copied().unwrap_or_default();
        let mut found = Resolution {
            targets: vec![module],
            ..Resolution::default()
        };
        for (position, &name) in path.iter().enumerate() {
            let mut next = Resolution {
                via: found.via,
                outside: found.outside,
                targets: Vec::new(),
            };
            for id in found.targets {
                let unit = &self.tree.units[id];
                match name {
                    // The rest of the path is a variant, or is inside what a macro makes.
                    _ if id != ROOT && !matches!(unit.role, Role::Module) => next.targets.push(id),
                    "crate" => next.targets.push(ROOT),
                    "super" => next.targets.push(unit.parent),
                    "self" => next.targets.push(id),
                    _ => {
                        next.via.push(id);
                        self.look_up(
                            id,
                            name,
                            is_type || position + 1 < path.len(),
                            module,
                            &mut next,
                        );
                    }
                }
            }
            next.targets.sort_unstable();
            next.targets.dedup();
            found = next;
        }
        found.outside = match found.outside {
            _ if matches!(path, ["std", ..] | ["::", "std", ..]) && found.targets.is_empty() => {
                Some(Outside::Std(last))
            }
            // An import on the way has led out of the bundle, perhaps before the last segment.
            Some(Outside::Std(name)) if !name.starts_with(char::is_uppercase) => {
                Some(Outside::Std(last))
            }
            Some(Outside::Unknown(name)) if !name.starts_with(char::is_uppercase) => {
                Some(Outside::Unknown(last))
            }
            None if found.targets.is_empty() => Some(Outside::Unknown(last)),
            outside => outside,
        };
        found
    }

    /// Adds what `name` means in `module`, for code in the module `viewer`.
    fn look_up(
        &self,
        module: usize,
        name: &'a str,
        is_type: bool,
        viewer: usize,
        found: &mut Resolution<'a>,
    ) {
        let units = &self.tree.units;
        let fits = |id: &usize| match units[*id].role {
            Role::Value => !is_type,
            _ => true,
        };
        // Each module to search, the module that looks into it, and the globs that lead there.
        let (mut views, mut next) = (vec![(module, viewer, Vec::new())], 0);
        while let Some((module, viewer, globs)) = views.get(next).cloned() {
            next += 1;
            let visible = |name| {
                let ids = self
                    .bindings
                    .get(&(module, name))
                    .into_iter()
                    .flatten()
                    .copied();
                ids.filter(|&id| {
                    !units[id].is_private
                        || matches!(units[id].role, Role::MacroCall)
                        || self.tree.ancestors(viewer).any(|it| it == module)
                })
            };
            let mut hides_globs = false;
            let has_guess = visible(name).any(|id| matches!(units[id].role, Role::MacroCall));
            for id in visible(name) {
                let (count, import) = (found.targets.len(), &self.imports[id]);
                match units[id].role {
                    Role::Import(_) => found
                        .targets
                        .extend(import.targets.iter().copied().filter(fits)),
                    _ => found.targets.extend(Some(id).filter(fits)),
                }
                if found.targets.len() > count || import.outside.is_some() {
                    found.outside = found.outside.or(import.outside);
                    found.via.extend(&globs);
                    found
                        .via
                        .extend(matches!(units[id].role, Role::Import(_)).then_some(id));
                    hides_globs |= is_type && !matches!(units[id].role, Role::MacroCall);
                }
            }
            // A macro's argument may just as well name the prelude's item.
            if has_guess && is_in_prelude(name) {
                found.outside = Some(Outside::Unknown(name));
            }
            for glob in visible("*").filter(|_| !hides_globs) {
                // A macro's argument may just as well name something that such a glob brings.
                if has_guess && self.imports[glob].outside.is_some() {
                    found.outside = Some(Outside::Unknown(name));
                }
                for &target in &self.imports[glob].targets {
                    if views.iter().all(|it| it.0 != target) {
                        views.push((target, module, [&globs[..], &[glob]].concat()));
                    }
                }
            }
        }
    }
}

/// The generic parameters that are declared at `index`, as after the name of an alias, or just
/// before it, as before the subject of an `impl`.
fn generic_parameters<'a>(source: &Source<'a>, index: usize) -> Vec<&'a str> {
    let tokens = match (source.near(index, -1), source.near(index, 0)) {
        (">", _) => {
            (0..index)
                .rfind(|&at| source.near(at, 0) == "impl")
                .unwrap_or(index)..index
        }
        (_, "<") => {
            index
                ..source
                    .siblings(index)
                    .find(|&at| source.near(at, 0) == ">")
                    .unwrap_or(index)
        }
        _ => 0..0,
    };
    let is_declared = |&at: &usize| {
        matches!(source.near(at, -1), "<" | "," | "const")
            && matches!(source.near(at, 1), ">" | "," | ":" | "=")
    };
    tokens
        .filter(is_declared)
        .map(|at| source.near(at, 0))
        .collect()
}
