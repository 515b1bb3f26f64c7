//! Maps each part of a bundle to the edition that it was written in, and finds the code that
//! another edition reads differently.

use std::ops::Range;

use crate::diagnostics::{call_site, primary_span};
use crate::edition::Change;
use crate::edition::Edition::{self, E2015, E2021, E2024};
use crate::rustc::Compiled;
use crate::source::Source;

pub(super) struct EditionMap<'a> {
    pub(super) source: &'a Source<'a>,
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
        let (source, mut editions) = (self.source, self.of_path(path));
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
        let bodies = self.with_macros(
            (0..source.tokens.len())
                .filter(is_it)
                .filter_map(body)
                .collect(),
        );
        editions.extend(bodies.iter().map(|it| self.of_token(it.start)));
        editions
    }

    /// These ranges of tokens, and the definitions of the macros that they lead to.
    fn with_macros(&self, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let (source, mut next) = (self.source, 0);
        let mut unused: Vec<_> = source.definitions().collect();
        while let Some(range) = ranges.get(next).cloned() {
            next += 1;
            for call in range.filter(|&at| source.macro_at(at).is_some()) {
                ranges.extend(unused.extract_if(.., |body| {
                    source.near(body.start, -1) == source.near(call, 0)
                }));
            }
        }
        ranges
    }

    /// A macro that is older than the edition `since`, may be read differently from then on, and
    /// is called by newer code. No lint looks into it.
    pub(super) fn older_macro(&self, since: Edition) -> Option<&str> {
        let source = self.source;
        let newer = (0..source.tokens.len())
            .filter(|&at| source.macro_at(at).is_some() && self.of_token(at) >= since);
        let may_differ = |at: usize| match since {
            E2021 => {
                source.near(at, 0) == "move"
                    || source.near(at, 0) == "into_iter" && source.near(at, -1) == "."
            }
            _ => source.near(at, 0) == "." && source.near(at, 2) == "(",
        };
        let found = self
            .with_macros(newer.map(|at| at..at + 1).collect())
            .into_iter();
        let mut older =
            found.filter(|body| self.of_token(body.start) < since && body.clone().any(may_differ));
        older.next().map(|body| source.near(body.start, -1))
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
            let body = self
                .with_macros(calls_with_newer_syntax(source, fragment))
                .into_iter()
                .find(|it| is_crossed(it) && it.clone().any(has_it))?;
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
