//! Rewrites paths and visibilities for a crate's new place, in forms that every edition reads alike.
//!
//! A path that starts with a dependency's name is left as written. Its module imports that name
//! instead, unless it already defines it, so the compiler still decides what shadows what.

use std::collections::BTreeSet;

use super::exports::exported_bodies;
use super::layout::Layout;
use super::scopes::Resolution;
use crate::cargo::Dependency;
use crate::edition::Edition;
use crate::markers::Marker;
use crate::source::{Edits, Leaf, Source, is_std_macro};

const STD_DERIVES: [&str; 9] = [
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];

pub(crate) fn procedural_macro_refusal(name: &str) -> String {
    format!(
        "`{name}` is a procedural macro, which cannot be in the file that uses it: do without it, \
         or keep it, or the crate that offers it, with --keep"
    )
}

pub(super) struct Rewriter<'a, 'e> {
    layout: &'a Layout<'a>,
    krate: usize,
    source: &'a Source<'a>,
    /// The path of the crate's root in the bundle.
    root: String,
    scope_of: Vec<usize>,
    in_macro: Vec<bool>,
    in_definition: Vec<bool>,
    is_exported: Vec<bool>,
    /// The tokens that an earlier, longer rewrite has covered.
    done: Vec<bool>,
    edits: &'e mut Edits,
}

pub(super) fn rewrite(
    layout: &Layout,
    krate: usize,
    keeps_imports_inside: bool,
    edits: &mut Edits,
) {
    let source = &layout.sources[&krate];
    let mut rewriter = Rewriter {
        root: layout.path_of(krate),
        scope_of: layout.scopes.of_tokens(krate),
        in_macro: source.mask(source.macros()),
        in_definition: source.mask(source.definitions()),
        is_exported: source.mask(exported_bodies(source)),
        done: vec![false; source.tokens.len()],
        layout,
        krate,
        source,
        edits,
    };
    for index in 0..source.tokens.len() {
        if !rewriter.done[index] {
            rewriter.token(index, keeps_imports_inside);
        }
    }
    rewriter.import_dependencies();
}

impl Rewriter<'_, '_> {
    fn link(&self, name: &str) -> Option<&Dependency> {
        self.layout.scopes.preludes[&self.krate].get(name)
    }

    fn is_2015(&self) -> bool {
        self.layout.program.crates[self.krate].edition == Edition::E2015
    }

    fn replace(&mut self, indices: std::ops::Range<usize>, text: impl Into<String>) {
        self.edits.replace(self.source.bytes(indices.clone()), text);
        self.done[indices].fill(true);
    }

    fn token(&mut self, index: usize, keeps_imports_inside: bool) {
        let source = self.source;
        let near = |offset| source.near(index, offset);
        match near(0) {
            "stringify" => {
                let group = source.macro_at(index).unwrap_or_default();
                self.done[group].fill(true);
            }
            "extern" if near(1) == "crate" && near(2) != "$" => self.extern_crate(index),
            "pub" if near(1) == "(" && near(2) == "crate" && near(3) == ")" => {
                self.crate_visibility(index)
            }
            // A macro that is not exported from the bundle cannot be imported as `pub`.
            "pub" if near(1) == "use" && keeps_imports_inside => {
                self.replace(index..index + 1, "pub(crate)")
            }
            "crate" if near(-1) == "$" || !self.is_exported[index] => {
                self.replace(index..index + 1, self.root.clone())
            }
            "use" if source.use_at(index).is_some() => {
                (source.import_starts(index + 1).into_iter())
                    .for_each(|start| self.import(index, start));
            }
            "::" if source.is_leading_colons(index) => self.absolute_path(index, false),
            "module_path" | "type_name" | "type_name_of_val" => self.own_path(index),
            "caller" if near(-2) == "Location" && !self.is_in_error_message(index) => {
                let cause = "`Location::caller()` would describe the bundle, not your source: \
                             pass `line!()` as an argument, or print it with `eprintln!`";
                self.mark(index, Marker::Refusal(cause.to_owned()));
            }
            _ => {}
        }
    }

