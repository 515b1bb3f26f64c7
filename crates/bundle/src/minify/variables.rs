//! Gives each function's variables names of one letter.
//!
//! Within a function one old name has one new name, so scopes and shadowing stay as they were.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::{LOWER_CASE, Occurrences, opaque_macros};
use crate::check::Pass;
use crate::source::{Edits, Kind, Source, bytes_of, captures};

const FORMATTING: [&str; 9] = [
    "format",
    "format_args",
    "write",
    "writeln",
    "print",
    "println",
    "eprint",
    "eprintln",
    "panic",
];

pub(crate) fn shorten(text: &str) -> Result<Pass<'_>> {
    let source = Source::lex(text)?;
    let is_constant = |&index: &usize| match source.near(index, -1) {
        "const" | "static" | "struct" => source.near(index, -2) != "'",
        before => {
            before == "mut" && source.near(index, -2) == "static" && source.near(index, -3) != "'"
        }
    };
    let constants = (0..source.tokens.len())
        .filter(is_constant)
        .map(|index| source.near(index, 0));
    let imported = (0..source.tokens.len())
        .filter_map(|index| source.use_at(index))
        .flatten();
    let defined = (0..source.tokens.len()).filter(|&index| source.near(index, -1) == "fn");
    let callable = imported
        .chain(defined)
        .map(|index| source.near(index, 0))
        .chain(["drop"])
        .collect();
    let mut functions = Functions {
        source: &source,
        opaque: source.mask(opaque_macros(&source)),
        callable,
        constants: constants.collect(),
        changes: Vec::new(),
    };
    functions.visit_file(&source.parse()?);
    Ok(Pass::of_edits(text, functions.changes))
}

struct Functions<'a> {
    source: &'a Source<'a>,
    opaque: Vec<bool>,
    /// The names of functions, which a variable may hide in only a part of a body.
    callable: HashSet<&'a str>,
    /// The names that a pattern would compare with, and not bind.
    constants: HashSet<&'a str>,
    changes: Vec<(String, Edits)>,
}

impl<'a> Functions<'a> {
    fn shorten(
        &mut self,
        function: &impl Spanned,
        signature: &syn::Signature,
        visit: impl FnOnce(&mut Body<'a>),
    ) {
        let source = self.source;
        let mut body = Body {
            source,
            bound: HashSet::new(),
            pinned: self.constants.clone(),
            fields: HashSet::new(),
            shorthands: Vec::new(),
        };
        visit(&mut body);
        let indices = source.indices(&signature.ident).end..source.indices(function).end;
        let mut places = body.places(indices.clone(), &self.opaque);
        let is_called = |&index: &usize| {
            source.near(index, 1) == "(" && !matches!(source.near(index, -1), "." | "::")
        };
        let called = indices
            .clone()
            .filter(is_called)
            .map(|index| source.near(index, 0));
        body.pinned
            .extend(called.filter(|name| self.callable.contains(name)));
        places
            .0
            .retain(|name, _| body.bound.contains(name) && !body.pinned.contains(name));

        let mut edits = Edits::default();
        for &(name, start) in body
            .shorthands
            .iter()
            .filter(|(name, _)| places.0.contains_key(name))
        {
            edits.insert(start, format!("{name}: "));
        }
        let mut taken = body.pinned;
        let others = indices
            .filter(|&index| source.near(index, -1) != ".")
            .map(|index| source.near(index, 0));
        taken.extend(others.filter(|word| !places.0.contains_key(word)));
        let renamings = places.rename(LOWER_CASE, &taken);
        let edits = renamings.iter().map(|it| &it.1).chain([&edits]).collect();
        self.changes.push((signature.ident.to_string(), edits));
    }
}

impl Visit<'_> for Functions<'_> {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.shorten(function, &function.sig, |body| body.visit_item_fn(function));
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.shorten(method, &method.sig, |body| body.visit_impl_item_fn(method));
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        self.shorten(method, &method.sig, |body| body.visit_trait_item_fn(method));
    }
}

