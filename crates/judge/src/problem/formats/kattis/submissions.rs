//! A package's example submissions, and what their folders and `submissions.yaml` expect of them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_rules::Verdict::{self, *};

use super::package::{Package, Version, entries, file_name, warn_of_invalid_names};
use super::yaml::{self, Map};
use crate::problem::case::is_within;
use crate::problem::solution::{Expectation, Solution};
use crate::saved::read_text;
use crate::warning::warn;

/// The format knows four verdicts. Too much output is a wrong answer to some judges and a crash to others.
const AC: &[Verdict] = &[Accepted, Partial];
const WA: &[Verdict] = &[WrongAnswer, OutputLimit];
const TLE: &[Verdict] = &[TimeLimit];
const RTE: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

const MAX_PATTERNS: usize = 10_000;

pub(super) fn read(package: &Package) -> Result<Vec<Solution>> {
    let root = package.home.join("submissions");
    let rules = package.yaml(&root.join("submissions.yaml"))?.into_pairs();
    let mut solutions = Vec::new();
    for folder in entries(&root) {
        let category = file_name(&folder);
        warn_of_invalid_names(&folder, |_| true);
        for source in entries(&folder) {
            let mut solution = Solution {
                name: format!("{category}/{}", file_name(&source)),
                language: language_of(&source, package.version).map(String::from),
                source,
                ..Solution::default()
            };
            let mut default = by_folder(&category, package.version);
            for (pattern, rule) in &rules {
                if expand(pattern)?
                    .iter()
                    .any(|it| is_within(&solution.name, it))
                {
                    // A rule for the folder itself changes the default one; any other adds to it.
                    let base = default.take_if(|_| pattern.trim_end_matches('/') == category);
                    let rule = Map::from(rule.clone());
                    (rule.and_then(|rule| apply(&mut solution, rule, base)))
                        .with_context(|| pattern.clone())?;
                }
            }
            solution.expect.extend(default);
            solutions.push(solution);
        }
    }
    for (pattern, _) in &rules {
        let patterns = expand(pattern)?;
        let mut pairs = solutions.iter().cartesian_product(&patterns);
        if !pairs.any(|(solution, pattern)| is_within(&solution.name, pattern)) {
            warn(format!(
                "`{pattern}` in submissions.yaml is not used: there is no such submission"
            ));
        }
    }
    Ok(solutions)
}

/// A submission's language, where its extension would suggest another.
fn language_of(source: &Path, version: Version) -> Option<&'static str> {
    let files = [vec![source.into()], entries(source)].concat();
    files.iter().find_map(|file| {
        let text = || read_text(file).ok().filter(|text| !text.starts_with("#!"));
        match file.extension()?.to_str()? {
            "pl" => text().map(|_| "prolog"),
            // Before Python 3 became the default, a file without a `#!` line was Python 2.
            "py" if version == Version::Legacy => {
                text()?.lines().any(is_python2).then_some("python2")
            }
            _ => None,
        }
    })
}

fn is_python2(line: &str) -> bool {
    let printed = line
        .trim_start()
        .strip_prefix("print ")
        .map(str::trim_start);
    printed.is_some_and(|it| !it.starts_with(['(', '='])) || line.contains("raw_input(")
}

fn by_folder(name: &str, version: Version) -> Option<Expectation> {
    // Before 2025-09, a submission is filed under its first failure, and later cases are not run.
    let is_final = version == Version::Final;
    let (permitted, required): (&[_], &[_]) = match name {
        "accepted" => (&[AC], &[]),
        "partially_accepted" => (&[], &[]),
        "rejected" => (&[], &[WA, TLE, RTE]),
        "brute_force" => (&[AC, TLE, RTE], &[TLE, RTE]),
        "wrong_answer" => (&[AC, WA], &[WA]),
        "time_limit_exceeded" if version == Version::Legacy => (&[AC, WA, TLE], &[TLE]),
        "time_limit_exceeded" => (&[AC, TLE], &[TLE]),
        "run_time_error" | "runtime_error" if version == Version::Legacy => (&[], &[RTE]),
        "run_time_error" => (&[AC, RTE], &[RTE]),
        _ => return None,
    };
    let mut expectation = Expectation {
        permitted: permitted.concat(),
        required: required.concat(),
        stop_when_met: !is_final,
        partial: name == "partially_accepted",
        ..Expectation::default()
    };
    expectation.timed = name == "accepted" || is_final && !expectation.permits(TimeLimit);
    Some(expectation)
}

