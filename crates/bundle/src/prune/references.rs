//! The names that a range of tokens may refer to.

use std::collections::HashSet;
use std::ops::Range;

use crate::source::{Kind, Source, captures};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reference<'a> {
    /// A lone name, which can only mean an item or import of this module.
    Bare(usize, &'a str),
    /// A name that may mean anything, such as one after `::`.
    Path(&'a str),
    /// A `Path` that occurs inside this module, and so can reach the module's private imports.
    Within(usize, &'a str),
    /// A `Path` in a macro's definition, which may be expanded in any module.
    InMacro(&'a str),
    /// A name that may be a module's.
    Module(&'a str),
    /// A method's name, after a dot.
    Member(&'a str),
    /// A method that may be implemented where it cannot be dropped with its declaration.
    Implemented(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) module: usize,
    pub(super) has_glob: bool,
    /// Whether it is compiled on some machines only.
    pub(super) is_conditional: bool,
}

pub(super) fn references<'a>(
    source: &Source<'a>,
    indices: Range<usize>,
    scope: Scope,
    is_own_macro: impl Fn(&str) -> bool,
) -> HashSet<Reference<'a>> {
    let has_glob = scope.has_glob || indices.clone().any(|index| is_local_glob(source, index));
    let mut found = HashSet::new();
    // In an import or in one of the program's macros, a word's neighbours do not show what it is.
    let (mut opaque_until, mut std_until, mut call_until, mut has_impl) = (0, 0, 0, false);
    for index in indices {
        let token = &source.tokens[index];
        let (before, after) = (source.near(index, -1), source.near(index, 1));
        let call = source.macro_at(index);
        let own_call = call
            .clone()
            .filter(|_| token.text == "macro_rules" || is_own_macro(token.text));
        has_impl |= token.text == "impl" || own_call.is_some();
        if let Some(call) = own_call.as_ref().filter(|_| token.text != "macro_rules") {
            call_until = call_until.max(call.end);
        }
        if let Some(range) = own_call.or(source.use_at(index)) {
            opaque_until = opaque_until.max(range.end);
        }
        let is_opaque = index < opaque_until;
        let lone = |name| {
            if is_opaque || has_glob {
                Reference::Path(name)
            } else {
                Reference::Bare(scope.module, name)
            }
        };
        if token.kind == Kind::Literal {
            found.extend(captures(token.text).map(lone));
        }
        if token.kind != Kind::Ident {
            continue;
        } else if before == "::" && index <= std_until || token.text == "std" && after == "::" {
            found.insert(lone("std"));
            std_until = index + 2;
            continue;
        }
        found.extend(
            (after == "::"
                || is_opaque
                || source.near(index, -4) == "(" && source.near(index, -3) == "in")
                .then_some(Reference::Module(token.text)),
        );
        let may_be_defined = before == "fn" || index < call_until && after == "(" && before != ".";
        found.extend((has_impl && may_be_defined).then_some(Reference::Implemented(token.text)));
        match before {
            "." if !is_opaque && !matches!(after, "(" | "::") => {}
            "." => _ = found.insert(Reference::Member(token.text)),
            _ if before == "::" || call.is_some() => _ = found.insert(Reference::Path(token.text)),
            _ => _ = found.insert(lone(token.text)),
        }
    }
    found
}

/// Whether an import of `*` from the bundle's own code starts at `index`.
pub(super) fn is_local_glob(source: &Source, index: usize) -> bool {
    let has_star = |import: Range<usize>| source.tokens[import].iter().any(|it| it.text == "*");
    source.use_at(index).is_some_and(has_star) && source.near(index, 1) != "std"
}
