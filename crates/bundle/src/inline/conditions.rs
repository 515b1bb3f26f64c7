//! Evaluates `cfg` conditions as Cargo's build did. Those that depend on the judge are left open.
//!
//! Only what is certainly a condition is evaluated here. One that a macro assembles from its
//! arguments is found later, by the compiler: see `submission::conditions`.

use std::ops::Range;

use anyhow::Result;
use syn::LitStr;

use super::exports::exported_bodies;
use crate::cargo::{Crate, is_machine_option};
use crate::source::{Edits, MacroDefinition, Source, is_std_macro};

const TRUE: &str = "all()";
const FALSE: &str = "any()";

/// Options that only Cargo or a tool sets. The judge may set any other option in the user's own
/// code, such as `ONLINE_JUDGE`.
pub(crate) const SET_BY_TOOLS: [&str; 8] = [
    "feature",
    "debug_assertions",
    "test",
    "doc",
    "docsrs",
    "doctest",
    "clippy",
    "miri",
];

/// Whether a macro's patterns may tell one condition from another.
pub(super) fn matches_on_conditions(definition: &MacroDefinition) -> bool {
    let source = definition.source;
    let takes_any = |at| {
        source.near(at, 2) == "$" && (source.near(at, 3) == "(" || source.near(at, 5) == "meta")
    };
    source.matchers(definition.body.start).flatten().any(|at| {
        matches!(source.near(at, 0), "cfg" | "cfg_attr")
            && source.near(at, -1) != "$"
            && !takes_any(at)
    })
}

/// Leaves alone the arguments of the macros that `inspect` them, and exported macros, in which the
/// caller's options count.
pub(super) fn evaluate(
    text: &str,
    krate: &Crate,
    inspects: &dyn Fn(&str) -> bool,
) -> Result<String> {
    if !text.contains("cfg") && !text.contains("debug_assert") {
        return Ok(text.to_owned());
    }
    let source = Source::lex(text)?;
    let in_macro = source.mask(source.macros());
    let calls = || source.positions_of("!").filter_map(|at| at.checked_sub(1));
    let is_own =
        |&at: &usize| source.near(at, 0) != "macro_rules" && !is_std_macro(source.near(at, 0));
    let own_calls = calls().filter(is_own);
    let is_argument = source.mask(own_calls.filter_map(|at| source.macro_at(at)));
    let inspected = calls()
        .filter(|&at| source.near(at, 0) != "macro_rules" && inspects(source.near(at, 0)))
        .filter_map(|at| source.macro_at(at));
    let matchers = source
        .definitions()
        .flat_map(|body| source.matchers(body.start));
    let is_left_alone = source.mask(inspected.chain(matchers).chain(exported_bodies(&source)));

    let (mut edits, mut has_unwrapped) = (Edits::default(), false);
    for index in (0..source.tokens.len()).filter(|&index| !is_left_alone[index]) {
        let call = || source.builtin_call(index, &krate.shadowed);
        match source.near(index, 0) {
            "cfg" if let Some(call) = call() => {
                for condition in source.list_at(index + 2) {
                    match simplify(&source, condition.clone(), krate).as_str() {
                        // A macro's patterns can tell a literal from a call.
                        value if is_argument[index] => {
                            edits.replace(source.bytes(condition), value)
                        }
                        TRUE => edits.replace(source.bytes(call.clone()), "true"),
                        FALSE => edits.replace(source.bytes(call.clone()), "false"),
                        open => edits.replace(source.bytes(condition), open),
                    }
                }
            }
            "cfg_select" if call().is_some() => select(&source, index + 2, krate, &mut edits),
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne"
                if krate.cfgs.contains("debug_assertions") && call().is_some() =>
            {
                let start = source.tokens[index].bytes.start;
                edits.remove(start..start + "debug_".len());
            }
            "#" if let Some(group) = source.attribute_at(index) => {
                let (name, parts) = (source.near(group.start, 1), source.list_at(group.start + 2));
                if !matches!(name, "cfg" | "cfg_attr")
                    || source.near(group.start, 2) != "("
                    || parts.is_empty()
                {
                    continue;
                }
                let value = simplify(&source, parts[0].clone(), krate);
                if in_macro[index] || value != TRUE && (value != FALSE || name == "cfg") {
                    attribute(&source, group.start + 1, krate, &mut edits);
                    continue;
                }
                let opening = &text[source.bytes(index..group.start + 1)];
                let inner: String = (parts[1..].iter().filter(|_| value == TRUE))
                    .map(|it| format!("{opening}{}]", &text[source.bytes(it.clone())]))
                    .collect();
                has_unwrapped |= inner.contains("cfg");
                edits.replace(source.bytes(index..group.end), inner);
            }
            _ => {}
        }
    }
    let evaluated = edits.apply(text);
    if has_unwrapped {
        evaluate(&evaluated, krate, inspects)
    } else {
        Ok(evaluated)
    }
}

/// Simplifies the conditions of the attribute whose name is at `index`, and of those nested in it.
fn attribute(source: &Source, index: usize, krate: &Crate, edits: &mut Edits) {
    if matches!(source.near(index, 0), "cfg" | "cfg_attr")
        && source.near(index, 1) == "("
        && let [condition, nested @ ..] = &source.list_at(index + 1)[..]
    {
        edits.replace(
            source.bytes(condition.clone()),
            simplify(source, condition.clone(), krate),
        );
        nested
            .iter()
            .for_each(|it| attribute(source, it.start, krate, edits));
    }
}

/// Simplifies the arms of the `cfg_select!` whose bracket is at `open`, and removes those that are
/// never chosen.
fn select(source: &Source, open: usize, krate: &Crate, edits: &mut Edits) {
    let is_arrow = |&at: &usize| source.near(at, 0) == "=" && source.near(at, 1) == ">";
    let start_of_arm = |arrow: usize| match source.opening_before(arrow) {
        Some(open) => open - 1,
        None if source.near(arrow, -2) == "=" => arrow - 3,
        None => arrow - 1,
    };
    let arrows: Vec<_> = source.children(open).filter(is_arrow).collect();
    let close = source.group_at(open).map(|group| group.end - 1);
    let ends = arrows
        .iter()
        .skip(1)
        .map(|&it| start_of_arm(it))
        .chain(close);
    let has_variables = source.children(open).any(|at| source.near(at, 0) == "$");
    let mut is_decided = false;
    for (&arrow, end) in arrows.iter().zip(ends).filter(|_| !has_variables) {
        let condition = start_of_arm(arrow)..arrow;
        let value = match source.near(condition.start, 0) {
            "_" => TRUE.to_owned(),
            _ => simplify(source, condition.clone(), krate),
        };
        if is_decided || value == FALSE {
            edits.remove(source.bytes(condition.start..end));
        } else {
            is_decided = value == TRUE;
            edits.replace(
                source.bytes(condition),
                if is_decided { "_" } else { &value },
            );
        }
    }
}

/// The option that these tokens spell, as the compiler prints it.
pub(crate) fn option_at(source: &Source, tokens: Range<usize>) -> String {
    let printed = |token: &str| match token.contains('"').then(|| syn::parse_str::<LitStr>(token)) {
        Some(Ok(literal)) => format!("\"{}\"", literal.value()),
        _ => token.trim_start_matches("r#").to_owned(),
    };
    tokens.map(|at| printed(source.near(at, 0))).collect()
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
        let is_open = is_machine_option(name)
            || text.contains('$')
            || !krate.is_third_party && !SET_BY_TOOLS.contains(&name);
        let holds = name == "true" || krate.cfgs.contains(&option_at(source, condition));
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
