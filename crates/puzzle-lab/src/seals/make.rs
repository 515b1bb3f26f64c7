//! Makes maps whose shortest answer has a given length, by Metropolis local search.
//!
//! It starts from a map of one move, and shifts one seal or the transmitter at a time. A shift is
//! accepted if the solver proves a length that is no further from the wanted one, and with a small
//! probability if it is further.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use seals::training::Rng;
use seals::{Answer, Map, Outcome, Resources};

const RESOURCES: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

/// The limit on one proof, in progress reports. The solver sends them after fixed amounts of work.
const MAX_REPORTS: usize = 300;
/// A shift that adds `n` moves of error is accepted once in this number to the power of `n`.
const UPHILL_ODDS: usize = 6;

/// The transmitter, Daddy, and the small seals.
const SYMBOLS: &[u8] = b"*Dabcdefghijklmnopqrstuvwxyz";

/// A column and a row. The sea border is at 0.
type Cell = (usize, usize);

/// What to make. The sides count the sea border.
#[derive(Clone, Copy)]
pub struct Request {
    pub width: usize,
    pub height: usize,
    pub seals: usize,
    pub moves: usize,
}

/// A map, as text, with a proven shortest answer.
pub struct Generated {
    pub map: String,
    pub answer: Answer,
}

impl Request {
    /// Why no map at all has this size and these seals, if so.
    pub fn impossibility(self) -> Option<&'static str> {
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

    /// The closest map found before `stop` was true. The request must not be impossible.
    pub fn make(self, rng: &mut Rng, stop: impl Fn() -> bool) -> Generated {
        let error = |generated: &Generated| generated.answer.moves().abs_diff(self.moves);
        let mut cells = self.one_move(rng);
        let mut closest = self.prove(&cells).expect("one move is soon proven");
        let mut current_error = error(&closest);
        while error(&closest) > 0 && !stop() {
            let shifted = self.shift(&cells, rng);
            let Some(generated) = self.prove(&shifted) else {
                continue;
            };
            if (current_error..error(&generated)).all(|_| rng.below(UPHILL_ODDS) == 0) {
                (cells, current_error) = (shifted, error(&generated));
                if current_error < error(&closest) {
                    closest = generated;
                }
            }
        }
        closest
    }

    fn random_cell(self, rng: &mut Rng) -> Cell {
        (
            1 + rng.below(self.width - 2),
            1 + rng.below(self.height - 2),
        )
    }

    /// Daddy and a blocker on either side of the transmitter, and the others anywhere.
    fn one_move(self, rng: &mut Rng) -> Vec<Cell> {
        let (x, y) = (self.width / 2, self.height / 2);
        let mut cells = match self.width >= self.height {
            true => vec![(x, y), (x - 1, y), (x + 1, y)],
            false => vec![(x, y), (x, y - 1), (x, y + 1)],
        };
        while cells.len() <= self.seals {
            let cell = self.random_cell(rng);
            cells.extend((!cells.contains(&cell)).then_some(cell));
        }
        cells
    }

    /// On a large map, a seal matters only in or beside the line of another.
    fn shift(self, cells: &[Cell], rng: &mut Rng) -> Vec<Cell> {
        let mut to = self.random_cell(rng);
        let mut near = |at: fn(Cell) -> usize, side: usize, own: usize| match rng.below(3) {
            0 => own,
            _ => (at(cells[rng.below(cells.len())]) + rng.below(3) - 1).clamp(1, side - 2),
        };
        to = (
            near(|p| p.0, self.width, to.0),
            near(|p| p.1, self.height, to.1),
        );
        let (mut shifted, symbol) = (cells.to_vec(), rng.below(cells.len()));
        match cells.iter().position(|&cell| cell == to) {
            Some(other) => shifted.swap(symbol, other),
            None => shifted[symbol] = to,
        }
        shifted
    }

    fn prove(self, cells: &[Cell]) -> Option<Generated> {
        let (text, reports) = (self.draw(cells), AtomicUsize::new(0));
        let map = Map::read(text.as_bytes()).expect("a drawn map is well formed");
        let halt = |bounds: seals::Bounds| {
            bounds.lower > 2 * self.moves || reports.fetch_add(1, Relaxed) >= MAX_REPORTS
        };
        match seals::search(&map, RESOURCES, halt) {
            Outcome::Shortest(answer) => Some(Generated { map: text, answer }),
            _ => None,
        }
    }

    fn draw(self, cells: &[Cell]) -> String {
        let mut rows = vec![vec![b'.'; self.width]; self.height];
        for row in &mut rows[1..self.height - 1] {
            row[1..self.width - 1].fill(b'#');
        }
        for (&(x, y), &symbol) in cells.iter().zip(SYMBOLS) {
            rows[y][x] = symbol;
        }
        let rows = rows
            .iter()
            .map(|row| String::from_utf8_lossy(row))
            .join("\n");
        format!("{},{}\n{rows}\n", self.width, self.height)
    }
}
