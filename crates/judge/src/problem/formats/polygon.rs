//! Reads a package of Polygon, the system in which Codeforces's problems are made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use itertools::Itertools;
use judge_rules::Verdict::{self, *};
use roxmltree::{Document, Node};

use crate::problem::limits;
use crate::problem::settings::{
    Aggregation, CaseTable, CheckerKind, CheckerTable, GroupTable, Settings,
};
use crate::problem::solution::{Expectation, Solution};
use crate::saved::read_text;
use crate::source::Builder;
use crate::warning::warn;

pub(super) const FILE_NAME: &str = "problem.xml";

pub(super) fn read(home: &Path) -> Result<Settings> {
    let text = read_text(&home.join(FILE_NAME))?;
    let document = Document::parse(text.trim_start())?;
    let root = document.root_element();
    refuse_unsupported(root)?;
    let judging = one(root, "judging")?;
    let testset = main_testset(judging)?;
    let is_interactive = !all(root, "assets/interactor").is_empty();
    let file_name = |key| {
        // In an interactive problem, these are the interactor's files.
        let name = judging.attribute(key).filter(|_| !is_interactive);
        let name = name.map(String::from);
        name.filter(|name| !["", "stdin", "stdout"].contains(&name.as_str()))
    };
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let tool = |path| (all(root, path).first()).map(|node| tool(*node, is_percent));
    let milliseconds = number(one(testset, "time-limit")?, None)?;
    let megabytes = (number(one(testset, "memory-limit")?, None)? / f64::from(1 << 20)).ceil();
    let interactor = tool("assets/interactor").transpose()?;

    let solutions = all(root, "assets/solutions/solution");
    let checker_scores = checker_gives_all_points(testset);
    let solution = |node: &Node| solution(*node, checker_scores);
    let mut settings = Settings {
        time_limit: Some(limits::as_seconds(Some(milliseconds / 1e3)).map_err(Error::msg)?),
        memory_limit: Some(limits::as_megabytes(Some(megabytes)).map_err(Error::msg)?),
        input_file: file_name("input-file"),
        output_file: file_name("output-file"),
        checker: Some(tool("assets/checker").context("it has no <checker>")??),
        interactor,
        build: Some(Builder {
            include: vec!["files".into()],
            prefer: preferred_languages(&solutions),
            ..Builder::default()
        }),
        case: cases(testset)?,
        solution: solutions.iter().map(solution).try_collect()?,
        ..Settings::default()
    };
    pass_groups_to_checker(home, &mut settings)?;
    settings.group = groups(testset, &mut settings.case)?;
    if checker_scores {
        leave_points_to_checker(&mut settings);
    }
    let advice = "download the full package, or run its doall.sh";
    settings.note_missing_files(home, advice);
    Ok(settings)
}

fn refuse_unsupported(root: Node) -> Result<()> {
    let run_counts = all(root, "judging").into_iter();
    let runs = run_counts.filter_map(|node| node.attribute("run-count"));
    let is_multi_pass = runs.into_iter().any(|count| count != "1")
        || all(root, "assets/interactor/runs/run").len() > 1;
    ensure!(
        !is_multi_pass,
        "multi-pass problems (run-count) are not supported"
    );
    for file in all(root, "files/resources/file") {
        let mut assets = all(file, "assets/asset").into_iter();
        if assets.any(|asset| asset.attribute("name") == Some("solution")) {
            let path = file.attribute("path").unwrap_or_default();
            bail!("graders are not supported: {path} is to be compiled with each solution");
        }
    }
    for name in ["scorer", "valuer", "strategy", "arbiter"] {
        let is_absent = all(root, &format!("assets/{name}")).is_empty();
        ensure!(is_absent, "custom graders (<{name}>) are not supported");
    }
    Ok(())
}

/// Older versions of testlib take these options for file names, so only a checker that asks gets them.
fn pass_groups_to_checker(home: &Path, settings: &mut Settings) -> Result<()> {
    let source = settings.checker.as_ref().and_then(|it| it.source.as_ref());
    let code = source.and_then(|file| read_text(&home.join(file)).ok());
    if !code.is_some_and(|it| it.contains("checker.group()") || it.contains("checker.testset()")) {
        return Ok(());
    }
    ensure!(
        settings.interactor.is_none(),
        "a checker that asks for its group is not supported after an interactor"
    );
    for case in &mut settings.case {
        let group = case.group.iter().flat_map(|name| ["--group", name]);
        let words = ["--testset", "tests"].into_iter().chain(group);
        case.checker_args = Some(words.map(String::from).collect());
    }
    Ok(())
}

