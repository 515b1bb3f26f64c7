//! Evaluates `cfg` conditions as Cargo's build did. Those that depend on the judge are left open.

use std::ops::Range;

use anyhow::Result;

use super::exports::exported_bodies;
use crate::cargo::Crate;
use crate::markers::{Marker, Markers};
use crate::source::{Edits, Source};

const TRUE: &str = "all()";
const FALSE: &str = "any()";

/// Options that only Cargo or a tool sets. The judge may set any other option in the user's own
/// code, such as `ONLINE_JUDGE`.
const SET_BY_TOOLS: [&str; 8] = [
    "feature",
    "debug_assertions",
    "test",
    "doc",
    "docsrs",
    "doctest",
    "clippy",
    "miri",
];

/// Exported macros stay as they are: there the caller's features count.
pub(super) fn evaluate(text: &str, krate: &Crate, markers: &Markers) -> Result<String> {
    let source = Source::lex(text)?;
    let (in_macro, is_exported) = (
        source.mask(source.macros()),
        source.mask(exported_bodies(&source)),
    );
    let (mut edits, mut has_unwrapped) = (Edits::default(), false);
    for index in (0..source.tokens.len()).filter(|&index| !is_exported[index]) {
        let word = source.near(index, 0);
        if word == "cfg"
            && let Some(call) = source.builtin_call(index, &krate.shadowed)
        {
            let Some(condition) = source.list_at(index + 2).pop() else {
                continue;
            };
            match simplify(&source, condition.clone(), krate).as_str() {
                TRUE => edits.replace(source.bytes(call), "true"),
                FALSE => edits.replace(source.bytes(call), "false"),
                open => edits.replace(source.bytes(condition), open),
            }
        } else if matches!(word, "cfg" | "cfg_attr")
            && source.near(index, 1) == "("
            && matches!(source.near(index, -1), "[" | ",")
        {
            let start = index.saturating_sub(2 + usize::from(source.near(index, -2) == "!"));
            let attribute = source
                .attribute_at(start)
                .filter(|it| it.start == index - 1);
            let parts = source.list_at(index + 1);
            let Some(condition) = parts
                .first()
                .filter(|_| attribute.is_some() || is_in_cfg_attr(&source, index))
            else {
                continue;
            };
            let value = simplify(&source, condition.clone(), krate);
            match attribute.filter(|_| {
                !in_macro[index] && (value == TRUE || value == FALSE && word == "cfg_attr")
            }) {
                Some(attribute) => {
                    let opening = &text[source.bytes(start..index)];
                    let inner = parts[1..].iter().filter(|_| value == TRUE);
                    let inner: String = inner
                        .map(|it| format!("{opening}{}]", &text[source.bytes(it.clone())]))
                        .collect();
                    has_unwrapped |= inner.contains("cfg");
                    edits.replace(source.bytes(start..attribute.end), inner);
                }
                None => edits.replace(source.bytes(condition.clone()), value),
            }
        } else if word == "feature"
            && source.near(index, 1) == "="
            && in_macro[index]
            && source.near(index, -1) != "let"
        {
            // On its way into a condition that a macro builds.
            if krate
                .cfgs
                .contains(&format!("feature={}", source.near(index, 2)))
            {
                edits.replace(source.bytes(index..index + 3), TRUE);
            }
        }
        if word == "feature"
            && source.near(index, 1) == "="
            && source.near(index, 2) == "$"
            && !krate.cfgs.is_empty()
        {
            let refusal = format!(
                "a macro of `{}` is given the name of a feature: write the condition out",
                krate.name
            );
            edits.insert(
                source.gap_before(index - 1).start,
                markers.mark(Marker::Refusal(refusal)),
            );
        }
    }
    let evaluated = edits.apply(text);
    if has_unwrapped {
        evaluate(&evaluated, krate, markers)
    } else {
        Ok(evaluated)
    }
}

fn is_in_cfg_attr(source: &Source, index: usize) -> bool {
    let open = (0..index).rfind(|&at| source.group_at(at).is_some_and(|group| group.end > index));
    open.is_some_and(|open| source.near(open, -1) == "cfg_attr")
}

/// The condition without what is known: `TRUE` or `FALSE` if that is all of it.
fn simplify(source: &Source, condition: Range<usize>, krate: &Crate) -> String {
    let (name, text) = (
        source.near(condition.start, 0),
        &source.text[source.bytes(condition.clone())],
    );
    let known = |holds| if holds { TRUE } else { FALSE }.to_owned();
    if condition.clone().any(|at| source.near(at, 0) == "$") && text.contains("$(") {
        return text.to_owned();
    } else if source.near(condition.start, 1) != "(" {
        let is_machines =
            name.starts_with("target_") || matches!(name, "unix" | "windows" | "panic");
        let is_open = is_machines
            || text.contains('$')
            || !krate.is_third_party && !SET_BY_TOOLS.contains(&name);
        let holds = name == "true"
            || krate
                .cfgs
                .contains(&text.split_whitespace().collect::<String>());
        return if holds || !is_open || name == "false" {
            known(holds)
        } else {
            text.to_owned()
        };
    }
    let parts = source.list_at(condition.start + 1).into_iter();
    let mut parts: Vec<_> = parts.map(|part| simplify(source, part, krate)).collect();
    let (decisive, neutral) = match (name, &parts[..]) {
        ("not", [only]) if only == TRUE || only == FALSE => return known(only == FALSE),
        ("not", [only]) => return format!("not({only})"),
        ("any", _) => (TRUE, FALSE),
        ("all", _) => (FALSE, TRUE),
        _ => return text.to_owned(),
    };
    parts.retain(|part| part != neutral);
    match &parts[..] {
        _ if parts.iter().any(|part| part == decisive) => decisive.to_owned(),
        [only] => only.clone(),
        _ => format!("{name}({})", parts.join(", ")),
    }
}

/// Whether the token at `index` starts a condition that the judge's machine decides.
pub(crate) fn is_open(source: &Source, index: usize) -> bool {
    let near = |offset| source.near(index, offset);
    let is_settled = matches!(near(2), "any" | "all") && near(4) == ")";
    matches!(near(0), "cfg" | "cfg_attr") && near(1) == "(" && !is_settled
        || near(0) == "cfg_select"
}
