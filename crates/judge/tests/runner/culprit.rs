//! A program that copies its input, after doing what its arguments say. The tests compile it.

use std::hint::black_box;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io, thread};

unsafe extern "C" {
    /// CPU time, in microseconds.
    fn clock() -> i64;
}

fn main() {
    let words: Vec<String> = env::args().skip(1).collect();
    let mut held = Vec::new();
    for step in words.chunks(2) {
        let number = || step[1].parse::<usize>().unwrap();
        match step[0].as_str() {
            "burn-ms" => burn(number()),
            "burn-ms-in-thread" => thread::scope(|scope| drop(scope.spawn(|| burn(number())))),
            "touch-mb" => held.extend((0..number()).map(|_| black_box(vec![1u8; 1 << 20]))),
            "reserve-mb" => held.push(black_box(vec![0u8; number() << 20])),
            "recurse-mb" => recurse(number() * 16),
            "sleep-s" => thread::sleep(Duration::from_secs(number() as u64)),
            "escape" => {
                let child = Command::new("sleep")
                    .arg("600")
                    .process_group(0)
                    .spawn()
                    .unwrap();
                fs::write(&step[1], format!("{}\n", child.id())).unwrap();
            }
            other => panic!("no such step: {other}"),
        }
    }
    io::copy(&mut io::stdin(), &mut io::stdout()).unwrap();
}

fn burn(milliseconds: usize) {
    // SAFETY: takes no arguments.
    while unsafe { clock() } < milliseconds as i64 * 1000 {}
}

fn recurse(depth: usize) {
    let mut frame = [1u8; 1 << 16];
    if depth > 0 {
        recurse(depth - 1);
    }
    black_box(&mut frame);
}