fn main_testset<'a>(judging: Node<'a, 'a>) -> Result<Node<'a, 'a>> {
    let testsets = all(judging, "testset");
    let named = testsets
        .iter()
        .find(|it| it.attribute("name") == Some("tests"));
    let main = named.or(testsets.iter().exactly_one().ok());
    let main = *main.context("it has no <testset> named tests")?;
    for other in testsets.iter().filter(|it| **it != main) {
        let name = other.attribute("name").unwrap_or_default();
        warn(format!(
            "the testset `{name}` is not used: only `tests` is judged"
        ));
    }
    Ok(main)
}

fn tool(node: Node, is_percent: bool) -> Result<CheckerTable> {
    let kind = node.attribute("type").unwrap_or("testlib");
    ensure!(
        kind == "testlib",
        "checkers of type `{kind}` are not supported"
    );
    let (path, language) = source(node)?;
    Ok(CheckerTable {
        language,
        out_of: is_percent.then_some(100.0),
        ..CheckerTable::new(CheckerKind::Testlib, Some(path))
    })
}

/// The file, and its language where the extension would not tell it.
fn source(node: Node) -> Result<(PathBuf, Option<String>)> {
    let source = one(node, "source")?;
    let language = language(source.attribute("type").unwrap_or_default());
    Ok((required(source, "path")?.into(), language.map(String::from)))
}

/// Our name for a source type such as `cpp.gcc14-64-msys2-g++23`. PyPy is left to [`preferred_languages`].
fn language(kind: &str) -> Option<&'static str> {
    match (kind.split_once('.')?, kind.rsplit("++").next()?) {
        (("python", "2" | "pypy2"), _) => Some("python2"),
        (("python", "3"), _) => Some("python3"),
        (("cpp", _), "11") => Some("cpp11"),
        (("cpp", _), "14") => Some("cpp14"),
        (("cpp", _), "20") => Some("cpp20"),
        (("cpp", _), "23") => Some("cpp23"),
        (("cpp", _), _) => Some("cpp17"),
        _ => None,
    }
}

/// A solution without a type, such as the user's, gets PyPy and C++23 if the package's solutions use them.
fn preferred_languages(solutions: &[Node]) -> BTreeMap<String, String> {
    let sources = solutions.iter().flat_map(|node| all(*node, "source"));
    let preference = |kind: &str| match language(kind) {
        Some("cpp23") => Some(("cpp".into(), "cpp23".into())),
        _ if kind.starts_with("python.pypy3") => Some(("python3".into(), "pypy3".into())),
        _ => None,
    };
    sources
        .filter_map(|node| preference(node.attribute("type")?))
        .collect()
}

