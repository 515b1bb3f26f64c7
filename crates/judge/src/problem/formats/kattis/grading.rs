//! How a scored package's folders earn points: by the legacy default grader, or by the later aggregation.

use anyhow::{Context, Result, bail};

use super::package::{Package, Version};
use super::yaml::{self, Map};
use crate::problem::settings::{Aggregation, GroupTable, Pass};

pub(super) const KEYS: &str = "on_reject grader_flags accept_score reject_score range \
    max_score score_aggregation require_pass scoring";
const LEGACY_KEYS: [&str; 5] = [
    "on_reject",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];

/// A folder of `data` that has cases in it or below it.
pub(super) struct Folder {
    pub name: String,
    pub has_file: bool,
    pub yaml: Map,
}

/// Takes the keys of `testdata.yaml` from the `grading` map of `problem.yaml`, which is their older place.
pub(super) fn defaults(grading: Map) -> Result<Map> {
    let mut defaults = Map::default();
    defaults.inherit(&grading, &LEGACY_KEYS);
    grading.finish(&format!("show_test_data_groups {}", LEGACY_KEYS.join(" ")))?;
    Ok(defaults)
}

/// The groups of a scored package. In `folders`, each folder comes before its subfolders.
pub(super) fn groups(
    package: &Package,
    mut folders: Vec<Folder>,
    has_validator: bool,
) -> Result<Vec<GroupTable>> {
    if let Some(root) = folders.first_mut() {
        root.yaml.inherit(&package.grading_defaults, &LEGACY_KEYS);
    }
    // Packages of the 2023-07 draft are found in both styles.
    let has_legacy_keys = |folder: &Folder| LEGACY_KEYS.iter().any(|key| folder.yaml.has(key));
    let is_legacy = package.version == Version::Legacy || folders.iter().any(has_legacy_keys);
    let may_score = package.validator_scores || has_validator && package.version != Version::Legacy;
    let mut tables: Vec<GroupTable> = Vec::new();
    let mut ignores_sample = !is_legacy;
    for index in 0..folders.len() {
        let (above, [folder, ..]) = folders.split_at_mut(index) else {
            break;
        };
        let name = folder.name.clone();
        let parent = name.rsplit_once('/').map_or("", |(parent, _)| parent);
        if let Some(parent) = above.iter().find(|it| it.name == parent) {
            folder.yaml.inherit(&parent.yaml, &LEGACY_KEYS);
        }
        let is_inside_whole =
            |it: &GroupTable| it.name == "secret" && it.scoring == Some(Aggregation::PassFail);
        let table = if is_legacy {
            legacy(package, folder, may_score, &mut ignores_sample)
        } else if name.contains('/') && (!folder.has_file || tables.iter().any(is_inside_whole)) {
            continue;
        } else {
            aggregated(folder)
        };
        let mut table = table.with_context(|| format!("the settings of data/{name}"))?;
        table.ignored = name == "sample" && ignores_sample;
        tables.push(GroupTable { name, ..table });
    }
    if package.version == Version::Final && !is_legacy {
        require_bounded_groups(&tables)?;
    }
    // Samples that only show a dialogue have no cases to pass.
    if !tables.iter().any(|table| table.name == "sample") {
        (tables.iter_mut()).for_each(|table| table.requires.retain(|name| name != "sample"));
    }
    Ok(tables)
}

/// If `secret` has a maximum score, so must its groups, or a solution could earn more than that.
fn require_bounded_groups(tables: &[GroupTable]) -> Result<()> {
    let unbounded = tables.iter().filter(|it| it.points == Some(f64::INFINITY));
    match unbounded
        .map(|it| &it.name)
        .find(|it| it.starts_with("secret"))
    {
        Some(name) if name != "secret" => {
            bail!("data/{name} needs a `max_score`, because data/secret has one")
        }
        _ => Ok(()),
    }
}

