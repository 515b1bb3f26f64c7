//! The checker.

use std::collections::BTreeMap;
use std::fmt;

use super::map::{DADDY, Map, Slide};
use crate::{Direction, Judgement, Verdict, text};

const LETTERS: [char; 4] = ['U', 'D', 'L', 'R'];

/// One line of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// `D`, or `a` to `z`.
    pub seal: char,
    /// Where it slides.
    pub direction: Direction,
}

impl Move {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let &[seal, b',', letter] = line.as_bytes() else {
            return None;
        };
        let direction = Direction::from_letter(letter.into(), LETTERS)?;
        seal.is_ascii_alphabetic().then_some(Self {
            seal: seal.into(),
            direction,
        })
    }
}

/// The statement's format, without the end of the line.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.seal, LETTERS[self.direction as usize])
    }
}

impl Map {
    /// Replays an answer, one `seal,direction` a line. The score is its number of moves.
    pub fn check(&self, answer: impl AsRef<[u8]>) -> Judgement {
        self.play(answer.as_ref(), |_, _| {})
    }

    /// Checks an answer, and calls `watch` with each line and, if it is a legal move, its slide.
    pub(super) fn play(
        &self,
        answer: &[u8],
        mut watch: impl FnMut(&str, Option<Slide>),
    ) -> Judgement {
        let wrong = |cause| Judgement::new(Verdict::WrongAnswer, cause);
        let mut map = self.clone();
        let mut drowned_at = BTreeMap::new();
        let mut moves = 0;
        for line in text::lines(&text::decode(answer)) {
            moves += 1;
            let Some(step @ Move { seal, direction }) = Move::parse(line.text) else {
                watch(line.text, None);
                let line = text::quote(line.text);
                return wrong(format!(
                    "move {moves} is {line}, not a seal, a comma and U, D, L or R"
                ));
            };
            let slide = map.slide(seal, direction);
            watch(line.text, slide);
            let cause = match (slide, drowned_at.get(&seal)) {
                (Some(Slide::Rests(..)), _) => continue,
                (Some(Slide::Drowns(..)), _) if seal == DADDY => "Daddy falls into the sea".into(),
                (Some(Slide::Drowns(..)), _) => {
                    drowned_at.insert(seal, moves);
                    continue;
                }
                (None, Some(earlier)) => format!("seal {seal} drowned at move {earlier}"),
                (None, None) => format!("the map has no seal {seal}"),
            };
            return wrong(format!("move {moves} ({step}): {cause}"));
        }
        if map.is_solved() {
            return Judgement::scored(Verdict::Accepted, moves, "");
        }
        let Some(&daddy) = map.seals.get(&DADDY) else {
            return wrong("Daddy has drowned".into());
        };
        wrong(format!(
            "after {} Daddy is at {}, and the transmitter at {}",
            text::count(moves, "move"),
            text::describe(daddy),
            text::describe(map.transmitter),
        ))
    }
}
