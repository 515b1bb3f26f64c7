//! Name resolution for the first segment of a path, in the modules and blocks of every crate.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::cargo::{Dependency, Program};
use crate::edition::Edition;
use crate::source::Source;

/// The modules that `use std::*` imports, any of which may shadow a crate's name.
const STD_MODULES: &str = "\
    alloc any arch array ascii backtrace borrow boxed cell char clone cmp collections convert \
    default env error ffi fmt fs future hash hint io iter marker mem net num ops option os panic \
    path pin prelude primitive process ptr rc result slice str string sync task thread time vec";

/// The maximum length of a chain of imports.
const MAX_IMPORT_CHAIN: usize = 64;

/// A crate's root, a module, or other braces.
pub(super) struct Scope<'a> {
    pub(super) krate: usize,
    pub(super) parent: Option<usize>,
    /// A module's name, which is empty for a root.
    pub(super) module: Option<&'a str>,
    /// Without the braces.
    pub(super) tokens: Range<usize>,
    pub(super) names: Vec<Name<'a>>,
}

impl Scope<'_> {
    /// The paths that are imported under this name.
    pub(super) fn imports_of(&self, name: &str) -> impl Iterator<Item = &[&str]> {
        self.names
            .iter()
            .filter_map(move |it| match &it.definition {
                Definition::Import(path) if it.text == name => Some(&path[..]),
                _ => None,
            })
    }
}

/// A type, trait, module or import. Functions and values cannot start a path, and do not count.
pub(super) struct Name<'a> {
    /// `*` for a glob.
    pub(super) text: &'a str,
    /// The tokens of its visibility: none, `pub`, or more.
    visibility: usize,
    pub(super) definition: Definition<'a>,
    /// Nothing for an import of a function, a value or a macro.
    resolution: Option<Resolution>,
}

impl Name<'_> {
    pub(super) fn is_public(&self) -> bool {
        self.visibility == 1
    }
}

