//! An entry's two blocks: the rules that they obey, and the conversion between grids and programs.

use itertools::{Itertools, iproduct};

use super::grid::Grid;
use crate::text::{count, describe};

/// Two different rectangles of printable ASCII, of one size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Blocks {
    tile: Block,
    empty: Block,
}

impl Blocks {
    /// Validates two blocks, and says which rule they break. A final newline is not part
    /// of a block.
    pub fn new(tile: &str, empty: &str) -> Result<Self, String> {
        Self::pair(
            Block::read(tile, "the tile block")?,
            Block::read(empty, "the empty block")?,
        )
    }

    pub(super) fn pair(tile: Block, empty: Block) -> Result<Self, String> {
        if tile.size() != empty.size() {
            let [tile, empty] =
                [tile, empty].map(|block| format!("{}x{}", block.size().0, block.size().1));
            return Err(format!(
                "the blocks are unequal: the tile block is {tile}, the empty block {empty}"
            ));
        }
        if tile == empty {
            return Err("the two blocks are identical".into());
        }
        Ok(Self { tile, empty })
    }

    /// The width and the height of a block.
    pub(crate) fn size(&self) -> (usize, usize) {
        self.tile.size()
    }

    /// The entry's score.
    pub fn area(&self) -> usize {
        self.size().0 * self.size().1
    }

    /// The program that stands for a grid, with a final newline.
    pub fn lay_out(&self, grid: &Grid) -> String {
        let mut program = String::new();
        for (row, line) in iproduct!(0..grid.height(), 0..self.size().1) {
            for column in 0..grid.width() {
                let block = if grid.is_tile(column, row) {
                    &self.tile
                } else {
                    &self.empty
                };
                program += &block.0[line];
            }
            program.push('\n');
        }
        program
    }

    /// The grid, of the size of `like`, that a program stands for.
    pub(super) fn read_grid(&self, program: &str, like: &Grid) -> Result<Grid, String> {
        let layout = Layout::cut(program, like)?;
        let unknown = places(like)
            .find(|&place| ![&self.tile, &self.empty].contains(&&layout.block_at(place)));
        match unknown {
            Some(place) => Err(format!("{} holds neither block", describe(place))),
            None => Ok(Grid::from_fn(like.width(), like.height(), |column, row| {
                layout.block_at((column, row)) == self.tile
            })),
        }
    }

    pub(super) fn contains(&self, needle: &str) -> bool {
        self.tile
            .0
            .iter()
            .chain(&self.empty.0)
            .any(|line| line.contains(needle))
    }
}

/// One rectangle of printable ASCII.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Block(Vec<String>);

impl Block {
    pub(super) fn read(text: &str, name: &str) -> Result<Self, String> {
        Ok(Self(
            rectangle(text, name)?
                .into_iter()
                .map(String::from)
                .collect(),
        ))
    }

    /// The empty block and the tile block, as far as the program for `grid` shows them.
    pub(super) fn recover(program: &str, grid: &Grid) -> Result<[Option<Self>; 2], String> {
        let layout = Layout::cut(program, grid)?;
        let mut first = [None, None];
        for place in places(grid) {
            let is_tile = grid.is_tile(place.0, place.1);
            let block = layout.block_at(place);
            let (model, model_place) =
                first[usize::from(is_tile)].get_or_insert_with(|| (block.clone(), place));
            if *model != block {
                let both = if is_tile { "tiles" } else { "empty" };
                let (one, other) = (describe(*model_place), describe(place));
                return Err(format!(
                    "{one} and {other} are both {both}, but their blocks differ"
                ));
            }
        }
        Ok(first.map(|found| found.map(|(block, _)| block)))
    }

    /// Some other block of this size, to stand in for one that is never laid out.
    pub(super) fn placeholder(&self) -> Self {
        let filler = if self.0[0].starts_with(' ') { "_" } else { " " };
        Self(vec![filler.repeat(self.size().0); self.size().1])
    }

    fn size(&self) -> (usize, usize) {
        (self.0[0].len(), self.0.len())
    }
}

/// A program, cut into as many equal rectangles as a grid has cells.
struct Layout<'a> {
    lines: Vec<&'a str>,
    block_width: usize,
    block_height: usize,
}

impl<'a> Layout<'a> {
    fn cut(program: &'a str, grid: &Grid) -> Result<Self, String> {
        let lines = rectangle(program, "the program")?;
        let (width, height) = (lines[0].len(), lines.len());
        let (columns, rows) = (grid.width(), grid.height());
        if width % columns != 0 || height % rows != 0 {
            return Err(format!(
                "the program is {width}x{height} characters, which is not {columns}x{rows} equal blocks"
            ));
        }
        Ok(Self {
            lines,
            block_width: width / columns,
            block_height: height / rows,
        })
    }

    fn block_at(&self, (column, row): (usize, usize)) -> Block {
        let lines = &self.lines[row * self.block_height..][..self.block_height];
        let part = |line: &&str| line[column * self.block_width..][..self.block_width].to_owned();
        Block(lines.iter().map(part).collect())
    }
}

/// The lines of a text that is a rectangle of printable ASCII.
fn rectangle<'a>(text: &'a str, name: &str) -> Result<Vec<&'a str>, String> {
    let lines = text
        .strip_suffix('\n')
        .unwrap_or(text)
        .split('\n')
        .collect_vec();
    for (number, line) in (1..).zip(&lines) {
        if let Some((index, symbol)) = line
            .chars()
            .find_position(|symbol| !matches!(symbol, ' '..='~'))
        {
            let symbol = if symbol == '\t' {
                "a tab".into()
            } else {
                format!("{symbol:?}")
            };
            let column = index + 1;
            return Err(format!(
                "{name} has {symbol} at line {number} column {column}: only printable ASCII is allowed"
            ));
        }
        if line.len() != lines[0].len() {
            let (found, first) = (count(line.len(), "character"), lines[0].len());
            return Err(format!(
                "{name} is not a rectangle: line {number} has {found}, and line 1 has {first}"
            ));
        }
    }
    if lines[0].is_empty() {
        return Err(format!("{name} is empty"));
    }
    Ok(lines)
}

/// Each cell's column and row, in reading order.
pub(super) fn places(grid: &Grid) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
    iproduct!(0..grid.height(), 0..grid.width()).map(|(row, column)| (column, row))
}
