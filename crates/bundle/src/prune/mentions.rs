//! The names that a stretch of code uses.

use std::collections::HashSet;
use std::ops::Range;

use crate::source::{Kind, Source, captures};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mention<'a> {
    /// A lone name, which can only mean an item or import of this module.
    Bare(usize, &'a str),
    /// A name that may mean anything, such as one after `::`.
    Path(&'a str),
    /// A method's name, after a dot.
    Member(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) module: usize,
    pub(super) has_glob: bool,
}

pub(super) fn mentions<'a>(
    source: &Source<'a>,
    indices: Range<usize>,
    scope: Scope,
    own_macros: &HashSet<&str>,
) -> Vec<Mention<'a>> {
    let has_glob = scope.has_glob || indices.clone().any(|index| is_local_glob(source, index));
    let mut found = Vec::new();
    // In an import, or in a macro of the solver's own, the neighbours of a word say nothing of it.
    let mut opaque_until = 0;
    for index in indices {
        let token = &source.tokens[index];
        let call = source.macro_at(index);
        let is_own = token.text == "macro_rules" || own_macros.contains(token.text);
        if let Some(stretch) = call.clone().filter(|_| is_own).or(source.use_at(index)) {
            opaque_until = opaque_until.max(stretch.end);
        }
        let anywhere = index < opaque_until || has_glob;
        let lone = |name| {
            if anywhere {
                Mention::Path(name)
            } else {
                Mention::Bare(scope.module, name)
            }
        };
        match (token.kind, source.near(index, -1)) {
            (Kind::Literal, _) => found.extend(captures(token.text).map(lone)),
            (Kind::Word, ".") if !anywhere && !matches!(source.near(index, 1), "(" | "::") => {}
            (Kind::Word, ".") => found.push(Mention::Member(token.text)),
            (Kind::Word, "::") => found.push(Mention::Path(token.text)),
            (Kind::Word, _) if call.is_some() => found.push(Mention::Path(token.text)),
            (Kind::Word, _) => found.push(lone(token.text)),
            _ => {}
        }
    }
    found
}

/// Whether an import of `*` from the bundle's own code starts at `index`.
pub(super) fn is_local_glob(source: &Source, index: usize) -> bool {
    let has_star = |import: Range<usize>| source.tokens[import].iter().any(|it| it.text == "*");
    source.near(index, 1) != "std" && source.use_at(index).is_some_and(has_star)
}
