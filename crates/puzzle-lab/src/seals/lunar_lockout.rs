//! Breadth-first search under the rules of Lunar Lockout, in which no seal may leave the ice.
//!
//! A slide is legal only if another seal stops it. That keeps the seals inside their first bounding
//! box, so a card has few positions, and visiting them all proves it unsolvable. The small seals are
//! interchangeable, so a position lists Daddy's cell and then the others in sorted order. The
//! transposition table compares whole positions, so a hash collision cannot lose an answer.

use std::iter::successors;

use itertools::{Itertools, iproduct};
use puzzle_core::bits::BitGrid;
use puzzle_core::direction::Direction;
use puzzle_core::hash::{hash, slot};
use seals::Map;

/// A column and a row.
type Cell = [u16; 2];

/// A seal's letter, and the direction in which it slides.
pub type Move = (char, Direction);

const POSITIONS_BETWEEN_CALLS: usize = 1 << 10;

pub enum Outcome {
    Shortest(Vec<Move>),
    Unsolvable,
    /// `stop` was true. No answer has fewer moves than this.
    Stopped(usize),
    /// The next position did not fit. No answer has fewer moves than this.
    OutOfMemory(usize),
}

/// Searches within `memory_bytes`. `stop` is asked often, and gets the current lower bound.
pub fn search(map: &Map, memory_bytes: usize, mut stop: impl FnMut(usize) -> bool) -> Outcome {
    let (sea, seals, target) = map.parts();
    let cell = |xy: [usize; 2]| xy.map(|coordinate| coordinate as u16);
    let (letters, start): (Vec<_>, Vec<_>) = seals.iter().map(|it| (it.0, cell(it.1))).unzip();
    if start[0] == cell(target) {
        return Outcome::Shortest(Vec::new());
    }
    let mut visited = Visited::new(start.len(), memory_bytes);
    visited.insert(&canonical(start.clone()), 0);
    let (mut index, mut layer_end, mut lower_bound) = (0, 1, 1);
    while index < visited.len() {
        if index == layer_end {
            (layer_end, lower_bound) = (visited.len(), lower_bound + 1);
        }
        if index % POSITIONS_BETWEEN_CALLS == 0 && stop(lower_bound) {
            return Outcome::Stopped(lower_bound);
        }
        let position = visited.position(index).to_vec();
        for (_, _, child) in children(sea, &position) {
            if visited.len() >= visited.capacity {
                return Outcome::OutOfMemory(lower_bound);
            }
            let is_goal = child[0] == cell(target);
            visited.insert(&canonical(child), index);
            if is_goal {
                let moves = visited.moves_to_last(sea, start);
                return Outcome::Shortest(moves.map(|it| (letters[it.0], it.1)).collect());
            }
        }
        index += 1;
    }
    Outcome::Unsolvable
}

fn canonical(mut position: Vec<Cell>) -> Vec<Cell> {
    position[1..].sort_unstable();
    position
}

/// Each legal move's seal and direction, and the position that it leads to.
fn children(
    sea: &BitGrid,
    position: &[Cell],
) -> impl Iterator<Item = (usize, Direction, Vec<Cell>)> {
    iproduct!(0..position.len(), Direction::ALL).filter_map(move |(seal, direction)| {
        let end = landing(sea, position, position[seal], direction)?;
        let mut child = position.to_vec();
        child[seal] = end;
        Some((seal, direction, child))
    })
}

/// Where a slide ends, or `None` if it would drown the seal or not move it at all.
fn landing(sea: &BitGrid, position: &[Cell], from: Cell, direction: Direction) -> Option<Cell> {
    let axis = usize::from(direction.is_vertical());
    let sign = match direction {
        Direction::Up | Direction::Left => -1,
        Direction::Down | Direction::Right => 1,
    };
    let distance = |coordinate: u16| sign * (coordinate as i16 - from[axis] as i16);
    let in_line = position.iter().filter(|it| it[1 - axis] == from[1 - axis]);
    let ahead = in_line.map(|it| distance(it[axis])).filter(|&it| it > 0);
    let blocker = ahead.min().filter(|&it| it > 1)?;
    let shore = sea.ray(from[0].into(), from[1].into(), direction)?;
    let mut end = from;
    end[axis] = from[axis].wrapping_add_signed(sign * (blocker - 1));
    (blocker < distance(shore as u16)).then_some(end)
}

/// The positions in the order in which they were found, which is also the search's queue.
struct Visited {
    seals: usize,
    /// The maximum number of positions.
    capacity: usize,
    cells: Vec<Cell>,
    parents: Vec<u32>,
    /// A hash table with linear probing. A slot holds 0, or a position's index plus 1.
    slots: Vec<u32>,
}

impl Visited {
    fn new(seals: usize, memory_bytes: usize) -> Visited {
        // A position has its cells, its parent and up to four slots, in words of four bytes.
        let capacity = (memory_bytes / (4 * (seals + 5))).min(u32::MAX as usize);
        Visited {
            seals,
            capacity,
            cells: Vec::new(),
            parents: Vec::new(),
            slots: vec![0; 16],
        }
    }

    fn len(&self) -> usize {
        self.parents.len()
    }

    fn position(&self, index: usize) -> &[Cell] {
        &self.cells[index * self.seals..][..self.seals]
    }

    /// The slot that holds `position`, or else the empty one where it belongs.
    fn find(&self, position: &[Cell]) -> usize {
        let add = |sum, &[x, y]: &Cell| hash(&[sum, u64::from(x) << 16 | u64::from(y)]);
        let mut at = slot(position.iter().fold(0, add), self.slots.len().ilog2());
        while self.slots[at] != 0 && self.position(self.slots[at] as usize - 1) != position {
            at = (at + 1) % self.slots.len();
        }
        at
    }

    /// Adds `position` unless it is known.
    fn insert(&mut self, position: &[Cell], parent: usize) {
        let at = self.find(position);
        if self.slots[at] != 0 {
            return;
        }
        self.cells.extend(position);
        self.parents.push(parent as u32);
        self.slots[at] = self.len() as u32;
        if 2 * self.len() > self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            for index in 0..self.len() {
                let at = self.find(self.position(index));
                self.slots[at] = index as u32 + 1;
            }
        }
    }

    /// The moves to the newest position, found by replaying its ancestors with the seals in the
    /// order of `position`, the start.
    fn moves_to_last(
        &self,
        sea: &BitGrid,
        mut position: Vec<Cell>,
    ) -> impl Iterator<Item = (usize, Direction)> {
        let parent = |&index: &usize| Some(self.parents[index] as usize).filter(|&it| it > 0);
        let path = successors(Some(self.len() - 1), parent).collect_vec();
        path.into_iter().rev().map(move |next| {
            let (seal, direction, child) = children(sea, &position)
                .find(|(_, _, child)| canonical(child.clone()) == self.position(next))
                .expect("a position is a child of its parent");
            position = child;
            (seal, direction)
        })
    }
}
