//! Reads a problem of Library Checker, in that project's repository or copied out of it.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use judge_rules::Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
use serde::{Deserialize, de};

use crate::problem::limits;
use crate::problem::settings::{CaseTable, CheckerKind, CheckerTable, Settings};
use crate::problem::solution::{Expectation, Solution};
use crate::saved::read_text;
use crate::source::Builder;

pub(super) const FILE_NAME: &str = "info.toml";
/// `info.toml` states no memory limit. This is the one on Library Checker's site.
const MEMORY_MB: u64 = 1024;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Info {
    timelimit: f64,
    checker: Option<PathBuf>,
    #[serde(default)]
    tests: Vec<TestEntry>,
    #[serde(default)]
    solutions: Vec<SolutionEntry>,
    #[serde(default, rename = "title")]
    _title: de::IgnoredAny,
    #[serde(default, rename = "forum")]
    _forum: de::IgnoredAny,
    #[serde(default, rename = "verifier")]
    _verifier: de::IgnoredAny,
    /// The generator writes these into `params.h`.
    #[serde(default, rename = "params")]
    _params: de::IgnoredAny,
}

#[derive(Deserialize)]
struct TestEntry {
    name: PathBuf,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SolutionEntry {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Whether it is only a function, which the grader calls.
    function: bool,
}

/// Whether this `info.toml` is Library Checker's. Other programs use the name too.
pub(super) fn is_settings_file(file: &Path) -> bool {
    read_text(file).is_ok_and(|text| {
        let has_hashes = file.with_file_name("hash.json").exists();
        has_hashes || text.contains("timelimit") || text.contains("[[tests]]")
    })
}

pub(super) fn read(home: &Path) -> Result<Settings> {
    let info: Info = toml::from_str(&read_text(&home.join(FILE_NAME))?)?;
    let names = info.tests.iter().flat_map(|test| {
        let stem = test
            .name
            .file_stem()
            .unwrap_or_default()
            .display()
            .to_string();
        (0..test.number).map(move |number| format!("{stem}_{number:02}"))
    });
    let case = |name: String| CaseTable {
        input: format!("in/{name}.in").into(),
        answer: Some(format!("out/{name}.out").into()),
        name: Some(name),
        ..CaseTable::default()
    };
    let correct = SolutionEntry {
        name: "correct.cpp".into(),
        ..SolutionEntry::default()
    };
    let solutions = [&correct].into_iter().chain(&info.solutions);
    let mut commons = home.ancestors().map(|folder| folder.join("common"));
    let checker = info.checker.unwrap_or("checker.cpp".into());
    let mut settings = Settings {
        time_limit: Some(limits::as_seconds(Some(info.timelimit)).map_err(Error::msg)?),
        memory_limit: Some(MEMORY_MB),
        checker: Some(CheckerTable {
            language: language_of(&checker),
            ..CheckerTable::new(CheckerKind::Testlib, Some(checker))
        }),
        build: Some(Builder {
            include: Vec::from_iter(commons.find(|folder| folder.is_dir())),
            ..Builder::default()
        }),
        case: names.map(case).collect(),
        solution: solutions.map(solution).collect::<Result<_>>()?,
        ..Settings::default()
    };
    settings.note_missing_files(home, "run Library Checker's generate.py");
    Ok(settings)
}

/// The project builds its own sources as C++17.
fn language_of(source: &Path) -> Option<String> {
    (source.extension()? == "cpp").then(|| "cpp17".into())
}

fn solution(listed: &SolutionEntry) -> Result<Solution> {
    // To Library Checker, a program that runs out of memory or stack has crashed.
    let crashes = [RuntimeError, MemoryLimit];
    let wrong = [WrongAnswer, OutputLimit];
    let required: &[_] = match listed.expect.as_deref() {
        None | Some("AC") => &[],
        Some("WA") => &wrong,
        Some("RE") => &crashes,
        Some("TLE") => &[TimeLimit],
        Some(other) => bail!("{}: `expect = \"{other}\"` is not supported", listed.name),
    };
    let mut expectation = Expectation::of(required, required);
    let allowed: [(_, &[_]); 3] = [
        (listed.allow_wa, &wrong),
        (listed.allow_re, &crashes),
        (listed.allow_tle, &[TimeLimit]),
    ];
    let allowed = allowed.into_iter().filter(|(is_allowed, _)| *is_allowed);
    expectation
        .permitted
        .extend(allowed.flat_map(|(_, verdicts)| verdicts));
    Ok(Solution {
        source: Path::new("sol").join(&listed.name),
        language: language_of(listed.name.as_ref()),
        with: Vec::from_iter(listed.function.then(|| "grader/grader.cpp".into())),
        expect: vec![expectation],
        ..Solution::default()
    })
}
