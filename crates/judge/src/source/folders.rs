//! Where the judge keeps its own files.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

/// A temporary folder that is removed only when the judge ends.
pub(crate) fn persistent_temp_dir() -> Result<PathBuf> {
    Ok(judge_runner::scratch_folder()?.keep())
}

/// The judge's folder within the one that `variable` names, or else within `default` in the user's home.
pub(super) fn user_folder(variable: &str, default: &str) -> Option<PathBuf> {
    let named = env::var_os(variable).map(PathBuf::from);
    let named = named.filter(|folder| folder.is_absolute());
    Some((named.or_else(|| Some(env::home_dir()?.join(default)))?).join("judge"))
}