    fn crate_visibility(&mut self, index: usize) {
        self.done[index..index + 4].fill(true);
        if self.krate != 0 && !self.is_exported[index] {
            let visibility = match self.layout.scopes.modules(self.scope_of[index]).count() {
                2 if !self.in_macro[index] => "pub(super)".to_owned(),
                _ => format!("pub(in {})", self.root),
            };
            self.replace(index..index + 4, visibility);
        }
    }

    fn extern_crate(&mut self, index: usize) {
        let source = self.source;
        let Some(end) = source.item_end(index) else {
            return;
        };
        let (original, name) = (source.near(index, 2), source.near(end, -1));
        let first = source
            .attributes_of(index)
            .last()
            .map_or(source.visibility_of(index).start, |it| it.start);
        let link = if original == "self" {
            Some(Dependency::Inlined(self.krate))
        } else {
            self.link(original).cloned()
        };
        let is_bundle_root = self.scope_of[index] == self.layout.scopes.roots[&0];
        self.done[index..end].fill(true);
        match link {
            Some(Dependency::Inlined(other)) => {
                let path = self.layout.path_of(other);
                if is_bundle_root && path == format!("crate::{name}") {
                    return self.replace(first..end + 1, "");
                }
                self.replace(
                    index..end,
                    format!("use {}", self.layout.import_of(other, name)),
                );
            }
            Some(Dependency::ProceduralMacro) => return self.replace(first..end + 1, ""),
            Some(Dependency::Provided(real)) if real != "std" => {
                return self.replace(index + 2..end, format!("{real} as {name}"));
            }
            _ if is_bundle_root && name == "std" => return self.replace(first..end + 1, ""),
            _ => {}
        }
        if let Some(attribute) = source.has_attribute(index, "macro_use") {
            self.replace(attribute, "");
        }
    }

    /// Edition 2015 resolves an import from the crate root, and later editions from the current
    /// module. This makes the start explicit.
    fn import(&mut self, keyword: usize, start: usize) {
        let (source, scopes) = (self.source, &self.layout.scopes);
        let (word, scope) = (source.near(start, 0), self.scope_of[keyword]);
        let name = source.near(start, isize::from(word == "::"));
        if matches!(word, "crate" | "self" | "super" | "$" | "*") {
            return;
        }
        let owner = scopes.owner(scope, word).filter(|_| !self.is_2015());
        if owner.is_none() && self.link(name) == Some(&Dependency::ProceduralMacro) {
            let first = source
                .attributes_of(keyword)
                .last()
                .map_or(source.visibility_of(keyword).start, |it| it.start);
            // Without the import, a use of the macro fails to compile, unless std has one of that name.
            let hides_std = |it: &Leaf| is_std_macro(it.name) || STD_DERIVES.contains(&it.name);
            let rest = match source.leaves(start, &[]).iter().any(hides_std) {
                true => self
                    .layout
                    .markers
                    .mark(Marker::Refusal(procedural_macro_refusal(name))),
                false => String::new(),
            };
            return self.replace(first..source.item_end(keyword).unwrap_or(start) + 1, rest);
        }
        // `use geo::{self};` gives the module the name `geo` by this very path.
        let is_circular = |meaning| match self.link(word) {
            Some(Dependency::Inlined(it)) => meaning == Resolution::Module(scopes.roots[it]),
            _ => false,
        };
        let is_own_alias = source
            .leaves(start, &[])
            .iter()
            .any(|leaf| leaf.path == [word] && leaf.name == word);
        match owner {
            _ if word == "::" || self.is_2015() => self.absolute_path(start, true),
            _ if self.in_macro[start] && !matches!(word, "core" | "alloc") => {}
            Some((_, meaning)) if is_circular(meaning) || is_own_alias => {
                self.absolute_path(start, true)
            }
            None => self.absolute_path(start, true),
            Some((owner, _)) if scopes.all[owner].module.is_some() => {
                self.replace(start..start + 1, format!("self::{word}"))
            }
            Some(_) => {}
        }
    }

