//! Gives fields, free functions, types, constants and modules names of one or two letters.
//!
//! Fields are a namespace of their own, so they are renamed last, and use the one-letter names again.
//! Among the fields, and among the rest, one old name has one new name throughout, so scopes and
//! shadowing stay as they were. A name that may be std's, or that the program may print, is kept.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use syn::visit::{self, Visit};
use syn::{Ident, Item};

use super::{LOWER_CASE, Occurrences, UPPER_CASE, opaque_macros};
use crate::check::Pass;
use crate::source::{Kind, PRELUDE, Source, captures};

/// Weak keywords, std's free functions, and the fields and associated types of its items.
const RESERVED: &str = "\
    main _ raw union bool char str drop size_of size_of_val align_of align_of_val start end \
    status stdout stderr IntoIter Item Output Target";

pub(crate) fn shorten(text: &str) -> Result<Pass<'_>> {
    let source = Source::lex(text)?;
    let mut names = Names::of(&source)?;
    let places = names.places(false);
    let mut taken = names.pinned;
    taken.extend(source.tokens.iter().map(|it| it.text));
    Ok(Pass::of_edits(text, places.rename(UPPER_CASE, &taken)))
}

pub(crate) fn shorten_fields(text: &str) -> Result<Pass<'_>> {
    let source = Source::lex(text)?;
    let mut names = Names::of(&source)?;
    let places = names.places(true);
    let mut taken = names.pinned;
    taken.extend(names.fields.iter().map(|&index| source.near(index, 0)));
    let initials = [LOWER_CASE, UPPER_CASE].concat();
    Ok(Pass::of_edits(text, places.rename(&initials, &taken)))
}

struct Names<'a> {
    source: &'a Source<'a>,
    defined: HashSet<String>,
    modules: HashSet<String>,
    types: HashSet<String>,
    /// Names that are not renamed anywhere.
    pinned: HashSet<&'a str>,
    /// Tokens that are not renamed, even if an item of the same name is.
    exempt: Vec<bool>,
    /// The tokens that name a field.
    fields: HashSet<usize>,
    /// Names that may mean both a field and something else: in `Point { x }`, or in a macro's arguments.
    /// They are renamed together with the items.
    tied: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    fn of(source: &'a Source<'a>) -> Result<Self> {
        let owned = |words: &[&str]| words.iter().map(|word| word.to_string()).collect();
        let is_access = |&index: &usize| {
            let near = |offset| source.near(index, offset);
            near(-1) == "." && near(-2) != "." && !matches!(near(1), "(" | "::")
        };
        let mut names = Names {
            source,
            defined: HashSet::new(),
            modules: owned(&["crate", "self", "super"]),
            types: owned(&["Self"]),
            pinned: RESERVED.split(' ').chain(PRELUDE.split(' ')).collect(),
            exempt: vec![false; source.tokens.len()],
            fields: (0..source.tokens.len()).filter(is_access).collect(),
            tied: HashSet::new(),
        };
        names.visit_file(&source.parse()?);
        names.pin_by_tokens();
        Ok(names)
    }

    fn define(&mut self, ident: &Ident) {
        self.defined
            .extend(Some(ident.to_string()).filter(|name| name.len() > 1));
    }

    fn add_member(&mut self, member: &syn::Member, is_shorthand: bool) {
        let index = self.source.indices(member).start;
        self.fields.insert(index);
        self.tied
            .extend(is_shorthand.then(|| self.source.near(index, 0)));
    }

    fn pin(&mut self, indices: Range<usize>) {
        self.pinned
            .extend(self.source.tokens[indices].iter().map(|token| token.text));
    }

    fn pin_by_tokens(&mut self) {
        let source = self.source;
        self.pinned
            .extend(source.defined_macros().map(|(_, name)| name));
        opaque_macros(source)
            .into_iter()
            .for_each(|group| self.pin(group));
        let in_macro = source.mask(source.macros());
        for (index, token) in source.tokens.iter().enumerate() {
            if in_macro[index] && !self.fields.contains(&index) {
                self.tied.insert(token.text);
            }
            if token.kind == Kind::Literal {
                self.pinned.extend(captures(token.text));
            }
            if let Some(group) = source.attribute_at(index) {
                self.exempt[group].fill(true);
            }
            self.exempt[index] |= source.macro_at(index).is_some();
        }
    }

    /// The places of the fields, or else of all other names.
    fn places(&mut self, of_fields: bool) -> Occurrences<'a> {
        let mut places = Occurrences::default();
        for (index, token) in self.source.tokens.iter().enumerate() {
            if !self.exempt[index] && self.defined.contains(token.text) {
                let is_field = self.fields.contains(&index) && !self.tied.contains(token.text);
                match self.is_ours(index) {
                    Some(true) if is_field == of_fields => {
                        places.add(token.text, token.bytes.clone())
                    }
                    Some(_) => {}
                    None => _ = self.pinned.insert(token.text),
                }
            }
        }
        places.0.retain(|name, _| !self.pinned.contains(name));
        places
    }

    /// Whether a word refers to one of the defined names, rather than to a method, a lifetime or an
    /// item of std. `None` if that cannot be told.
    fn is_ours(&self, index: usize) -> Option<bool> {
        let near = |offset| self.source.near(index, offset);
        match near(-1) {
            "'" => Some(false),
            "." => Some(!matches!(near(1), "(" | "::")),
            "::" => self.is_ours_in_path(index),
            _ => Some(true),
        }
    }

    fn is_ours_in_path(&self, index: usize) -> Option<bool> {
        let source = self.source;
        let mut first = index;
        while source.near(first, -1) == "::" && first >= 2 {
            first -= 2;
        }
        let owner = source.near(index, -2);
        if matches!(source.near(first, 0), "std" | "core" | "alloc") {
            Some(false)
        } else if self.modules.contains(owner) {
            // A module with a pinned name may be std's, such as `hash`.
            (matches!(owner, "crate" | "self" | "super")
                || first + 2 < index
                || !self.pinned.contains(owner))
            .then_some(true)
        } else if source.near(index, 0).starts_with(char::is_uppercase) {
            self.types.contains(owner).then_some(true)
        } else {
            Some(false)
        }
    }
}

