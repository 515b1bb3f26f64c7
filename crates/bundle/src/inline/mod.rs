//! Joins crates into one text: the binary is the root, and each library a module beside `main`.
//!
//! The compiler cannot compare one crate with many, so inlining must preserve the meaning by
//! construction.
//!
//! Crates are read on demand. A dependency that has not been read is an empty module, which shows
//! whether the program reaches it.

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

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

pub(crate) use self::conditions::{SET_BY_TOOLS, option_at};
use self::exports::Exports;
use self::files::{Loader, braced};
use self::layout::Layout;
pub(crate) use self::paths::procedural_macro_refusal;
use crate::cargo::{Crate, Dependency, Program};
use crate::edition::Edition;
use crate::markers::{Marker, Markers};
use crate::readable::{self, Omit};
use crate::source::{Edits, Source};

const FXHASH: &str = include_str!("../replacements/fxhash.rs");

pub(crate) struct Inlined<'a> {
    pub(crate) text: String,
    /// The library that each module holds.
    pub(crate) libraries: BTreeMap<String, &'a Crate>,
    /// The newest edition among the crates, which the others have been migrated to.
    pub(crate) edition: Edition,
}

impl<'a> Inlined<'a> {
    /// The library that a token is in, in this text or in a pruned one.
    pub(crate) fn library_at(&self, source: &Source, index: usize) -> Option<&'a Crate> {
        let (module, _) = source.root_modules().find(|it| it.1.contains(&index))?;
        self.libraries.get(module).copied()
    }
}

pub(crate) struct Inliner<'a> {
    program: &'a Program,
    markers: &'a Markers,
    /// The edition that the user has asked for, if any.
    wanted: Option<Edition>,
    /// The crates to read, as indices into the program's.
    needed: BTreeSet<usize>,
    /// The text of each crate that has been read, and the edition that it was migrated to.
    texts: BTreeMap<usize, (String, Edition)>,
}

impl<'a> Inliner<'a> {
    pub(crate) fn new(program: &'a Program, wanted: Option<Edition>, markers: &'a Markers) -> Self {
        Inliner {
            program,
            markers,
            wanted,
            needed: BTreeSet::from([0]),
            texts: BTreeMap::new(),
        }
    }

    /// Includes a crate from now on. Returns whether it was missing.
    pub(crate) fn include(&mut self, krate: &Crate) -> bool {
        let index = self
            .program
            .crates
            .iter()
            .position(|it| std::ptr::eq(it, krate));
        index.is_some_and(|index| self.needed.insert(index))
    }

    pub(crate) fn inline(&mut self) -> Result<Inlined<'a>> {
        let crates = &self.program.crates;
        let (newest, target) = loop {
            let editions = self.needed.iter().map(|&it| crates[it].edition);
            let newest = editions.max().unwrap_or(Edition::E2015);
            let target = self.wanted.unwrap_or(newest).max(Edition::E2018);
            let is_missing = |index: &&usize| self.texts.get(index).is_none_or(|it| it.1 != target);
            match self.needed.iter().find(is_missing) {
                Some(&index) => self.read(index, target)?,
                None => break (newest, target),
            }
        };
        let mut texts: BTreeMap<_, _> = self
            .texts
            .iter()
            .map(|(&index, it)| (index, it.0.clone()))
            .collect();
        // One crate's macro may name what only its caller depends on.
        for (name, index) in self
            .needed
            .iter()
            .flat_map(|&it| inlined_dependencies(&crates[it]))
        {
            if self.texts.values().any(|it| it.0.contains(name)) {
                texts.entry(index).or_default();
            }
        }

        let sources = lex_all(&texts)?;
        let layout = Layout::new(self.program, &sources, self.markers);
        let specialise = |&krate: &usize| Ok((krate, callers::specialise(&layout, krate)?));
        let texts = sources.keys().map(specialise).collect::<Result<_>>()?;

        let sources = lex_all(&texts)?;
        let layout = Layout::new(self.program, &sources, self.markers);
        Ok(Inlined {
            text: join(&layout, target)?,
            libraries: (layout.modules.into_iter())
                .map(|(index, module)| (module, &crates[index]))
                .collect(),
            edition: newest.max(self.wanted.unwrap_or(newest)),
        })
    }

    fn read(&mut self, index: usize, edition: Edition) -> Result<()> {
        let (krate, markers) = (&self.program.crates[index], self.markers);
        let text = match has_replacement(krate) {
            true => Ok(FXHASH.to_owned()),
            false => Loader {
                krate,
                edition,
                markers,
            }
            .whole_crate(),
        };
        let text = match text {
            Err(error) if index > 0 => markers.mark(Marker::Refusal(format!("{error:#}"))),
            text => text?,
        };
        let source = Source::lex(&text)?;
        // Macros can come from `extern crate` and from re-exports without a path that shows it.
        let is_declared = |at: usize| {
            source.near(at, -1) == "crate"
                || source.near(at, -1) == "use" && source.near(at, -2) == "pub"
        };
        let declared: Vec<_> = source
            .siblings(0)
            .filter(|&at| is_declared(at))
            .map(|at| source.near(at, 0))
            .collect();
        for (name, other) in inlined_dependencies(krate) {
            if declared.contains(&name) || index == 0 && source.positions_of(name).next().is_some()
            {
                self.needed.insert(other);
            }
        }
        let is_bare = krate.is_third_party && !has_replacement(krate);
        let text = if is_bare {
            without_comments(&source)
        } else {
            text.clone()
        };
        self.texts.insert(index, (text, edition));
        Ok(())
    }
}

fn inlined_dependencies(krate: &Crate) -> impl Iterator<Item = (&str, usize)> {
    krate
        .externs
        .iter()
        .filter_map(|(name, dependency)| match dependency {
            Dependency::Inlined(index) => Some((name.as_str(), *index)),
            _ => None,
        })
}

fn lex_all(texts: &BTreeMap<usize, String>) -> Result<BTreeMap<usize, Source<'_>>> {
    texts
        .iter()
        .map(|(&krate, text)| Ok((krate, Source::lex(text)?)))
        .collect()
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
