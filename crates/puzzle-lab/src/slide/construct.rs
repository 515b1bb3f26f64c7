//! An answer without search, as a person would find it: one outer line at a time.
//!
//! All tiles of a line but the last are dragged home, with the blank going round them. The last is
//! dragged near, and turned in by a search of the six cells at the line's end:
//!
//! ```text
//!     1 2 3 [4 .]        1 2 3 [4 5]
//!     . . . [. 5]   →    . . . [. .]
//!     . . . [_ .]        . . . [. .]
//! ```
//!
//! The line is taken off the longer side, away from the blank's home, so the rest is a smaller
//! puzzle with the same goal. The blank's ways are found by A*, which on an open grid looks at few
//! more cells than it passes. So the time is in proportion to the answer.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use itertools::{Itertools, iproduct};
use puzzle_core::direction::Direction;

use super::puzzle::Puzzle;
use super::size::Size;

/// An answer to a solvable puzzle.
pub fn solve(puzzle: &Puzzle) -> Vec<Direction> {
    let (mut moves, last) = reduce(puzzle, |size| size.cells() == 4);
    // The twelve boards of a 2×2 puzzle form one ring.
    let go_round = |(mut way, _): (Direction, usize)| {
        let (mut board, mut moves) = (last.clone(), Vec::new());
        while !board.is_solved() && moves.len() < 12 {
            board.slide(way);
            moves.push(way);
            let mut exits = board.size.exits(board.blank).map(|exit| exit.0);
            way = exits.find(|&next| next != way.opposite()).unwrap_or(way);
        }
        moves
    };
    let rounds = last.size.exits(last.blank).map(go_round);
    append(
        &mut moves,
        rounds.min_by_key(Vec::len).into_iter().flatten(),
    );
    moves
}

/// Adds moves, and drops those that the next takes back.
pub fn append(moves: &mut Vec<Direction>, more: impl IntoIterator<Item = Direction>) {
    for way in more {
        if moves.pop_if(|last| *last == way.opposite()).is_none() {
            moves.push(way);
        }
    }
}

/// Solves lines until the rest `is_small`, as 2×2 must be. Returns the moves, and that rest.
pub fn reduce(puzzle: &Puzzle, is_small: impl Fn(Size) -> bool) -> (Vec<Direction>, Puzzle) {
    let Size { width, height } = puzzle.size;
    let (mut builder, home) = (Builder::new(puzzle), puzzle.size.place(puzzle.blank_home()));
    let (mut columns, mut rows) = (0..width, 0..height);
    loop {
        let size = Size {
            width: columns.len(),
            height: rows.len(),
        };
        if is_small(size) {
            let cells = iproduct!(rows.clone(), columns.clone()).map(|(y, x)| y * width + x);
            let inner = |cell: usize| {
                (cell / width - rows.start) * size.width + cell % width - columns.start
            };
            let homes = cells
                .map(|cell| inner(builder.board.home(cell)) as u16)
                .collect();
            let blank = inner(builder.board.blank);
            return (builder.moves, Puzzle { size, homes, blank });
        } else if size.height >= size.width {
            let lines = peel(&mut rows, home.1);
            builder.finish_line(
                &columns
                    .clone()
                    .map(|x| lines.map(|y| y * width + x))
                    .collect_vec(),
            );
        } else {
            let lines = peel(&mut columns, home.0);
            builder.finish_line(
                &rows
                    .clone()
                    .map(|y| lines.map(|x| y * width + x))
                    .collect_vec(),
            );
        }
    }
}

/// Takes the line farthest from `home` off three or more. Returns it and the next two inwards.
fn peel(lines: &mut Range<usize>, home: usize) -> [usize; 3] {
    if home - lines.start >= lines.end - 1 - home {
        lines.start += 1;
        [lines.start - 1, lines.start, lines.start + 1]
    } else {
        lines.end -= 1;
        [lines.end, lines.end - 1, lines.end - 2]
    }
}

struct Builder {
    board: Puzzle,
    /// Each tile's cell, by its home.
    cells: Vec<u16>,
    /// The cells that the blank must keep off.
    locked: Vec<bool>,
    moves: Vec<Direction>,
    /// For each cell, the last walk that reached it, and by which move.
    reached: Vec<(u32, Direction)>,
    walks: u32,
}

