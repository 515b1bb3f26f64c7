//! Estimates what a macro call in item position expands to, from its tokens and the macros'
//! definitions.

use std::ops::Range;

use super::names::Names;
use crate::source::{Kind, Source};

#[derive(Default)]
pub(super) struct Expansion<'a> {
    /// The items that it may define.
    pub(super) names: Vec<&'a str>,
    /// For each `impl`, the sets of the bundle's types and traits of which it needs one each.
    pub(super) impls: Vec<Vec<Vec<&'a str>>>,
    /// Whether it makes something that is used without being named.
    pub(super) has_effects: bool,
}

pub(super) fn expansion<'a>(
    source: &Source<'a>,
    arguments: Range<usize>,
    known: &Names<'a>,
) -> Expansion<'a> {
    let words = |indices: Range<usize>| {
        source.tokens[indices]
            .iter()
            .filter(|it| it.kind == Kind::Ident)
            .map(|it| it.text)
    };
    let name = source.near(arguments.start, -2);
    let mut expansion = Expansion {
        has_effects: !known.macros.contains_key(name) && name != "thread_local",
        ..Expansion::default()
    };
    let (mut headers, mut defines_types) = (Vec::new(), false);
    let call = arguments.start - 2..arguments.end;
    let mut ranges = vec![call];
    let mut next = 0;
    while let Some(range) = ranges.get(next).cloned() {
        next += 1;
        let mut skip_to = 0;
        for index in range {
            let (word, before) = (source.near(index, 0), source.near(index, -1));
            if index < skip_to || before == "$" || before == "'" {
                continue;
            }
            let body = || {
                source
                    .siblings(index)
                    .find(|&at| matches!(source.near(at, 0), "{" | ";"))
            };
            let end_of = |at: usize| source.group_at(at).map_or(at, |group| group.end);
            match word {
                "impl" => {
                    headers.extend(body().map(|end| subject(source, index..end)));
                    skip_to = body().map_or(0, end_of);
                }
                "fn" | "struct" | "enum" | "union" | "trait" | "type" | "const" | "static"
                | "mod" => {
                    match source.near(
                        index,
                        if matches!(source.near(index, 1), "mut" | "ref") {
                            2
                        } else {
                            1
                        },
                    ) {
                        "$" => expansion.names.extend(words(arguments.clone())),
                        name => expansion.names.push(name),
                    }
                    defines_types |= matches!(word, "struct" | "enum");
                    skip_to = body()
                        .filter(|_| matches!(word, "fn" | "trait"))
                        .map_or(0, end_of);
                }
                "use" | "macro_rules" | "no_mangle" | "used" | "global_allocator" => {
                    expansion.has_effects = true
                }
                _ if source.macro_at(index).is_some() => {
                    let bodies = known.macros.get(word).into_iter().flatten();
                    ranges.extend(
                        bodies
                            .filter(|it| !ranges.contains(it))
                            .cloned()
                            .collect::<Vec<_>>(),
                    );
                }
                _ => {}
            }
        }
    }

    let own = |indices| words(indices).filter(|word| known.types.contains(word));
    let given: Vec<_> = own(arguments.clone()).collect();
    let is_number = |word: &str| {
        word.starts_with(['u', 'i', 'f'])
            && (word[1..].parse::<u8>().is_ok() || &word[1..] == "size")
    };
    for header in headers {
        let mut needs: Vec<_> = own(header.clone()).map(|name| vec![name]).collect();
        let may_be_for_std = !needs.is_empty() && words(arguments.clone()).any(is_number);
        if header.clone().any(|at| source.near(at, 0) == "$")
            && !given.is_empty()
            && !may_be_for_std
        {
            needs.push(given.clone());
        }
        // Otherwise it is for a type that this very call defines.
        if !needs.is_empty() || !defines_types {
            expansion.impls.push(needs);
        }
    }
    expansion
}

/// The part `Trait for Type` of an `impl` header.
pub(super) fn subject(source: &Source, header: Range<usize>) -> Range<usize> {
    let mut depth = 0;
    let mut is_past_generics = |at: usize| {
        depth += i32::from(source.near(at, 0) == "<")
            - i32::from(source.near(at, 0) == ">" && source.near(at, -1) != "-");
        depth == 0
    };
    let start = (header.start + 1..header.end)
        .find(|&at| is_past_generics(at))
        .unwrap_or(header.end);
    start
        ..(start..header.end)
            .find(|&at| source.near(at, 0) == "where")
            .unwrap_or(header.end)
}
