// The `rust-short` entry, readable. It is built like the `rust` entry, which rust.twin.rs explains,
// and is as linear. It is shorter because it reads its source when it runs, finds its own width, and
// shoves with two indices that one pattern declares.
//
// Above each step, after "=", is its golfed form.
cfg_select! {
    _ => {
        fn main() {
            use std::io::Read;

            // = stdin().read(d)
            let mut key = [0];
            std::io::stdin().read_exact(&mut key).unwrap();

            // = for mut s in read(file!())
            // Looping over a `Result` is the shortest way to unwrap it.
            let mut text = std::fs::read(file!()).unwrap();

            // = while!d[0]>s[k-1]*!3{k+=1}
            // The distance between neighbouring cells: a line for 1 and 2, a block for 3 and 4.
            // The keys' complements are 206, 205, 204 and 203. With -O the product wraps round
            // (without, it panics): to 216 for a newline, to 204 for the "M" that ends the golfed
            // block, and to less than 203 for every other byte in it.
            let block_width = 1000;
            let line_length = 1 + text.iter().position(|&byte| byte == b'\n').unwrap();
            let stride = if key[0] <= b'2' { line_length } else { block_width };

            // = s[j]%s[i]<<d[0]%2
            // A tile's marker is "N", code 78, and an empty cell's "u", code 117. 78 % 117 is 78,
            // and 117 % 78 is half of that, so the shift by the key's last bit gives 78 for the
            // pair that is out of order. Equal bytes give 0. Other pairs meet only across a line's
            // end in a sideways shove, where they are neighbours in the block. None gives 78, and
            // the few that give 0 only let `ahead` pass bytes that are no markers.
            let (tile, empty) = (78, 117);
            let out_of_order = if key[0] % 2 == 1 { (empty, tile) } else { (tile, empty) };

            // = for mut i@mut j in 0..k{while i<s.len(){match ...{0=>i+=k,78=>s.swap(i,j),_=>j+=k}}}
            // Walk every path of that stride. The bytes from `behind` to just before `ahead` are
            // all the same, so one swap takes a marker past the whole run. The newline puts a path
            // out of step with the next row's markers, which parts the rows of a sideways shove.
            // An index only moves forward, and one moves after every swap, so the time is linear.
            for start in 0..stride {
                let (mut behind, mut ahead) = (start, start);
                while ahead < text.len() {
                    if text[behind] == text[ahead] {
                        ahead += stride;
                    } else if (text[behind], text[ahead]) == out_of_order {
                        text.swap(behind, ahead);
                    } else {
                        behind += stride;
                    }
                }
            }

            // = write("o.",s)
            std::fs::write("o.", text).unwrap();
        }
    }
}

macro_rules! cfg_select {
    (_ => $N:tt) => {};
}
