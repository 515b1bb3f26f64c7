// The `rust-golf` entry, readable. It is built like the `rust` entry, which rust.twin.rs explains,
// but gives up speed for size. Its shove is shorter, and its block ends without a comment: the
// macro that swallows the copies below swallows those to the right as well.
//
// Above each step, after "=", is its golfed form.
cfg_select! {
    _ => {
        fn main() {
            let block_width = 1000;

            // = *include_bytes!(file!())
            // An array, on the stack: eight characters shorter than a vector.
            let mut text = *include_bytes!(file!());
            let mut key = [0];
            std::io::stdin().read_exact(&mut key).unwrap();

            // = while 7<b[i-1]>>d[0]{i+=1}let k=i;
            // With -O, a shift by the key wraps round to a shift by 1 to 4 (without, it panics).
            // Shifted by 1 or 2, only a newline falls to 7 or less. Shifted by 3 or 4, so does the
            // ";" that ends the first block.
            let mut at = block_width;
            while key[0] <= b'2' && text[at - 1] != b'\n' {
                at += 1;
            }
            let stride = at;

            // = 6|d[0]==b[i-k]%b[i]
            // A tile's marker is "m", code 109, and an empty cell's "7", code 55. `6|d[0]` is 55
            // for up and left, and 54 for down and right; 55 % 109 is 55, and 109 % 55 is 54.
            // No other two bytes a stride apart leave those remainders. They are equal, except
            // across a line's end in a sideways shove, where they are neighbours in the block.
            // (That is why the array is not called s: "=" before "s" would leave 54.)
            let (tile, empty) = (109, 55);
            let out_of_order = if key[0] % 2 == 1 { (empty, tile) } else { (tile, empty) };

            // = while i<b.len(){if ...{b.swap(i,i-k);i=k}i+=1}
            // Swap the first two neighbouring cells that are out of order, and start again.
            while at < text.len() {
                if (text[at - stride], text[at]) == out_of_order {
                    text.swap(at, at - stride);
                    at = stride;
                }
                at += 1;
            }

            // The marker is the name of the file. The first block's is the one that counts.
            std::fs::write("m.", text).unwrap();
        }
    }
}

macro_rules! cfg_select {
    (_ => $items:tt) => {};
}

// A glob import may be repeated, so it can stand last and supply that ";".
use std::io::*;
