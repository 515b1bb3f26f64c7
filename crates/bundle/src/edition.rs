//! Editions: what each one changed, and in which of them a bundle is the same program.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use cargo_metadata::diagnostic::Diagnostic;

use self::Edition::{E2015, E2018, E2021, E2024};
use crate::rustc::{Compiled, call_site, primary_span};
use crate::source::Source;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl Edition {
    pub(crate) const ALL: [Edition; 4] = [E2015, E2018, E2021, E2024];

    /// An item that compiles in this edition and the later ones only.
    pub(crate) fn guard_from(self) -> &'static str {
        match self {
            E2015 => "",
            E2018 => "mod needs_edition_2018_or_later { async fn f() {} }\n",
            E2021 => "mod needs_edition_2021_or_later { fn f<T: TryInto<u8>>() {} }\n",
            E2024 => "mod needs_edition_2024_or_later { fn f<T: IntoFuture>() {} }\n",
        }
    }

    /// An item that compiles in this edition and the earlier ones only.
    pub(crate) fn guard_up_to(self) -> &'static str {
        match self {
            E2015 => "mod needs_edition_2015 { #[allow(warnings)] fn async() {} }\n",
            E2018 => {
                "mod needs_edition_2018_or_earlier { #[allow(warnings)] type T = Box<Send>; }\n"
            }
            E2021 => "mod needs_edition_2021_or_earlier { fn gen() {} }\n",
            E2024 => "",
        }
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (*self as u16).fmt(formatter)
    }
}

impl FromStr for Edition {
    type Err = String;

    fn from_str(year: &str) -> Result<Self, String> {
        let found = Edition::ALL.into_iter().find(|it| it.to_string() == year);
        found.ok_or_else(|| format!("{year} is not among the {}", list(&Edition::ALL)))
    }
}

/// Such as "editions 2018, 2021 and 2024".
pub(crate) fn list(editions: &[Edition]) -> String {
    let years: Vec<_> = editions.iter().map(Edition::to_string).collect();
    match &years[..] {
        [] => "no edition".to_owned(),
        [only] => format!("edition {only}"),
        [rest @ .., last] => format!("editions {} and {last}", rest.join(", ")),
    }
}

/// Something that an edition changed, by the lint that finds it in the editions before.
pub(crate) struct Change {
    pub(crate) lint: &'static str,
    pub(crate) since: Edition,
    /// Whether code can compile on both sides of it, and do different things.
    pub(crate) is_silent: bool,
}

const fn silent(since: Edition, lint: &'static str) -> Change {
    Change {
        lint,
        since,
        is_silent: true,
    }
}

const fn loud(since: Edition, lint: &'static str) -> Change {
    Change {
        lint,
        since,
        is_silent: false,
    }
}

const CHANGES: [Change; 22] = [
    loud(E2018, "anonymous_parameters"),
    loud(E2018, "keyword_idents_2018"),
    loud(E2021, "bare_trait_objects"),
    loud(E2021, "ellipsis_inclusive_range_patterns"),
    silent(E2021, "array_into_iter"),
    silent(E2021, "non_fmt_panics"),
    silent(E2021, "rust_2021_incompatible_closure_captures"),
    silent(E2021, "rust_2021_incompatible_or_patterns"),
    silent(E2021, "rust_2021_prefixes_incompatible_syntax"),
    silent(E2021, "rust_2021_prelude_collisions"),
    loud(E2024, "deprecated_safe_2024"),
    loud(E2024, "impl_trait_overcaptures"),
    loud(E2024, "keyword_idents_2024"),
    loud(E2024, "missing_unsafe_on_extern"),
    loud(E2024, "rust_2024_guarded_string_incompatible_syntax"),
    loud(E2024, "rust_2024_incompatible_pat"),
    loud(E2024, "unsafe_attr_outside_unsafe"),
    silent(E2024, "boxed_slice_into_iter"),
    silent(E2024, "if_let_rescope"),
    silent(E2024, "never_type_fallback_flowing_into_unsafe"),
    silent(E2024, "rust_2024_prelude_collisions"),
    silent(E2024, "tail_expr_drop_order"),
];

