//! Makes maps whose shortest answer has a given length.
//!
//! It starts from a map of one move, and shifts a seal or the transmitter at a time. A shift is kept
//! if the solver proves a length no further from the wanted one, and now and then if it is further.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use seals::training::Rng;
use seals::{Answer, Map, Outcome, Resources};

const RESOURCES: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

/// A map is dropped if its proof takes more of the solver's reports, which come by counted work.
const MOST_REPORTS: usize = 300;
/// A shift that leads `n` moves further off is kept once in this to the power of `n`.
const ODDS_OF_A_SETBACK: usize = 6;

/// The transmitter, Daddy, and the small seals.
const MARKS: &[u8] = b"*Dabcdefghijklmnopqrstuvwxyz";

/// A column and a row. The sea border is at 0.
type Place = (usize, usize);

/// What to make. The sides count the sea border.
#[derive(Clone, Copy)]
pub struct Order {
    pub width: usize,
    pub height: usize,
    pub seals: usize,
    pub moves: usize,
}

/// A map, as text, with a proven shortest answer.
pub struct Made {
    pub map: String,
    pub answer: Answer,
}

impl Order {
    /// Why no map at all has this size and these seals, if so.
    pub fn flaw(self) -> Option<&'static str> {
        if self.width.max(self.height) < 5 {
            Some("a side must be 5 or more: the border, a run-up, the transmitter and a blocker")
        } else if (self.width - 2) * (self.height - 2) <= self.seals {
            Some("there is too little ice for the seals and the transmitter")
        } else if self.seals == 2 && self.moves > 1 {
            Some("with two seals a shortest answer has one move")
        } else {
            None
        }
    }

    /// The map that came closest before `gives_up` said so. The order must have no flaw.
    pub fn make(self, rng: &mut Rng, gives_up: impl Fn() -> bool) -> Made {
        let miss = |made: &Made| made.answer.moves().abs_diff(self.moves);
        let mut places = self.one_move(rng);
        let mut closest = self.prove(&places).expect("one move is soon proven");
        let mut present_miss = miss(&closest);
        while miss(&closest) > 0 && !gives_up() {
            let shifted = self.shift(&places, rng);
            let Some(made) = self.prove(&shifted) else {
                continue;
            };
            if (present_miss..miss(&made)).all(|_| rng.below(ODDS_OF_A_SETBACK) == 0) {
                (places, present_miss) = (shifted, miss(&made));
                if present_miss < miss(&closest) {
                    closest = made;
                }
            }
        }
        closest
    }

    fn anywhere(self, rng: &mut Rng) -> Place {
        (
            1 + rng.below(self.width - 2),
            1 + rng.below(self.height - 2),
        )
    }

    /// Daddy and a blocker on either side of the transmitter, and the others anywhere.
    fn one_move(self, rng: &mut Rng) -> Vec<Place> {
        let (x, y) = (self.width / 2, self.height / 2);
        let mut places = match self.width >= self.height {
            true => vec![(x, y), (x - 1, y), (x + 1, y)],
            false => vec![(x, y), (x, y - 1), (x, y + 1)],
        };
        while places.len() <= self.seals {
            let place = self.anywhere(rng);
            places.extend((!places.contains(&place)).then_some(place));
        }
        places
    }

    /// On a large map, a mark matters only in or beside the line of another.
    fn shift(self, places: &[Place], rng: &mut Rng) -> Vec<Place> {
        let mut to = self.anywhere(rng);
        let mut near = |at: fn(Place) -> usize, side: usize, own: usize| match rng.below(3) {
            0 => own,
            _ => (at(places[rng.below(places.len())]) + rng.below(3) - 1).clamp(1, side - 2),
        };
        to = (
            near(|p| p.0, self.width, to.0),
            near(|p| p.1, self.height, to.1),
        );
        let (mut shifted, mark) = (places.to_vec(), rng.below(places.len()));
        match places.iter().position(|&place| place == to) {
            Some(other) => shifted.swap(mark, other),
            None => shifted[mark] = to,
        }
        shifted
    }

    fn prove(self, places: &[Place]) -> Option<Made> {
        let (text, reports) = (self.draw(places), AtomicUsize::new(0));
        let map = Map::read(text.as_bytes()).expect("a drawn map is well formed");
        let halt = |bounds: seals::Bounds| {
            bounds.lower > 2 * self.moves || reports.fetch_add(1, Relaxed) >= MOST_REPORTS
        };
        match seals::search(&map, RESOURCES, halt) {
            Outcome::Shortest(answer) => Some(Made { map: text, answer }),
            _ => None,
        }
    }

    fn draw(self, places: &[Place]) -> String {
        let mut rows = vec![vec![b'.'; self.width]; self.height];
        for row in &mut rows[1..self.height - 1] {
            row[1..self.width - 1].fill(b'#');
        }
        for (&(x, y), &mark) in places.iter().zip(MARKS) {
            rows[y][x] = mark;
        }
        let rows = rows
            .iter()
            .map(|row| String::from_utf8_lossy(row))
            .join("\n");
        format!("{},{}\n{rows}\n", self.width, self.height)
    }
}