pub(super) enum Definition<'a> {
    Type,
    Module(usize),
    ExternCrate(&'a str),
    Import(Vec<&'a str>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resolution {
    Module(usize),
    Std,
    /// A type, or anything in a crate that is not inlined.
    Other,
}

pub(super) struct Scopes<'a> {
    pub(super) all: Vec<Scope<'a>>,
    /// For each crate that is inlined, its root.
    pub(super) roots: BTreeMap<usize, usize>,
    /// For each of them, the crates that it can name anywhere: its extern prelude.
    pub(super) preludes: BTreeMap<usize, BTreeMap<&'a str, Dependency>>,
    program: &'a Program,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(program: &'a Program, sources: &BTreeMap<usize, Source<'a>>) -> Self {
        let mut scopes = Scopes {
            all: Vec::new(),
            roots: BTreeMap::new(),
            preludes: BTreeMap::new(),
            program,
        };
        for (&krate, source) in sources {
            let root = scopes.add(source, krate, None, Some(""), 0..source.tokens.len());
            let externs = program.crates[krate].externs.iter();
            let mut prelude: BTreeMap<_, _> = externs
                .map(|(name, link)| (name.as_str(), link.clone()))
                .collect();
            prelude.retain(
                |_, link| !matches!(link, Dependency::Inlined(other) if !sources.contains_key(other)),
            );
            // Std has all that these have, under the same paths.
            for name in ["std", "core"] {
                prelude
                    .entry(name)
                    .or_insert(Dependency::Provided("std".to_owned()));
            }
            for name in &scopes.all[root].names {
                if let Definition::ExternCrate(original) = name.definition {
                    let link = match original {
                        "self" => Some(Dependency::Inlined(krate)),
                        "alloc" => Some(Dependency::Provided("std".to_owned())),
                        _ => prelude.get(original).cloned(),
                    };
                    prelude.extend(link.map(|link| (name.text, link)));
                }
            }
            scopes.roots.insert(krate, root);
            scopes.preludes.insert(krate, prelude);
        }
        scopes.follow_imports();
        scopes
    }

    fn add(
        &mut self,
        source: &Source<'a>,
        krate: usize,
        parent: Option<usize>,
        module: Option<&'a str>,
        tokens: Range<usize>,
    ) -> usize {
        let (id, start) = (self.all.len(), tokens.start);
        self.all.push(Scope {
            krate,
            parent,
            module,
            tokens,
            names: Vec::new(),
        });
        self.fill(source, id, start);
        id
    }

    fn fill(&mut self, source: &Source<'a>, id: usize, start: usize) {
        let mut import_end = 0;
        for index in source.siblings(start) {
            let near = |offset| source.near(index, offset);
            let mut found = Vec::new();
            let mut keyword = index;
            if let Some(group) = source.group_at(index).filter(|_| index >= import_end) {
                let is_module = near(-2) == "mod" || near(-2) == "$" && near(-3) == "mod";
                let (krate, inside) = (self.all[id].krate, index + 1..group.end - 1);
                let inner = self.add(source, krate, Some(id), is_module.then(|| near(-1)), inside);
                keyword = index.saturating_sub(2);
                found.extend(is_module.then(|| (near(-1), Definition::Module(inner))));
            } else if let Some(import) = source.use_at(index) {
                import_end = import.end;
                let leaves = source.leaves(index + 1, &[]).into_iter();
                found.extend(leaves.map(|leaf| (leaf.name, Definition::Import(leaf.path))));
            } else if near(0) == "extern" && near(1) == "crate" {
                found.push((
                    near(if near(3) == "as" { 4 } else { 2 }),
                    Definition::ExternCrate(near(2)),
                ));
            } else if matches!(near(0), "struct" | "enum" | "union" | "trait" | "type") {
                found.push((near(1), Definition::Type));
            }
            for (text, definition) in found {
                let visibility = source.visibility_of(keyword).len();
                self.all[id].names.push(Name {
                    text,
                    visibility,
                    definition,
                    resolution: None,
                });
            }
        }
    }

    /// The innermost scope around each of a crate's tokens.
    pub(super) fn of_tokens(&self, krate: usize) -> Vec<usize> {
        let mut found = vec![0; self.all[self.roots[&krate]].tokens.len()];
        for (id, scope) in self.all.iter().enumerate().filter(|it| it.1.krate == krate) {
            found[scope.tokens.clone()].fill(id);
        }
        found
    }

    /// This scope and those around it.
    pub(super) fn outwards(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.all[id].parent)
    }

    /// The modules among them.
    pub(super) fn modules(&self, id: usize) -> impl Iterator<Item = usize> {
        self.outwards(id)
            .filter(|&id| self.all[id].module.is_some())
    }

    pub(super) fn module_of(&self, id: usize) -> usize {
        self.modules(id).next().expect("a root is a module")
    }

    /// The block or module that defines `name` in scope `id`, before any prelude does.
    pub(super) fn owner(&self, id: usize, name: &str) -> Option<(usize, Resolution)> {
        let module = self.module_of(id);
        let blocks = self.outwards(id).take_while(|&it| it != module);
        blocks
            .chain([module])
            .find_map(|scope| Some((scope, self.member(scope, name, id)?)))
    }

    /// What `name` means in the scope `id` itself, for code in the scope `viewer`.
    pub(super) fn member(&self, id: usize, name: &str, viewer: usize) -> Option<Resolution> {
        // Globs may lead in a circle.
        let (mut views, mut next) = (vec![(id, viewer)], 0);
        while let Some(&(id, viewer)) = views.get(next) {
            next += 1;
            let is_visible = |it: &&Name| match it.visibility {
                0 => self.outwards(viewer).any(|scope| scope == id),
                1 => true,
                _ => self.all[viewer].krate == self.all[id].krate,
            };
            let named = |text| {
                self.all[id]
                    .names
                    .iter()
                    .filter(move |it| it.text == text)
                    .filter(is_visible)
            };
            if let Some(resolution) = named(name).find_map(|it| it.resolution) {
                return Some(resolution);
            }
            for glob in named("*") {
                match glob.resolution {
                    Some(Resolution::Module(source)) if !views.contains(&(source, id)) => {
                        views.push((source, id))
                    }
                    Some(Resolution::Std) if STD_MODULES.split(' ').any(|it| it == name) => {
                        return Some(Resolution::Other);
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// Resolves the imports, which may depend on each other, by iterating to a fixed point.
    fn follow_imports(&mut self) {
        for _ in 0..MAX_IMPORT_CHAIN {
            let mut has_changed = false;
            for id in 0..self.all.len() {
                for number in 0..self.all[id].names.len() {
                    // An import does not see itself.
                    let before = self.all[id].names[number].resolution.take();
                    let resolution = match &self.all[id].names[number].definition {
                        Definition::Type => Some(Resolution::Other),
                        Definition::Module(inner) => Some(Resolution::Module(*inner)),
                        Definition::ExternCrate(original) => {
                            self.external(id, original).or(Some(Resolution::Other))
                        }
                        Definition::Import(path) => self.resolve(id, path),
                    };
                    self.all[id].names[number].resolution = resolution;
                    has_changed |= resolution != before;
                }
            }
            if !has_changed {
                return;
            }
        }
    }

    fn external(&self, id: usize, name: &str) -> Option<Resolution> {
        Some(match self.preludes[&self.all[id].krate].get(name)? {
            Dependency::Inlined(other) => Resolution::Module(self.roots[other]),
            Dependency::Provided(name) if name == "std" => Resolution::Std,
            _ => Resolution::Other,
        })
    }

    /// What an import's path leads to; nothing, if that is only a function, a value or a macro.
    pub(super) fn resolve(&self, id: usize, path: &[&str]) -> Option<Resolution> {
        let krate = self.all[id].krate;
        let (root, here) = (
            Resolution::Module(self.roots[&krate]),
            Resolution::Module(self.module_of(id)),
        );
        let is_2015 = self.program.crates[krate].edition == Edition::E2015;
        let (start, rest) = match path {
            ["crate", rest @ ..] => (root, rest),
            ["self" | "super", ..] => (here, path),
            ["::", "std", rest @ ..] | ["std", rest @ ..] if is_2015 => (Resolution::Std, rest),
            ["::", rest @ ..] | rest if is_2015 => (root, rest),
            ["::", name, rest @ ..] => (self.external(id, name)?, rest),
            [name, rest @ ..] => (
                self.owner(id, name)
                    .map(|it| it.1)
                    .or_else(|| self.external(id, name))?,
                rest,
            ),
            [] => return None,
        };
        rest.iter()
            .try_fold(start, |resolution, &name| match (resolution, name) {
                (Resolution::Module(_), "self") => Some(resolution),
                (Resolution::Module(module), "super") => {
                    self.modules(module).nth(1).map(Resolution::Module)
                }
                (Resolution::Module(module), _) => self.member(module, name, id),
                _ => Some(Resolution::Other),
            })
    }
}
