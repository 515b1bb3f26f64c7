//! Reads `problem.toml`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_rules::{CheckOptions, Puzzle};
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use crate::problem::settings::Settings;
use crate::saved::read_text;

pub(super) const FILE_NAME: &str = "problem.toml";
const VERSION: u32 = 1;

pub(super) fn read(home: &Path) -> Result<Settings> {
    let text = &read_text(&home.join(FILE_NAME))?;
    // The version comes first: a later one may have keys that this one does not know.
    if let Some(version) = toml::from_str::<toml::Table>(text)?.get("version") {
        let is_known = version.as_integer() == Some(VERSION.into());
        ensure!(is_known, "this judge reads only `version = {VERSION}`");
    }
    let (mut table, mut options) = (DeTable::parse(text)?, CheckOptions::default());
    for setting in Puzzle::all_settings() {
        let key = setting.key;
        if let Some(value) = table.get_mut().remove(key) {
            let value = value.get_ref().as_str();
            options.set(
                setting,
                value.with_context(|| format!("{key} must be a string"))?,
            );
        }
    }
    let file = Settings::deserialize(Deserializer::from(table)).map_err(|mut error| {
        error.set_input(Some(text));
        error
    })?;
    Ok(Settings { options, ..file })
}
