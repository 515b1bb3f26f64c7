//! Estimates what a macro call in item position expands to, from its tokens and the macros'
//! definitions. The estimate may include too much, but not too little.

use std::collections::HashSet;
use std::ops::Range;

use crate::source::{Kind, Macros, Source, is_in_prelude, is_primitive};

#[derive(Default)]
pub(super) struct Expansion<'a> {
    /// The items, and the methods of traits, that it may define.
    pub(super) names: Vec<&'a str>,
    /// The part `Trait for Type` of each `impl`, which may have macro variables in it.
    pub(super) impls: Vec<Range<usize>>,
    /// The arguments of the call and of the calls that it makes, which those variables come from.
    pub(super) arguments: Vec<Range<usize>>,
    /// The types among the names, where they are written out.
    type_names: HashSet<&'a str>,
    /// The functions among the names.
    pub(super) functions: Vec<&'a str>,
    /// The macro variables that any rule makes the name of a type.
    type_variables: Vec<&'a str>,
    pub(super) defines_type: bool,
    pub(super) defines_alias: bool,
    pub(super) defines_macro: bool,
    pub(super) defines_trait: bool,
    /// Whether it makes something that its module uses without naming it, such as an import.
    pub(super) has_effects: bool,
    pub(super) is_for_linker: bool,
}

/// Whether an attribute makes an item part of the program even if no code uses it.
pub(super) fn is_for_linker(attribute: &str) -> bool {
    matches!(
        attribute,
        "no_mangle" | "export_name" | "used" | "global_allocator" | "ctor" | "dtor"
    )
}

impl<'a> Expansion<'a> {
    /// The macro's name is at `index`.
    pub(super) fn of_call(source: &Source<'a>, index: usize, macros: &Macros) -> Self {
        let name = source.near(index, 0);
        let call = index..source.macro_at(index).map_or(index, |it| it.end);
        let mut expansion = Expansion {
            has_effects: !macros.defines(name) && name != "thread_local",
            ..Expansion::default()
        };
        let mut has_variable_name = expansion.scan(source, call.clone());
        let is_given_a_type = !expansion.type_names.is_empty();
        for definition in macros.reached_from(source, call) {
            for matcher in source.matchers(definition.body.start) {
                let transcriber = source.group_at(matcher.end + 2).unwrap_or_default();
                has_variable_name |= expansion.scan(source, transcriber);
            }
        }
        // An `impl` for a type that is defined here is of use only if that type is.
        let is_defined_here = |at: usize| {
            let (word, is_variable) = (source.near(at, 0), source.near(at, -1) == "$");
            match is_variable {
                true => is_given_a_type && expansion.type_variables.contains(&word),
                false => expansion.type_names.contains(&word),
            }
        };
        expansion
            .impls
            .retain(|it| !it.clone().any(is_defined_here));
        if has_variable_name {
            let arguments = expansion.arguments.iter().cloned().flatten();
            let names_a_type = expansion.defines_alias || !expansion.type_variables.is_empty();
            let names = arguments.filter(|&at| may_be_new_name(source, at, names_a_type));
            expansion.names.extend(names.map(|at| source.near(at, 0)));
        }
        expansion.names.sort_unstable();
        expansion.names.dedup();
        // A macro that another has made may have the name of a type that it stands for.
        expansion
            .arguments
            .extend((!macros.defines(name)).then_some(index..index + 1));
        expansion
    }

    /// An `impl` in the body of a function or a constant applies outside it too.
    pub(super) fn of_body(source: &Source<'a>, tokens: Range<usize>) -> Self {
        let mut expansion = Expansion::default();
        let mut local_types = Vec::new();
        for at in tokens {
            match source.near(at, 0) {
                "struct" | "enum" | "trait" => local_types.push(source.near(at, 1)),
                "impl" if matches!(source.near(at, -1), "{" | "}" | ";" | "]" | "unsafe") => {
                    expansion
                        .impls
                        .extend(body_of(source, at).map(|end| impl_subject(source, at..end)));
                }
                _ => {}
            }
        }
        (expansion.impls).retain(|it| {
            !it.clone()
                .any(|at| local_types.contains(&source.near(at, 0)))
        });
        expansion
    }

