//! Finds the source positions in the compiler's messages.

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

pub(crate) fn primary_span(diagnostic: &Diagnostic) -> Option<&DiagnosticSpan> {
    diagnostic.spans.iter().find(|span| span.is_primary)
}

/// The outermost macro call that a span was expanded from, or else the span itself.
pub(crate) fn call_site(span: &DiagnosticSpan) -> &DiagnosticSpan {
    span.expansion
        .as_ref()
        .map_or(span, |it| call_site(&it.span))
}
