//! Specialises exported macros for their callers: in such a macro, `crate`, `cfg` and `env!` refer
//! to the calling crate.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use super::exports::exported_bodies;
use super::layout::Layout;
use super::{builtins, conditions, stringify};
use crate::markers::Marker;
use crate::source::{Edits, Source};

/// Makes a macro's body a whole definition, one that is not exported.
const OPENING: &str = "macro_rules! m ";

/// The crate's text, with each such macro rewritten for the crate that calls it, and with the
/// conditions in the arguments of macros evaluated.
pub(super) fn specialise(layout: &Layout, krate: usize) -> Result<String> {
    let source = &layout.sources[&krate];
    let inspecting = (layout.macros)
        .leading_to(|it| stringify::quotes(it) || conditions::matches_on_conditions(it));
    let inspects = |name: &str| name == "stringify" || inspecting.contains(name);
    let mut edits = Edits::default();
    for body in exported_bodies(source) {
        let depends_on_caller = |at: usize| match source.near(at, 0) {
            "crate" => source.near(at, -1) != "$",
            word => {
                ["cfg", "debug_assert"]
                    .iter()
                    .any(|it| word.starts_with(it))
                    || matches!(word, "env" | "option_env")
            }
        };
        if !body.clone().any(depends_on_caller) {
            continue;
        }
        let (name, bytes) = (source.near(body.start, -1), source.bytes(body.clone()));
        let for_caller = |caller: usize, root: &str| {
            let caller = &layout.program.crates[caller];
            let text = format!("{OPENING}{}", with_root(source, body.clone(), root));
            let text = conditions::evaluate(&text, caller, &inspects)?;
            builtins::variables(&text[OPENING.len()..], caller, layout.markers)
        };
        let callers = callers(layout, name);
        let mut versions = BTreeSet::new();
        for &caller in &callers {
            versions.insert(for_caller(caller, &layout.path_of(caller))?);
        }
        let mut outside: Vec<_> = callers.iter().copied().filter(|&it| it != krate).collect();
        let in_scope = source.textual_scope(body.start);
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
    conditions::evaluate(
        &edits.apply(source.text),
        &layout.program.crates[krate],
        &inspects,
    )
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

/// The crates that call this macro, or another that leads to it, outside their exported macros.
fn callers(layout: &Layout, name: &str) -> BTreeSet<usize> {
    let leading = layout.macros.leading_to(|it| it.name == name);
    let calls_it = |source: &Source| {
        let exported = exported_bodies(source);
        source.positions_of("!").any(|at| {
            leading.contains(source.near(at, -1)) && !exported.iter().any(|it| it.contains(&at))
        })
    };
    let sources = layout.sources.iter();
    sources
        .filter(|it| calls_it(it.1))
        .map(|it| *it.0)
        .collect()
}
