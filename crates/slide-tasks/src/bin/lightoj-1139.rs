//! LightOJ 1139, "8 puzzle": the fewest moves for each of up to 1,000 3×3 boards.

use slide_tasks::{counted_boards, input};
use solver_fifteen::eight::{fewest_moves_each, GOAL};

fn main() {
    let answers = fewest_moves_each(&counted_boards(&input()), GOAL);
    let lines = answers.iter().zip(1..).map(|(answer, case)| match answer {
        Some(moves) => format!("Case {}: {}\n", case, moves),
        None => format!("Case {}: impossible\n", case),
    });
    print!("{}", lines.collect::<String>());
}
