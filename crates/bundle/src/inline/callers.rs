//! Specialises exported macros for their callers: in such a macro, `crate`, `cfg` and `env!` refer
//! to the calling crate.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use super::exports::exported_bodies;
use super::layout::Layout;
use super::macro_use::textual_scope;
use super::{builtins, conditions};
use crate::markers::Marker;
use crate::source::{Edits, Source};

/// The crate's text, with each such macro rewritten for the crate that calls it.
pub(super) fn specialise(layout: &Layout, krate: usize) -> Result<String> {
    let source = &layout.sources[&krate];
    let mut edits = Edits::default();
    for body in exported_bodies(source) {
        let depends_on_caller = |at: usize| match source.near(at, 0) {
            "crate" => source.near(at, -1) != "$",
            word => matches!(word, "cfg" | "cfg_attr" | "env" | "option_env"),
        };
        if !body.clone().any(depends_on_caller) {
            continue;
        }
        let (name, bytes) = (source.near(body.start, -1), source.bytes(body.clone()));
        let for_caller = |caller: usize, root: &str| {
            let caller = &layout.program.crates[caller];
            let text = with_root(source, body.clone(), root);
            builtins::variables(
                &conditions::evaluate(&text, caller, layout.markers)?,
                caller,
                layout.markers,
            )
        };
        let callers = callers(layout, name);
        let mut versions = BTreeSet::new();
        for &caller in &callers {
            versions.insert(for_caller(caller, &layout.path_of(caller))?);
        }
        let mut outside: Vec<_> = callers.iter().copied().filter(|&it| it != krate).collect();
        let in_scope = textual_scope(layout, krate, body.start - 1);
        let is_called_by_path = (0..source.tokens.len()).any(|at| {
            let is_out_of_scope = source.macro_at(at).is_some() && !in_scope.contains(&at);
            source.near(at, 0) == name && (source.near(at, -1) == "::" || is_out_of_scope)
        });
        if versions.len() <= 1 {
            versions
                .into_iter()
                .for_each(|text| edits.replace(bytes.clone(), text));
        } else if let (Some(other), [], false) = (outside.pop(), &outside[..], is_called_by_path) {
            // A second definition hides the exported one from the rest of its own crate.
            let (exported, own) = (
                for_caller(other, &layout.path_of(other))?,
                for_caller(krate, "crate")?,
            );
            let end = if source.near(body.start, 0) == "{" {
                ""
            } else {
                ";"
            };
            edits.replace(bytes, format!("{exported}{end}\nmacro_rules! {name} {own}"));
        } else {
            let refusal = format!(
                "`{name}!` means something else in each crate that calls it: write `$crate`, \
                 and keep `cfg` and `env!` out of it"
            );
            edits.insert(bytes.start, layout.markers.mark(Marker::Refusal(refusal)));
        }
    }
    Ok(edits.apply(source.text))
}

fn with_root(source: &Source, body: Range<usize>, root: &str) -> String {
    let bytes = source.bytes(body.clone());
    let mut edits = Edits::default();
    for index in body.filter(|&at| {
        root != "crate"
            && source.near(at, 0) == "crate"
            && !matches!(source.near(at, -1), "$" | "extern")
    }) {
        let (word, is_visibility) = (&source.tokens[index].bytes, source.near(index, -2) == "pub");
        edits.replace(
            word.start - bytes.start..word.end - bytes.start,
            format!("{}{root}", if is_visibility { "in " } else { "" }),
        );
    }
    edits.apply(&source.text[bytes])
}

/// The crates that name this macro, or an exported macro that leads to it.
fn callers(layout: &Layout, name: &str) -> BTreeSet<usize> {
    let (mut names, mut callers) = (vec![name], BTreeSet::new());
    let mut next = 0;
    while let Some(&name) = names.get(next) {
        next += 1;
        for (&krate, source) in layout.sources {
            let bodies = exported_bodies(source);
            let is_use = |at: usize| source.macro_at(at).is_some() || source.near(at, 1) == "as";
            for index in
                (0..source.tokens.len()).filter(|&at| source.near(at, 0) == name && is_use(at))
            {
                match bodies
                    .iter()
                    .find(|body| body.contains(&index))
                    .map(|body| source.near(body.start, -1))
                {
                    Some(outer) => names.extend((!names.contains(&outer)).then_some(outer)),
                    None => _ = callers.insert(krate),
                }
            }
        }
    }
    callers
}
