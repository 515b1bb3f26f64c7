//! Expands the macros that read files or Cargo's variables, since a judge has neither.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use super::{folder_of, read_code};
use crate::source::{Edits, Source};
use crate::workspace::Crate;

const DEEPEST_INCLUDE: usize = 32;

/// Expands them in `text`, which is the file at `path`, itself `depth` calls of `include!` deep.
pub(super) fn embed(text: &str, krate: &Crate, path: &Path, depth: usize) -> Result<String> {
    ensure!(depth < DEEPEST_INCLUDE, "this file includes itself");
    let source = Source::lex(text)?;
    let mut edits = Edits::default();
    let mut done = 0;
    for (index, token) in source.tokens.iter().enumerate() {
        let reads = matches!(
            token.text,
            "include" | "include_str" | "include_bytes" | "env" | "option_env"
        );
        let Some(group) = source.macro_at(index).filter(|_| reads && index >= done) else {
            continue;
        };
        done = group.end;
        let mut end = source.tokens[group.end - 1].bytes.end;
        let call = &text[token.bytes.start..end];
        let expansion = expand(call, krate, path, depth).with_context(|| format!("`{call}`"))?;
        let gave_items = token.text == "include" && syn::parse_file(&expansion).is_ok();
        if gave_items && source.near(group.end, 0) == ";" {
            end = source.tokens[group.end].bytes.end;
        }
        let mut first = index;
        while matches!(source.near(first, -1), "::" | "std" | "core") {
            first -= 1;
        }
        edits.replace(source.tokens[first].bytes.start..end, expansion);
    }
    Ok(edits.apply(text))
}

fn expand(call: &str, krate: &Crate, path: &Path, depth: usize) -> Result<String> {
    let call: syn::Macro = syn::parse_str(call)?;
    let argument = arguments(&call, krate)?
        .into_iter()
        .next()
        .context("an argument is missing")?;
    let file = folder_of(path).join(&argument);
    let is = |name| call.path.is_ident(name);
    if is("include_str") {
        Ok(string_literal(&fs::read_to_string(file)?))
    } else if is("include_bytes") {
        Ok(bytes_literal(&fs::read(file)?))
    } else if is("include") {
        let code = embed(&read_code(&file)?, krate, &file, depth + 1)?;
        Ok(match syn::parse_str(&code) {
            // Parentheses keep an operation together, but around anything else they earn a warning.
            Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Unary(_)) => {
                format!("({code}\n)")
            }
            _ => code + "\n",
        })
    } else {
        ensure!(
            argument != "CARGO_MANIFEST_DIR",
            "the judge will not have this folder"
        );
        let value = string_literal(variable(krate, &argument)?);
        Ok(if is("env") {
            value
        } else {
            format!("Some({value})")
        })
    }
}

fn variable<'a>(krate: &'a Crate, name: &str) -> Result<&'a String> {
    krate
        .variables
        .get(name)
        .with_context(|| format!("the judge will not have the variable {name}"))
}

fn arguments(call: &syn::Macro, krate: &Crate) -> Result<Vec<String>> {
    let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
    arguments
        .iter()
        .map(|argument| evaluate(argument, krate))
        .collect()
}

fn evaluate(expression: &Expr, krate: &Crate) -> Result<String> {
    match expression {
        Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(text),
            ..
        }) => Ok(text.value()),
        Expr::Macro(call) if call.mac.path.is_ident("concat") => {
            Ok(arguments(&call.mac, krate)?.concat())
        }
        Expr::Macro(call) if call.mac.path.is_ident("env") => {
            let arguments = arguments(&call.mac, krate)?;
            variable(krate, arguments.first().context("an argument is missing")?).cloned()
        }
        _ => bail!("the argument must be made of string literals, `concat!` and `env!`"),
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
