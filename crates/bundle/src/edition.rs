//! Editions, and what each one changed.

use std::fmt;
use std::str::FromStr;

use cargo_metadata::diagnostic::Diagnostic;
use serde::Deserialize;
use serde_json::Value;

use self::Edition::{E2015, E2018, E2021, E2024};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "Value")]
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

/// A manifest may give the year as a number or as a string.
impl TryFrom<Value> for Edition {
    type Error = String;

    fn try_from(year: Value) -> Result<Self, String> {
        year.to_string().trim_matches('"').parse()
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

/// A change that an edition made, and the migration lint that finds the affected code.
pub(crate) struct Change {
    pub(crate) lint: &'static str,
    pub(crate) since: Edition,
    /// Whether the same code can compile before and after the change, and behave differently.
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
