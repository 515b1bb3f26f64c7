//! Replaces `#[macro_use] extern crate` with an import in each module that may call one of the
//! library's macros.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::layout::Layout;
use super::scopes::{Definition, Resolution};
use crate::cargo::Dependency;
use crate::source::is_std_macro;

/// For a module and a name, the macro's path in the bundle, and whether other crates see it there.
pub(super) type MacroPaths<'a> = BTreeMap<(usize, &'a str), (String, bool)>;

/// The modules and their imports. `exported` has each crate's own macros, at its root.
pub(super) fn imports<'a>(
    layout: &Layout<'a>,
    krate: usize,
    exported: MacroPaths<'a>,
) -> Vec<(usize, String)> {
    let (source, scopes) = (&layout.sources[&krate], &layout.scopes);
    let declarations = source
        .siblings(0)
        .filter(|&at| source.near(at, 0) == "extern");
    let declarations: Vec<_> = declarations
        .filter_map(|at| Some((at, source.has_attribute(at, "macro_use")?)))
        .collect();
    if declarations.is_empty() {
        return Vec::new();
    }
    let macros = with_reexports(layout, exported);
    let mut offered = BTreeMap::new();
    for (index, attribute) in declarations {
        if let Some(Dependency::Inlined(other)) = scopes.preludes[&krate].get(source.near(index, 2))
        {
            let is_listed = |name| {
                attribute.len() == 4 || attribute.clone().any(|at| source.near(at, 0) == name)
            };
            let public = macros.iter().filter(|(key, (_, is_public))| {
                key.0 == scopes.roots[other] && *is_public && is_listed(key.1)
            });
            offered.extend(public.map(|(key, (path, _))| (key.1, path)));
        }
    }

    let scope_of = scopes.of_tokens(krate);
    let own: Vec<_> = source
        .definitions()
        .map(|body| {
            (
                source.near(body.start, -1),
                source.textual_scope(body.start),
            )
        })
        .collect();
    let calls = (0..source.tokens.len()).filter(|&at| source.macro_at(at).is_some());
    let modules: BTreeSet<_> = calls.map(|at| scopes.module_of(scope_of[at])).collect();
    let mut imports = Vec::new();
    for module in modules {
        let (scope, is_root) = (&scopes.all[module], module == scopes.roots[&0]);
        for (&name, path) in &offered {
            // The compiler lets only a definition in the module itself hide an import.
            let hides = |tokens: &Range<usize>| {
                scope_of[tokens.start] != module
                    && tokens.start < scope.tokens.end
                    && scope.tokens.end <= tokens.end
            };
            let is_hidden = own.iter().any(|it| it.0 == name && hides(&it.1))
                || scope.imports_of(name).any(|path| path[0] != "std");
            if !path.ends_with(&format!("::{name}")) && !is_hidden {
                imports.push((module, format!("use {path} as {name};")));
            } else if !(is_hidden || is_root && **path == format!("crate::{name}")) {
                imports.push((module, format!("use {path};")));
            }
        }
    }
    imports
}

/// Adds the macros that imports and globs re-export, until a fixed point is reached.
fn with_reexports<'a>(layout: &Layout<'a>, mut macros: MacroPaths<'a>) -> MacroPaths<'a> {
    let scopes = &layout.scopes;
    loop {
        let known = macros.len();
        for (id, scope) in scopes.all.iter().enumerate() {
            for name in &scope.names {
                let Definition::Import(path) = &name.definition else {
                    continue;
                };
                let (from, wanted) = match &path[..] {
                    _ if name.text == "*" => (scopes.resolve(id, path), "*"),
                    [only] => (Some(Resolution::Module(scopes.roots[&scope.krate])), *only),
                    [from @ .., last] => (scopes.resolve(id, from), *last),
                    [] => continue,
                };
                let found: Vec<_> = match from {
                    Some(Resolution::Std) if is_std_macro(wanted) => {
                        vec![(wanted, format!("std::{wanted}"))]
                    }
                    Some(Resolution::Module(from)) => (macros.range((from, "")..(from + 1, "")))
                        .filter(|(key, it)| {
                            ["*", key.1].contains(&wanted)
                                && (it.1 || scopes.all[from].krate == scope.krate)
                        })
                        .map(|(key, it)| (key.1, it.0.clone()))
                        .collect(),
                    _ => continue,
                };
                for (original, path) in found {
                    let key = (id, if wanted == "*" { original } else { name.text });
                    // A name that is imported by itself wins over a glob's.
                    if wanted != "*" || scope.imports_of(original).next().is_none() {
                        macros.entry(key).or_insert((path, name.is_public()));
                    }
                }
            }
        }
        if macros.len() == known {
            return macros;
        }
    }
}
