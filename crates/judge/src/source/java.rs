//! What Java needs: a file named after its public class, the name of the main class, and a heap size.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::files::files_of;

/// The largest heap with which the whole virtual machine stays within `memory_mb`. Its code, compilers
/// and tables take about 50 MB, and a little more for a larger heap.
pub(super) fn heap_mb(memory_mb: u64) -> u64 {
    (memory_mb.saturating_sub(52 + memory_mb / 64))
        .max(memory_mb / 4)
        .max(4)
}

/// The name that `file` must have, if it has another: judges take `Main` from a file of any name.
pub(super) fn proper_name(file: &Path) -> Option<PathBuf> {
    file.extension().filter(|extension| *extension == "java")?;
    let text = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&text);
    let classes = text.lines().filter_map(|line| {
        let rest = line.strip_prefix("public ")?;
        let rest = rest.trim_start_matches("final ").strip_prefix("class ")?;
        let is_of_name = |c: char| c.is_alphanumeric() || c == '_';
        let name = rest.trim_start().split(|c| !is_of_name(c)).next()?;
        Some(PathBuf::from(format!("{name}.java")))
    });
    let names = classes.collect_vec();
    let is_proper = names.iter().any(|name| file.ends_with(name));
    names.into_iter().next().filter(|_| !is_proper)
}

/// The compiled class that has a `main`: the one of the first of the `preferred` names, or the only one.
pub(super) fn main_class(folder: &Path, preferred: &[&str]) -> Result<String> {
    let has_main = |file: &PathBuf| {
        let bytes = fs::read(folder.join(file)).unwrap_or_default();
        let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
        holds(b"\0\x04main") && holds(b"([Ljava/lang/String;)V")
    };
    let name = |file: PathBuf| file.with_extension("").to_string_lossy().replace('/', ".");
    let files = files_of(folder)?.into_iter();
    let classes = files.filter(has_main).map(name).collect_vec();
    let named = |name: &&str| {
        let mut classes = classes.iter();
        classes.find(|class| class == name || class.ends_with(&format!(".{name}")))
    };
    let chosen = preferred.iter().find_map(named);
    let chosen = chosen.or(classes.iter().exactly_one().ok()).cloned();
    chosen.with_context(|| format!("{} classes have a main method", classes.len()))
}
