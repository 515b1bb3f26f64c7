//! Recognises syntax from tokens alone. Unlike a parser, this also works inside macros.

use std::ops::Range;

use super::lexer::Kind;
use super::tokens::Source;

/// The keywords that an expression, a type or a path can follow.
const KEYWORDS: [&str; 19] = [
    "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "move",
    "mut", "pub", "ref", "return", "use", "where", "while",
];

/// One name or `*` that a `use` declaration imports.
pub(crate) struct Leaf<'a> {
    /// Such as `["std", "io"]` for `std::io::{self}` and for `std::io::*`. It may start with `::`.
    pub(crate) path: Vec<&'a str>,
    /// The name that it binds, or `*`.
    pub(crate) name: &'a str,
    /// The index of its last word before any `as`.
    pub(crate) index: usize,
}

impl<'a> Source<'a> {
    /// The bracketed part, if a macro call `name!(…)` or a `macro_rules!` starts at `index`.
    pub(crate) fn macro_at(&self, index: usize) -> Option<Range<usize>> {
        let token = &self.tokens[index];
        if token.kind != Kind::Ident || self.near(index, 1) != "!" || self.is_keyword(index) {
            return None;
        }
        let name =
            usize::from(token.text == "macro_rules") + usize::from(self.near(index, 2) == "$");
        self.group_at(index + 2 + name)
    }

    /// The bracketed part, if an attribute `#[…]` or `#![…]` starts at `index`.
    pub(crate) fn attribute_at(&self, index: usize) -> Option<Range<usize>> {
        let open = index + 1 + usize::from(self.near(index, 1) == "!");
        self.group_at(open)
            .filter(|_| self.near(index, 0) == "#" && self.near(open, 0) == "[")
    }

    /// The tokens up to the semicolon, if a `use` declaration starts at `index`.
    pub(crate) fn use_at(&self, index: usize) -> Option<Range<usize>> {
        if self.near(index, 0) != "use" || self.near(index, 1) == "<" || self.near(index, -1) == "$"
        {
            return None;
        }
        let length = self.tokens[index..]
            .iter()
            .position(|token| token.text == ";")?;
        Some(index..index + length)
    }

    /// The names that `macro_rules!` defines, each with its index.
    pub(crate) fn defined_macros(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.macro_rules
            .iter()
            .map(|&at| (at + 2, self.near(at, 2)))
    }

