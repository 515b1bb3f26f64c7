//! A program that copies its input, after doing what its arguments say. The tests compile it.

use std::hint::black_box;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io, thread};

unsafe extern "C" {
    /// CPU time, in microseconds.
    fn clock() -> i64;
    fn fork() -> i32;
    fn wait(status: *mut i32) -> i32;
    fn signal(number: i32, handler: usize) -> usize;
    fn syscall(number: i64, ...) -> i64;
}

fn main() {
    perform(env::args().skip(1).collect());
}

fn perform(words: Vec<String>) {
    let mut held = Vec::new();
    for (index, step) in words.chunks(2).enumerate() {
        let number = || step[1].parse::<usize>().unwrap();
        match step[0].as_str() {
            "burn-ms" => burn(number()),
            "burn-ms-in-thread" => thread::scope(|scope| drop(scope.spawn(|| burn(number())))),
            "touch-mb" => held.extend((0..number()).map(|_| black_box(vec![1u8; 1 << 20]))),
            "reserve-mb" => held.push(black_box(vec![0u8; number() << 20])),
            "recurse-mb" => recurse(number() * 16),
            "sleep-s" => thread::sleep(Duration::from_secs(number() as u64)),
            "unwaited-children-ms" => (0..60_000 / number()).for_each(|_| unwaited_child(number())),
            "leave-the-rest-to" => {
                let rest = words[2 * index + 2..].to_vec();
                thread::spawn(|| perform(rest));
                let exit_this_thread = if cfg!(target_arch = "x86_64") { 60 } else { 93 };
                // SAFETY: nothing refers to this thread's stack.
                unsafe { syscall(exit_this_thread, 0) };
            }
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

fn unwaited_child(milliseconds: usize) {
    const SIGCHLD: i32 = if cfg!(target_os = "linux") { 17 } else { 20 };
    const SIG_IGN: usize = 1;
    // SAFETY: there is no other thread, and `wait` takes a null pointer.
    unsafe {
        signal(SIGCHLD, SIG_IGN);
        if fork() == 0 {
            burn(milliseconds);
            std::process::exit(0);
        }
        wait(std::ptr::null_mut());
    }
}

fn recurse(depth: usize) {
    let mut frame = [1u8; 1 << 16];
    if depth > 0 {
        recurse(depth - 1);
    }
    black_box(&mut frame);
}
