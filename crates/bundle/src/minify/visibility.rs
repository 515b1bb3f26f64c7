//! Shortens `pub(super)`, `pub(crate)` and `pub(in …)` to `pub`.

use anyhow::Result;

use crate::check::Pass;
use crate::source::{Edits, Source};

/// Each name is a site, because making it public can change what a glob imports or which method is
/// called.
pub(crate) fn widen(text: &str) -> Result<Pass<'_>> {
    let source = Source::lex(text)?;
    // A macro may match on what it is given. What it makes has to be as public as the rest.
    let calls = source.macros().into_iter();
    let in_macro = source.mask(calls.filter(|it| source.near(it.start, 0) != "macro_rules"));
    let mut changes = Vec::new();
    widen_module(&source, &in_macro, 0, true, &mut changes);
    Ok(Pass::of_edits(text, changes))
}

fn widen_module(
    source: &Source,
    in_macro: &[bool],
    start: usize,
    is_module: bool,
    changes: &mut Vec<(String, Edits)>,
) {
    let has_modules = is_module && source.siblings(start).any(|at| source.near(at, 0) == "mod");
    for index in source.siblings(start).filter(|&index| !in_macro[index]) {
        let near = |offset| source.near(index, offset);
        let mut edits = Edits::default();
        let name = match source.group_at(index) {
            Some(group)
                if near(-1) == "pub"
                    && (near(1) == "in"
                        || matches!(near(1), "crate" | "super" | "self") && near(2) == ")") =>
            {
                // A macro cannot be imported as `pub`.
                if source.near(group.end, 0) == "use" {
                    continue;
                }
                edits.replace(source.bytes(index - 1..group.end), "pub ");
                let is_keyword = |word: &&str| {
                    matches!(
                        *word,
                        "const"
                            | "enum"
                            | "fn"
                            | "mod"
                            | "static"
                            | "struct"
                            | "trait"
                            | "type"
                            | "unsafe"
                    )
                };
                (group.end..)
                    .map(|at| source.near(at, 0))
                    .find(|word| !is_keyword(word))
                    .unwrap_or_default()
            }
            Some(_) => {
                widen_module(source, in_macro, index + 1, near(-2) == "mod", changes);
                continue;
            }
            // Public items of inner modules may expose this type, which rustc 1.63 forbids if it is
            // private.
            None if has_modules
                && matches!(near(0), "struct" | "enum" | "trait")
                && !matches!(near(-1), "pub" | ")" | "unsafe") =>
            {
                edits.insert(source.tokens[index].bytes.start, "pub ");
                near(1)
            }
            None => continue,
        };
        changes.push((name.to_owned(), edits));
    }
}
