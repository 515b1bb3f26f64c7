//! Runs an entry through its generations, and compares what it writes with the reference shove.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use judge_runner::Limits;

use super::blocks::{Blocks, places};
use super::grid::Grid;
use super::language::Language;
use super::launch::{Launcher, Written, wrong};
use crate::text::describe;
use crate::{Direction, Judgement, Verdict};

/// Two programs of fewer bytes than this may be compiled at once.
const SMALL: usize = 1 << 20;

/// Two blocks, and the way to run their programs.
///
/// Each program is run once for each direction, with only its own source in its folder and with
/// standard input left open. It must read the direction, write its shoved source, and exit 0.
/// The results are cached, so no program is compiled twice.
#[derive(Clone)]
pub struct Entry {
    blocks: Blocks,
    language: Language,
    limits: Option<Limits>,
    final_newline: bool,
    memo: Memo,
}

impl Entry {
    /// An entry whose first generation ends in a newline.
    pub fn new(blocks: Blocks, language: Language) -> Self {
        Self {
            blocks,
            language,
            limits: None,
            final_newline: true,
            memo: Memo::default(),
        }
    }

    /// Sets the limits of each run. By default it has 5 s and 256 MB, and for each megabyte of
    /// source 10 s and 16 MB more.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self {
            limits: Some(limits),
            memo: Memo::default(),
            ..self
        }
    }

    pub(crate) fn with_final_newline(self, final_newline: bool) -> Self {
        Self {
            final_newline,
            ..self
        }
    }

    pub(super) fn sharing(self, memo: Memo) -> Self {
        Self { memo, ..self }
    }

    /// Checks the program for `grid` in all four directions. The score is the block area.
    pub fn check(&self, grid: &Grid) -> Judgement {
        self.follow(grid, &[Direction::Up])
    }

    /// Checks a generation for each of `shoves`, in all four directions. The first is the program
    /// for `grid`, and each next one is the file that the last wrote for its shove.
    pub fn follow(&self, grid: &Grid, shoves: &[Direction]) -> Judgement {
        self.walk(grid, shoves)
            .map_or_else(|fault| fault.judgement, |()| self.accepted())
    }

    pub(crate) fn accepted(&self) -> Judgement {
        let (width, height) = self.blocks.size();
        Judgement::scored(
            Verdict::Accepted,
            self.blocks.area(),
            format!("blocks of {width}x{height}"),
        )
    }

    pub(crate) fn walk(&self, grid: &Grid, shoves: &[Direction]) -> Result<(), Fault> {
        let mut file = SourceFile {
            name: self.language.file_name(None),
            grid: grid.clone(),
            final_newline: self.final_newline,
        };
        let is_over = AtomicBool::new(false);
        thread::scope(|scope| {
            if self.language == Language::Rust
                && self.blocks.area() * grid.width() * grid.height() < SMALL
            {
                let (first, is_over) = (file.clone(), &is_over);
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || self.precompute(first, shoves, is_over));
            }
            let outcome = (0..shoves.len()).try_for_each(|generation| {
                let children = self.memo.get_or_run(self, &file);
                let children = children.map_err(|fault| fault.after(&shoves[..generation]))?;
                file = children[shoves[generation] as usize].clone();
                Ok(())
            });
            is_over.store(true, Ordering::Relaxed);
            outcome
        })
    }

    /// Compiling is slow, so this fills the memo with the generations of a right entry, last first.
    fn precompute(&self, first: SourceFile, shoves: &[Direction], is_over: &AtomicBool) {
        let later = shoves.iter().scan(first, |file, &direction| {
            file.grid = file.grid.shove(direction);
            Some(file.clone())
        });
        for file in later.collect_vec().iter().rev().skip(1) {
            if is_over.load(Ordering::Relaxed) || self.memo.get_or_run(self, file).is_err() {
                return;
            }
        }
    }

    /// The files that a program writes, by direction.
    fn children(&self, file: &SourceFile) -> Result<Vec<SourceFile>, Fault> {
        let mut source = self.blocks.lay_out(&file.grid);
        if !file.final_newline {
            source.pop();
        }
        let launcher = Launcher::new(
            &self.language,
            &file.name,
            &source,
            self.limits_for(&source),
        )?;
        let child = |direction| {
            let written = launcher.shove(direction).map_err(Fault::from);
            let child =
                written.and_then(|written| self.find_child(&written, file.grid.shove(direction)));
            child.map_err(|fault| Fault {
                direction: Some(direction),
                ..fault
            })
        };
        Direction::ALL.into_iter().map(child).collect()
    }

    fn limits_for(&self, source: &str) -> Limits {
        let megabytes = source.len() as u64 >> 20;
        let time = Duration::from_secs(5) + Duration::from_micros(10 * source.len() as u64);
        self.limits
            .unwrap_or_else(|| Limits::new(time, 256 + 16 * megabytes))
    }

    /// The written file that stands for `expected`. A program may write other files beside it.
    fn find_child(&self, written: &[Written], expected: Grid) -> Result<SourceFile, Fault> {
        let with_newline = self.blocks.lay_out(&expected);
        let without = &with_newline[..with_newline.len() - 1];
        if let Some(file) = written
            .iter()
            .find(|file| file.text == with_newline || file.text == without)
        {
            let name = self.language.file_name(Some(&file.name));
            return Ok(SourceFile {
                name,
                grid: expected,
                final_newline: file.text.ends_with('\n'),
            });
        }
        let likeliest = written
            .iter()
            .min_by_key(|file| file.text.len().abs_diff(with_newline.len()));
        let Written { name, text } = likeliest.ok_or_else(|| wrong("it writes no file"))?;
        let found = self.blocks.read_grid(text, &expected);
        let found = found
            .map_err(|cause| wrong(format!("in the file {name:?} that it writes, {cause}")))?;
        let differs =
            |&(column, row): &_| found.is_tile(column, row) != expected.is_tile(column, row);
        let wrong_cells = places(&expected).filter(differs).collect_vec();
        let first = wrong_cells[0];
        let (is, should) = if found.is_tile(first.0, first.1) {
            ("a tile", "empty")
        } else {
            ("empty", "a tile")
        };
        let judgement = wrong(format!(
            "{} is {is}, and should be {should}",
            describe(first)
        ));
        Err(Fault {
            wrong_cells,
            ..judgement.into()
        })
    }
}

