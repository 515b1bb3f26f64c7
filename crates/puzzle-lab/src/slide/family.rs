//! Ties the weights of a board's eight images, by turning and reflection.
//!
//! All eight are as far from their goals. So a joint's units come in eight *facings*, each of which
//! sees in one image what the first sees in the board itself. That leaves an eighth of the weights
//! to learn and to store.

use std::array;
use std::ops::AddAssign;

use super::layout::{ROW, UNITS};

/// The bits of a facing reflect the columns, reflect the rows, and then transpose.
const FACINGS: usize = 8;
/// The units of a facing stand together.
const RUN: usize = UNITS / FACINGS;

/// The rows that are each other's images, by facing. A row may be several of them.
#[derive(Clone, Copy)]
pub struct Family([usize; FACINGS]);

impl Family {
    /// The images of a pair of classes. Reflection turns a class `x` into `last - x`.
    pub fn new((x, y): (usize, usize), last: usize, row: impl Fn(usize, usize) -> usize) -> Family {
        Family(array::from_fn(|facing| {
            let x = if facing & 1 == 0 { x } else { last - x };
            let y = if facing & 2 == 0 { y } else { last - y };
            if facing & 4 == 0 {
                row(x, y)
            } else {
                row(y, x)
            }
        }))
    }

    /// Makes the family's rows of its `shared` weights.
    #[inline(always)]
    pub fn spread<T: Copy + Default + AddAssign>(self, shared: &[T; ROW], rows: &mut [[T; ROW]]) {
        self.clear(rows);
        for (facing, row) in self.0.into_iter().enumerate() {
            for (run, terms) in shared.as_chunks().0.iter().enumerate() {
                add(&mut rows[row].as_chunks_mut().0[image(run, facing)], *terms);
            }
        }
    }

    /// Takes the slopes by the family's rows out of `rows`, and returns those by its shared weights.
    #[inline(always)]
    pub fn gather(self, rows: &mut [[f32; ROW]]) -> [f32; ROW] {
        // Means that decayed all the way to zero would pass through the slow subnormal numbers.
        let mut shared = [1e-12; ROW];
        for (facing, row) in self.0.into_iter().enumerate() {
            for (run, sums) in shared.as_chunks_mut().0.iter_mut().enumerate() {
                add(sums, rows[row].as_chunks().0[image(run, facing)]);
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

/// Where a run of gates or of values is in the row of some facing.
#[inline(always)]
fn image(run: usize, facing: usize) -> usize {
    const TRANSPOSED: [usize; FACINGS] = [4, 6, 5, 7, 0, 2, 1, 3];
    let reflected = (run % FACINGS) ^ (facing & 3);
    let turned = if facing & 4 == 0 {
        reflected
    } else {
        TRANSPOSED[reflected]
    };
    run - run % FACINGS + turned
}

#[inline(always)]
fn add<T: Copy + AddAssign>(sums: &mut [T; RUN], terms: [T; RUN]) {
    for at in 0..RUN {
        sums[at] += terms[at];
    }
}
