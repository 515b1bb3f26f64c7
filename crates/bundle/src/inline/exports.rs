//! Keeps a library's exported macros in that library.
//!
//! `#[macro_export]` would put a macro at the bundle's root, among the binary's names. So the
//! attribute is removed, and imports bring the macro to its library's root instead. Edition 2015
//! cannot import such macros, so a macro of the user's stays exported if nothing else in the bundle
//! has its name.

use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::Layout;
use super::macro_use::{self, MacroPaths};
use super::scopes::Scope;
use crate::cargo::Dependency;
use crate::source::{Edits, Source, is_std_macro};

/// The bracketed part of each `macro_rules!` that has `#[macro_export]`. Its name comes before it.
pub(super) fn exported_bodies(source: &Source) -> Vec<Range<usize>> {
    let exported = source
        .defined_macros()
        .filter(|it| it.1 != "$" && source.has_attribute(it.0 - 2, "macro_export").is_some());
    exported
        .filter_map(|it| source.macro_at(it.0 - 2))
        .collect()
}

struct Export<'a> {
    krate: usize,
    name: &'a str,
    body: Range<usize>,
    /// The module that holds only this macro, unless it stays exported.
    wrapper: Option<String>,
}

pub(super) struct Exports<'a> {
    layout: &'a Layout<'a>,
    all: Vec<Export<'a>>,
}

impl<'a> Exports<'a> {
    pub(super) fn new(layout: &'a Layout<'a>) -> Self {
        let mut all = Vec::new();
        for (&krate, source) in layout.sources.iter().skip(1) {
            for body in exported_bodies(source) {
                let name = source.near(body.start, -1);
                let must_move =
                    layout.program.crates[krate].is_third_party || is_ambiguous(layout, name);
                let wrapper = must_move.then(|| format!("macro_{}", name.trim_start_matches("r#")));
                all.push(Export {
                    krate,
                    name,
                    body,
                    wrapper,
                });
            }
        }
        Exports { layout, all }
    }

    pub(super) fn has_moved_any(&self) -> bool {
        self.all.iter().any(|it| it.wrapper.is_some())
    }

    pub(super) fn rewrite(&self, krate: usize, edits: &mut Edits) {
        let (source, scopes) = (&self.layout.sources[&krate], &self.layout.scopes);
        let scope_of = scopes.of_tokens(krate);
        let mut imports = BTreeSet::new();
        for Export {
            name,
            body,
            wrapper,
            ..
        } in self.all.iter().filter(|it| it.krate == krate)
        {
            let keyword = body.start - 3;
            let attribute = source
                .has_attribute(keyword, "macro_export")
                .expect("it is exported");
            if source.near(attribute.start, 4) == "local_inner_macros" {
                let is_call = |&at: &usize| {
                    source.macro_at(at).is_some()
                        && !matches!(source.near(at, -1), "::" | "$")
                        && source.near(at, 0) != "macro_rules"
                        && !(source.near(at, -1) == ":" && source.near(at, -3) == "$")
                };
                for call in body.clone().filter(is_call) {
                    edits.insert(
                        source.tokens[call].bytes.start,
                        format!("${}::", self.layout.path_of(krate)),
                    );
                }
            }
            edits.replace(
                source.bytes(attribute),
                if wrapper.is_some() {
                    ""
                } else {
                    "#[macro_export]"
                },
            );
            let Some(wrapper) = wrapper else {
                imports.insert((scopes.roots[&krate], format!("pub use crate::{name};")));
                continue;
            };
            let condition = source
                .has_attribute(keyword, "cfg")
                .map_or("", |it| &source.text[source.bytes(it)]);
            let end = source.tokens[source.item_end(keyword).unwrap_or(body.end - 1)]
                .bytes
                .end;
            edits.insert(
                end,
                format!("\n{condition}pub(crate) mod {wrapper} {{ pub(crate) use {name}; }}"),
            );
            // Any module on the way to the root may be private, so each re-exports the wrapper to
            // its parent.
            let modules: Vec<_> = scopes.modules(scope_of[keyword]).collect();
            for pair in modules.windows(2) {
                let inner = scopes.all[pair[0]].module.unwrap_or_default();
                imports.insert((
                    pair[1],
                    format!("{condition}pub(crate) use self::{inner}::{wrapper};"),
                ));
            }
            imports.insert((
                scopes.roots[&krate],
                format!("{condition}pub(crate) use self::{wrapper}::{name};"),
            ));
        }
        imports.extend(macro_use::imports(
            self.layout,
            krate,
            self.at_their_roots(),
        ));
        for (module, import) in imports {
            let tokens = &scopes.all[module].tokens;
            edits.insert(source.gap_before(tokens.end).end, format!("\n{import}\n"));
        }
        if krate == 0 {
            self.drop_imports_at_root(&scope_of, edits);
        }
    }

    fn at_their_roots(&self) -> MacroPaths<'a> {
        let entry = |it: &Export<'a>| {
            let path = match &it.wrapper {
                Some(wrapper) => {
                    format!("{}::{wrapper}::{}", self.layout.path_of(it.krate), it.name)
                }
                None => format!("crate::{}", it.name),
            };
            ((self.layout.scopes.roots[&it.krate], it.name), (path, true))
        };
        self.all.iter().map(entry).collect()
    }

    /// A macro that stays exported is at the root already, where a second copy is an error.
    fn drop_imports_at_root(&self, scope_of: &[usize], edits: &mut Edits) {
        let source = &self.layout.sources[&0];
        let is_at_root = |&at: &usize| {
            source.use_at(at).is_some() && scope_of[at] == self.layout.scopes.roots[&0]
        };
        for leaf in (0..source.tokens.len())
            .filter(is_at_root)
            .flat_map(|at| source.leaves(at + 1, &[]))
        {
            if self
                .all
                .iter()
                .any(|it| it.wrapper.is_none() && it.name == leaf.name)
            {
                edits.replace(source.tokens[leaf.index].bytes.clone(), "{}");
            }
        }
    }
}

/// Whether this name may refer to anything other than one macro.
fn is_ambiguous(layout: &Layout, name: &str) -> bool {
    let sources = || layout.sources.values();
    let defines = |source: &Source| {
        (0..source.tokens.len()).any(|at| {
            source.near(at, 0) == name
                && matches!(
                    source.near(at, -1),
                    "fn" | "mod" | "struct" | "enum" | "trait" | "type" | "const" | "static" | "as"
                )
        })
    };
    // A macro may make an item of a name that it is given.
    let gives = |source: &Source| {
        let calls = source
            .macros()
            .into_iter()
            .filter(|it| !is_std_macro(source.near(it.start, 0)));
        let mut given = calls.flat_map(|it| source.children(it.start + 2));
        given.any(|at| {
            source.near(at, 0) == name && matches!(source.near(at, 1), "," | ")" | ";" | "}")
        })
    };
    let is_foreign_import = |scope: &Scope, path: &[&str]| {
        let first = path.iter().find(|it| **it != "::");
        matches!(
            first.and_then(|it| layout.scopes.preludes[&scope.krate].get(it)),
            Some(Dependency::Provided(_))
        )
    };
    let is_imported = |scope: &Scope| {
        scope
            .imports_of(name)
            .any(|path| is_foreign_import(scope, path))
    };
    is_std_macro(name)
        || !layout.program.kept.is_empty()
        || layout.modules.values().any(|module| module == name)
        || sources()
            .flat_map(Source::defined_macros)
            .filter(|it| it.1 == name)
            .count()
            > 1
        || sources().any(|it| defines(it) || gives(it))
        || layout.scopes.all.iter().any(is_imported)
}
