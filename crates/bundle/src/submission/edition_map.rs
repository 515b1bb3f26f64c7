//! Maps each part of a bundle to the edition that it was written in, and finds the code that
//! another edition reads differently.

use std::ops::Range;

use crate::diagnostics::{call_site, primary_span};
use crate::edition::Change;
use crate::edition::Edition::{self, E2015, E2021, E2024};
use crate::rustc::Compiled;
use crate::source::{MacroDefinition, Macros, Source};

pub(super) struct EditionMap<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) macros: Macros<'a>,
    pub(super) binary: Edition,
    /// The module name, the bytes and the edition of each library.
    pub(super) libraries: Vec<(&'a str, Range<usize>, Edition)>,
}

impl EditionMap<'_> {
    fn at(&self, byte: usize) -> Edition {
        let library = self.libraries.iter().find(|it| it.1.contains(&byte));
        library.map_or(self.binary, |it| it.2)
    }

    fn of_token(&self, index: usize) -> Edition {
        self.at(self.source.tokens[index].bytes.start)
    }

    /// The editions of the crates that a path names, such as `<a::geo::Point as a::Shape>::area`.
    pub(super) fn of_path(&self, path: &str) -> Vec<Edition> {
        let paths = path
            .split(['<', '>', ' ', '&', ','])
            .filter(|it| !it.starts_with(':'));
        let own = paths
            .filter_map(|it| it.split_once("::"))
            .filter(|it| !matches!(it.0, "std" | "core" | "alloc"));
        let edition_of = |(_, path): (&str, &str)| {
            let library = self
                .libraries
                .iter()
                .find(|it| path.split("::").next() == Some(it.0));
            library.map_or(self.binary, |it| it.2)
        };
        own.map(edition_of).collect()
    }

    /// The editions of a function's crate and of the macros that it may call or be defined by.
    pub(super) fn of_function(&self, path: &str) -> Vec<Edition> {
        let bodies = self.code_of(path).into_iter();
        self.of_path(path)
            .into_iter()
            .chain(bodies.map(|it| self.of_token(it.start)))
            .collect()
    }

    /// The bodies that a function may have, and those of the macros that they may call.
    fn code_of(&self, path: &str) -> Vec<Range<usize>> {
        let (source, editions) = (self.source, self.of_path(path));
        let name = path
            .rsplit("::")
            .find(|it| !it.contains(['{', '<', '>']))
            .unwrap_or_default();
        let in_definition = source.mask(source.definitions());
        let is_it = |&at: &usize| {
            source.near(at, 0) == "fn"
                && match in_definition[at] {
                    true => [name, "$"].contains(&source.near(at, 1)),
                    false => source.near(at, 1) == name && editions.contains(&self.of_token(at)),
                }
        };
        let body = |at| {
            source.group_at(
                source
                    .siblings(at)
                    .find(|&at| matches!(source.near(at, 0), "{" | ";"))?,
            )
        };
        let mut bodies: Vec<_> = (0..source.tokens.len())
            .filter(is_it)
            .filter_map(body)
            .collect();
        let macros = bodies
            .iter()
            .flat_map(|it| self.macros.reached_from(source, it.clone()));
        // A macro that only names something means the same in every edition.
        let computes = |it: &&MacroDefinition| {
            let mut matchers = source.matchers(it.body.start);
            matchers.any(|it| {
                (it.end + 3..source.group_at(it.end + 2).map_or(0, |it| it.end))
                    .any(|at| matches!(source.near(at, 0), "(" | "{" | "[" | "|" | "if"))
            })
        };
        bodies.extend(Vec::from_iter(
            macros.filter(computes).map(|it| it.body.clone()),
        ));
        bodies
    }

    /// Whether these tokens are from before the edition `since`, and it may read them differently.
    fn is_older_and_affected(&self, body: &Range<usize>, since: Edition) -> bool {
        let source = self.source;
        let is_affected = |at: usize| match (source.near(at, 0), since) {
            ("into_iter", _) => source.near(at, -1) == ".",
            ("|", E2021) => true,
            // The last expression of a block drops its temporaries earlier.
            ("{", E2024)
                if source.near(at, -1) != ">"
                    || source.near(at, -2) != "="
                    || source.children(body.start).all(|it| it != at) =>
            {
                let children = Vec::from_iter(source.children(at));
                let tail = children
                    .rsplit(|&it| source.near(it, 0) == ";")
                    .next()
                    .unwrap_or_default();
                tail.iter().any(|&it| source.near(it, 0) == "(")
            }
            _ => false,
        };
        self.of_token(body.start) < since && body.clone().any(is_affected)
    }

    pub(super) fn has_older_macro(&self, since: Edition) -> bool {
        self.source
            .definitions()
            .any(|it| self.is_older_and_affected(&it, since))
    }

    /// The name of such a macro, if this function is newer and may call one.
    pub(super) fn older_macro_in(&self, path: &str, since: Edition) -> Option<&str> {
        let is_newer = self.of_path(path).iter().any(|&it| it >= since);
        let mut bodies = self.code_of(path).into_iter().filter(|_| is_newer);
        let body = bodies.find(|it| {
            self.source.near(it.start, -2) == "!" && self.is_older_and_affected(it, since)
        })?;
        Some(self.source.near(body.start, -1))
    }

    /// Explains why the text means something else in `edition`, if it does. This finds code that is
    /// newer than `edition`; Cargo's check has already reported the code that is older.
    pub(super) fn difference(
        &self,
        edition: Edition,
        compiled: &Compiled,
        lints_up_to: Edition,
    ) -> Option<String> {
        let source = self.source;
        let by_lint = compiled.diagnostics.iter().find_map(|diagnostic| {
            let change =
                Change::of(diagnostic).filter(|it| it.is_silent && it.since <= lints_up_to)?;
            let span = primary_span(diagnostic)?;
            let written_in = [span, call_site(span)].map(|it| self.at(it.byte_start as usize));
            let code = span.text.first().map_or("", |line| line.text.trim());
            (written_in.iter().any(|&it| it >= change.since))
                .then(|| format!("`{code:.60}` ({})", change.lint))
        });
        let by_import = || {
            let index = (0..source.tokens.len())
                .find(|&at| edition == E2015 && is_relative_import(source, at))?;
            Some(format!(
                "`use {}`, which starts at the root there",
                source.near(index, 1)
            ))
        };
        let by_fragment = |(fragment, since): (&str, Edition)| {
            let has_it = |at: usize| source.near(at, 0) == fragment && source.near(at, -3) == "$";
            let is_crossed =
                |body: &Range<usize>| (self.of_token(body.start) < since) != (edition < since);
            let calls = calls_with_newer_syntax(source, fragment).into_iter();
            let mut bodies = calls
                .flat_map(|it| self.macros.reached_from(source, it))
                .map(|it| &it.body);
            let body = bodies.find(|it| is_crossed(it) && (*it).clone().any(has_it))?;
            Some(format!(
                "`{}!`, whose `{fragment}` takes more from edition {since} on",
                source.near(body.start, -1)
            ))
        };
        by_lint.or_else(by_import).or_else(|| {
            [("pat", E2021), ("expr", E2024)]
                .into_iter()
                .find_map(by_fragment)
        })
    }
}

fn is_relative_import(source: &Source, index: usize) -> bool {
    let is_absolute = |start: usize| {
        let first = source.near(
            start,
            isize::from(matches!(source.near(start, 0), "::" | "$")),
        );
        matches!(first, "crate" | "self" | "super" | "std")
    };
    source.use_at(index).is_some() && !source.import_starts(index + 1).into_iter().all(is_absolute)
}

/// The macro calls with an argument that only a later edition matches as this `fragment`. The
/// compiler's lints look only at the definitions.
fn calls_with_newer_syntax(source: &Source, fragment: &str) -> Vec<Range<usize>> {
    let is_newer = |at: usize| match (fragment, source.near(at, 0)) {
        ("pat", "|") => true,
        ("expr", "const") => source.near(at, 1) == "{",
        ("expr", "_") => {
            matches!(source.near(at, 1), "," | ";" | ")" | "]" | "}" | "=")
                && !matches!(source.near(at, -1), "<" | "as" | "let")
        }
        _ => false,
    };
    let has_newer = |&at: &usize| {
        source
            .macro_at(at)
            .is_some_and(|group| source.children(group.start).any(is_newer))
    };
    (0..source.tokens.len())
        .filter(has_newer)
        .map(|at| at..at + 1)
        .collect()
}
