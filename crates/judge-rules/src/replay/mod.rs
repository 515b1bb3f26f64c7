//! A replay as pieces that move on a grid. Each problem makes one, and `svg` or `terminal` draws it.

mod shapes;
pub mod svg;
pub mod terminal;
mod timeline;

use std::collections::VecDeque;
use std::time::Duration;

use itertools::Itertools;

use crate::direction::Place;
use crate::text::one_line;
use crate::{Direction, Judgement, text};

/// Of a longer answer only the last moves are shown, since the end decides whether it is right.
const MAX_STEPS: usize = 1000;

/// The pieces of a puzzle, the moves of an answer, and its judgement.
pub struct Replay {
    size: (usize, usize),
    background: Background,
    /// The pieces as they stand before the first of `steps`.
    pieces: Vec<Piece>,
    steps: VecDeque<Step>,
    skipped: usize,
    /// The cells at fault once the last step is over.
    pub(crate) marks: Vec<Place>,
    /// The direction of the bad move, drawn at the first mark.
    pub(crate) bad_direction: Option<Direction>,
    /// `None` where there was no answer to judge.
    pub(crate) judgement: Option<Judgement>,
    /// What the score counts.
    pub(crate) score_unit: &'static str,
}

pub(crate) enum Background {
    Frame,
    Iceberg { ice: Vec<bool>, transmitter: Place },
}

#[derive(Clone, Copy)]
pub(crate) enum Sprite {
    Number { tile: u16, home_row: usize },
    Block,
    Daddy,
    Seal(char),
}

#[derive(Clone, Copy)]
struct Piece {
    sprite: Sprite,
    /// `None` once it has sunk.
    place: Option<Place>,
}

/// One move of the answer. A move that was refused, or blocked at once, has no motions.
struct Step {
    name: String,
    motions: Vec<Motion>,
}

#[derive(Clone, Copy)]
pub(crate) struct Motion {
    /// An index into the pieces that the replay began with.
    pub(crate) piece: usize,
    pub(crate) from: Place,
    pub(crate) to: Place,
    pub(crate) sinks: bool,
}

impl Replay {
    pub(crate) fn new(
        size: (usize, usize),
        background: Background,
        pieces: impl IntoIterator<Item = (Sprite, Place)>,
    ) -> Self {
        let pieces = pieces.into_iter().map(|(sprite, place)| Piece {
            sprite,
            place: Some(place),
        });
        Self {
            size,
            background,
            pieces: pieces.collect(),
            steps: VecDeque::new(),
            skipped: 0,
            marks: Vec::new(),
            bad_direction: None,
            judgement: None,
            score_unit: "move",
        }
    }

    pub(crate) fn add_step(
        &mut self,
        name: impl ToString,
        motions: impl IntoIterator<Item = Motion>,
    ) {
        if self.steps.len() == MAX_STEPS
            && let Some(first) = self.steps.pop_front()
        {
            first.play(&mut self.pieces);
            self.skipped += 1;
        }
        let motions = motions
            .into_iter()
            .filter(|motion| motion.from != motion.to)
            .collect();
        self.steps.push_back(Step {
            name: name.to_string(),
            motions,
        });
    }

    /// The usual pace, or a faster one at which a long answer takes half a minute.
    pub fn limit_pace(&self, pace: Duration) -> Duration {
        pace.min(Duration::from_secs(30) / self.steps.len().max(1) as u32)
    }

    fn opening_caption(&self) -> String {
        match self.skipped {
            0 => "start".into(),
            skipped => format!("after move {skipped}"),
        }
    }

    fn caption(&self, step: usize) -> String {
        let (number, name) = (self.skipped + step + 1, &self.steps[step].name);
        if self.is_wrong() {
            // The answer may have gone on past the bad move.
            format!("move {number}: {name}")
        } else {
            format!(
                "move {number} of {}: {name}",
                self.skipped + self.steps.len()
            )
        }
    }

    fn is_wrong(&self) -> bool {
        self.judgement
            .as_ref()
            .is_some_and(|judgement| judgement.score.is_none())
    }

    /// The verdict with its score and its reason.
    pub fn verdict_line(&self) -> Option<String> {
        let judgement = self.judgement.as_ref()?;
        let score = judgement
            .score
            .map(|score| text::count(score as usize, self.score_unit));
        let message = Some(one_line(&judgement.message)).filter(|message| !message.is_empty());
        Some(format!(
            "{}  {}",
            judgement.verdict,
            score.into_iter().chain(message).format(", ")
        ))
    }
}

impl Step {
    fn play(&self, pieces: &mut [Piece]) {
        for motion in &self.motions {
            pieces[motion.piece].place = (!motion.sinks).then_some(motion.to);
        }
    }
}