pub(crate) fn changes_after(edition: Edition) -> impl Iterator<Item = &'static Change> {
    CHANGES.iter().filter(move |change| change.since > edition)
}

impl Change {
    pub(crate) fn named(lint: &str) -> Option<&'static Change> {
        CHANGES.iter().find(|change| change.lint == lint)
    }

    pub(crate) fn of(diagnostic: &Diagnostic) -> Option<&'static Change> {
        Change::named(&diagnostic.code.as_ref()?.code)
    }
}

/// The edition that each part of a bundle was written in.
pub(crate) struct Origins<'a> {
    pub(crate) binary: Edition,
    /// Each one's module, its bytes and its edition.
    pub(crate) libraries: Vec<(&'a str, Range<usize>, Edition)>,
}

impl Origins<'_> {
    fn at(&self, byte: usize) -> Edition {
        let library = self.libraries.iter().find(|it| it.1.contains(&byte));
        library.map_or(self.binary, |it| it.2)
    }

    /// Those of the crates that a function's path names, such as `<a::geo::Point as a::Shape>::area`.
    pub(crate) fn of_function(&self, title: &str) -> Vec<Edition> {
        let paths = title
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

    /// Why the text, which has `compiled` in `edition`, means something else there.
    /// Most changes since a crate's own edition are not seen here, but when Cargo checks it.
    pub(crate) fn misreading(
        &self,
        source: &Source,
        edition: Edition,
        compiled: &Compiled,
        lints_up_to: Edition,
    ) -> Option<String> {
        let by_lint = compiled.diagnostics.iter().find_map(|diagnostic| {
            let change =
                Change::of(diagnostic).filter(|it| it.is_silent && it.since <= lints_up_to)?;
            let span = primary_span(diagnostic)?;
            let written_in = [span, call_site(span)].map(|it| self.at(it.byte_start as usize));
            let code = span.text.first().map_or("", |line| line.text.trim());
            (written_in.iter().any(|&it| it >= change.since))
                .then(|| format!("`{code:.60}` ({})", change.lint))
        });
        let by_tokens = (0..source.tokens.len()).find_map(|index| {
            let is_crossed =
                || (self.at(source.tokens[index].bytes.start) < E2024) != (edition < E2024);
            if edition == E2015 && is_relative_import(source, index) {
                Some(format!(
                    "`use {}` starts at the root there",
                    source.near(index, 1)
                ))
            } else if matches_new_expressions(source, index) && is_crossed() {
                Some(format!(
                    "`{}!` may match `_` or `const` as an expression",
                    source.near(index, 2)
                ))
            } else {
                None
            }
        });
        by_lint.or(by_tokens)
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

/// Whether a macro with an `expr` fragment is defined at `index`, and any macro is given what only
/// edition 2024 takes for one. The compiler's lint names every such macro, whatever it is given.
fn matches_new_expressions(source: &Source, index: usize) -> bool {
    let is_new = |at: usize| match source.near(at, 0) {
        "const" => source.near(at, 1) == "{",
        "_" => {
            matches!(source.near(at, 1), "," | ";" | ")" | "]" | "}")
                && !matches!(source.near(at, -1), "<" | "as")
        }
        _ => false,
    };
    let is_given_one = |at: usize| {
        source
            .macro_at(at)
            .is_some_and(|group| source.children(group.start).any(is_new))
            && source.defined_macros().any(|it| it.1 == source.near(at, 0))
    };
    source.near(index, 0) == "macro_rules"
        && (source.macro_at(index)).is_some_and(|mut body| {
            body.any(|at| source.near(at, 0) == "expr" && source.near(at, -1) == ":")
        })
        && (0..source.tokens.len()).any(is_given_one)
}
