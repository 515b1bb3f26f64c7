//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use judge_rules::text::printable;

/// Prints a message on standard error. Control characters in it are escaped.
pub(crate) fn warn(message: impl Display) {
    let text = printable(message.to_string().trim_end());
    let _ = writeln!(io::stderr(), "judge: {text}");
}
