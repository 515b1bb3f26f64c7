//! Finds macro calls whose arguments are both rewritten by inlining and turned into text by
//! `stringify!`.

use super::layout::Layout;
use crate::markers::Marker;
use crate::source::{Edits, MacroDefinition};

/// Whether a macro turns tokens into text, other than for an error message.
pub(super) fn quotes(definition: &MacroDefinition) -> bool {
    let (source, body) = (definition.source, &definition.body);
    let is_in_message = |at: usize| {
        source
            .error_messages(body.start..at)
            .any(|it| it.contains(&at))
    };
    body.clone()
        .any(|at| source.near(at, 0) == "stringify" && !is_in_message(at))
}

pub(super) fn mark(layout: &Layout, krate: usize, edits: &mut Edits) {
    if layout.program.crates[krate].is_third_party {
        return;
    }
    let (source, quoting) = (&layout.sources[&krate], layout.macros.leading_to(quotes));
    for index in source.positions_of("!").filter_map(|at| at.checked_sub(1)) {
        let name = source.near(index, 0);
        let call = source.macro_at(index).filter(|_| quoting.contains(name));
        let Some(arguments) = call.map(|it| source.bytes(it)) else {
            continue;
        };
        let markers = layout.markers.find_in(&source.text[arguments.clone()]);
        let difference = if markers.iter().any(|it| it.1 == Marker::Expanded) {
            "the value of a call such as `line!()` there: put it in a variable first"
        } else if edits.touches(source.text, &arguments) {
            "other paths there: import the item, and give the macro its bare name"
        } else {
            continue;
        };
        let cause = format!("`{name}!` turns its input into text, and the bundle has {difference}");
        edits.insert(arguments.end, layout.markers.mark(Marker::Refusal(cause)));
    }
}
