#[macro_use]
extern crate lazy_static;

use itertools::{Itertools, iproduct};
use proconio::{input, marker::Usize1};
use rand::{rngs::SmallRng, Rng, SeedableRng};
use rustc_hash::FxHashSet;
use superslice::Ext;

lazy_static! {
    static ref PRIMES: Vec<usize> = vec![2, 3, 5];
}

fn main() {
    input! { count: usize, numbers: [Usize1; count - 1] }
    let sums: FxHashSet<_> = iproduct!(&numbers, &*PRIMES).map(|(a, b)| a + b).collect();
    for (is_odd, run) in &PRIMES.iter().chunk_by(|&prime| prime % 2 == 1) {
        println!("{is_odd} {}", run.count());
    }
    let random = SmallRng::seed_from_u64(1).gen_range(0..1000);
    println!(
        "{sums:?} {random} {:?}",
        maplit::btreeset! { PRIMES.lower_bound(&4) }
    );
}
