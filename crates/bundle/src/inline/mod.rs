//! Joins crates into one text: the binary is the root, and each library a module beside `main`.
//!
//! The compiler cannot compare one crate with many, so inlining must preserve the meaning by
//! construction.

mod attributes;
mod builtins;
mod callers;
mod conditions;
mod edition_migration;
mod exports;
mod files;
mod layout;
mod macro_use;
mod paths;
mod scopes;
mod stringify;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

pub(crate) use self::conditions::is_open as is_open_condition;
use self::exports::Exports;
use self::files::{Loader, braced};
use self::layout::Layout;
use crate::cargo::{Crate, Dependency, Program};
use crate::edition::Edition;
use crate::markers::Markers;
use crate::readable::{self, Omit};
use crate::source::{Edits, Source};

const FXHASH: &str = include_str!("../replacements/fxhash.rs");

pub(crate) struct Inlined {
    pub(crate) text: String,
    pub(crate) markers: Markers,
    /// Each library's module, with its index among the program's crates.
    pub(crate) libraries: BTreeMap<String, usize>,
    /// The newest edition among the crates, which the others have been migrated to.
    pub(crate) edition: Edition,
}

/// Migrates the crates to the `wanted` edition, or else to the newest among them, and joins them.
pub(crate) fn inline(program: &Program, wanted: Option<Edition>) -> Result<Inlined> {
    let markers = Markers::default();
    let newest = |crates: &mut dyn Iterator<Item = &Crate>| {
        crates.map(|it| it.edition).max().unwrap_or(Edition::E2015)
    };
    let target = |newest: Edition| wanted.unwrap_or(newest).max(Edition::E2018);
    let mut texts = load(program, target(program.binary().edition), &markers)?;
    let edition = newest(&mut texts.keys().map(|&it| &program.crates[it]));
    if target(edition) != target(program.binary().edition) {
        texts = load(program, target(edition), &markers)?;
    }

    let sources = lex_all(&texts)?;
    let layout = Layout::new(program, &sources, &markers);
    let specialise = |&krate: &usize| Ok((krate, callers::specialise(&layout, krate)?));
    let texts = sources.keys().map(specialise).collect::<Result<_>>()?;

    let sources = lex_all(&texts)?;
    let layout = Layout::new(program, &sources, &markers);
    let text = join(&layout, target(edition))?;
    let libraries = layout
        .modules
        .into_iter()
        .map(|(krate, module)| (module, krate))
        .collect();
    Ok(Inlined {
        text,
        markers,
        libraries,
        edition: edition.max(wanted.unwrap_or(edition)),
    })
}

fn lex_all(texts: &BTreeMap<usize, String>) -> Result<BTreeMap<usize, Source<'_>>> {
    texts
        .iter()
        .map(|(&krate, text)| Ok((krate, Source::lex(text)?)))
        .collect()
}

/// The binary's text and those of the crates that it leads to. As in Cargo's build, a dependency
/// that nothing names is not linked.
fn load(program: &Program, edition: Edition, markers: &Markers) -> Result<BTreeMap<usize, String>> {
    let (mut texts, mut named) = (BTreeMap::new(), std::collections::BTreeSet::new());
    let mut wanted = vec![0];
    while let Some(index) = wanted.pop() {
        let krate = &program.crates[index];
        let name = &krate.name;
        ensure!(
            !krate.links_native_code,
            "`{name}` links a native library: do without it, or pass --keep {name} if the judge has it"
        );
        let text = match has_replacement(krate) {
            true => FXHASH.to_owned(),
            false => Loader {
                krate,
                edition,
                markers,
            }
            .whole_crate()?,
        };
        let source = Source::lex(&text)?;
        let in_import = source.mask((0..source.tokens.len()).filter_map(|at| source.use_at(at)));
        for (at, is_in_import) in in_import.into_iter().enumerate() {
            let word = source.near(at, 0);
            if source.near(at, 1) == "::" || source.near(at, -1) == "crate" || is_in_import {
                if !krate.is_third_party
                    && krate.externs.get(word) == Some(&Dependency::ProceduralMacro)
                {
                    bail!(
                        "`{word}` is a procedural macro, which cannot live in the file that \
                         uses it: do without it, or pass --keep {word} if the judge has it"
                    );
                }
                if !named.contains(word) {
                    named.insert(word.to_owned());
                }
            }
        }
        let is_bare = krate.is_third_party && !has_replacement(krate);
        texts.insert(
            index,
            if is_bare {
                without_comments(&source)
            } else {
                text.clone()
            },
        );
        // One crate's macro may name what only its caller depends on.
        let links = texts.keys().flat_map(|&it| &program.crates[it].externs);
        wanted = (links.filter(|it| named.contains(it.0)))
            .filter_map(|(_, link)| {
                if let Dependency::Inlined(other) = link {
                    Some(*other)
                } else {
                    None
                }
            })
            .filter(|other| !texts.contains_key(other))
            .collect();
    }
    Ok(texts)
}

