//! An index of the names that a bundle defines.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The names that the bundle defines, whatever their modules.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// Traits too, but no aliases.
    pub(super) types: HashSet<&'a str>,
    pub(super) traits: HashSet<&'a str>,
    pub(super) modules: HashSet<&'a str>,
    /// Each macro's bodies.
    pub(super) macros: HashMap<&'a str, Vec<Range<usize>>>,
    /// The traits that are used with `dyn`, whose vtables need all their methods.
    pub(super) dynamic: HashSet<&'a str>,
}
