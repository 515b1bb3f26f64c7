// The `rust` entry, readable. The tests make a block of this file by dropping its comments, joining
// its lines, and padding the result to `block_width` with a line comment. That comment is what
// hides the copies to the right: of each row, the compiler sees only the first block.
//
// The copies below would each define `main` again. So `main` goes through `cfg_select!`, a standard
// macro that passes items on, and the block ends by defining its own macro of that name, which
// swallows them. Only the first row meets the standard one. `cfg_select!`, stable since 1.95, is the
// first standard macro that can do this.
//
// Compiling is quadratic in the rows, because rustc compares each macro call with every earlier
// definition. Defining the swallowing macro only in the first row's expansion would be linear, but
// is error E0659: a macro that comes from an expansion may not shadow one from the prelude.
//
// Above each step, after "=", is its golfed form.
cfg_select! {
    _ => {
        fn main() {
            use std::io::Read;
            let block_width = 1000;

            // = include_bytes!(file!()).to_vec()
            // The compiler builds the source in, so the executable needs no file beside it.
            let mut source = include_bytes!(file!()).to_vec();

            // = stdin().read(d)
            // One byte: there is no waiting for the end of the input.
            let mut key = [0];
            std::io::stdin().read_exact(&mut key).unwrap();

            // = while d[0]<<4<=s[k-1]{k+=1}
            // The distance between neighbouring cells: a block for 3 and 4, a line for 1 and 2.
            // The shift makes 16, 32, 48 and 64 of the four keys. Only a newline is below the
            // first two, and the "/" that ends the first block is already below the others.
            let mut stride = block_width;
            while key[0] <= b'2' && source[stride - 1] != b'\n' {
                stride += 1;
            }

            // = s[i]^d[0]%2
            // The blocks differ in one letter, the marker: code 84 in a tile, 85 in an empty cell.
            // They are written as numbers because neither letter may occur anywhere else.
            // Shoving tiles down or right is shoving empty cells up or left.
            let (mover, other) = if key[0] % 2 == 1 { (84, 85) } else { (85, 84) };

            // = for mut i in 0..k{let mut g=0;while i<s.len(){match ...}i+=k}}
            // Walk every path of that stride, which visits each byte once. `gap` is how far back
            // the run of the other marker reaches, and a mover swaps with the start of that run.
            // Any other byte closes the gap. That parts the rows of a sideways shove, since the
            // newline puts a path out of step with the next row's markers.
            for start in 0..stride {
                let mut gap = 0;
                for at in (start..source.len()).step_by(stride) {
                    if source[at] == mover {
                        source.swap(at, at - gap);
                    } else if source[at] == other {
                        gap += stride;
                    } else {
                        gap = 0;
                    }
                }
            }

            // = fs::write("o.",s)
            // The dot keeps the name apart from every executable's, so that a source called o.rs
            // works, and so that `rustc -O o.` compiles the next generation as it stands.
            std::fs::write("o.", source).unwrap();
        }
    }
}

// The marker costs nothing: it is the name of this parameter.
macro_rules! cfg_select {
    (_ => $T:tt) => {};
}