/// A pass-fail problem has no groups, so this refuses the flags that would forgive a failed case.
pub(super) fn require_every_case(mut yaml: Map) -> Result<()> {
    let forgiving = ["ignore_sample", "always_accept", "accept_if_any_accepted"];
    let flags = yaml.words("grader_flags")?.unwrap_or_default();
    match flags.iter().find(|it| forgiving.contains(&it.as_str())) {
        Some(flag) => bail!("the grader flag `{flag}` is not supported in a pass-fail problem"),
        None => Ok(()),
    }
}

fn legacy(
    package: &Package,
    folder: &Folder,
    may_score: bool,
    ignores_sample: &mut bool,
) -> Result<GroupTable> {
    let mut yaml = folder.yaml.clone();
    let max = match yaml.words("range")?.as_deref() {
        None => None,
        Some([_, max]) => Some(yaml::number(max).context("`range` must be two numbers")?),
        Some(_) => bail!("`range` must be two numbers"),
    };
    // A validator's score.txt replaces `accept_score`, and may be higher.
    let accept_score = yaml.number("accept_score")?.unwrap_or(1.0);
    let mut table = GroupTable {
        points: max.filter(|_| !package.is_minimised),
        case_points: Some(if may_score {
            f64::INFINITY
        } else {
            accept_score
        }),
        default_points: may_score.then_some(accept_score),
        failed_points: yaml.number("reject_score")?.unwrap_or(0.0),
        scoring: Some(Aggregation::Sum),
        pass: Pass::All,
        stop_at_failure: match yaml.text("on_reject")?.as_deref() {
            None | Some("break" | "first_error") => true,
            Some("continue" | "grade" | "worst_error") => false,
            Some(other) => bail!("`on_reject: {other}` is not supported"),
        },
        ..GroupTable::default()
    };
    let mut accepts_any = false;
    for flag in yaml.words("grader_flags")?.unwrap_or_default() {
        match flag.as_str() {
            "sum" => table.scoring = Some(Aggregation::Sum),
            "avg" => table.scoring = Some(Aggregation::Average),
            "min" => table.scoring = Some(Aggregation::Min),
            "max" => table.scoring = Some(Aggregation::Max),
            "worst_error" | "no_errors" | "first_error" => table.pass = Pass::All,
            "always_accept" => table.pass = Pass::Always,
            "accept_if_any_accepted" => accepts_any = true,
            "ignore_sample" => *ignores_sample |= folder.name.is_empty(),
            other => bail!("the grader flag `{other}` is not supported"),
        }
    }
    if accepts_any && table.pass == Pass::All {
        table.pass = Pass::Any;
    }
    match ["max_score", "score_aggregation", "require_pass", "scoring"]
        .iter()
        .find(|key| yaml.has(key))
    {
        Some(key) => bail!("`{key}` does not go with the legacy way of grading"),
        None => Ok(table),
    }
}

fn aggregated(folder: &Folder) -> Result<GroupTable> {
    let mut yaml = folder.yaml.clone();
    let mut draft = yaml.map("scoring")?;
    let points = yaml.number("max_score")?.or(draft.number("score")?);
    let mode = yaml
        .text("score_aggregation")?
        .or(draft.text("aggregation")?);
    let requires = yaml.words("require_pass")?.or(draft.words("require_pass")?);
    draft.finish("")?;
    let (default_points, default_mode) = match folder.name.as_str() {
        "" => (f64::INFINITY, "sum"),
        "sample" => (0.0, "pass-fail"),
        "secret" => (100.0, "sum"),
        _ => (f64::INFINITY, "pass-fail"),
    };
    let points = points.unwrap_or(default_points);
    let scoring = match mode.as_deref().unwrap_or(default_mode) {
        "sum" => Aggregation::Sum,
        "min" => Aggregation::Min,
        "pass-fail" if points.is_finite() => Aggregation::PassFail,
        "pass-fail" => bail!("a pass-fail group needs a `max_score`"),
        other => bail!("the aggregation `{other}` is not supported"),
    };
    Ok(GroupTable {
        points: Some(points),
        scoring: Some(scoring),
        requires: requires.unwrap_or_default(),
        ..GroupTable::default()
    })
}
