//! Weight sharing over the eight rotations and reflections of a board, as in a group-equivariant
//! convolution.
//!
//! All eight images are equally far from their goals. So the hidden units of a vertex come in eight
//! sets, one for each symmetry, and each set sees in its image what the first sees in the board
//! itself. That leaves an eighth of the weights to learn and to store.

use std::array;
use std::ops::AddAssign;

use super::simd::{ROW, UNITS};

/// A symmetry's three bits reflect the columns, reflect the rows, and then transpose.
const SYMMETRIES: usize = 8;
/// The units of one symmetry are consecutive.
const RUN: usize = UNITS / SYMMETRIES;

/// The rows of weights that are images of each other, indexed by symmetry. A row may occur twice.
#[derive(Clone, Copy)]
pub struct Orbit([usize; SYMMETRIES]);

impl Orbit {
    /// The images of a pair of classes. Reflection turns a class `x` into `last - x`.
    pub fn new((x, y): (usize, usize), last: usize, row: impl Fn(usize, usize) -> usize) -> Orbit {
        Orbit(array::from_fn(|symmetry| {
            let x = if symmetry & 1 == 0 { x } else { last - x };
            let y = if symmetry & 2 == 0 { y } else { last - y };
            if symmetry & 4 == 0 {
                row(x, y)
            } else {
                row(y, x)
            }
        }))
    }

    /// Fills the orbit's rows from its `shared` weights.
    #[inline(always)]
    pub fn spread<T: Copy + Default + AddAssign>(self, shared: &[T; ROW], rows: &mut [[T; ROW]]) {
        self.clear(rows);
        for (symmetry, row) in self.0.into_iter().enumerate() {
            for (run, terms) in shared.as_chunks().0.iter().enumerate() {
                add(
                    &mut rows[row].as_chunks_mut().0[image(run, symmetry)],
                    *terms,
                );
            }
        }
    }

    /// Clears the gradient of the orbit's rows in `rows`, and returns the gradient of its shared
    /// weights.
    #[inline(always)]
    pub fn gather(self, rows: &mut [[f32; ROW]]) -> [f32; ROW] {
        // Means that decayed all the way to zero would pass through the slow subnormal numbers.
        let mut shared = [1e-12; ROW];
        for (symmetry, row) in self.0.into_iter().enumerate() {
            for (run, sums) in shared.as_chunks_mut().0.iter_mut().enumerate() {
                add(sums, rows[row].as_chunks().0[image(run, symmetry)]);
            }
        }
        self.clear(rows);
        shared
    }

    #[inline(always)]
    fn clear<T: Copy + Default>(self, rows: &mut [[T; ROW]]) {
        for row in self.0 {
            rows[row] = [T::default(); ROW];
        }
    }
}

/// The position of a run of gates or values in the row of the given symmetry.
#[inline(always)]
fn image(run: usize, symmetry: usize) -> usize {
    const TRANSPOSED: [usize; SYMMETRIES] = [4, 6, 5, 7, 0, 2, 1, 3];
    let reflected = (run % SYMMETRIES) ^ (symmetry & 3);
    let turned = if symmetry & 4 == 0 {
        reflected
    } else {
        TRANSPOSED[reflected]
    };
    run - run % SYMMETRIES + turned
}

#[inline(always)]
fn add<T: Copy + AddAssign>(sums: &mut [T; RUN], terms: [T; RUN]) {
    for at in 0..RUN {
        sums[at] += terms[at];
    }
}
