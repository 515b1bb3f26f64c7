//! The learnt estimate of a board's distance from the goal. It only ever orders the search.
//!
//! ```text
//! estimate = Σ over tiles (distance + cost) + Σ over units (max(gate, 0) × value)
//! ```
//!
//! Gates and values are sums of the weights that [`layout`](super::layout) picks. All that a move
//! does to them is worked out when the move is first made, so that it is one addition afterwards.

use std::sync::{Arc, OnceLock};

use itertools::izip;
use puzzle_core::direction::Direction;
use puzzle_core::hash::hash;

use super::layout::{COST_ROW, Layout, ROW, Term, UNITS};
use super::puzzle::Puzzle;
use super::size::Size;
use super::vector::{Block, Instructions, LANES, Lanes, add};
use super::weights::Weights;

/// A gate or a value of 1.
pub const ONE: i32 = 1 << 11;
/// Estimates and costs count in this fraction of a move.
pub const ONE_MOVE: i32 = (ONE * ONE) >> 15;

const BLOCKS_PER_JOINT: usize = UNITS / LANES;

/// What a board's tiles add up to, apart from the units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    /// The Manhattan distance: a lower bound, and zero only for the goal.
    pub distance: i32,
    cost: i32,
    pub hash: u64,
}

impl Sums {
    #[inline(always)]
    pub fn plus(self, other: Sums) -> Sums {
        Sums {
            distance: self.distance + other.distance,
            cost: self.cost + other.cost,
            hash: self.hash.wrapping_add(other.hash),
        }
    }

    #[inline(always)]
    fn estimate(self, outputs: Lanes) -> i32 {
        let units: i32 = outputs.iter().map(|&output| i32::from(output)).sum();
        ONE_MOVE * self.distance + self.cost + units
    }

    fn negated(self) -> Sums {
        Sums {
            distance: -self.distance,
            cost: -self.cost,
            hash: self.hash.wrapping_neg(),
        }
    }
}

/// All that the network knows about a board, or what a move adds to that.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub sums: Sums,
    blocks: Box<[Block]>,
}

impl State {
    /// Becomes the state that two moves make of `before`.
    #[inline(always)]
    pub fn follow(&mut self, before: &State, [first, second]: [&State; 2]) {
        self.sums = before.sums.plus(first.sums).plus(second.sums);
        let terms = izip!(&before.blocks, &first.blocks, &second.blocks);
        for (block, (before, first, second)) in self.blocks.iter_mut().zip(terms) {
            *block = before.plus(first).plus(second);
        }
    }

    /// The estimates after one move and then each of some others, in one pass over the units.
    #[inline(always)]
    pub fn estimates<const N: usize>(
        &self,
        cpu: impl Instructions,
        first: &State,
        seconds: [&State; N],
    ) -> [i32; N] {
        let count = self.blocks.len();
        assert!(
            first.blocks.len() == count
                && seconds.iter().all(|second| second.blocks.len() == count)
        );
        let mut outputs = [[0; LANES]; N];
        for at in 0..count {
            let halfway = self.blocks[at].plus(&first.blocks[at]);
            for n in 0..N {
                outputs[n] = add(
                    outputs[n],
                    cpu.outputs(halfway.plus(&seconds[n].blocks[at])),
                );
            }
        }
        let mut estimates = [0; N];
        for n in 0..N {
            estimates[n] = self
                .sums
                .plus(first.sums)
                .plus(seconds[n].sums)
                .estimate(outputs[n]);
        }
        estimates
    }

    /// The estimate after one move.
    #[inline(always)]
    pub fn estimate(&self, cpu: impl Instructions, step: &State) -> i32 {
        let mut outputs = [0; LANES];
        for (block, change) in self.blocks.iter().zip(&step.blocks) {
            outputs = add(outputs, cpu.outputs(block.plus(change)));
        }
        self.sums.plus(step.sums).estimate(outputs)
    }
}

/// The weights, applied to one size of board.
pub struct Network {
    rows: Vec<[i16; ROW]>,
    layout: Arc<Layout>,
    /// By the blank's cell, its direction, and the home of the tile that it meets.
    moves: Vec<OnceLock<State>>,
}

impl Network {
    pub fn new(weights: &Weights, layout: Arc<Layout>) -> Network {
        let moves = vec![OnceLock::new(); 4 * layout.size.cells().pow(2)];
        Network {
            rows: weights.rows(),
            layout,
            moves,
        }
    }

    pub fn size(&self) -> Size {
        self.layout.size
    }

    pub fn state(&self, puzzle: &Puzzle) -> State {
        let tiles = puzzle.tiles().map(|(cell, home)| self.sums(cell, home));
        let terms = self.layout.all(puzzle).map(|terms| (terms, 1));
        State {
            sums: tiles.fold(Sums::default(), Sums::plus),
            blocks: self.blocks(terms),
        }
    }

    /// What it adds to a state when the blank goes from its cell, past the tile of some home.
    #[inline(always)]
    pub fn step(&self, blank: usize, way: Direction, home: u16) -> &State {
        let home = usize::from(home);
        let step = &self.moves[(4 * blank + way.index()) * self.size().cells() + home];
        step.get_or_init(|| self.new_step(blank, way, home))
    }

    fn new_step(&self, blank: usize, way: Direction, home: usize) -> State {
        let (layout, cell) = (&self.layout, self.size().neighbour(blank, way));
        let cell = cell.expect("the blank stays on the board");
        State {
            sums: self.sums(blank, home).plus(self.sums(cell, home).negated()),
            blocks: self.blocks([
                (layout.tile(blank, home), 1),
                (layout.tile(cell, home), -1),
                (layout.blank(cell), 1),
                (layout.blank(blank), -1),
            ]),
        }
    }

    fn sums(&self, cell: usize, home: usize) -> Sums {
        let stir = |word: u64| hash(&[word ^ word >> 29]);
        let (distance, cost) = self.layout.way(cell, home);
        Sums {
            distance: distance.into(),
            cost: self.rows[COST_ROW][cost].into(),
            hash: stir(stir(stir((cell << 16 | home) as u64))),
        }
    }

    fn blocks<'t>(
        &self,
        signed_terms: impl IntoIterator<Item = (&'t [Term], i16)>,
    ) -> Box<[Block]> {
        let mut blocks = vec![Block::default(); BLOCKS_PER_JOINT * self.layout.joints()];
        for (terms, sign) in signed_terms {
            for &Term(joint, row) in terms {
                let (gates, values) = self.rows[usize::from(row)].split_at(UNITS);
                let joint = &mut blocks[BLOCKS_PER_JOINT * usize::from(joint)..];
                for (block, gates, values) in
                    izip!(joint, gates.as_chunks().0, values.as_chunks().0)
                {
                    let [gates, values] =
                        [gates, values].map(|lanes| lanes.map(|weight: i16| weight * sign));
                    *block = block.plus(&Block { gates, values });
                }
            }
        }
        blocks.into()
    }
}
