//! Gives the methods of the program's own types short names.
//!
//! A name changes if the compiler confirms that every call by that name is of one of ours. It does
//! not see code for another machine, so the names that such code uses stay.

use std::collections::HashSet;

use anyhow::Result;
use syn::visit::{self, Visit};

use super::{LOWER_CASE, Occurrences, opaque_macros};
use crate::check::{Compiler, Pass};
use crate::source::{Kind, Source, bytes_of};

pub(crate) fn shorten<'a>(text: &'a str, compiler: Compiler) -> Result<Pass<'a>> {
    let source = Source::lex(text)?;
    let mut methods = Methods {
        source: &source,
        ours: Vec::new(),
        of_traits: HashSet::new(),
    };
    methods.visit_file(&source.parse()?);
    let mut starts: Vec<_> = methods.ours.iter().map(|method| method.start).collect();
    starts.sort_unstable();
    let uses = compiler.analyse(text, &starts, false)?.uses;
    let mut known_ends: HashSet<_> = uses.iter().map(|it| it.end).collect();
    known_ends.extend(methods.ours.iter().map(|method| method.name_end));
    let names: HashSet<_> = methods.ours.iter().map(|method| method.name).collect();

    let mut pinned = methods.of_traits;
    pinned.extend(
        opaque_macros(&source)
            .into_iter()
            .flatten()
            .map(|index| source.near(index, 0)),
    );
    let mut places = Occurrences::default();
    for (index, token) in source.tokens.iter().enumerate() {
        if known_ends.contains(&token.bytes.end) && names.contains(token.text) {
            places.add(token.text, token.bytes.clone());
        } else if may_name_method(&source, index) {
            pinned.insert(token.text);
        }
    }
    places.0.retain(|name, _| !pinned.contains(name));
    pinned.extend(names);
    Ok(Pass::of_edits(text, places.rename(LOWER_CASE, &pinned)))
}

fn may_name_method(source: &Source, index: usize) -> bool {
    let (before, after) = (source.near(index, -1), source.near(index, 1));
    let owner = source.near(index, -2);
    let follows_type = owner == ">" || owner.starts_with(char::is_uppercase);
    source.tokens[index].kind == Kind::Ident
        && (before == "." && matches!(after, "(" | "::") || before == "::" && follows_type)
}

struct Method<'a> {
    name: &'a str,
    start: usize,
    name_end: usize,
}

struct Methods<'a> {
    source: &'a Source<'a>,
    /// The methods of inherent `impl` blocks.
    ours: Vec<Method<'a>>,
    /// The names of traits' methods.
    of_traits: HashSet<&'a str>,
}

impl Visit<'_> for Methods<'_> {
    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        for item in &block.items {
            if let syn::ImplItem::Fn(method) = item {
                let bytes = bytes_of(&method.sig.ident);
                let name = &self.source.text[bytes.clone()];
                match block.trait_ {
                    Some(_) => _ = self.of_traits.insert(name),
                    None => self.ours.push(Method {
                        name,
                        start: bytes_of(method).start,
                        name_end: bytes.end,
                    }),
                }
            }
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        self.of_traits
            .insert(&self.source.text[bytes_of(&method.sig.ident)]);
        visit::visit_trait_item_fn(self, method);
    }
}
