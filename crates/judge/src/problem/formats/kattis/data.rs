//! The cases in a package's `data` folder, and the settings that they inherit from its YAML files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use yaml_rust2::Yaml;

use super::grading::{self, Folder};
use super::package::{Package, Version, entries, file_name, warn_of_invalid_names};
use super::validator;
use super::yaml::Map;
use crate::problem::settings::{CaseTable, Missing, Settings};
use crate::warning::warn;

/// These keys affect no verdict.
const IGNORED_KEYS: &str = "input_validator_flags input_validator_args input_visualizer_args \
    output_visualizer_args full_feedback hint description";
/// These folders hold tests of the validators.
const NOT_CASES: [&str; 6] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_answer",
    "invalid_output",
    "valid_output",
    "fuzz",
];

#[derive(Clone, Default)]
struct Arguments {
    for_solution: Vec<String>,
    for_validator: Vec<String>,
}

struct Walk<'a> {
    package: &'a Package<'a>,
    has_validator: bool,
    cases: Vec<CaseTable>,
    folders: Vec<Folder>,
    /// The arguments of `secret`, which also apply to cases from outside the package.
    default_flags: Vec<String>,
    /// The folders that are being read: a link may lead back to one.
    open: Vec<PathBuf>,
}

/// Fills in the cases and the groups, and returns the validator's default arguments.
pub(super) fn read(
    package: &Package,
    has_validator: bool,
    settings: &mut Settings,
) -> Result<Vec<String>> {
    let mut walk = Walk {
        package,
        has_validator,
        cases: Vec::new(),
        folders: Vec::new(),
        default_flags: package.validator_flags.clone(),
        open: Vec::new(),
    };
    walk.folder(&package.home.join("data"), "", &Arguments::default())?;
    let has_secret = walk
        .cases
        .iter()
        .any(|case| case.input.starts_with("data/secret"));
    settings.case = walk.cases;
    if package.home.join("generators").exists() {
        settings.note_missing_files(package.home, "run its generators");
        if !has_secret || settings.case.len() < planned_cases(package.home) {
            let why = "its cases are not generated yet: run its generators";
            settings.missing = Some(Missing::Inputs(why.into()));
        }
    } else if settings.case.is_empty() {
        let why = "it has no cases in data/sample or data/secret";
        settings.missing = Some(Missing::Inputs(why.into()));
    } else if !has_secret {
        warn("data/secret has no cases, so only the samples are judged");
    }
    if package.is_scored {
        settings.group = grading::groups(package, walk.folders, has_validator)?;
    }
    Ok(walk.default_flags)
}

/// Whether an answer without an input is a case that must be reported as `JE`, and not just a stale file: its
/// group has no other case, or its input is there in another form, such as `1.in.part00`.
fn has_lost_its_input(answer: &Path) -> bool {
    let names = entries(&answer.with_file_name("."))
        .iter()
        .map(|it| file_name(it))
        .collect_vec();
    let other_form = file_name(&answer.with_extension("in")) + ".";
    !names.iter().any(|it| it.ends_with(".in"))
        || names.iter().any(|it| it.starts_with(&other_form))
}

/// A lower bound on the number of cases that BAPCtools's `generators.yaml` makes.
fn planned_cases(home: &Path) -> usize {
    fn count(rule: &Yaml) -> usize {
        let of_map = |map: &Yaml| -> usize {
            let rules = map.as_hash().into_iter().flat_map(|map| map.values());
            rules.map(count).sum()
        };
        match (&rule["data"], &rule["count"]) {
            (Yaml::Array(maps), _) => maps.iter().map(of_map).sum(),
            (map @ Yaml::Hash(_), _) => of_map(map),
            (_, Yaml::Integer(copies)) => (*copies).clamp(0, 1000) as usize,
            (_, Yaml::Array(copies)) => copies.len(),
            _ => {
                let has = |key: &&str| !rule[*key].is_badvalue();
                usize::from(rule.as_str().is_some() || ["generate", "in"].iter().any(has))
            }
        }
    }
    let plan = Map::read(&home.join("generators/generators.yaml"), str::to_owned);
    let data = plan.ok().and_then(|mut plan| plan.take("data"));
    data.map_or(0, |data| count(&data["sample"]) + count(&data["secret"]))
}

