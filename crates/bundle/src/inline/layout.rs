//! Which module of the bundle each library becomes.

use std::collections::{BTreeMap, BTreeSet};

use super::scopes::{Definition, Scopes};
use crate::cargo::{Dependency, Program};
use crate::markers::Markers;
use crate::source::{Macros, Source};

pub(super) struct Layout<'a> {
    pub(super) program: &'a Program,
    pub(super) sources: &'a BTreeMap<usize, Source<'a>>,
    pub(super) markers: &'a Markers,
    pub(super) scopes: Scopes<'a>,
    pub(super) macros: Macros<'a>,
    /// For each library that is inlined, its module.
    pub(super) modules: BTreeMap<usize, String>,
    /// The names of crates that paths in macros' definitions start with.
    pub(super) crates_in_macros: BTreeSet<&'a str>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        program: &'a Program,
        sources: &'a BTreeMap<usize, Source<'a>>,
        markers: &'a Markers,
    ) -> Self {
        let scopes = Scopes::new(program, sources);
        let root = scopes.roots[&0];
        // `extern crate geo;` does not block the name `geo`, because the module replaces it.
        let is_declared = |name: &str, krate: usize| {
            scopes.preludes[&0].get(name) == Some(&Dependency::Inlined(krate))
                && (scopes.all[root].names.iter()).any(|it| {
                    it.text == name && matches!(it.definition, Definition::ExternCrate(_))
                })
        };
        let mut modules = BTreeMap::new();
        for &krate in sources.keys().skip(1) {
            let is_free = |name: &String| {
                let names_another = scopes.preludes[&0]
                    .get(name.as_str())
                    .is_some_and(|it| *it != Dependency::Inlined(krate));
                (scopes.member(root, name, root).is_none() || is_declared(name, krate))
                    && !names_another
                    && modules.values().all(|it| it != name)
            };
            let name = &program.crates[krate].name;
            let mut choices = [name.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{name}_{number}")));
            modules.insert(
                krate,
                choices.find(is_free).expect("the choices do not end"),
            );
        }

        let mut crates_in_macros = BTreeSet::new();
        for source in sources.values() {
            let bodies = source.definitions().flatten();
            let starts = bodies.filter(|&at| {
                source.near(at, 1) == "::" && !matches!(source.near(at, -1), "::" | "$")
            });
            let is_crate = |word: &&str| scopes.preludes.values().any(|it| it.contains_key(word));
            crates_in_macros.extend(starts.map(|at| source.near(at, 0)).filter(is_crate));
        }
        Layout {
            program,
            sources,
            markers,
            scopes,
            macros: Macros::new(sources.values()),
            modules,
            crates_in_macros,
        }
    }

    pub(super) fn path_of(&self, krate: usize) -> String {
        self.modules
            .get(&krate)
            .map_or("crate".to_owned(), |module| format!("crate::{module}"))
    }

    /// The import that makes `name` refer to this crate, without any function or macro of the same
    /// name.
    pub(super) fn import_of(&self, krate: usize, name: &str) -> String {
        let (path, module) = (
            self.path_of(krate),
            self.modules.get(&krate).map_or("", String::as_str),
        );
        let alias = if module == name {
            String::new()
        } else {
            format!(" as {name}")
        };
        let binary = &self.sources[&0];
        let has_namesake = (0..binary.tokens.len()).any(|at| {
            binary.near(at, 0) == module
                && !matches!(binary.near(at, 1), "::" | ".")
                && binary.near(at, -1) != "crate"
        });
        if has_namesake {
            format!("{path}::{{self{alias}}}")
        } else {
            path + &alias
        }
    }
}
