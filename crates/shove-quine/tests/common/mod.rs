//! What the suite and the full-size tests share.

use std::process::{Child, Command, Stdio};

use itertools::Itertools;
use judge_rules::shove_quine::{Blocks, Entry as Judged, Grid, Language};
use judge_rules::Judgement;
use shove_quine::Entry;

/// Starts `shove-quine` with a pipe on each stream.
pub fn spawn(arguments: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_shove-quine"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub fn golfed(entry: Entry) -> Judged {
    let language = match entry {
        Entry::PERL | Entry::PERL_FULL => Language::Perl,
        _ => Language::Rust,
    };
    Judged::new(Blocks::new(entry.tile(), entry.empty()).unwrap(), language)
}

#[track_caller]
pub fn assert_accepted(judgement: Judgement, grid: &Grid) {
    let (width, height) = (grid.width(), grid.height());
    let start = grid.to_string().chars().take(200).join("");
    let message = &judgement.message;
    assert!(
        judgement.is_accepted(),
        "{message}\n{width}x{height}:\n{start}"
    );
}
