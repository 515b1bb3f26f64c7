//! Seeded random maps, solvable or not. A seed gives the same map in every release.

use itertools::{Itertools, iproduct};

use super::map::{Map, Place};
use crate::Rng;

/// A map for the oracle: at random a [`plain`], [`dense`], [`holes`] or [`boxed_in`] one.
pub fn small(rng: &mut Rng) -> Map {
    rng.pick(&[plain, dense, holes, boxed_in])(rng)
}

/// 2 to 5 seals on a rectangle of ice with sides of 3 to 7.
pub fn plain(rng: &mut Rng) -> Map {
    let (width, height, seals) = (rng.within(3..=7), rng.within(3..=7), rng.within(2..=5));
    let mut builder = Builder::iceberg(width, height);
    builder.place_transmitter_inland(rng);
    builder.finish(rng, seals)
}

/// Up to 8 seals that cover half or more of a rectangle of at most 16 cells.
pub fn dense(rng: &mut Rng) -> Map {
    let (width, height) = rng.pick(&[
        (5, 1),
        (1, 6),
        (4, 2),
        (2, 5),
        (3, 3),
        (4, 3),
        (3, 4),
        (5, 3),
        (4, 4),
    ]);
    let cells = width * height;
    let seals = rng.within(cells / 2..=8.min(cells - 1));
    let mut builder = Builder::iceberg(width, height);
    builder.scatter(rng, b"*");
    builder.finish(rng, seals)
}

/// 3 to 6 seals on ice with sides of 4 to 7, of which up to a fifth is holes and bays.
pub fn holes(rng: &mut Rng) -> Map {
    let (width, height, seals) = (rng.within(4..=7), rng.within(4..=7), rng.within(3..=6));
    let mut builder = Builder::iceberg(width, height);
    builder.place_transmitter_inland(rng);
    let holes = rng.within(1..=width * height / 5);
    builder.scatter(rng, &vec![b'.'; holes]);
    builder.finish(rng, seals)
}

/// One seal, often Daddy, with another on each of its four sides, and up to two seals more.
pub fn boxed_in(rng: &mut Rng) -> Map {
    let (width, height) = (rng.within(4..=5), rng.within(4..=5));
    let mut builder = Builder::iceberg(width, height);
    let (column, row) = (rng.within(2..=width - 1), rng.within(2..=height - 1));
    let mut names = names(rng.within(5..=7));
    if rng.below(2) == 0 {
        rng.shuffle(&mut names);
    }
    let cross = [
        (column, row),
        (column - 1, row),
        (column + 1, row),
        (column, row - 1),
        (column, row + 1),
    ];
    for (place, &name) in cross.into_iter().zip(&names) {
        builder.put(place, name);
    }
    builder.scatter(rng, &names[cross.len()..]);
    builder.scatter(rng, b"*");
    let holes = rng.below(3);
    builder.scatter(rng, &vec![b'.'; holes]);
    builder.into_map()
}

/// 20 to 27 seals, uniformly at random, on a map with sides of 16 to 60 that is all ice but for
/// its border. The transmitter lies in the middle half of both sides.
pub fn scatter(rng: &mut Rng) -> Map {
    let (width, height, seals) = (
        rng.within(16..=60),
        rng.within(16..=60),
        rng.within(20..=27),
    );
    uniform(rng, width, height, seals)
}

/// 20 to 27 seals and the transmitter, uniformly at random, on 2 or 3 rows of 100 to 300 cells.
pub(super) fn ribbon(rng: &mut Rng) -> Map {
    let mut builder = Builder::iceberg(rng.within(100..=300), rng.within(2..=3));
    let seals = rng.within(20..=27);
    builder.scatter(rng, b"*");
    builder.finish(rng, seals)
}

/// Like [`scatter`], for a given size, border included, and number of seals, Daddy included.
///
/// # Panics
/// Unless both sides are 4 or more, and there are 1 to 27 seals, with room for them.
pub fn uniform(rng: &mut Rng, width: usize, height: usize, seals: usize) -> Map {
    assert!(width >= 4 && height >= 4 && (1..=27).contains(&seals));
    let mut builder = Builder::iceberg(width - 2, height - 2);
    let mut middle = |side: usize| rng.within(side.div_ceil(4)..=side - 1 - side.div_ceil(4));
    builder.put((middle(width), middle(height)), b'*');
    builder.finish(rng, seals)
}

fn names(seals: usize) -> Vec<u8> {
    [b'D'].into_iter().chain(b'a'..=b'z').take(seals).collect()
}

/// A map's symbols while it is being made.
struct Builder(Vec<Vec<u8>>);

impl Builder {
    /// A rectangle of ice of this size, with the border around it.
    fn iceberg(width: usize, height: usize) -> Self {
        let mut rows = vec![vec![b'.'; width + 2]; height + 2];
        rows[1..=height]
            .iter_mut()
            .for_each(|row| row[1..=width].fill(b'#'));
        Self(rows)
    }

    fn put(&mut self, (column, row): Place, symbol: u8) {
        self.0[row][column] = symbol;
    }

    /// Away from the shore, where far more maps have an answer.
    fn place_transmitter_inland(&mut self, rng: &mut Rng) {
        let place = (
            rng.within(2..=self.0[0].len() - 3),
            rng.within(2..=self.0.len() - 3),
        );
        self.put(place, b'*');
    }

    /// Puts each symbol on a random cell of bare ice.
    fn scatter(&mut self, rng: &mut Rng, symbols: &[u8]) {
        let places = iproduct!(0..self.0[0].len(), 0..self.0.len());
        let mut bare = places
            .filter(|&(column, row)| self.0[row][column] == b'#')
            .collect_vec();
        for &symbol in symbols {
            self.put(bare.swap_remove(rng.below(bare.len())), symbol);
        }
    }

    fn finish(mut self, rng: &mut Rng, seals: usize) -> Map {
        self.scatter(rng, &names(seals));
        self.into_map()
    }

    fn into_map(self) -> Map {
        Map::from_rows(&self.0).expect("every generator places Daddy and the transmitter")
    }
}
