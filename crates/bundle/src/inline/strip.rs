//! Removes test code, and the attributes that only tools read.

use anyhow::Result;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Meta, Token};

use crate::source::{Edits, Source, bytes_of};

/// The text without them, or nothing if the whole file is `#![cfg(test)]`.
pub(super) fn strip(text: &str) -> Result<Option<String>> {
    let source = Source::lex(text)?;
    let file = source.parse()?;
    if file.attrs.iter().any(excludes) {
        return Ok(None);
    }
    let mut stripper = Stripper {
        source: &source,
        edits: Edits::default(),
    };
    stripper.visit_file(&file);
    Ok(Some(stripper.edits.apply(text)))
}

fn arguments(meta: &Meta) -> Vec<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let list = meta
        .require_list()
        .and_then(|list| list.parse_args_with(parser));
    list.into_iter().flatten().collect()
}

fn name_of(meta: &Meta) -> String {
    meta.path()
        .segments
        .first()
        .map(|it| it.ident.to_string())
        .unwrap_or_default()
}

/// A condition's value on a judge, or `None` if it depends on the judge's machine.
fn holds(condition: &Meta) -> Option<bool> {
    let parts: Vec<_> = arguments(condition).iter().map(holds).collect();
    let settled_by = |value: bool| match parts.contains(&Some(value)) {
        true => Some(value),
        false => (!parts.contains(&None)).then_some(!value),
    };
    match name_of(condition).as_str() {
        "test" | "doc" | "doctest" | "clippy" | "miri" | "feature" => Some(false),
        "not" => parts.first()?.map(|value| !value),
        "any" => settled_by(true),
        "all" => settled_by(false),
        _ => None,
    }
}

fn condition_of(attribute: &Attribute) -> Option<bool> {
    holds(arguments(&attribute.meta).first()?)
}

fn excludes(attribute: &Attribute) -> bool {
    let path = attribute.path();
    path.is_ident("test") || path.is_ident("cfg") && condition_of(attribute) == Some(false)
}

fn is_needless(attribute: &Attribute) -> bool {
    let is_for_tool =
        |lint: &Meta| matches!(name_of(lint).as_str(), "clippy" | "rustdoc" | "reason");
    match name_of(&attribute.meta).as_str() {
        "doc" | "rustfmt" | "must_use" | "non_exhaustive" | "no_std" => true,
        // A bundle has unused code that a library has not, which must not become an error.
        "warn" | "deny" | "forbid" => true,
        "allow" | "expect" => arguments(&attribute.meta).iter().all(is_for_tool),
        "cfg" => condition_of(attribute) == Some(true),
        "cfg_attr" => condition_of(attribute) == Some(false),
        _ => false,
    }
}

struct Stripper<'a> {
    source: &'a Source<'a>,
    edits: Edits,
}

impl Stripper<'_> {
    /// Removes a node if one of the attributes in front of it says so. Returns whether it stays.
    fn keeps(&mut self, node: &impl Spanned) -> bool {
        let mut index = self.source.indices(node).start;
        while let Some(group) = self.source.attribute_at(index) {
            let bytes = self.source.bytes(index..group.end);
            let parsed =
                syn::parse::Parser::parse_str(Attribute::parse_outer, &self.source.text[bytes]);
            if parsed.is_ok_and(|attributes| attributes.iter().any(excludes)) {
                self.edits.remove(self.source.with_comments(node));
                return false;
            }
            index = group.end;
        }
        true
    }
}

impl Visit<'_> for Stripper<'_> {
    fn visit_item(&mut self, item: &syn::Item) {
        if self.keeps(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        if self.keeps(item) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &syn::TraitItem) {
        if self.keeps(item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        if self.keeps(statement) {
            visit::visit_stmt(self, statement);
        }
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        let bytes = bytes_of(attribute);
        let is_doc_comment = !self.source.text[bytes.clone()].starts_with('#');
        if !is_doc_comment && is_needless(attribute) {
            let rest = &self.source.text[bytes.end..];
            self.edits
                .remove(bytes.start..self.source.text.len() - rest.trim_start().len());
        }
    }
}