    /// The bracketed part of each `macro_rules!`. Its name comes before it.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = Range<usize>> {
        self.defined_macros()
            .filter_map(|it| self.macro_at(it.0 - 2))
    }

    /// The tokens that can call, by its bare name, the `macro_rules!` whose bracket is at `open`.
    pub(crate) fn textual_scope(&self, open: usize) -> Range<usize> {
        let mut inner = open;
        loop {
            let last = self.siblings(inner).last().unwrap_or(inner);
            let end = self.group_at(last).map_or(last + 1, |group| group.end);
            let outer = (end < self.tokens.len())
                .then(|| self.opening_before(end + 1))
                .flatten();
            let lets_macros_out = |&brace: &usize| {
                self.near(brace, -2) == "mod"
                    && (self.has_attribute(brace - 2, "macro_use").is_some()
                        || self.near(brace, 2) == "!" && self.near(brace, 4) == "macro_use")
            };
            match outer.filter(lets_macros_out) {
                Some(brace) => inner = brace,
                None => return open..end,
            }
        }
    }

    /// The pattern of each rule in the `macro_rules!` whose bracket is at `open`.
    pub(crate) fn matchers(&self, open: usize) -> impl Iterator<Item = Range<usize>> {
        let groups = self.children(open).filter_map(|at| self.group_at(at));
        groups.filter(|it| self.near(it.end, 0) == "=")
    }

    /// The name and the tokens of each top-level module.
    pub(crate) fn root_modules(&self) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let keywords = self.siblings(0).filter(|&at| self.near(at, 0) == "mod");
        keywords.filter_map(|at| Some((self.near(at, 1), self.group_at(at + 2)?)))
    }

    /// The tokens of the whole call, including any `std::`, if the name at `index` calls one of
    /// std's macros. `shadowed` lists the names that other files redefine.
    pub(crate) fn builtin_call(&self, index: usize, shadowed: &[&str]) -> Option<Range<usize>> {
        let end = self.macro_at(index)?.end;
        match (self.near(index, -2), self.near(index, -1)) {
            ("std" | "core", "::") => {
                Some(index - 2 - usize::from(self.near(index, -3) == "::")..end)
            }
            (_, "::" | "$") => None,
            _ if shadowed.contains(&self.near(index, 0)) => None,
            _ if self.defined_macros().any(|it| it.1 == self.near(index, 0)) => None,
            _ => Some(index..end),
        }
    }

    /// The outermost macro calls and definitions, each from its name to its closing bracket.
    pub(crate) fn macros(&self) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for index in self.positions_of("!").filter_map(|at| at.checked_sub(1)) {
            if found.last().is_none_or(|last| last.end <= index) {
                found.extend(self.macro_at(index).map(|group| index..group.end));
            }
        }
        found
    }

    /// For each token, whether it is in one of these ranges.
    pub(crate) fn mask(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<bool> {
        let mut mask = vec![false; self.tokens.len()];
        ranges.into_iter().for_each(|it| mask[it].fill(true));
        mask
    }

    /// The tokens from `index` to the end of its group, without the insides of further groups.
    pub(crate) fn siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(self.group_at(at).map_or(at + 1, |group| group.end));
        std::iter::successors(Some(index), next).take_while(|&at| {
            self.tokens
                .get(at)
                .is_some_and(|it| !matches!(it.kind, Kind::Close(_)))
        })
    }

    /// The top-level tokens inside the group that opens at `open`.
    pub(crate) fn children(&self, open: usize) -> impl Iterator<Item = usize> {
        self.siblings(open + 1)
    }

    /// The comma-separated parts of the group that opens at `open`.
    pub(crate) fn list_at(&self, open: usize) -> Vec<Range<usize>> {
        let commas = self.children(open).filter(|&at| self.near(at, 0) == ",");
        let ends = commas.chain(self.group_at(open).map(|group| group.end - 1));
        let mut start = open + 1;
        let parts = ends.map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// The outer attributes, from `#` to `]`, of the item whose first keyword is at `index`.
    pub(crate) fn attributes_of(&self, index: usize) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let mut end = self.visibility_of(index).start;
        while self.near(end, -1) == "]" {
            let open = self.opening_before(end);
            let Some(open) = open.filter(|&open| self.near(open, -1) == "#") else {
                break;
            };
            found.push(open - 1..end);
            end = open - 1;
        }
        found
    }

    /// The visibility, which may be empty, of the item whose first keyword is at `index`.
    pub(crate) fn visibility_of(&self, index: usize) -> Range<usize> {
        let open = self
            .opening_before(index)
            .filter(|&open| self.near(open, 0) == "(");
        let after = open.unwrap_or(index);
        if self.near(after, -1) == "pub" {
            after - 1..index
        } else {
            index..index
        }
    }

    pub(crate) fn has_attribute(&self, index: usize, name: &str) -> Option<Range<usize>> {
        self.attributes_of(index)
            .into_iter()
            .find(|it| self.near(it.start, 2) == name)
    }

    pub(crate) fn is_keyword(&self, index: usize) -> bool {
        KEYWORDS.contains(&self.near(index, 0)) && self.near(index, -1) != "$"
    }

    /// Whether the token at `index` is a `::` that starts a path.
    pub(crate) fn is_leading_colons(&self, index: usize) -> bool {
        self.near(index, 0) == "::"
            && match index.checked_sub(1).map(|before| &self.tokens[before]) {
                Some(before) if before.kind == Kind::Ident => {
                    self.is_keyword(index - 1) || self.near(index, -2) == "'"
                }
                Some(before) if before.text == ">" => {
                    matches!(self.near(index, -2), "-" | "=")
                        || self.near(index, 2) == "::"
                            && !self.near(index, 1).starts_with(char::is_uppercase)
                        || self.text[self.gap_before(index)] == *" "
                }
                _ => true,
            }
    }

    pub(crate) fn after_attributes(&self, mut index: usize) -> usize {
        while let Some(group) = self.attribute_at(index) {
            index = group.end;
        }
        index
    }

    /// The first keyword of the item at `index`, after its attributes and visibility.
    pub(crate) fn item_keyword(&self, index: usize) -> usize {
        let index = self.after_attributes(index);
        match self.near(index, 0) {
            "pub" => self
                .group_at(index + 1)
                .map_or(index + 1, |group| group.end),
            _ => index,
        }
    }

    /// The last token of the item or statement at `index`. Fields, arms and expressions have none.
    pub(crate) fn item_end(&self, index: usize) -> Option<usize> {
        let index = self.item_keyword(index);
        let may_end_in_braces = match (self.near(index, 0), self.near(index, 1)) {
            ("const", next) => matches!(next, "fn" | "unsafe" | "extern" | "async"),
            ("use" | "static" | "type" | "let", _) => false,
            ("unsafe", "{") => return None,
            (
                "fn" | "async" | "extern" | "mod" | "impl" | "struct" | "enum" | "trait" | "unsafe",
                _,
            ) => true,
            ("union", _) if self.tokens.get(index + 1)?.kind == Kind::Ident => true,
            _ => {
                let end = self.macro_at(self.path_end(index))?.end;
                let continues = matches!(self.near(end, 0), "." | "?" | ",");
                return match self.near(end, 0) {
                    ";" => Some(end),
                    _ => (self.near(end, -1) == "}" && !continues).then_some(end - 1),
                };
            }
        };
        let is_body = |at: usize| {
            may_end_in_braces
                && self.near(at, 0) == "{"
                && !matches!(self.near(at, -1), "<" | "=" | "!")
                && (self.group_at(at)).is_some_and(|it| !matches!(self.near(it.end, 0), ">" | ","))
        };
        let last = (self.siblings(index)).find(|&at| self.near(at, 0) == ";" || is_body(at))?;
        Some(self.group_at(last).map_or(last, |group| group.end - 1))
    }

    /// Whether a word in a macro's arguments stands alone, so that the macro may use it as any name.
    pub(crate) fn may_be_passed_on(&self, index: usize) -> bool {
        !matches!(
            self.near(index, -1),
            "." | "$" | "let" | "mut" | "fn" | "&" | "'"
        ) && !matches!(self.near(index, 1), "." | "::")
    }

    /// The last segment of the path that starts at `index`.
    pub(crate) fn path_end(&self, mut index: usize) -> usize {
        index += usize::from(self.near(index, 0) == "::");
        while self.near(index, 1) == "::"
            && self
                .tokens
                .get(index + 2)
                .is_some_and(|it| it.kind == Kind::Ident)
        {
            index += 2;
        }
        index
    }

    /// The tokens of macro arguments that only end up in a panic's message or on standard error.
    pub(crate) fn error_messages(
        &self,
        within: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        within.filter_map(|at| {
            let group = self.macro_at(at)?;
            let other_arguments = match self.near(at, 0).trim_start_matches("debug_") {
                "eprint" | "eprintln" | "panic" | "unreachable" | "unimplemented" | "todo" => 0,
                "assert" => 1,
                "assert_eq" | "assert_ne" => 2,
                "write" | "writeln" => {
                    let mut stream = self.list_at(group.start).into_iter().next()?;
                    return stream
                        .any(|at| self.near(at, 0) == "stderr")
                        .then_some(group);
                }
                _ => return None,
            };
            Some(self.list_at(group.start).get(other_arguments)?.start..group.end)
        })
    }

    /// Where the paths start in the tree of imports at `index`.
    pub(crate) fn import_starts(&self, index: usize) -> Vec<usize> {
        match self.near(index, 0) {
            "{" => (self.list_at(index).iter())
                .flat_map(|part| self.import_starts(part.start))
                .collect(),
            _ => vec![index],
        }
    }

    /// The names that the import tree at `index` imports.
    pub(crate) fn leaves(&self, mut index: usize, prefix: &[&'a str]) -> Vec<Leaf<'a>> {
        let mut path = prefix.to_vec();
        if self.near(index, 0) == "::" {
            path.push("::");
            index += 1;
        }
        while self.near(index, 1) == "::" && self.near(index, 0) != "{" {
            path.push(self.near(index, 0));
            index += 2;
        }
        let word = self.near(index, 0);
        if word == "{" {
            return (self.list_at(index).iter())
                .flat_map(|part| self.leaves(part.start, &path))
                .collect();
        } else if word != "*" && (word != "self" || path.is_empty()) {
            path.push(word);
        }
        let name = match (word, self.near(index, 1)) {
            ("*", _) => word,
            (_, "as") => self.near(index, 2),
            _ => path[path.len() - 1],
        };
        vec![Leaf { path, name, index }]
    }
}
