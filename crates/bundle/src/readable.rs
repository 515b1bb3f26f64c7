//! The readable form: the author's lines, indented with tabs, with as many comments as fit.

use crate::markers::MARKER_PREFIX;
use crate::source::{Source, comment_length};

/// What the printed text omits. Each level also omits what the levels before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Omit {
    Nothing,
    ItemDocs,
    ModuleDocs,
    Comments,
    Indentation,
}

impl Omit {
    pub(crate) const ALL: [Omit; 5] = [
        Omit::Nothing,
        Omit::ItemDocs,
        Omit::ModuleDocs,
        Omit::Comments,
        Omit::Indentation,
    ];

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Omit::Nothing => "with every comment",
            Omit::ItemDocs => "without the items' doc comments",
            Omit::ModuleDocs => "without doc comments",
            Omit::Comments => "without comments",
            Omit::Indentation => "without comments or indentation",
        }
    }

    fn drops(self, comment: &str) -> bool {
        !comment.starts_with(MARKER_PREFIX)
            && self
                >= match comment.get(..3) {
                    Some("///" | "/**") => Omit::ItemDocs,
                    Some("//!" | "/*!") => Omit::ModuleDocs,
                    _ => Omit::Comments,
                }
    }
}

/// A placeholder for a dropped comment, used until it is known whether its line is dropped too.
const DROPPED: char = '\0';

/// Only the gaps between tokens change, so a string that spans lines is safe.
/// The gap before a token that is `verbatim` stays as it is.
pub(crate) fn print(source: &Source, omit: Omit, verbatim: &[bool]) -> String {
    let mut text = String::new();
    for index in 0..=source.tokens.len() {
        let gap = &source.text[source.gap_before(index)];
        let (before, after) = (source.near(index, -1), source.near(index, 0));
        match gap {
            "" | " " => text += gap,
            _ if verbatim.get(index) == Some(&true) => text += gap,
            _ => text += &print_gap(&mark_comments(gap, omit), before, after, omit),
        }
        text += after;
    }
    text.trim().to_owned() + "\n"
}

fn print_gap(gap: &str, before: &str, after: &str, omit: Omit) -> String {
    let lines: Vec<_> = gap.split('\n').collect();
    let [first, middle @ .., last] = &lines[..] else {
        return gap.replace(DROPPED, " ");
    };
    let mut text = first.replace(DROPPED, "").trim_end().to_owned() + "\n";
    for line in middle {
        let kept = indent(line.replace(DROPPED, "").trim_end(), omit);
        let follows_blank = text.ends_with("\n\n") || text == "\n" && before == "{";
        if !kept.is_empty() || !(line.contains(DROPPED) || follows_blank) {
            text += &(kept + "\n");
        }
    }
    if after == "}" && text.ends_with("\n\n") {
        text.pop();
    }
    text + &indent(&last.replace(DROPPED, ""), omit)
}

fn indent(line: &str, omit: Omit) -> String {
    let words = line.trim_start();
    match omit {
        Omit::Indentation => words.to_owned(),
        _ => line[..line.len() - words.len()].replace("    ", "\t") + words,
    }
}

fn mark_comments(mut gap: &str, omit: Omit) -> String {
    let mut marked = String::new();
    while let Some(start) = gap.find('/') {
        let (comment, rest) = gap[start..].split_at(comment_length(&gap[start..]));
        marked += &gap[..start];
        match omit.drops(comment) {
            true => marked.push(DROPPED),
            false => marked += comment,
        }
        gap = rest;
    }
    marked + gap
}
