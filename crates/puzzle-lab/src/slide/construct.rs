//! Row-by-row construction (reduction), as a person solves the puzzle: one outer line at a time.
//!
//! All tiles of a line but the last are dragged home, with the blank going round them. The last is
//! dragged near, and placed by a breadth-first search of the six cells at the line's end:
//!
//! ```text
//!     1 2 3 [4 .]        1 2 3 [4 5]
//!     . . . [. 5]   →    . . . [. .]
//!     . . . [_ .]        . . . [. .]
//! ```
//!
//! The line is taken off the longer side, away from the blank's home, so the rest is a smaller
//! puzzle with the same goal. The blank's paths are found by A*, which on an open grid looks at few
//! more cells than it passes. So the time is proportional to the length of the answer.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use itertools::Itertools;
use puzzle_core::direction::Direction;

use super::puzzle::Puzzle;
use puzzle_core::size::Size;

/// An answer to a solvable puzzle.
pub fn solve(puzzle: &Puzzle) -> Vec<Direction> {
    let (mut moves, last) = reduce(puzzle);
    // The twelve boards of a 2×2 puzzle form one ring.
    let go_round = |(mut direction, _): (Direction, usize)| {
        let (mut board, mut moves) = (last.clone(), Vec::new());
        while !board.is_solved() && moves.len() < 12 {
            board.slide(direction);
            moves.push(direction);
            let mut neighbours = board
                .size
                .neighbours(board.blank)
                .map(|neighbour| neighbour.0);
            direction = neighbours
                .find(|&next| next != direction.opposite())
                .unwrap_or(direction);
        }
        moves
    };
    let rounds = last.size.neighbours(last.blank).map(go_round);
    append(
        &mut moves,
        rounds.min_by_key(Vec::len).into_iter().flatten(),
    );
    moves
}

/// Adds moves, and drops those that the next one undoes.
pub fn append(moves: &mut Vec<Direction>, more: impl IntoIterator<Item = Direction>) {
    for direction in more {
        if moves.pop_if(|last| *last == direction.opposite()).is_none() {
            moves.push(direction);
        }
    }
}

/// Moves that bring the tiles on some `cells` within two steps of the first cell, whatever becomes
/// of other tiles. A later tile may push an earlier one a little farther off.
pub fn gather(puzzle: &Puzzle, cells: &[usize]) -> Vec<Direction> {
    let (mut builder, size) = (Builder::new(puzzle), puzzle.size);
    let near = (0..size.cells()).filter(|&cell| size.distance(cell, cells[0]) <= 2);
    let targets = [cells[0]].into_iter().chain(near).collect_vec();
    for &cell in cells {
        builder.drag(puzzle.home(cell), &targets);
    }
    builder.moves
}

/// Solves lines until the rest is 2×2. Returns the moves, and that rest.
fn reduce(puzzle: &Puzzle) -> (Vec<Direction>, Puzzle) {
    let Size { width, height } = puzzle.size;
    let (mut builder, home) = (
        Builder::new(puzzle),
        puzzle.size.coordinates(puzzle.blank_home()),
    );
    let (mut columns, mut rows) = (0..width, 0..height);
    loop {
        let size = Size {
            width: columns.len(),
            height: rows.len(),
        };
        if size.cells() == 4 {
            return (builder.moves, builder.board.crop(columns, rows));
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
    /// For each cell, the last search that reached it, and by which move.
    reached: Vec<(u32, Direction)>,
    searches: u32,
}

impl Builder {
    fn new(puzzle: &Puzzle) -> Builder {
        Builder {
            board: puzzle.clone(),
            cells: puzzle.inverse().homes,
            locked: vec![false; puzzle.size.cells()],
            moves: Vec::new(),
            reached: vec![(0, Direction::Up); puzzle.size.cells()],
            searches: 0,
        }
    }

    fn cell(&self, tile: usize) -> usize {
        self.cells[tile].into()
    }

    fn slide(&mut self, direction: Direction) {
        let vacant = self.board.blank;
        self.board.slide(direction);
        self.cells[self.board.home(vacant)] = vacant as u16;
        append(&mut self.moves, [direction]);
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
            self.move_blank(&[&open[..], &[tile]].concat(), self.cell(tile));
            self.place_last_two([before[0], tile], &[before, last].concat());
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
            let onward = size.neighbours(cell).map(|neighbour| neighbour.1);
            let onward = onward.filter(|&next| !self.locked[next] && is_nearer(next));
            self.move_blank(&onward.collect_vec(), cell);
            let push = size
                .neighbours(self.board.blank)
                .find(|neighbour| neighbour.1 == cell);
            self.slide(push.expect("the blank is beside the tile").0);
        }
    }

    /// Takes the blank by a shortest path to one of `targets`, round the cell `obstacle`.
    fn move_blank(&mut self, targets: &[usize], obstacle: usize) {
        let (size, start) = (self.board.size, self.board.blank);
        let heuristic = |cell| {
            targets
                .iter()
                .map(|&target| size.distance(cell, target))
                .min()
        };
        self.searches += 1;
        let mut queue = VecDeque::from([(Direction::Up, start)]);
        let mut cell = loop {
            let (direction, cell) = queue.pop_front().expect("the open cells are connected");
            if self.locked[cell] || cell == obstacle || self.reached[cell].0 == self.searches {
                continue;
            }
            self.reached[cell] = (self.searches, direction);
            let here = heuristic(cell);
            if here == Some(0) {
                break cell;
            }
            for neighbour in size.neighbours(cell) {
                match heuristic(neighbour.1) < here {
                    true => queue.push_front(neighbour),
                    false => queue.push_back(neighbour),
                }
            }
        };
        let mut directions = Vec::new();
        while cell != start {
            directions.push(self.reached[cell].1);
            let back = size.neighbour(cell, self.reached[cell].1.opposite());
            cell = back.expect("the way came from there");
        }
        directions
            .into_iter()
            .rev()
            .for_each(|direction| self.slide(direction));
    }

    /// Takes two tiles home at once, by a breadth-first search inside `window`.
    fn place_last_two(&mut self, tiles: [usize; 2], window: &[usize]) {
        let start = (tiles.map(|tile| self.cell(tile)), self.board.blank);
        let (mut queue, mut directions) = (
            VecDeque::from([start]),
            HashMap::from([(start, Vec::new())]),
        );
        while let Some(state @ (cells, blank)) = queue.pop_front() {
            let so_far = directions[&state].clone();
            if cells == tiles {
                return so_far
                    .into_iter()
                    .for_each(|direction| self.slide(direction));
            }
            for (direction, next) in self
                .board
                .size
                .neighbours(blank)
                .filter(|neighbour| window.contains(&neighbour.1))
            {
                let moved = (
                    cells.map(|cell| if cell == next { blank } else { cell }),
                    next,
                );
                directions.entry(moved).or_insert_with(|| {
                    queue.push_back(moved);
                    [&so_far[..], &[direction]].concat()
                });
            }
        }
        unreachable!("in six cells, two tiles can be brought anywhere");
    }
}
