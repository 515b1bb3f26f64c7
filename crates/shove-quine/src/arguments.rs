//! The command line.

use puzzle_core::direction::{Direction, Spelling};
use puzzle_core::text::quote;
use shove_quine::Entry;

/// What the user asked for.
pub(crate) enum Command {
    Program(Entry),
    Blocks(Entry),
    /// With the entry that the program must be made of, if one was named.
    Grid(Option<Entry>),
    /// With whether to show progress.
    Shove(Direction, bool),
}

impl Command {
    /// Options may stand anywhere among the words.
    pub(crate) fn parse(arguments: &[String]) -> Result<Command, String> {
        let (mut words, mut entry, mut progress) = (Vec::new(), None, false);
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            if argument == "--progress" {
                progress = true;
            } else if argument == "--entry" {
                entry = Some(parse_entry(arguments.next().unwrap_or(""))?);
            } else if let Some(name) = argument.strip_prefix("--entry=") {
                entry = Some(parse_entry(name)?);
            } else if argument.starts_with("--") {
                return Err(format!("unknown option {} (see --help)", show(argument)));
            } else {
                words.push(argument);
            }
        }
        match words[..] {
            ["shove"] => Err(format!("shove needs a direction: {}", DIRECTIONS)),
            ["shove", _] if entry.is_some() => Err("shove takes no --entry".to_owned()),
            ["shove", word] => Ok(Command::Shove(parse_direction(word)?, progress)),
            [] | ["blocks"] | ["grid"] if progress => Err("only shove takes --progress".to_owned()),
            [] => Ok(Command::Program(entry.unwrap_or(Entry::RUST))),
            ["blocks"] => Ok(Command::Blocks(entry.unwrap_or(Entry::RUST))),
            ["grid"] => Ok(Command::Grid(entry)),
            ["shove", _, word, ..] | ["blocks" | "grid", word, ..] | [word, ..] => Err(format!(
                "unexpected argument {}: the input comes on standard input (see --help)",
                show(word)
            )),
        }
    }
}

const DIRECTIONS: &str = "1, 2, 3, 4, up, down, left or right";

fn parse_direction(word: &str) -> Result<Direction, String> {
    let names = ["up", "down", "left", "right"];
    let by_name = names.iter().position(|n| n.eq_ignore_ascii_case(word));
    let by_digit = word.parse().ok().and_then(|c| Spelling::DIGITS.parse(c));
    let direction = by_name.map(Direction::from_bits).or(by_digit);
    direction.ok_or_else(|| format!("{} is no direction: use {}", show(word), DIRECTIONS))
}

fn parse_entry(name: &str) -> Result<Entry, String> {
    let entry = Entry::ALL.iter().find(|entry| entry.name() == name);
    entry.copied().ok_or_else(|| {
        let names: Vec<_> = Entry::ALL.iter().map(|entry| entry.name()).collect();
        format!("{} is no entry: use {}", show(name), names.join(", "))
    })
}

/// An argument in quotes, and on one line whatever it holds.
fn show(argument: &str) -> String {
    quote(&argument.escape_debug().to_string())
}
