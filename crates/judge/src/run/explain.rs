//! Explains a failed case: its input, the first difference in the output, and standard error.

use std::fs::File;
use std::io::Read;

use itertools::Itertools;
use judge_rules::text::{self, one_line};
use judge_runner::{Input, Run};

use crate::check::{PreparedCase, as_compared};

/// Lines shown from the start of an input or the end of standard error.
const LINES: usize = 20;
/// Lines shown on each side of a difference.
const CONTEXT: usize = 3;
/// Characters shown of a line.
const WIDTH: usize = 100;
const INPUT_BYTES: u64 = 1 << 20;

pub(super) fn explain(prepared: &PreparedCase, run: &Run, is_interactive: bool) -> String {
    let mut input = Vec::new();
    match prepared.input() {
        Input::File(file) => {
            drop(File::open(file).and_then(|it| it.take(INPUT_BYTES).read_to_end(&mut input)))
        }
        Input::Bytes(bytes) | Input::Typed(bytes) => input.extend(bytes),
    }
    // A generated case has no name, and its file will not last.
    let title = match prepared.case.name.is_empty() {
        true => "input".into(),
        false => format!("input ({})", prepared.case.input.display()),
    };
    let mut parts = vec![section(&title, start(&input))];

    let (tokens, answer) = (prepared.tokens(), &prepared.answer[..]);
    let output = as_compared(tokens, &run.stdout);
    let difference = tokens
        .difference(&output, answer)
        .filter(|_| !answer.is_empty());
    match difference {
        _ if is_interactive => {
            parts.extend((!output.is_empty()).then(|| section("dialogue", end(&output))))
        }
        Some([(in_output, _), (in_answer, _)]) => parts.extend([
            section("output", around(&output, in_output)),
            section("expected", around(answer, in_answer)),
        ]),
        None => parts.push(section("output", start(&output))),
    }
    if !run.stderr.is_empty() {
        parts.push(section("standard error", end(run.stderr.as_bytes())));
    }
    parts.concat()
}

fn section(title: &str, lines: Vec<String>) -> String {
    let lines = if lines.is_empty() {
        vec!["       (nothing)".into()]
    } else {
        lines
    };
    format!("{}:\n{}\n", one_line(title), lines.join("\n"))
}

fn lines_of(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    (text.split_inclusive(|&byte| byte == b'\n'))
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

fn start(text: &[u8]) -> Vec<String> {
    let lines = (1..).zip(lines_of(text)).take(LINES);
    let mut shown = lines
        .map(|(number, line)| format!("{number:>5}  {}", clip(line)))
        .collect_vec();
    shown.extend(lines_of(text).nth(LINES).map(|_| "       ...".into()));
    shown
}

fn end(text: &[u8]) -> Vec<String> {
    let lines = lines_of(text).tail(LINES);
    lines.map(|line| format!("       {}", clip(line))).collect()
}

/// The lines around the byte `at`, with a caret under it.
fn around(text: &[u8], at: usize) -> Vec<String> {
    let breaks = text[..at].iter().positions(|&byte| byte == b'\n');
    let (own, line_start) = breaks.fold((1, 0), |(number, _), end| (number + 1, end + 1));
    let mut shown = Vec::new();
    let first = usize::saturating_sub(own, CONTEXT + 1);
    for (number, line) in (1..).zip(lines_of(text)).take(own + CONTEXT).skip(first) {
        if number != own {
            shown.push(format!("{number:>5}  {}", clip(line)));
            continue;
        }
        let (before, rest) = line.split_at(at - line_start);
        let mut before = String::from_utf8_lossy(before).into_owned();
        if before.chars().count() > WIDTH / 2 {
            before = format!("...{}", String::from_iter(before.chars().tail(WIDTH / 2)));
        }
        let before = one_line(&before);
        shown.push(format!("{number:>5}  {before}{}", clip(rest)));
        shown.push(format!(
            "       {}^",
            " ".repeat(console::measure_text_width(&before))
        ));
    }
    if line_start == text.len() && !text.is_empty() {
        shown.push(format!(
            "       ^ it ends after {}",
            text::count(own - 1, "line")
        ));
    }
    shown
}

fn clip(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(&line[..line.len().min(4 * WIDTH + 4)]);
    let more = if line.chars().count() > WIDTH {
        "..."
    } else {
        ""
    };
    one_line(&String::from_iter(line.chars().take(WIDTH))) + more
}
