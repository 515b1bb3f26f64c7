//! The training maps: seals at random on open ice, on ice with holes, or on a long strip.

use itertools::Itertools;
use seals::Map;

use crate::train::rng::Rng;

const SEALS: &[u8] = b"Dabcdefghijklmnopqrstuvwxyz";

/// The map need not have an answer.
pub(super) fn random(rng: &mut Rng) -> Map {
    let (width, height) = match rng.below(10) {
        0 => (40 + rng.below(160), 3 + rng.below(5)),
        _ => (12 + rng.below(44), 12 + rng.below(44)),
    };
    let percent_holes = if rng.below(4) == 0 { rng.below(16) } else { 0 };
    let mut cells = (0..width * height)
        .map(|_| {
            if rng.below(100) < percent_holes {
                b'.'
            } else {
                b'#'
            }
        })
        .collect_vec();
    let mut middle = |side: usize| side.div_ceil(4) + rng.below(side - 2 * side.div_ceil(4));
    let transmitter = middle(height) * width + middle(width);
    cells[transmitter] = b'*';
    let mut free = (0..cells.len())
        .filter(|&cell| cell != transmitter)
        .collect_vec();
    for &seal in &SEALS[..18 + rng.below(10)] {
        cells[free.swap_remove(rng.below(free.len()))] = seal;
    }
    let rows = cells.chunks(width).map(String::from_utf8_lossy).join("\n");
    Map::read(format!("{width},{height}\n{rows}").as_bytes()).expect("a drawn map is well formed")
}
