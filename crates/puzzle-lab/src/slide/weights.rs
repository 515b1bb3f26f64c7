//! The trained numbers, and their text: a first line that names the format, then 64 weights a line.

use std::fmt;

use itertools::Itertools;

use super::layout::{COST_ROW, ROWS, orbits};
use super::simd::ROW;

const FORMAT: &str = "slide-weights 1";

/// The weights of the network that guides the beam, for boards of every size.
// A row for each orbit, then the costs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub(crate) Vec<[i16; ROW]>);

impl Weights {
    /// The ones that [`Solver`](super::Solver) uses.
    pub fn built_in() -> Weights {
        Weights::parse(include_str!("weights.txt")).expect("the committed weights are sound")
    }

    pub(crate) fn parse(text: &str) -> Option<Weights> {
        let row = |line: &str| {
            let numbers = line.split(' ').map(|number| number.parse().ok());
            numbers.collect::<Option<Vec<i16>>>()?.try_into().ok()
        };
        let mut lines = text.lines();
        lines.next().filter(|&line| line == FORMAT)?;
        let rows: Vec<_> = lines.map(row).collect::<Option<_>>()?;
        (rows.len() == orbits().count() + 1).then_some(Weights(rows))
    }

    /// The rows that a layout's terms name.
    pub(crate) fn rows(&self) -> Vec<[i16; ROW]> {
        let mut rows = vec![[0; ROW]; ROWS];
        for (orbit, shared) in orbits().zip(&self.0) {
            orbit.spread(shared, &mut rows);
        }
        rows[COST_ROW] = self.0[self.0.len() - 1];
        rows
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{FORMAT}")?;
        (self.0.iter()).try_for_each(|row| writeln!(f, "{}", row.iter().format(" ")))
    }
}