/// fxhash is replaced, because the real crate would add a dependency and a licence for one
/// multiplication.
pub(crate) fn has_replacement(krate: &Crate) -> bool {
    krate.is_third_party && krate.name == "fxhash" && krate.package_field("VERSION") == "0.2.1"
}

/// A macro may match on a doc comment, so the calls that have one stay as they are.
fn without_comments(source: &Source) -> String {
    let is_documented_call = |it: &std::ops::Range<usize>| {
        source.near(it.start, 0) != "macro_rules"
            && source.text[source.bytes(it.clone())].contains("///")
    };
    let calls = source.macros().into_iter().filter(is_documented_call);
    readable::print(
        source,
        Omit::Comments,
        &source.mask(calls.map(|it| it.start + 1..it.end)),
    )
}

fn join(layout: &Layout, edition: Edition) -> Result<String> {
    let exports = Exports::new(layout);
    let (mut binary, mut libraries, mut recursion_limit) = (String::new(), String::new(), None);
    for (&index, source) in layout.sources {
        let mut edits = Edits::default();
        exports.rewrite(index, &mut edits);
        paths::rewrite(layout, index, exports.has_moved_any(), &mut edits);
        stringify::mark(layout, index, &mut edits);
        for at in source
            .siblings(0)
            .filter(|&at| source.near(at, 3) == "recursion_limit" && source.near(at, 1) == "!")
        {
            recursion_limit =
                recursion_limit.max(source.near(at, 5).trim_matches('"').parse::<u32>().ok());
            edits.remove(source.bytes(at..at + 7));
        }
        let text = edits.apply(source.text);
        let krate = &layout.program.crates[index];
        // Cargo silences the lints of third-party crates, and edition 2024 makes `static_mut_refs`
        // an error.
        let is_silent = krate.is_third_party && !has_replacement(krate);
        let is_spared = text.contains("static mut")
            && (is_silent || krate.edition < edition && edition == Edition::E2024);
        let lints = match (is_silent, is_spared) {
            (true, true) => "#![allow(warnings, static_mut_refs)]\n",
            (true, false) => "#![allow(warnings)]\n",
            (false, true) => "#![allow(static_mut_refs)]\n",
            (false, false) => "",
        };
        let text = format!("{lints}{text}");
        match layout.modules.get(&index) {
            Some(module) => libraries += &format!("\npub mod {module}{}", braced(module, &text)),
            None => binary = text,
        }
    }

    // A macro is in scope for all that follows it, so the libraries come first if there may be any.
    let source = Source::lex(&binary)?;
    let has_macros = source
        .siblings(0)
        .any(|at| source.macro_at(at).is_some() || source.near(at, 2) == "macro_use")
        || binary.contains("#![macro_use");
    let (before, after) = binary.split_at(if has_macros {
        source.body_start(0)
    } else {
        binary.len()
    });
    let limit = recursion_limit.map_or(String::new(), |it| {
        format!("#![recursion_limit = \"{}\"]\n", it.max(128))
    });
    Ok(format!("{limit}{before}\n{libraries}\n{after}"))
}
