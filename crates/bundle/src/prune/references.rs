//! The names that a range of tokens may refer to.

use std::ops::Range;

use super::item_tree::ItemTree;
use crate::source::{Kind, captures, is_std_macro};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reference<'a> {
    /// A lone name, which can only mean an item or import of this module.
    Bare(usize, &'a str),
    /// A lone name that may mean an item or import of any module, but not a method.
    Global(&'a str),
    /// A name that may mean anything, such as one after `::`.
    Path(&'a str),
    /// A `Path` that occurs inside this module, and so can reach the module's private imports.
    Within(usize, &'a str),
    /// A `Path` in a macro's definition, which may be expanded in any module.
    InMacro(&'a str),
    /// A name that may be a module's.
    Module(&'a str),
    /// A name that may be a macro's.
    Macro(&'a str),
    /// The name of a macro that is called.
    Expanded(&'a str),
    /// A name that may be a library's module.
    Library(&'a str),
    /// A name that may be a trait's member, in this module, or in one with a glob.
    Called(Option<usize>, &'a str),
    /// The name of a method or another associated item, after a dot or a type.
    Member(&'a str),
    /// A method that may be implemented where it cannot be dropped with its declaration.
    Implemented(&'a str),
}

/// Where some tokens are.
pub(super) struct Scope {
    pub(super) module: usize,
    /// Whether a glob there may bring in any module's names.
    pub(super) has_glob: bool,
    /// Whether it is in the binary, where a library's name needs no import.
    pub(super) may_see_root: bool,
}

/// The names in these tokens.
pub(super) fn references<'a>(
    tree: &ItemTree<'a>,
    indices: Range<usize>,
    scope: &Scope,
) -> Vec<Reference<'a>> {
    let (source, macros, module) = (tree.source, &tree.macros, scope.module);
    let is_std =
        |name| matches!(name, "std" | "core" | "alloc") && !tree.module_names.contains(name);
    let is_type = |name: &str| {
        (name == ">" || name.starts_with(char::is_uppercase)) && !tree.module_names.contains(name)
    };
    let is_local_glob = |at: usize| {
        let has_star = |import: Range<usize>| source.tokens[import].iter().any(|it| it.text == "*");
        source.use_at(at).is_some_and(has_star) && source.near(at, 1) != "std"
    };
    let has_local_glob = indices.clone().any(is_local_glob);
    let mut has_glob = scope.has_glob || has_local_glob;
    let mut found = Vec::new();
    // In an import or in one of the program's macros, a word's neighbours do not show what it is.
    let (mut opaque_until, mut std_until, mut call_until, mut has_impl) = (0, 0, 0, false);
    for index in indices {
        let token = &source.tokens[index];
        let (before, after) = (source.near(index, -1), source.near(index, 1));
        let call = source.macro_at(index);
        let is_definition = token.text == "macro_rules";
        let own_call = call.clone().filter(|_| {
            !is_definition && (!is_std_macro(token.text) || macros.defines(token.text))
        });
        has_impl |= token.text == "impl" || is_definition || own_call.is_some();
        // The names in a macro's definition are resolved wherever it is called, as if through a glob.
        has_glob |= is_definition;
        if let Some(call) = &own_call {
            call_until = call_until.max(call.end);
        }
        if let Some(range) = own_call.or(source.use_at(index)) {
            opaque_until = opaque_until.max(range.end);
        }
        let is_opaque = index < opaque_until;
        let lone = |name| match (is_opaque, has_glob) {
            (true, _) => Reference::Path(name),
            (false, true) => Reference::Global(name),
            (false, false) => Reference::Bare(module, name),
        };
        if token.kind == Kind::Literal {
            found.extend(captures(token.text).map(lone));
        }
        if token.kind != Kind::Ident || before == "$" {
            continue;
        } else if before == "::" && index <= std_until || after == "::" && is_std(token.text) {
            // After one of std's types may come a method of one of the program's traits.
            let follows_type = is_type(source.near(index, -2));
            match before {
                "::" => found.extend(follows_type.then_some(Reference::Member(token.text))),
                _ => found.push(lone(token.text)),
            }
            std_until = index + 2;
            continue;
        }
        // Inlining names a library from the root, except in the binary's own root.
        let is_from_root =
            before == "::" && matches!(source.near(index, -2), "crate" | "super" | "self");
        let may_be_at_root = before != "::" && (after == "::" || is_opaque) && scope.may_see_root;
        found.extend((is_from_root || may_be_at_root).then_some(Reference::Library(token.text)));
        let ends_visibility = source.near(index, -4) == "(" && source.near(index, -3) == "in";
        found.extend(
            (matches!(after, "::" | "$") || is_opaque || ends_visibility)
                .then_some(Reference::Module(token.text)),
        );
        let is_argument = is_opaque && source.may_be_passed_on(index);
        found.extend((after == "!" || is_argument).then_some(Reference::Macro(token.text)));
        found.extend(call.is_some().then_some(Reference::Expanded(token.text)));
        let writes = call.is_some() && matches!(token.text, "write" | "writeln");
        found.extend(writes.then_some(Reference::Member("write_fmt")));
        let may_be_defined = before == "fn" || index < call_until && after == "(" && before != ".";
        found.extend((has_impl && may_be_defined).then_some(Reference::Implemented(token.text)));
        match before {
            "." if !is_opaque && !matches!(after, "(" | "::" | "$") => {}
            "." => found.push(Reference::Member(token.text)),
            "::" if !is_opaque
                && is_type(source.near(index, -2))
                && source.near(index, -3) != "$"
                && !source.is_leading_colons(index - 1) =>
            {
                found.push(Reference::Member(token.text))
            }
            "::" => found.push(Reference::Path(token.text)),
            "fn" if has_glob => {}
            _ if call.is_some() => found.push(Reference::Global(token.text)),
            _ => found.push(lone(token.text)),
        }
    }
    let place = (!scope.has_glob && !has_local_glob).then_some(module);
    let called = found.iter().filter_map(|it| match *it {
        Reference::Member(name) | Reference::Path(name) => Some(Reference::Called(place, name)),
        _ => None,
    });
    found.extend(Vec::from_iter(called));
    found
}
