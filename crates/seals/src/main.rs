//! Reads a map on standard input and prints its moves.

use std::io;

use puzzle_core::command::{self, Failure};
use seals::{Map, Outcome};

const HELP: &str = "\
Slides seals over an iceberg until Daddy rests on the transmitter.

Usage: seals < MAP

MAP is a line W,H and then H rows of W characters: . sea, # ice, a-z small seals,
D Daddy, * the transmitter. The answer is one seal,direction a line: a shortest
one if that can be proved within 2 s, and otherwise the shortest found. While
there is no answer at all, the search goes on for up to 60 s.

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
                "gave up with neither an answer nor a proof that there is none; \
                 an answer would need {} moves or more",
                lower_bound
            ))),
            Outcome::Unsolvable(why) => Err(Failure::Unsolvable(format!(
                "the map is unsolvable: {}",
                why
            ))),
        }
    })
}
