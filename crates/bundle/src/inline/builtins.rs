//! Expands std's macros that read files, environment variables or their own source position, since
//! all of these are different on a judge.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use super::exports::exported_bodies;
use crate::cargo::Crate;
use crate::markers::{Marker, Markers};
use crate::source::{Edits, Source};

/// The calls of these macros: each one's name and tokens. A call inside another is left out.
fn calls<'a>(source: &Source<'a>, krate: &Crate, names: &[&str]) -> Vec<(usize, Range<usize>)> {
    let mut found: Vec<(usize, Range<usize>)> = Vec::new();
    let mut quoted_end = 0;
    for index in source.positions_of("!").filter_map(|at| at.checked_sub(1)) {
        if source.near(index, 0) == "stringify" {
            quoted_end = quoted_end.max(source.macro_at(index).map_or(0, |it| it.end));
        } else if index >= quoted_end
            && names.contains(&source.near(index, 0))
            && found.last().is_none_or(|it| it.1.end <= index)
        {
            found.extend(
                source
                    .builtin_call(index, &krate.shadowed)
                    .map(|call| (index, call)),
            );
        }
    }
    found
}

/// Marks the value of the call at `index` if another macro receives it, and so may stringify it.
fn marked(value: String, source: &Source, index: usize, markers: &Markers) -> String {
    let is_around = |call: &Range<usize>| call.start < index && index < call.end;
    match source.macros().iter().any(is_around) {
        true => markers.mark(Marker::Expanded) + &value,
        false => value,
    }
}

/// Expands `line!`, `column!` and `file!` in an unedited file. In a macro's definition they and
/// `module_path!` refer to the macro's call site, so there they are marked instead.
pub(super) fn positions(
    source: &Source,
    path: &Path,
    krate: &Crate,
    markers: &Markers,
    edits: &mut Edits,
) {
    // Whether such a call is std's after all shows in the compiled code. A `line!` of std's would
    // fail the check of the later passes.
    for name in ["file", "module_path"]
        .into_iter()
        .filter(|it| krate.shadowed.contains(it))
    {
        for call in source
            .positions_of(name)
            .filter_map(|at| source.macro_at(at))
        {
            let marker = markers.mark(Marker::ShowsPaths(format!("{name}!")));
            edits.insert(source.bytes(call).end, marker);
        }
    }
    let calls = calls(source, krate, &["line", "column", "file", "module_path"]);
    if calls.is_empty() {
        return;
    }
    let in_definition = source.mask(source.definitions());
    let in_message = source.mask(source.error_messages(0..source.tokens.len()));
    for (index, call) in calls {
        let (name, bytes) = (source.near(index, 0), source.bytes(call));
        // The path of a third-party file is one on this machine.
        if in_definition[index] || name == "file" && krate.is_third_party {
            let cause = format!(
                "`{name}!()` in `{}` would describe the bundle, not your source: pass `{name}!()` \
                 to its macro as an argument, or print it with `eprintln!`",
                krate.name
            );
            if !in_message[index] {
                edits.insert(bytes.start, markers.mark(Marker::Position(cause)));
            }
            continue;
        }
        let mut lines = source.text[..bytes.start].split('\n');
        let value = match name {
            "line" => format!("{}u32", lines.count()),
            "column" => format!("{}u32", lines.next_back().unwrap_or("").chars().count() + 1),
            "file" => format!("{:?}", path.strip_prefix(&krate.base).unwrap_or(path)),
            _ => continue,
        };
        edits.replace(bytes, marked(value, source, index, markers));
    }
}

/// Expands `include!`, `include_str!` and `include_bytes!` in a file of `folder`. `read_code` loads
/// a source file.
pub(super) fn includes(
    source: &Source,
    folder: &Path,
    krate: &Crate,
    markers: &Markers,
    read_code: impl Fn(&Path) -> Result<String>,
    edits: &mut Edits,
) {
    let is_exported = source.mask(exported_bodies(source));
    let in_definition = source.mask(source.definitions());
    for (index, mut call) in calls(source, krate, &["include", "include_str", "include_bytes"]) {
        let text = &source.text[source.bytes(index..call.end)];
        let expand = || {
            if is_exported[index] {
                bail!("in an exported macro it reads the caller's files; call it there");
            }
            let name = first_argument(text, krate)?;
            let file = if in_definition[index] {
                beside_a_caller(&name, krate)?
            } else {
                None
            };
            let file = file.unwrap_or(folder.join(name));
            Ok(match source.near(index, 0) {
                "include_str" => string_literal(&fs::read_to_string(file)?),
                "include_bytes" => bytes_literal(&fs::read(file)?),
                _ => as_one_piece(read_code(&file)?),
            })
        };
        match expand() {
            Ok(expansion) => {
                let gave_items =
                    source.near(index, 0) == "include" && syn::parse_file(&expansion).is_ok();
                call.end += usize::from(gave_items && source.near(call.end, 0) == ";");
                edits.replace(
                    source.bytes(call),
                    marked(expansion, source, index, markers),
                );
            }
            Err(error) => {
                let refusal = Marker::Refusal(format!("`{text}` in `{}`: {error:#}", krate.name));
                edits.insert(source.bytes(call).start, markers.mark(refusal));
            }
        }
    }
}