/// What one function does with its names.
struct Body<'a> {
    source: &'a Source<'a>,
    bound: HashSet<&'a str>,
    /// Names that may also mean something other than a variable.
    pinned: HashSet<&'a str>,
    /// Where the name of a field starts, in `Point { x: 1 }`.
    fields: HashSet<usize>,
    /// The name and its start, in `Point { x }`.
    shorthands: Vec<(&'a str, usize)>,
}

impl<'a> Body<'a> {
    fn places(&mut self, indices: Range<usize>, opaque: &[bool]) -> Occurrences<'a> {
        let source = self.source;
        let mut places = Occurrences::default();
        let (mut macro_end, mut attribute_end, mut format_string) = (0, 0, None);
        for index in indices {
            let token = &source.tokens[index];
            let (before, after) = (source.near(index, -1), source.near(index, 1));
            attribute_end = attribute_end.max(source.attribute_at(index).map_or(0, |it| it.end));
            if let Some(mut group) = source.macro_at(index) {
                macro_end = macro_end.max(group.end);
                let first_literal = group.find(|&at| source.tokens[at].kind == Kind::Literal);
                format_string = first_literal.filter(|_| FORMATTING.contains(&token.text));
            } else if token.kind == Kind::Literal {
                self.add_captures(
                    index,
                    format_string == Some(index) && !opaque[index],
                    &mut places,
                );
            } else if opaque[index] || index < macro_end && self.may_be_field(index) {
                self.pinned.insert(token.text);
            } else if !(matches!(before, "." | "::" | "'")
                || after == "::"
                || index < attribute_end
                || self.fields.contains(&token.bytes.start))
            {
                places.add(token.text, token.bytes.clone());
            }
        }
        places
    }

    /// A macro's arguments are not parsed, so this goes by a word's neighbours.
    fn may_be_field(&self, index: usize) -> bool {
        let encloses =
            |&at: &usize| matches!(self.source.tokens[at].kind, Kind::Open(close) if close > index);
        let is_in_braces = (0..index)
            .rfind(encloses)
            .is_some_and(|at| self.source.near(at, 0) == "{");
        is_in_braces && matches!(self.source.near(index, 1), ":" | "," | "}")
    }

    /// `{name}` and `{name:…}` in a plain format string can change. Any other capture must stay.
    fn add_captures(&mut self, index: usize, is_format: bool, places: &mut Occurrences<'a>) {
        let token = &self.source.tokens[index];
        for name in captures(token.text) {
            let at = name.as_ptr().addr() - token.text.as_ptr().addr();
            let is_plain = token.text[..at].ends_with('{')
                && !token.text.contains("{{")
                && !token.text.contains("\\u");
            match is_format && is_plain {
                true => places.add(
                    name,
                    token.bytes.start + at..token.bytes.start + at + name.len(),
                ),
                false => _ = self.pinned.insert(name),
            }
        }
    }

    fn field(&mut self, member: &syn::Member, has_colon: bool, start: usize) {
        match has_colon {
            true => _ = self.fields.insert(bytes_of(member).start),
            false => self
                .shorthands
                .push((&self.source.text[bytes_of(member)], start)),
        }
    }
}

impl Visit<'_> for Body<'_> {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        let name = &self.source.text[bytes_of(&pattern.ident)];
        // A capitalised pattern is a constant or a variant.
        if !name.starts_with(char::is_uppercase) {
            self.bound.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_field_pat(&mut self, field: &syn::FieldPat) {
        self.field(
            &field.member,
            field.colon_token.is_some(),
            bytes_of(&field.pat).start,
        );
        visit::visit_field_pat(self, field);
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        self.field(
            &field.member,
            field.colon_token.is_some(),
            bytes_of(&field.expr).start,
        );
        visit::visit_field_value(self, field);
    }

    fn visit_item(&mut self, item: &syn::Item) {
        self.pinned.extend(
            self.source
                .indices(item)
                .map(|index| self.source.near(index, 0)),
        );
    }
}
