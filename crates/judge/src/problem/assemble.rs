//! Validates a problem's settings, and builds the problem from them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use judge_rules::{CheckOptions, Puzzle};
use judge_runner::{Limits, Program};

use super::case::Case;
use super::checker::{self, Checker, Convention, External};
use super::model::Problem;
use super::settings::{CaseTable, CheckerKind, CheckerTable, Settings};
use crate::source::{Builder, Source, Tool};

impl Settings {
    /// Builds the problem that the user `asked` for, whose files are in `home`. It has only the listed cases.
    pub(super) fn into_problem(self, asked: &str, home: &Path) -> Result<Problem> {
        let (name, puzzle) = self.identify(asked)?;
        ensure!(
            self.checker.is_none() || !self.has_kattis_interactor(),
            "a kattis [interactor] leaves no output for a [checker]"
        );
        ensure!(
            self.interactor.is_none() || (&self.input_file, &self.output_file) == (&None, &None),
            "`input_file` and `output_file` are not supported with an interactor"
        );
        ensure!(
            (self.interactor.as_ref()).is_none_or(|it| it.kind != CheckerKind::Atcoder),
            r#"an [interactor] cannot have the type "atcoder""#
        );
        let mut problem = Problem::new(&name);
        problem.objective = self.objective;
        if let Some(puzzle) = puzzle {
            problem.limits = puzzle.limits();
            problem.checker = Checker::BuiltIn(puzzle, self.options.clone());
        }
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory_mb = self.memory_limit.unwrap_or(limits.memory_mb);
        limits.output_mb = self.output_limit.unwrap_or(limits.output_mb);
        limits.output_includes_stderr = self.output_includes_stderr.unwrap_or(false);
        problem.output_limit_grows = self.output_limit.is_none();
        problem.timing = self.timing.filter(|_| self.time_limit.is_none());
        if let Some(timing) = self.timing {
            let is_valid = timing.factor >= 1.0 && (0.001..=86_400.0).contains(&timing.step);
            let wanted = "a factor of 1 or more, and a step of 0.001 to 86400 seconds";
            ensure!(is_valid, "timing takes {wanted}");
        }
        problem.command = (self.command).map(|line| Program::shell(&line).in_folder(home));
        problem.input_file = self.input_file.map(plain_name).transpose()?;
        problem.output_file = self.output_file.map(plain_name).transpose()?;

        let mut builder = self.build.unwrap_or_default();
        let folders = (builder.include.iter_mut()).chain(builder.supplied.values_mut());
        folders.for_each(|folder| *folder = home.join(&folder));
        builder.languages = self.language;
        problem.builder = Arc::new(builder);
        if let Some(table) = self.interactor {
            let interactor = table.into_external(home, &problem.builder);
            problem.interactor = Some(interactor.context("[interactor]")?);
            problem.checker = Checker::None;
        }
        if let Some(table) = self.checker {
            problem.checker =
                (table.into_checker(home, &problem.builder, self.options)).context("[checker]")?;
        }
        problem.cases = self.case.into_iter().map(|it| it.into_case(home)).collect();
        for case in &problem.cases {
            (problem.checker.tokens_for(case)).with_context(|| format!("case {}", case.name))?;
        }
        problem.solutions = self.solution;
        (problem.solutions.iter_mut()).try_for_each(|solution| solution.resolve(home))?;
        Ok(problem)
    }

    /// The name to report, and the built-in problem if either the caller or the file names one.
    fn identify(&self, asked: &str) -> Result<(String, Option<Puzzle>)> {
        let own = self.problem.as_deref().map(str::trim);
        let own = own.filter(|name| !name.is_empty()).unwrap_or(asked);
        let built_in = |name: &str| name.to_lowercase().parse::<Puzzle>().ok();
        match (built_in(asked), built_in(own)) {
            (Some(asked), Some(own)) if own.name() != asked.name() => {
                bail!("these cases are for {own}, not for {asked}")
            }
            (Some(problem), _) | (_, Some(problem)) => Ok((problem.to_string(), Some(problem))),
            (None, None) => Ok((own.into(), None)),
        }
    }
}