    /// Rewrites the name of a crate at `start`, or after the `::` there.
    fn absolute_path(&mut self, start: usize, is_import: bool) {
        let source = self.source;
        let index = start + usize::from(source.near(start, 0) == "::");
        let name = source.near(index, 0);
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let path = match self.link(name) {
            _ if self.is_2015() && !matches!(name, "std" | "core") => {
                if !self.is_exported[index] && (is_word || name == "{") {
                    self.replace(start..index + 1, format!("{}::{name}", self.root));
                }
                return;
            }
            Some(Dependency::Inlined(other)) => self.layout.path_of(*other),
            Some(Dependency::Provided(real)) => {
                format!("{}{real}", if index > start { "::" } else { "" })
            }
            _ => return,
        };
        self.replace(start..index + 1, path.clone());
        if is_import && path.rsplit(':').next() != Some(name) {
            // The name that is imported must not change with the path.
            for leaf in source.leaves(index, &[]) {
                if leaf.path.len() == 1 && leaf.name != "*" && source.near(leaf.index, 1) != "as" {
                    self.edits
                        .insert(source.tokens[leaf.index].bytes.end, format!(" as {name}"));
                }
            }
        }
    }

    /// Expands `module_path!()` where its module is known, and marks the other code that prints
    /// paths.
    fn own_path(&mut self, index: usize) {
        let (source, layout) = (self.source, self.layout);
        let krate = &layout.program.crates[self.krate];
        let call = source.builtin_call(index, &krate.shadowed);
        if let Some(call) = call.filter(|_| !self.in_definition[index]) {
            let modules = layout.scopes.modules(self.scope_of[index]);
            let mut names: Vec<_> = modules
                .filter_map(|it| layout.scopes.all[it].module)
                .collect();
            names.reverse();
            self.replace(call, format!("\"{}{}\"", krate.name, names.join("::")));
        } else if !krate.is_third_party
            && source.near(index, 0) != "module_path"
            && (source.near(index, -1) == "::"
                || matches!(source.near(index, 1), "::" | "(" | "as"))
        {
            self.mark(index, Marker::ShowsPaths("type_name".to_owned()));
        }
    }

    fn is_in_error_message(&self, index: usize) -> bool {
        (self.source.error_messages(0..index)).any(|it| it.contains(&index))
    }

    fn mark(&mut self, index: usize, marker: Marker) {
        let end = self.source.tokens[index].bytes.end;
        self.edits.insert(end, self.layout.markers.mark(marker));
    }

    /// Imports into each module the dependencies that it may name. Pruning removes the unused
    /// imports.
    fn import_dependencies(&mut self) {
        let (source, layout, scopes) = (self.source, self.layout, &self.layout.scopes);
        // In a module that an exported macro makes, a crate goes by the caller's name for it.
        let link = |name: &str, index: usize| {
            let is_callers = self.is_exported.get(index) == Some(&true);
            let mut preludes = [self.krate, 0]
                .into_iter()
                .take(1 + usize::from(is_callers));
            preludes.find_map(|krate| scopes.preludes[&krate].get(name))
        };
        let mut named = BTreeSet::new();
        for index in (0..source.tokens.len()).filter(|&index| !self.done[index]) {
            let module = || scopes.module_of(self.scope_of[index]);
            let may_start_path = source.near(index, 1) == "::" || self.in_macro[index];
            if may_start_path
                && !matches!(source.near(index, -1), "." | "::")
                && link(source.near(index, 0), index).is_some()
            {
                named.insert((module(), source.near(index, 0)));
            } else if source.macro_at(index).is_some() {
                // A macro's paths are resolved where it is called.
                named.extend(layout.crates_in_macros.iter().map(|&name| (module(), name)));
            }
        }
        for (module, name) in named {
            let import = match link(name, scopes.all[module].tokens.start) {
                _ if scopes.member(module, name, module).is_some() => continue,
                Some(Dependency::Inlined(other))
                    if module != scopes.roots[&0]
                        || layout.path_of(*other) != format!("crate::{name}") =>
                {
                    layout.import_of(*other, name)
                }
                Some(Dependency::Provided(real)) if real != name && name != "core" => {
                    format!("::{real} as {name}")
                }
                _ => continue,
            };
            self.edits.insert(
                source.body_start(scopes.all[module].tokens.start),
                format!("\nuse {import};\n"),
            );
        }
    }
}
