//! The notation of speed solvers, as SlidySim writes it.
//!
//! A letter `U`, `D`, `L` or `R` says where a *tile* goes, which is the opposite of where the blank
//! goes. A count after it repeats it. The functions here take and give the blank's moves.
//!
//! ```
//! use puzzle_core::direction::Direction::{Down, Right};
//! use puzzle_core::slidy;
//!
//! // _ 1 2      1 2 3
//! // 4 5 3  ->  4 5 _
//! assert_eq!(slidy::write([Right, Right, Down]), "L2U");
//! assert!(slidy::read("LL U").eq([Ok(Right), Ok(Right), Ok(Down)]));
//! ```

use std::iter;

use crate::direction::{Direction, Spelling};

/// The blank's moves in this notation, with a count for each run of two or more.
pub fn write(moves: impl IntoIterator<Item = Direction>) -> String {
    let (mut text, mut moves) = (String::new(), moves.into_iter().peekable());
    while let Some(direction) = moves.next() {
        text.push(Spelling::INITIALS.spell(direction.opposite()));
        let count = 1 + iter::from_fn(|| moves.next_if_eq(&direction)).count();
        if count > 1 {
            text += &count.to_string();
        }
    }
    text
}

/// The blank's moves, one at a time, so that a huge count takes no memory. A part of `text` that is
/// not a letter with perhaps a positive count comes as an error. Whitespace may separate the parts.
pub fn read(text: &str) -> impl Iterator<Item = Result<Direction, &str>> {
    let mut rest = text;
    let parts = iter::from_fn(move || {
        let start = rest.trim_start();
        let letter = start.chars().next()?;
        let after_letter = &start[letter.len_utf8()..];
        rest = after_letter.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = match &after_letter[..after_letter.len() - rest.len()] {
            "" => Some(1),
            digits => digits.parse().ok().filter(|&count| count > 0),
        };
        Some(match Spelling::INITIALS.parse(letter).zip(count) {
            Some((direction, count)) => (Ok(direction.opposite()), count),
            None => (Err(&start[..start.len() - rest.len()]), 1),
        })
    });
    parts.flat_map(|(step, count)| iter::repeat(step).take(count))
}