fn apply(solution: &mut Solution, mut rule: Map, base: Option<Expectation>) -> Result<()> {
    if let Some(language) = rule.text("language")? {
        // Naming the language that the extension implies must not turn off C++23 or PyPy.
        let extension = solution.source.extension().and_then(|it| it.to_str());
        let is_implied = matches!(
            (&language[..], extension),
            ("cpp", Some("cpp" | "cc")) | ("python3", Some("py"))
        );
        solution.language = (!is_implied).then_some(language);
    }
    solution.entry = rule.text("entrypoint")?.or(solution.entry.take());
    rule.take("authors");
    rule.take("model_solution");
    solution.expect.extend(expectation(&mut rule, base)?);
    for (cases, inner) in rule.into_pairs() {
        let mut inner = Map::from(inner)
            .ok()
            .with_context(|| format!("the key `{cases}` is not supported"))?;
        if let Some(expectation) = expectation(&mut inner, None)? {
            let cases = expand(&cases)?;
            solution.expect.push(Expectation {
                cases,
                ..expectation
            });
        }
        inner.finish("")?;
    }
    Ok(())
}

/// `base`, changed by the keys of `rule`; `None` if neither expects anything.
fn expectation(rule: &mut Map, base: Option<Expectation>) -> Result<Option<Expectation>> {
    let keys = [
        "permitted",
        "required",
        "score",
        "message",
        "use_for_time_limit",
    ];
    if !keys.iter().any(|key| rule.has(key)) {
        return Ok(base);
    }
    let mut it = base.unwrap_or_default();
    it.permitted = verdicts(rule, "permitted")?.unwrap_or(it.permitted);
    it.required = verdicts(rule, "required")?.unwrap_or(it.required);
    it.message = rule.text("message")?;
    if let Some(words) = rule.words("score")? {
        let numbers: Option<Vec<_>> = words.iter().map(|word| yaml::number(word)).collect();
        it.points = Some(match numbers.as_deref() {
            Some(&[only]) => [only, only],
            Some(&[min, max]) => [min, max],
            _ => bail!("`score` must be a number or a list of two"),
        });
    }
    let mut is_timed = true;
    match rule.text("use_for_time_limit")?.as_deref() {
        None | Some("true") => {}
        Some("false") => is_timed = false,
        Some("lower") if it.permitted.is_empty() => it.permitted = [AC, WA, RTE].concat(),
        Some("lower") => it.permitted.retain(|verdict| *verdict != TimeLimit),
        Some("upper") => it.required = TLE.into(),
        Some(other) => bail!("`use_for_time_limit: {other}` is not supported"),
    }
    it.timed = is_timed && !it.permits(TimeLimit);
    Ok(Some(it))
}

fn verdicts(rule: &mut Map, key: &str) -> Result<Option<Vec<Verdict>>> {
    let read = |word: &String| match word.as_str() {
        "AC" => Ok(AC),
        "WA" => Ok(WA),
        "TLE" => Ok(TLE),
        "RTE" => Ok(RTE),
        _ => bail!("`{key}` takes AC, WA, TLE and RTE, not {word}"),
    };
    let read_all =
        |words: Vec<String>| Ok(words.iter().map(read).collect::<Result<Vec<_>>>()?.concat());
    rule.words(key)?.map(read_all).transpose()
}

/// `a.{py,cpp}` stands for `a.py` and `a.cpp`.
fn expand(pattern: &str) -> Result<Vec<String>> {
    let (mut due, mut done) = (vec![pattern.to_owned()], Vec::new());
    while let Some(pattern) = due.pop() {
        let innermost = pattern
            .split_once('}')
            .and_then(|(start, after)| Some((start.rsplit_once('{')?, after)));
        match innermost {
            Some(((before, choices), after)) => {
                due.extend(
                    choices
                        .split(',')
                        .map(|it| format!("{before}{}{after}", it.trim())),
                );
            }
            None => done.push(pattern),
        }
        ensure!(done.len() <= MAX_PATTERNS, "a pattern has too many braces");
    }
    Ok(done)
}