/// In a macro, a relative path starts from the caller's folder. This finds the file among those
/// that the compiler read.
fn beside_a_caller(name: &str, krate: &Crate) -> Result<Option<PathBuf>> {
    let beside = krate
        .inputs
        .iter()
        .filter_map(|it| it.with_file_name(name).canonicalize().ok());
    let mut found: BTreeSet<_> = beside.filter(|it| krate.inputs.contains(it)).collect();
    ensure!(
        found.len() < 2,
        "each call of its macro may read another file; call it there"
    );
    Ok(found.pop_first())
}

/// Puts parentheses around an operator expression. Around anything else they would cause a warning.
fn as_one_piece(code: String) -> String {
    match syn::parse_str(&code) {
        Ok(
            Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Range(_)
            | Expr::Unary(_)
            | Expr::Reference(_)
            | Expr::Closure(_),
        ) => {
            format!("({code}\n)")
        }
        _ => code + "\n",
    }
}

/// Expands `env!` and `option_env!`, except in exported macros, which read the caller's variables.
pub(super) fn variables(text: &str, krate: &Crate, markers: &Markers) -> Result<String> {
    let source = Source::lex(text)?;
    let is_exported = source.mask(exported_bodies(&source));
    let mut edits = Edits::default();
    for (index, call) in calls(&source, krate, &["env", "option_env"])
        .into_iter()
        .filter(|it| !is_exported[it.0])
    {
        let (call, bytes) = (&text[source.bytes(index..call.end)], source.bytes(call));
        let place = format!("`{call}` in `{}`", krate.name);
        let name = match first_argument(call, krate) {
            Ok(name) => name,
            Err(error) => {
                edits.insert(
                    bytes.start,
                    markers.mark(Marker::Refusal(format!("{place}: {error}"))),
                );
                continue;
            }
        };
        let value = krate.variables.get(&name).map(|it| string_literal(it));
        let marker = match name.as_str() {
            "CARGO_MANIFEST_DIR" | "OUT_DIR" => Some(Marker::Refusal(format!(
                "{place}: the judge will not have this folder; embed the files with `include_str!`"
            ))),
            _ if name.starts_with("CARGO_") => None,
            _ if value.is_some() => Some(Marker::Note(format!(
                "{place}: this machine's value is in the file"
            ))),
            _ => Some(Marker::Note(format!(
                "{place} is not set here, and is left for the judge to set"
            ))),
        };
        let expansion = match value {
            Some(value) if source.near(index, 0) == "env" => value,
            Some(value) => format!("::std::option::Option::Some({value})"),
            None if marker.is_none() && source.near(index, 0) != "env" => {
                "::std::option::Option::None::<&str>".to_owned()
            }
            None => call.to_owned(),
        };
        let expansion = marked(expansion, &source, index, markers);
        edits.replace(
            bytes,
            marker.map_or(String::new(), |it| markers.mark(it)) + &expansion,
        );
    }
    Ok(edits.apply(text))
}

fn first_argument(call: &str, krate: &Crate) -> Result<String> {
    let all = arguments(&syn::parse_str(call)?, krate)?;
    all.into_iter().next().context("an argument is missing")
}

const PLAIN_ARGUMENT: &str = "write the argument with string literals, `concat!` and `env!` only";

fn arguments(call: &syn::Macro, krate: &Crate) -> Result<Vec<String>> {
    let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
    let arguments = arguments.ok().context(PLAIN_ARGUMENT)?;
    arguments
        .iter()
        .map(|argument| evaluate(argument, krate))
        .collect()
}

fn evaluate(expression: &Expr, krate: &Crate) -> Result<String> {
    let is = |call: &syn::ExprMacro, name| {
        call.mac
            .path
            .segments
            .last()
            .is_some_and(|it| it.ident == name)
    };
    match expression {
        Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(text),
            ..
        }) => Ok(text.value()),
        Expr::Macro(call) if is(call, "concat") => Ok(arguments(&call.mac, krate)?.concat()),
        Expr::Macro(call) if is(call, "env") => {
            let name = arguments(&call.mac, krate)?
                .into_iter()
                .next()
                .unwrap_or_default();
            krate
                .variables
                .get(&name)
                .cloned()
                .with_context(|| format!("{name} is not set"))
        }
        _ => bail!(PLAIN_ARGUMENT),
    }
}

/// Whether text survives as it is, both in a raw literal and in a judge's web form.
fn is_plain(text: &[u8]) -> bool {
    text.iter()
        .all(|&byte| byte.is_ascii_graphic() || matches!(byte, b' ' | b'\n'))
}

fn string_literal(text: &str) -> String {
    if !is_plain(text.as_bytes()) {
        return format!("{text:?}");
    }
    if !text.contains(['"', '\\']) {
        return format!("\"{text}\"");
    }
    let mut fence = String::new();
    while text.contains(&format!("\"{fence}")) {
        fence.push('#');
    }
    format!("r{fence}\"{text}\"{fence}")
}

fn bytes_literal(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if is_plain(bytes) => format!("b{}", string_literal(text)),
        _ => format!("b\"{}\"", bytes.escape_ascii()),
    }
}