impl Visit<'_> for Names<'_> {
    fn visit_item(&mut self, item: &Item) {
        let indices = self.source.indices(item);
        match item {
            Item::Const(it) => self.define(&it.ident),
            Item::Static(it) => self.define(&it.ident),
            Item::Fn(it) => self.define(&it.sig.ident),
            Item::Trait(it) => self.define(&it.ident),
            Item::Type(it) => self.define(&it.ident),
            Item::Mod(it) => {
                self.define(&it.ident);
                self.modules.insert(it.ident.to_string());
            }
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. }) => {
                self.define(ident);
                self.types.insert(ident.to_string());
                // `Debug` has the names of the type and its fields among the program's data.
                if indices.clone().any(|at| self.source.near(at, 0) == "Debug") {
                    self.pin(indices);
                }
            }
            Item::ForeignMod(_) => self.pin(indices),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_use_rename(&mut self, rename: &syn::UseRename) {
        if !rename.rename.to_string().starts_with(char::is_uppercase) {
            self.modules.insert(rename.rename.to_string());
        }
    }

    fn visit_use_path(&mut self, path: &syn::UsePath) {
        match path.ident == "std" {
            true => self.pin(self.source.indices(path)),
            false => visit::visit_use_path(self, path),
        }
    }

    fn visit_field(&mut self, field: &syn::Field) {
        if let Some(ident) = &field.ident {
            self.define(ident);
            self.fields.extend(self.source.indices(ident));
        }
        visit::visit_field(self, field);
    }

    fn visit_field_pat(&mut self, field: &syn::FieldPat) {
        self.add_member(&field.member, field.colon_token.is_none());
        visit::visit_field_pat(self, field);
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        self.add_member(&field.member, field.colon_token.is_none());
        visit::visit_field_value(self, field);
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.define(&variant.ident);
        visit::visit_variant(self, variant);
    }

    fn visit_impl_item_const(&mut self, constant: &syn::ImplItemConst) {
        self.define(&constant.ident);
        visit::visit_impl_item_const(self, constant);
    }

    fn visit_impl_item_type(&mut self, alias: &syn::ImplItemType) {
        self.pin(self.source.indices(&alias.ident));
        visit::visit_impl_item_type(self, alias);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.exempt[self.source.indices(&method.sig.ident)].fill(true);
        visit::visit_impl_item_fn(self, method);
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        self.exempt[self.source.indices(&method.sig.ident)].fill(true);
        visit::visit_trait_item_fn(self, method);
    }
}