fn plain_name(name: String) -> Result<String> {
    let is_plain = Path::new(&name).file_name() == Some(name.as_ref());
    ensure!(is_plain, "`{name}` is not the plain name of a file");
    Ok(name)
}

impl CheckerTable {
    fn into_checker(
        self,
        home: &Path,
        builder: &Arc<Builder>,
        options: CheckOptions,
    ) -> Result<Checker> {
        let tokens = match self.kind {
            CheckerKind::Tokens => {
                self.allow_only(&["tolerance", "ignore_case"])?;
                checker::tokens(self.tolerance, self.ignore_case.unwrap_or(false))
            }
            CheckerKind::KattisDefault => {
                self.allow_only(&["args"])?;
                checker::kattis_default(&self.args)
            }
            CheckerKind::BuiltIn => {
                self.allow_only(&["name"])?;
                let puzzle = self.name.context("it needs a `name`")?.parse();
                return Ok(Checker::BuiltIn(
                    puzzle.map_err(anyhow::Error::msg)?,
                    options,
                ));
            }
            _ => return self.into_external(home, builder).map(Checker::External),
        };
        tokens.map(Checker::Tokens)
    }

    fn into_external(self, home: &Path, builder: &Arc<Builder>) -> Result<External> {
        let (convention, seconds) = match self.kind {
            CheckerKind::Testlib => (Convention::Testlib, 10),
            CheckerKind::Atcoder => (Convention::AtCoder, 60),
            CheckerKind::Kattis => (Convention::Kattis, 60),
            CheckerKind::Kattis2025 => (Convention::Kattis2025, 60),
            _ => bail!(r#"its type must be "testlib" or "kattis""#),
        };
        self.allow_only(&[
            "command",
            "source",
            "language",
            "args",
            "out_of",
            "time_limit",
            "memory_limit",
            "output_limit",
        ])?;
        let is_valid = self.out_of.is_none_or(|it| it.is_finite() && it > 0.0);
        ensure!(is_valid, "`out_of` must be a number above 0");
        let mut limits = Limits::new(
            self.time_limit.unwrap_or(Duration::from_secs(seconds)),
            self.memory_limit.unwrap_or(2048),
        );
        limits.output_mb = self.output_limit.unwrap_or(limits.output_mb);
        let tool = match (self.command, self.source) {
            (Some(line), None) => Tool::ready(Program::shell(&line).in_folder(home)),
            (None, Some(path)) => {
                let mut source = Source::new(home.join(path));
                source.language = self.language;
                Tool::from_source(source, builder.clone(), limits.memory_mb)
            }
            _ => bail!("it needs one of `command` and `source`"),
        };
        Ok(External {
            convention,
            tool,
            arguments: self.args,
            limits,
            out_of: self.out_of,
        })
    }

    fn allow_only(&self, allowed: &[&str]) -> Result<()> {
        let keys = [
            ("name", self.name.is_some()),
            ("tolerance", self.tolerance.is_some()),
            ("ignore_case", self.ignore_case.is_some()),
            ("command", self.command.is_some()),
            ("source", self.source.is_some()),
            ("language", self.language.is_some()),
            ("args", !self.args.is_empty()),
            ("out_of", self.out_of.is_some()),
            ("time_limit", self.time_limit.is_some()),
            ("memory_limit", self.memory_limit.is_some()),
            ("output_limit", self.output_limit.is_some()),
        ];
        let mut given = keys.iter().filter(|(_, is_given)| *is_given);
        match given.find(|(key, _)| !allowed.contains(key)) {
            Some((key, _)) => bail!("this type of checker takes no `{key}`"),
            None => Ok(()),
        }
    }
}

impl CaseTable {
    fn into_case(self, home: &Path) -> Case {
        let path = self.input.to_string_lossy();
        let name = path.strip_suffix(".in").unwrap_or(&path);
        Case {
            name: self.name.unwrap_or(name.into()),
            input: home.join(self.input),
            answer: self.answer.map(|file| home.join(file)),
            arguments: self.args,
            checker_arguments: self.checker_args,
            files: self.files.map(|folder| home.join(folder)),
            group: self.group,
            max_points: self.points,
            ..Case::default()
        }
    }
}