fn cases(testset: Node) -> Result<Vec<CaseTable>> {
    let tests = all(testset, "tests/test");
    if let Some(count) = all(testset, "test-count").first() {
        let (count, listed) = (number(*count, None)?, tests.len());
        ensure!(
            count == listed as f64,
            "<test-count> is {count}, but {listed} are listed"
        );
    }
    ensure!(!tests.is_empty(), "it lists no tests");
    let path = |name, number| numbered(one(testset, name)?.text().unwrap_or_default(), number);
    let case = |(test, index): (Node, usize)| {
        let input = path("input-path-pattern", index)?;
        let points = test
            .has_attribute("points")
            .then(|| number(test, Some("points")));
        Ok(CaseTable {
            name: input.file_name().map(|name| name.display().to_string()),
            input,
            answer: Some(path("answer-path-pattern", index)?),
            group: test.attribute("group").map(String::from),
            points: points.transpose()?,
            ..CaseTable::default()
        })
    };
    tests.into_iter().zip(1..).map(case).collect()
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<PathBuf> {
    let fill = || {
        let (before, rest) = pattern.trim().split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: u8 = format!("0{width}").parse().ok()?;
        Some(format!(
            "{before}{number:0width$}{after}",
            width = width.into()
        ))
    };
    (fill().map(PathBuf::from)).with_context(|| format!("the pattern `{pattern}` has no %d"))
}

/// The groups that earn points. In a package without points, groups are only labels.
fn groups(testset: Node, cases: &mut [CaseTable]) -> Result<Vec<GroupTable>> {
    let declared = all(testset, "groups/group");
    let has_points = cases.iter().any(|case| case.points.is_some())
        || declared.iter().any(|group| group.has_attribute("points"));
    let names = cases.iter().filter_map(|case| case.group.clone());
    let names = names.filter(|_| has_points).unique().collect_vec();
    let group = |name: &String| {
        let mut table = GroupTable {
            name: name.clone(),
            scoring: Some(Aggregation::Sum),
            ..GroupTable::default()
        };
        let Some(&node) = declared
            .iter()
            .find(|it| it.attribute("name") == Some(name))
        else {
            return Ok(table);
        };
        let required = all(node, "dependencies/dependency").into_iter();
        table.requires = required
            .filter_map(|it| Some(it.attribute("group")?.into()))
            .collect();
        table.requires.retain(|name| names.contains(name));
        let own = cases
            .iter_mut()
            .filter(|it| it.group.as_ref() == Some(name));
        match node.attribute("points-policy").unwrap_or("each-test") {
            "each-test" => {}
            "complete-group" => {
                let of_cases = own
                    .filter_map(|case| case.points.take())
                    .fold(0.0, |a, b| a + b);
                let stated = node
                    .has_attribute("points")
                    .then(|| number(node, Some("points")));
                table.points = Some(stated.transpose()?.unwrap_or(of_cases));
                table.scoring = Some(Aggregation::Min);
            }
            other => bail!("the points policy `{other}` is not supported"),
        }
        Ok(table)
    };
    names.iter().map(group).collect()
}

/// Whether points are turned on and no test has any, so that they can only come from the checker.
fn checker_gives_all_points(testset: Node) -> bool {
    let nodes = [all(testset, "tests/test"), all(testset, "groups/group")].concat();
    let points = nodes.iter().filter_map(|node| node.attribute("points"));
    points
        .map(|it| it.trim().parse() == Ok(0.0))
        .all_equal_value()
        == Ok(true)
}

fn leave_points_to_checker(settings: &mut Settings) {
    settings.case.iter_mut().for_each(|case| case.points = None);
    settings.group.push(GroupTable::default());
    for group in &mut settings.group {
        (group.points, group.case_points) = (None, Some(f64::INFINITY));
        group.default_points = Some(0.0);
    }
}

/// If the checker gives all the points, there is no maximum, so even the best answer is `PC`.
fn solution(node: Node, checker_scores: bool) -> Result<Solution> {
    let only = |verdicts: &[Verdict]| vec![Expectation::of(verdicts, verdicts)];
    let any_of = |verdicts: &[Verdict]| {
        vec![Expectation {
            required: verdicts.into(),
            ..Expectation::default()
        }]
    };
    let mut expect = match required(node, "tag")? {
        "main" | "accepted" => only(&[]),
        "wrong-answer" | "presentation-error" => only(&[WrongAnswer, Partial, OutputLimit]),
        "time-limit-exceeded" => only(&[TimeLimit]),
        "memory-limit-exceeded" => only(&[MemoryLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => only(&[TimeLimit, MemoryLimit]),
        "time-limit-exceeded-or-accepted" => vec![Expectation::of(&[TimeLimit], &[])],
        "runtime-error" | "failed" => any_of(&[RuntimeError]),
        "rejected" => any_of(&[&Expectation::FAILURES[..], &[Partial]].concat()),
        _ => Vec::new(),
    };
    for it in expect
        .iter_mut()
        .filter(|it| checker_scores && !it.permitted.is_empty())
    {
        it.permitted.push(Partial);
    }
    let (source, language) = source(node)?;
    Ok(Solution {
        source,
        language,
        // A tag for one testset or group changes what the main tag means.
        expect: if all(node, "extra-tags/extra-tag").is_empty() {
            expect
        } else {
            Vec::new()
        },
        ..Solution::default()
    })
}

/// The elements at a path such as `tests/test` below `node`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|child| child.has_tag_name(name)).collect()
    })
}

fn one<'a>(node: Node<'a, 'a>, name: &str) -> Result<Node<'a, 'a>> {
    (all(node, name).first().copied()).with_context(|| format!("{} has no <{name}>", place(node)))
}

fn required<'a>(node: Node<'a, 'a>, attribute: &str) -> Result<&'a str> {
    (node.attribute(attribute)).with_context(|| format!("{} has no {attribute}", place(node)))
}

/// The number in an attribute, or else in the element's text.
fn number(node: Node, attribute: Option<&str>) -> Result<f64> {
    let text = attribute.map_or(node.text(), |name| node.attribute(name));
    let text = text.unwrap_or_default().trim();
    let number = text.parse().ok().filter(|it: &f64| it.is_finite());
    number.with_context(|| format!("{}: `{text}` is not a number", place(node)))
}

fn place(node: Node) -> String {
    let line = node.document().text_pos_at(node.range().start).row;
    format!("line {line}: <{}>", node.tag_name().name())
}
