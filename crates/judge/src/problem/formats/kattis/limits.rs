//! A package's limits, for its solutions and for its validator.

use std::time::Duration;

use anyhow::{Context, Error, Result};

use super::package::{Package, Version, domjudge_value};
use super::yaml::{self, Map};
use crate::problem::limits::{as_megabytes, as_seconds};
use crate::problem::settings::{CheckerTable, Settings, Timing};
use crate::saved::read_text;

/// These limits are ignored: the judge is more generous, or they concern only the package's quality.
const IGNORED_KEYS: &str = "time_safety_margin compilation_time compilation_memory";
/// The format's "typical system default".
const MEMORY_MB: u64 = 2048;

/// Returns settings that hold the solutions' limits, and sets those of the `validator`.
pub(super) fn read(
    package: &Package,
    mut limits: Map,
    validator: &mut CheckerTable,
) -> Result<Settings> {
    let mut size = |key| in_range(key, limits.number(key)?, as_megabytes);
    let (memory, output) = (size("memory")?, size("output")?);
    let validation_sizes = (size("validation_memory")?, size("validation_output")?);
    let mut time = |key| in_range(key, limits.number(key)?, as_seconds);
    let (stated, validation_time) = (time("time_limit")?, time("validation_time")?);
    if validator.source.is_some() {
        validator.time_limit = validation_time;
        (validator.memory_limit, validator.output_limit) = validation_sizes;
    }
    let is_legacy = package.version == Version::Legacy;
    let mut multipliers = limits.map("time_multipliers")?;
    let factor = multipliers
        .number("ac_to_time_limit")?
        .or(limits.number("time_multiplier")?);
    let timing = Timing {
        factor: factor.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
        step: limits.number("time_resolution")?.unwrap_or(1.0),
    };
    multipliers.finish("time_limit_to_tle")?;
    limits.finish(IGNORED_KEYS)?;
    Ok(Settings {
        time_limit: stated.map_or_else(|| time_limit_from_files(package), |it| Ok(Some(it)))?,
        timing: Some(timing),
        memory_limit: memory.or(Some(MEMORY_MB)),
        output_limit: output,
        output_includes_stderr: Some(!is_legacy),
        ..Settings::default()
    })
}

/// The legacy format has no key for the time limit, so problemtools and DOMjudge each have a file.
fn time_limit_from_files(package: &Package) -> Result<Option<Duration>> {
    let word = read_text(&package.home.join(".timelimit")).ok();
    let word = word.filter(|it| !it.trim().is_empty());
    let word = word.or_else(|| domjudge_value(package.home, "timelimit"));
    let number = word.map(|word| yaml::number(word.trim()).unwrap_or(0.0));
    in_range(
        "the time limit in .timelimit or domjudge-problem.ini",
        number,
        as_seconds,
    )
}

fn in_range<T>(
    name: &str,
    number: Option<f64>,
    read: fn(Option<f64>) -> Result<T, &'static str>,
) -> Result<Option<T>> {
    let value = number.map(|number| read(Some(number)).map_err(Error::msg));
    value.transpose().with_context(|| name.to_owned())
}
