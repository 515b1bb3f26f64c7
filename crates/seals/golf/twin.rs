//! The readable twin of `seals.rs`: the same steps in the same order, and the same answers.
//! Each piece of the golfed program is quoted, after `=`, above the code that does its job.
//!
//! A position is the whole input as one string of bytes. A table holds every position reached, with
//! moves that reach it. Each round adds all that one more move leads to, in one direction, and the
//! directions take turns. So a position `n` moves away is in the table after at most `4n` rounds,
//! and a map that has an answer gets one, given time and memory. It need not be a shortest one.

use std::collections::BTreeMap;
use std::io;

const ICE: u8 = b'#';
const TRANSMITTER: u8 = b'*';
const DADDY: u8 = b'D';

fn main() -> io::Result<()> {
    // = use std::*;fn main(){for g in fs::read("/dev/fd/0"){
    // Looping over a `Result` is the shortest way to unwrap it.
    // The header stays in front, unread: it holds no letter, and the sea keeps the seals off it.
    let start = io::read_to_string(io::stdin())?.into_bytes();

    // = print!("{p}");return}
    print!("{}", solve(&start));
    Ok(())
}

fn solve(start: &[u8]) -> String {
    // = let mut q=collections::BTreeMap::from([(g.clone(),"".into())]);
    // A `HashMap` is one byte shorter, but would give another answer on every run.
    let mut reached = BTreeMap::from([(start.to_vec(), String::new())]);

    // = for k@mut d@mut e in 0..{for(m,p)in q.clone(){
    // Going over old positions again costs time, and saves the bytes of a queue. The pattern
    // declares `step` and `last_newline` too, whose first values do not matter.
    for round in 0.. {
        let direction = ['R', 'L', 'D', 'U'][round % 4];
        let (mut step, mut last_newline) = (0, 0);
        for (position, moves) in reached.clone() {
            // = for(mut j,&c)in(0..).zip(&m){
            for (cell, &symbol) in position.iter().enumerate() {
                // = if c<11{d=[1,!0,j-e,e-j][k%4];e=j}
                // A step down is the distance between two newlines. The header and the sea's first
                // row come before any seal, so the step is right by the time that it is needed.
                // The golfed steps are unsigned and wrap round, which is why it needs `-O`.
                if symbol == b'\n' {
                    let row = cell as isize - last_newline;
                    step = [1, -1, row, -row][round % 4];
                    last_newline = cell as isize;
                }
                // = if c==g[j]+26{
                // No other two symbols are 26 apart. The transmitter is looked up in the first
                // map, since a seal that rests on it rubs it out of the later ones.
                if symbol == DADDY && start[cell] == TRANSMITTER {
                    return moves;
                }
                // = if c>64{...q.insert(n,format!("{p}{},{}\n",c as char,b"RLDU"[k%4]as char));}
                if is_seal(symbol) {
                    let longer = format!("{moves}{},{direction}\n", char::from(symbol));
                    reached.insert(slide(&position, cell, step), longer);
                }
            }
        }
    }
    unreachable!("the rounds have no end")
}

/// The position after the seal on the cell `from` has moved.
fn slide(position: &[u8], from: usize, step: isize) -> Vec<u8> {
    // = let mut n=m.clone();n[j]=35;
    let mut next = position.to_vec();
    next[from] = ICE;

    // = while n[j]<43{j+=d}
    // In ASCII, ice and the transmitter come before the sea, and the sea before every seal.
    let mut obstacle = from;
    while matches!(next[obstacle], ICE | TRANSMITTER) {
        obstacle = obstacle.wrapping_add_signed(step);
    }

    // = if n[j]>46{n[j-d]=c}
    // A seal that meets the sea is not put back. One that is blocked at once returns to its cell.
    if is_seal(next[obstacle]) {
        next[obstacle.wrapping_add_signed(-step)] = position[from];
    }
    next
}

fn is_seal(symbol: u8) -> bool {
    symbol.is_ascii_alphabetic()
}