    /// Returns whether an item gets its name from a macro variable.
    fn scan(&mut self, source: &Source<'a>, tokens: Range<usize>) -> bool {
        let (mut skip_to, mut has_variable_name) = (0, false);
        let (mut impls, mut type_variables) = (Vec::new(), Vec::new());
        let end_of = |body: usize| source.group_at(body).map_or(body, |group| group.end);
        for index in tokens {
            let word = source.near(index, 0);
            if index < skip_to {
                continue;
            } else if let Some(arguments) = source.macro_at(index).filter(|_| word != "macro_rules")
            {
                let is_nested = self.arguments.last().is_some_and(|it| it.contains(&index));
                self.arguments.extend((!is_nested).then_some(arguments));
            }
            match word {
                _ if matches!(source.near(index, -1), "$" | "'") => {}
                // Without a body, or with `struct` in its header, it is only input to a macro.
                "impl" => {
                    if let Some(body) =
                        body_of(source, index).filter(|&at| source.near(at, 0) == "{")
                        && !(index..body).any(|at| source.near(at, 0) == "struct")
                    {
                        impls.push(impl_subject(source, index..body));
                        skip_to = end_of(body);
                    }
                }
                "fn" | "struct" | "enum" | "union" | "trait" | "type" | "const" | "static"
                | "mod" => {
                    let offset = if matches!(source.near(index, 1), "mut" | "ref") {
                        2
                    } else {
                        1
                    };
                    match source.near(index, offset) {
                        "$" => has_variable_name = true,
                        name => self.names.push(name),
                    }
                    self.defines_type |= matches!(word, "struct" | "enum" | "union");
                    self.defines_alias |= word == "type" && !self.defines_trait;
                    self.defines_trait |= word == "trait";
                    match (word, source.near(index, 1)) {
                        ("struct" | "enum" | "trait", "$") => {
                            type_variables.push(source.near(index, 2))
                        }
                        ("struct" | "enum" | "trait", name) => _ = self.type_names.insert(name),
                        _ => {}
                    }
                    if word == "fn" {
                        self.functions.push(source.near(index, 1));
                        skip_to = body_of(source, index).map_or(0, end_of);
                    }
                }
                "use" => self.has_effects = true,
                "macro_rules" => {
                    self.defines_macro = true;
                    match source.near(index, 2) {
                        "$" => has_variable_name = true,
                        name => self.names.push(name),
                    }
                }
                _ => self.is_for_linker |= is_for_linker(word),
            }
        }
        let is_defined_here =
            |at: usize| source.near(at, -1) == "$" && type_variables.contains(&source.near(at, 0));
        self.impls.extend(
            impls
                .into_iter()
                .filter(|it| !it.clone().any(is_defined_here)),
        );
        self.type_variables.extend(type_variables);
        has_variable_name
    }
}

/// Whether a macro's argument may become the name of an item. If the macro `names_a_type`, an
/// argument such as `String` may hide the prelude's.
fn may_be_new_name(source: &Source, index: usize, names_a_type: bool) -> bool {
    let word = source.near(index, 0);
    let is_derived = || {
        let start = (0..index).rfind(|&at| matches!(source.near(at, 0), "(" | ")"));
        start.is_some_and(|at| source.near(at, 0) == "(" && source.near(at, -1) == "derive")
    };
    source.tokens[index].kind == Kind::Ident
        && !source.is_keyword(index)
        && !is_primitive(word)
        && (!is_in_prelude(word) || names_a_type && !is_derived())
        && !matches!(source.near(index, -1), "$" | "::" | "'")
        && (source.near(index, -1), source.near(index, 1)) != ("<", ">")
}

/// The brace or semicolon that ends the header of the item at `keyword`.
fn body_of(source: &Source, keyword: usize) -> Option<usize> {
    source
        .siblings(keyword)
        .find(|&at| matches!(source.near(at, 0), "{" | ";"))
}

/// The part `Trait for Type` of an `impl` header.
pub(super) fn impl_subject(source: &Source, header: Range<usize>) -> Range<usize> {
    let mut depth = 0;
    let mut closes_generics = |at: usize| {
        depth += i32::from(source.near(at, 0) == "<")
            - i32::from(source.near(at, 0) == ">" && source.near(at, -1) != "-");
        depth == 0
    };
    let start = match source.near(header.start, 1) {
        "<" => (header.start + 1..header.end)
            .find(|&at| closes_generics(at))
            .map_or(header.end, |at| at + 1),
        _ => header.start + 1,
    };
    start
        ..(start..header.end)
            .find(|&at| source.near(at, 0) == "where")
            .unwrap_or(header.end)
}
