//! A large board in coordinates, so that a move needs no division and no bounds check.

use std::ops::{Index, IndexMut};

use puzzle_core::direction::Direction;
use puzzle_core::size::Size;

use crate::slide::puzzle::Puzzle;

/// A power of two that is longer than any side.
const STRIDE: usize = 128;

/// A cell, by its column and row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub fn of(size: Size, cell: usize) -> Point {
        let (x, y) = size.coordinates(cell);
        let (x, y) = (x as i32, y as i32);
        Point { x, y }
    }

    /// The neighbouring point, which may be off the board.
    #[inline(always)]
    pub fn towards(self, direction: Direction) -> Point {
        static OFFSETS: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];
        let (dx, dy) = OFFSETS[direction.index()];
        let (x, y) = (self.x + dx, self.y + dy);
        Point { x, y }
    }

    /// The Manhattan distance.
    #[inline(always)]
    pub fn distance(self, other: Point) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.y as usize * STRIDE + self.x as usize) % (STRIDE * STRIDE)
    }
}

/// A value for each cell.
#[derive(Clone)]
pub struct Grid<T>(Box<[T; STRIDE * STRIDE]>);

impl<T: Copy + Default> Grid<T> {
    pub fn new() -> Grid<T> {
        Grid(Box::new([T::default(); STRIDE * STRIDE]))
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: Point) -> &T {
        &self.0[cell.index()]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: Point) -> &mut T {
        &mut self.0[cell.index()]
    }
}

/// A move as its tile sees it. The blank goes the other way.
#[derive(Clone, Copy)]
pub struct Step {
    pub from: Point,
    pub to: Point,
    pub home: Point,
}

pub struct Board {
    pub size: Size,
    /// The home of the tile on each cell. The entry for the blank's cell has no meaning.
    pub homes: Grid<Point>,
    pub blank: Point,
}

impl Board {
    pub fn new(puzzle: &Puzzle) -> Board {
        let (size, mut homes) = (puzzle.size, Grid::new());
        for cell in 0..size.cells() {
            homes[Point::of(size, cell)] = Point::of(size, puzzle.home(cell));
        }
        let blank = Point::of(size, puzzle.blank);
        Board { size, homes, blank }
    }

    #[inline(always)]
    pub fn contains(&self, Point { x, y }: Point) -> bool {
        (x as usize) < self.size.width && (y as usize) < self.size.height
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> + use<> {
        let Size { width, height } = self.size;
        (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| Point { x, y }))
    }

    /// Each tile's cell, and its distance from home.
    pub fn distances(&self) -> impl Iterator<Item = (Point, i32)> {
        let cells = self.cells().filter(|&cell| cell != self.blank);
        cells.map(|cell| (cell, cell.distance(self.homes[cell])))
    }

    /// What a move of the blank, which must stay on the board, does to a tile.
    #[inline(always)]
    pub fn step(&self, direction: Direction) -> Step {
        let (from, to) = (self.blank.towards(direction), self.blank);
        let home = self.homes[from];
        Step { from, to, home }
    }

    #[inline(always)]
    pub fn apply(&mut self, step: Step) {
        self.homes[step.to] = step.home;
        self.blank = step.from;
    }
}
