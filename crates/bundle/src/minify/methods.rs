//! Gives the methods of the program's own types short names.
//!
//! Only the compiler knows whether `x.len()` calls one of ours. It tells us if we mark all of ours
//! deprecated: a name changes if every call by that name earns a warning. Code for another machine
//! earns none, so the names that it uses stay.

use std::collections::HashSet;

use anyhow::Result;
use syn::visit::{self, Visit};

use super::{LOWER_CASE, Places, opaque_macros};
use crate::rustc::Rustc;
use crate::source::{Edits, Kind, Source, bytes_of};

const MARK: &str = "#[deprecated] ";

pub(crate) fn shorten(text: &str, rustc: &Rustc) -> Result<String> {
    let source = Source::lex(text)?;
    let mut methods = Methods {
        source: &source,
        ours: Vec::new(),
        foreign: HashSet::new(),
    };
    methods.visit_file(&source.parse()?);
    let mut known_ends = calls(text, &methods.ours, rustc)?;
    known_ends.extend(methods.ours.iter().map(|method| method.name_end));
    let names: HashSet<_> = methods.ours.iter().map(|method| method.name).collect();

    let mut pinned = methods.foreign;
    pinned.extend(
        opaque_macros(&source)
            .into_iter()
            .flatten()
            .map(|index| source.near(index, 0)),
    );
    let mut places = Places::default();
    for (index, token) in source.tokens.iter().enumerate() {
        if known_ends.contains(&token.bytes.end) && names.contains(token.text) {
            places.add(token.text, token.bytes.clone());
        } else if may_name_method(&source, index) {
            pinned.insert(token.text);
        }
    }
    places.0.retain(|name, _| !pinned.contains(name));
    let mut edits = Edits::default();
    places.rename(LOWER_CASE, &pinned, &mut edits);
    Ok(edits.apply(text))
}

fn may_name_method(source: &Source, index: usize) -> bool {
    let (before, after) = (source.near(index, -1), source.near(index, 1));
    let owner = source.near(index, -2);
    let follows_type = owner == ">" || owner.starts_with(char::is_uppercase);
    source.tokens[index].kind == Kind::Word
        && (before == "." && matches!(after, "(" | "::") || before == "::" && follows_type)
}

/// Where in `text` the name ends, for each use of one of our methods.
fn calls(text: &str, ours: &[Method], rustc: &Rustc) -> Result<HashSet<usize>> {
    let mut marks = Edits::default();
    ours.iter()
        .for_each(|method| marks.insert(method.start, MARK));
    let marked_starts: Vec<_> = (ours.iter().zip(0..))
        .map(|(it, n)| it.start + n * MARK.len())
        .collect();
    let unmarked =
        |end: usize| end - MARK.len() * marked_starts.partition_point(|&start| start < end);
    Ok(rustc
        .deprecated_uses(&marks.apply(text))?
        .into_iter()
        .map(unmarked)
        .collect())
}

struct Method<'a> {
    name: &'a str,
    start: usize,
    name_end: usize,
}

struct Methods<'a> {
    source: &'a Source<'a>,
    /// Those of `impl` blocks without a trait, in the order of the text.
    ours: Vec<Method<'a>>,
    /// The names of traits' methods.
    foreign: HashSet<&'a str>,
}

impl Visit<'_> for Methods<'_> {
    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        for item in &block.items {
            if let syn::ImplItem::Fn(method) = item {
                let bytes = bytes_of(&method.sig.ident);
                let name = &self.source.text[bytes.clone()];
                match block.trait_ {
                    Some(_) => _ = self.foreign.insert(name),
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
        self.foreign
            .insert(&self.source.text[bytes_of(&method.sig.ident)]);
        visit::visit_trait_item_fn(self, method);
    }
}
