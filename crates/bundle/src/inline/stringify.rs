//! Finds macro calls whose arguments are both rewritten by inlining and turned into text by
//! `stringify!`.

use std::collections::BTreeSet;

use super::layout::Layout;
use crate::markers::Marker;
use crate::source::Edits;

/// A macro that calls one of these is taken to quote its input for a diagnostic, not for the answer.
const DIAGNOSTICS: [&str; 6] = ["eprint", "eprintln", "stderr", "panic", "assert", "dbg"];

pub(super) fn mark(layout: &Layout, krate: usize, edits: &mut Edits) {
    let source = &layout.sources[&krate];
    let (quoting, diagnosing) = (
        leading_to(layout, &["stringify"]),
        leading_to(layout, &DIAGNOSTICS),
    );
    for index in (0..source.tokens.len()).filter(|&at| quoting.contains(source.near(at, 0))) {
        let name = source.near(index, 0);
        let Some(arguments) = source.macro_at(index).map(|it| source.bytes(it)) else {
            continue;
        };
        if layout.program.crates[krate].is_third_party || !edits.touches(source.text, &arguments) {
            continue;
        }
        let cause =
            format!("`{name}!` turns its input into text, and the bundle has other paths there");
        let marker = match diagnosing.contains(name) {
            true => Marker::Note(cause),
            false => Marker::Refusal(format!(
                "{cause}: import the item, and give the macro its bare name"
            )),
        };
        edits.insert(arguments.end, layout.markers.mark(marker));
    }
}

/// These words, and the macros that use one, directly or through others.
fn leading_to<'a>(layout: &Layout<'a>, words: &[&'a str]) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::from_iter(words.iter().copied());
    loop {
        let known = found.len();
        for source in layout.sources.values() {
            for (index, name) in source.defined_macros() {
                if source
                    .macro_at(index - 2)
                    .into_iter()
                    .flatten()
                    .any(|at| found.contains(source.near(at, 0)))
                {
                    found.insert(name);
                }
            }
        }
        if found.len() == known {
            return found;
        }
    }
}
