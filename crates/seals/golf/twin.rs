//! The readable twin of `seals.rs`: the same steps in the same order, and the same answers.
//! Each piece of the golfed program is quoted, after `=`, above the code that does its job.
//!
//! A position is the whole map as one string of bytes. A table holds every position reached, with
//! the moves that reach it, and each round adds all that one more move leads to. After `k` rounds
//! it holds exactly the positions within `k` moves, each with at most `k` moves, so the first
//! answer found is a shortest one. Positions are finite in number and none is ever left out, so a
//! map that has an answer gets it, given time and memory.

use std::collections::BTreeMap;
use std::io;

const ICE: u8 = b'#';
const TRANSMITTER: u8 = b'*';
const DADDY: u8 = b'D';

fn main() -> io::Result<()> {
    // = let r=Vec::from_iter(std::io::stdin().lines().flatten());let w=r[1].len();
    let lines = io::stdin().lines().collect::<io::Result<Vec<_>>>()?;
    let width = lines[1].len();

    // = let g=Vec::from(r.concat());
    // The header stays in front, unread: it holds no letter, and the sea keeps the seals off it.
    let start = lines.concat().into_bytes();

    print!("{}", solve(&start, width as isize));
    Ok(())
}

fn solve(start: &[u8], width: isize) -> String {
    // = let mut q=std::collections::BTreeMap::from([(g.clone(),"".into())]);
    // A `HashMap` is one byte shorter, but would give another answer on every run.
    let mut reached = BTreeMap::from([(start.to_vec(), String::new())]);

    // = loop{for(m,p)in q.clone(){
    // Going over old positions again costs time, and saves the bytes of a queue.
    loop {
        for (position, moves) in reached.clone() {
            // = for(d,k)in[(1,'R'),(!0,'L'),(w,'D'),(0-w,'U')]{for(mut j,&c)in(0..).zip(&m){
            // The golfed steps are unsigned and wrap round, which is why it needs `-O`.
            for (step, direction) in [(1, 'R'), (-1, 'L'), (width, 'D'), (-width, 'U')] {
                for (cell, &symbol) in position.iter().enumerate() {
                    // = if c==g[j]+26{return print!("{p}")}
                    // No other two symbols are 26 apart. The transmitter is looked up in the first
                    // map, since a seal that rests on it rubs it out of the later ones.
                    if symbol == DADDY && start[cell] == TRANSMITTER {
                        return moves;
                    }
                    // = if c>64{...q.insert(n,format!("{p}{},{k}\n",c as char));}
                    if is_seal(symbol) {
                        let longer = format!("{moves}{},{direction}\n", char::from(symbol));
                        reached.insert(slide(&position, cell, step), longer);
                    }
                }
            }
        }
    }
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