impl Builder {
    fn new(puzzle: &Puzzle) -> Builder {
        Builder {
            board: puzzle.clone(),
            cells: puzzle.inverse().homes,
            locked: vec![false; puzzle.size.cells()],
            moves: Vec::new(),
            reached: vec![(0, Direction::Up); puzzle.size.cells()],
            walks: 0,
        }
    }

    fn cell(&self, tile: usize) -> usize {
        self.cells[tile].into()
    }

    fn slide(&mut self, way: Direction) {
        let vacant = self.board.blank;
        self.board.slide(way);
        self.cells[self.board.home(vacant)] = vacant as u16;
        append(&mut self.moves, [way]);
    }

    /// Solves and locks a line. Each of its cells comes with the next two inwards.
    fn finish_line(&mut self, line: &[[usize; 3]]) {
        let [before, last] = [line[line.len() - 2], line[line.len() - 1]];
        for &[home, ..] in &line[..line.len() - 1] {
            self.drag(home, &[home]);
            self.locked[home] = true;
        }
        let tile = last[0];
        if self.cell(tile) != tile {
            let open = [last[1], last[2], before[1], before[2]];
            self.drag(tile, &open);
            self.walk(&[&open[..], &[tile]].concat(), self.cell(tile));
            self.turn_in([before[0], tile], &[before, last].concat());
        }
        self.locked[tile] = true;
    }

    /// Takes a tile to one of `targets`, straight towards the first.
    fn drag(&mut self, tile: usize, targets: &[usize]) {
        let size = self.board.size;
        while !targets.contains(&self.cell(tile)) {
            let cell = self.cell(tile);
            let is_nearer =
                |next| size.distance(next, targets[0]) < size.distance(cell, targets[0]);
            let onward = size.exits(cell).map(|exit| exit.1);
            let onward = onward.filter(|&next| !self.locked[next] && is_nearer(next));
            self.walk(&onward.collect_vec(), cell);
            let push = size.exits(self.board.blank).find(|exit| exit.1 == cell);
            self.slide(push.expect("the blank is beside the tile").0);
        }
    }

    /// Takes the blank by a shortest way to one of `targets`, round the cell `spared`.
    fn walk(&mut self, targets: &[usize], spared: usize) {
        let (size, start) = (self.board.size, self.board.blank);
        let left = |cell| {
            targets
                .iter()
                .map(|&target| size.distance(cell, target))
                .min()
        };
        self.walks += 1;
        let mut queue = VecDeque::from([(Direction::Up, start)]);
        let mut cell = loop {
            let (way, cell) = queue.pop_front().expect("the open cells are connected");
            if self.locked[cell] || cell == spared || self.reached[cell].0 == self.walks {
                continue;
            }
            self.reached[cell] = (self.walks, way);
            let here = left(cell);
            if here == Some(0) {
                break cell;
            }
            for exit in size.exits(cell) {
                match left(exit.1) < here {
                    true => queue.push_front(exit),
                    false => queue.push_back(exit),
                }
            }
        };
        let mut ways = Vec::new();
        while cell != start {
            ways.push(self.reached[cell].1);
            let back = size.neighbour(cell, self.reached[cell].1.opposite());
            cell = back.expect("the way came from there");
        }
        ways.into_iter().rev().for_each(|way| self.slide(way));
    }

    /// Takes two tiles home at once, by a breadth-first search inside `window`.
    fn turn_in(&mut self, tiles: [usize; 2], window: &[usize]) {
        let start = (tiles.map(|tile| self.cell(tile)), self.board.blank);
        let (mut queue, mut ways) = (
            VecDeque::from([start]),
            HashMap::from([(start, Vec::new())]),
        );
        while let Some(state @ (cells, blank)) = queue.pop_front() {
            let so_far = ways[&state].clone();
            if cells == tiles {
                return so_far.into_iter().for_each(|way| self.slide(way));
            }
            for (way, next) in self
                .board
                .size
                .exits(blank)
                .filter(|exit| window.contains(&exit.1))
            {
                let moved = (
                    cells.map(|cell| if cell == next { blank } else { cell }),
                    next,
                );
                ways.entry(moved).or_insert_with(|| {
                    queue.push_back(moved);
                    [&so_far[..], &[way]].concat()
                });
            }
        }
        unreachable!("in six cells, two tiles can be brought anywhere");
    }
}