impl Arguments {
    fn changed_by(&self, yaml: &mut Map) -> Result<Self> {
        let for_validator = validator::arguments(yaml)?;
        Ok(Self {
            for_solution: yaml.words("args")?.unwrap_or(self.for_solution.clone()),
            for_validator: for_validator.unwrap_or(self.for_validator.clone()),
        })
    }
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, name: &str, inherited: &Arguments) -> Result<()> {
        let real = folder.canonicalize().unwrap_or_default();
        ensure!(
            !self.open.contains(&real),
            "data/{name} is a link to a folder above it"
        );
        self.open.push(real);
        let files = ["test_group.yaml", "testdata.yaml"].map(|file| folder.join(file));
        let file = files.iter().find(|file| file.exists());
        let (arguments, yaml) =
            self.settings(file.unwrap_or(&files[0]), inherited, grading::KEYS)?;
        if name == "secret" {
            self.default_flags = self.all_flags(&arguments);
        }
        let (first_case, place) = (self.cases.len(), self.folders.len());
        warn_of_invalid_names(folder, |it| {
            it.is_dir() || it.extension().is_some_and(|it| it == "in")
        });
        for path in entries(folder) {
            let own = file_name(&path);
            let inner = format!("{name}/{own}").trim_start_matches('/').to_owned();
            if name.is_empty() && own != "sample" && own != "secret" {
                if !NOT_CASES.contains(&&own[..]) && (path.is_dir() || own.ends_with(".in")) {
                    warn(format!(
                        "data/{own} is not used: cases are in data/sample and data/secret"
                    ));
                }
            } else if let Some(case) = inner.strip_suffix(".in") {
                self.case(&path, case, &arguments)?;
            } else if path.is_dir() && !own.ends_with(".files") {
                self.folder(&path, &inner, &arguments)?;
            } else if own.ends_with(".ans") && !path.with_extension("in").exists() {
                let case = inner.strip_suffix(".ans").unwrap_or(&inner);
                if name.starts_with("secret") && has_lost_its_input(&path) {
                    self.case(&path, case, &arguments)?;
                } else {
                    warn(format!("data/{inner} is not used: it has no input"));
                }
            }
        }
        if self.cases.len() > first_case {
            let (name, has_file) = (name.into(), file.is_some());
            self.folders.insert(
                place,
                Folder {
                    name,
                    has_file,
                    yaml,
                },
            );
        }
        self.open.pop();
        Ok(())
    }

    fn case(&mut self, input: &Path, name: &str, inherited: &Arguments) -> Result<()> {
        let (arguments, _) = self.settings(&input.with_extension("yaml"), inherited, "")?;
        let path = |extension| PathBuf::from(format!("data/{name}.{extension}"));
        let is_there = |file: &PathBuf| self.package.home.join(file).symlink_metadata().is_ok();
        self.cases.push(CaseTable {
            name: Some(name.into()),
            input: path("in"),
            // A validator must not be shown an empty answer in place of a lost one.
            answer: Some(path("ans")).filter(|it| !self.package.is_interactive || is_there(it)),
            files: Some(path("files")).filter(is_there),
            checker_args: Some(self.all_flags(&arguments)),
            args: arguments.for_solution,
            ..CaseTable::default()
        });
        Ok(())
    }

    fn all_flags(&self, arguments: &Arguments) -> Vec<String> {
        [&self.package.validator_flags[..], &arguments.for_validator].concat()
    }

    /// The arguments as `file` changes them, and the rest of it, which may have the keys `others`.
    fn settings(
        &self,
        file: &Path,
        inherited: &Arguments,
        others: &str,
    ) -> Result<(Arguments, Map)> {
        let read = || {
            let mut yaml = self.package.yaml(file)?;
            let arguments = inherited.changed_by(&mut yaml)?;
            if self.package.version == Version::Final && !self.has_validator {
                validator::require_single_tolerances(&self.all_flags(&arguments))?;
            }
            let is_custom = yaml.text("grading")?.is_some_and(|it| it != "default");
            ensure!(!is_custom, "custom graders are not supported");
            if !self.package.is_scored {
                grading::require_every_case(yaml.clone())?;
            }
            yaml.clone().finish(&format!("{IGNORED_KEYS} {others}"))?;
            Ok((arguments, yaml))
        };
        read().with_context(|| {
            file.strip_prefix(self.package.home)
                .unwrap_or(file)
                .display()
                .to_string()
        })
    }
}
