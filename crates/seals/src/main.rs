//! Reads a map on standard input and prints its moves.

use std::io;

use puzzle_core::command::{self, Failure};
use seals::{Map, Outcome};

const HELP: &str = "\
Slides seals over an iceberg until Daddy rests on the transmitter.

Usage: seals < MAP

MAP is a line W,H, then H rows of: . sea, # ice, a-z seals, D Daddy, * transmitter.
Prints the shortest answer found in 2 s; with none yet, it goes on for up to 60 s.

Exit codes: 0 solved, 1 proven unsolvable, 2 bad input, 3 gave up.
Set PUZZLE_NO_CLOCK to search in full however slow the machine is.
";

fn main() {
    command::run("seals", HELP, |arguments| {
        command::no_arguments(arguments)?;
        match seals::solve(&Map::read(io::stdin())?) {
            Outcome::Shortest(answer)
            | Outcome::Unfinished {
                best: Some(answer), ..
            } => command::print(&answer.to_string()),
            Outcome::Unfinished {
                best: None,
                lower_bound,
            } => Err(Failure::GaveUp(format!(
                "gave up: no answer found, and none has fewer than {} moves",
                lower_bound
            ))),
            Outcome::Unsolvable(why) => Err(Failure::Unsolvable(format!(
                "the map is unsolvable: {}",
                why
            ))),
        }
    })
}
