//! What a checker may use beyond the input and the output.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use judge_runner::Program;

/// An option of one puzzle's checker, such as the goal of `slide`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Setting {
    /// Its key in `problem.toml`.
    pub key: &'static str,
    /// Its option on the command line, without the dashes.
    pub flag: &'static str,
    /// The name of its value in `--help`.
    pub value: &'static str,
    /// Its line of `--help`.
    pub about: &'static str,
}

/// What a checker may use beyond the input and the output.
///
/// Clones share the checker's cache, so use one value for all cases.
#[derive(Clone, Default)]
pub struct CheckOptions {
    /// The solution, for a checker that needs to run it on more inputs.
    pub solution: Option<Program>,
    settings: HashMap<Setting, String>,
    memo: Arc<Mutex<Option<Box<dyn Any + Send>>>>,
}

impl CheckOptions {
    /// Sets one of [`Puzzle::all_settings`](crate::Puzzle::all_settings). Other puzzles ignore it.
    pub fn set(&mut self, setting: Setting, value: &str) {
        self.settings.insert(setting, value.into());
    }

    pub(crate) fn get(&self, setting: Setting) -> Option<&str> {
        self.settings.get(&setting).map(String::as_str)
    }

    /// The cache that the checker keeps from case to case.
    pub(crate) fn memo<T: Any + Clone + Default + Send>(&self) -> T {
        let mut memo = self.memo.lock().unwrap_or_else(PoisonError::into_inner);
        let memo = memo.get_or_insert_with(|| Box::new(T::default()));
        memo.downcast_ref().cloned().unwrap_or_default()
    }
}
