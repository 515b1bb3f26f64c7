// The `rust-legacy` entry, readable. Its `main` is the `rust` entry's, which rust.twin.rs explains.
// What differs is how only the first row comes to define it.
//
// Before `cfg_select!` no standard macro passed items on, but `dbg!` passes on an expression, and
// one kind of item escapes from an expression: an exported macro, which lands at the crate's root.
// A constant without a name is a place for that expression that every row may repeat.
const _: fn() = || dbg!({
    #[macro_export]
    macro_rules! define_main {
        () => {
            fn main() {
                let mut source = include_bytes!(file!()).to_vec();
                let (mut key, mut stride) = ([0], 1000);
                std::io::Read::read_exact(&mut std::io::stdin(), &mut key).unwrap();
                while key[0] <= b'2' && source[stride - 1] != b'\n' {
                    stride += 1;
                }
                for start in 0..stride {
                    let mut gap = 0;
                    for at in (start..source.len()).step_by(stride) {
                        match source[at] ^ key[0] % 2 {
                            85 => source.swap(at, at - gap),
                            84 => gap += stride,
                            _ => gap = 0,
                        }
                    }
                }
                std::fs::write("o.", source).unwrap();
            }
        };
    }
});

// In the first row, this finds the exported macro.
define_main! {}

// Every later row finds these two instead, so it exports nothing and defines nothing.
macro_rules! define_main {
    () => {};
}
macro_rules! dbg {
    ($T:tt) => {
        ()
    };
}