/// One generation. Together with the blocks, it determines the source file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SourceFile {
    name: String,
    grid: Grid,
    final_newline: bool,
}

/// Where an entry went wrong.
#[derive(Clone)]
pub(crate) struct Fault {
    pub(crate) judgement: Judgement,
    /// The shoves that led to the program at fault.
    pub(crate) history: Vec<Direction>,
    /// The shove that it got wrong, if it got as far as running.
    pub(crate) direction: Option<Direction>,
    pub(super) wrong_cells: Vec<(usize, usize)>,
}

impl Fault {
    fn after(mut self, history: &[Direction]) -> Self {
        let mut place = format!("generation {}", history.len() + 1);
        if !history.is_empty() {
            place += &format!(" (after {})", history.iter().format(", "));
        }
        if let Some(direction) = self.direction {
            place += &format!(", shoved {direction}");
        }
        self.judgement.message = format!("{place}: {}", self.judgement.message);
        Self {
            history: history.to_vec(),
            ..self
        }
    }
}

impl From<Judgement> for Fault {
    fn from(judgement: Judgement) -> Self {
        Self {
            judgement,
            history: Vec::new(),
            direction: None,
            wrong_cells: Vec::new(),
        }
    }
}

type Children = Result<Vec<SourceFile>, Fault>;
type Results = HashMap<(Blocks, Language, SourceFile), Arc<OnceLock<Children>>>;

/// The results of the programs run so far. Clones share it, across threads too.
#[derive(Clone, Default)]
pub(crate) struct Memo(Arc<Mutex<Results>>);

impl Memo {
    /// Keeps a long stress test from filling the memory.
    const CAPACITY: usize = 4096;

    fn get_or_run(&self, entry: &Entry, file: &SourceFile) -> Children {
        let mut results = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if results.len() >= Self::CAPACITY {
            results.clear();
        }
        let key = (entry.blocks.clone(), entry.language.clone(), file.clone());
        let result = Arc::clone(results.entry(key).or_default());
        drop(results);
        result.get_or_init(|| entry.children(file)).clone()
    }
}
