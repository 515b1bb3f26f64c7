//! The network's weights, and the text that stores them.

/// The hidden units that look at the board. As many again look at its mirror image.
pub const UNITS: usize = 64;
/// Units share an output scale in groups of eight.
pub const GROUPS: usize = UNITS / 8;
/// The largest magnitude of a weight in [`Weights::units`].
pub const MAX_WEIGHT: i8 = 46;
/// The output is in this fraction of a move.
pub const ONE_MOVE: usize = 1 << 12;

/// The character for a weight of 0. With [`MAX_WEIGHT`], all are printable and none is a space.
const ZERO: u8 = b'P';
const HEADER: &str = "fifteen-weights 1";

/// A trained network.
///
/// Each unit adds up the weights of the board's 16 (tile, cell) pairs in a signed byte, which wraps.
/// The same is done for the mirror image. Then, summing over the units of both,
///
/// ```text
/// ONE_MOVE × heuristic = constant + bound_factor × (row bound + column bound) + Σ scale × |unit|
/// ```
///
/// The crate's README gives the format of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// The factor of the sum of the two lower bounds.
    pub bound_factor: i32,
    /// What is added to every value.
    pub constant: i32,
    /// The output scale of each group of units.
    pub scales: [i16; GROUPS],
    /// Entry `16 * tile + cell` is what that tile, on that cell, adds to each unit.
    pub units: Vec<[i8; UNITS]>,
}

impl Weights {
    /// The weights of `weights.txt`.
    pub fn built_in() -> Weights {
        Weights::parse(include_str!("weights.txt")).expect("a test parses weights.txt")
    }

    /// No network: the heuristic is the mean of the two lower bounds.
    pub fn untrained() -> Weights {
        Weights {
            bound_factor: ONE_MOVE as i32 / 2,
            constant: 0,
            scales: [0; GROUPS],
            units: vec![[0; UNITS]; 256],
        }
    }

    /// Reads the text of [`Weights::to_text`]. `None` for another version or shape.
    pub fn parse(text: &str) -> Option<Weights> {
        let mut lines = text.lines();
        lines.next().filter(|&line| line == HEADER)?;
        let weight = |byte: u8| Some(byte.wrapping_sub(ZERO) as i8);
        let weights = Weights {
            bound_factor: lines.next()?.parse().ok()?,
            constant: lines.next()?.parse().ok()?,
            scales: array(lines.next()?.split(' ').map(|field| field.parse().ok()))?,
            units: lines
                .map(|line| array(line.bytes().map(weight)))
                .collect::<Option<_>>()?,
        };
        (weights.units.len() == 256).then_some(weights)
    }

    /// The contents of `weights.txt`.
    pub fn to_text(&self) -> String {
        let scales = self.scales.map(|scale| scale.to_string()).join(" ");
        let mut text = format!(
            "{}\n{}\n{}\n{}\n",
            HEADER, self.bound_factor, self.constant, scales
        );
        for row in &self.units {
            text.extend(row.iter().map(|&w| ZERO.wrapping_add(w as u8) as char));
            text.push('\n');
        }
        text
    }
}

fn array<T, const N: usize>(items: impl Iterator<Item = Option<T>>) -> Option<[T; N]> {
    std::convert::TryInto::try_into(items.collect::<Option<Vec<T>>>()?).ok()
}
